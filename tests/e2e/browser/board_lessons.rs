//! Picking a lesson on the class board, and downloading it.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::board::{texts, unlock};
use super::driver::{Browser, DESKTOP, ENTER, SMALLEST};
use super::relay::{Fault, Relay};
use crate::class::student;
use crate::side_games::type_lines;
use crate::support::{Folder, Server, WEB, assert_has, eventually, free_address, output};

/// Far from UTC, and not by whole hours.
const ZONE: &str = "Pacific/Chatham";

/// The folder that a browser saves its files in.
pub struct Downloads(TempDir);

impl Downloads {
    pub fn of(board: &Browser) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let into_folder = json!({"behavior": "allow", "downloadPath": folder.path()});
        board.devtools("Browser.setDownloadBehavior", into_folder);
        Self(folder)
    }

    /// The name and the text of the next file.
    pub fn next(&self) -> (String, String) {
        let file = eventually(|| {
            let mut files = fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().path());
            // Chromium first takes the name with an empty file, and then renames the download onto it.
            files.find(|path| {
                path.extension().is_some_and(|it| it == "csv")
                    && path.metadata().is_ok_and(|it| it.len() > 0)
            })
        });
        let text = fs::read_to_string(&file).unwrap();
        fs::remove_file(&file).unwrap();
        (file.file_name().unwrap().to_str().unwrap().to_owned(), text)
    }
}

/// Each of these students of 7B found one chance, in a lesson a week ago.
pub fn after_a_lesson_of(names: &[&str]) -> Folder {
    let folder = Folder::new();
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    for name in names {
        type_lines(&mut student(&server, "7b", name), &["/practice 7", "3"]);
    }
    server.stop();
    folder.let_minutes_pass(7 * 24 * 60);
    folder
}

#[test]
fn the_board_follows_the_latest_lesson_offers_the_others_and_downloads_what_it_shows() {
    let folder = after_a_lesson_of(&["ada"]);
    let listen = free_address("127.0.5.61");
    let web = format!("--web-listen={listen}");
    let server = folder.server(&[&web]);
    let address = format!("http://{listen}/board");
    let link = format!("{address}?class=7b&variant=rows&opponent=perfect");
    let Some(board) = Browser::open(DESKTOP, &link) else { return };
    board.wait_for("#empty", "There are earlier lessons");
    let how =
        "Play rows against perfect: tap Change game, or type /variant rows and /opponent perfect";
    assert_eq!([board.text("#reached"), board.text("#picks")], ["0 of 0", how]);
    board.inspect("board-next-lesson");

    board.tap("#new");
    board.keys(&format!("7b{ENTER}"));
    board.wait_for("#problem", "7B has had lessons before");

    board.replace_tab();
    board.devtools("Emulation.setTimezoneOverride", json!({"timezoneId": ZONE}));
    board.go(&address);
    assert_eq!(board.text("#last"), "Open class 7B");
    board.wait("$('#qr').naturalWidth");
    board.inspect("board-last-class");
    board.tap("#last");
    board.wait_for("#picks", "rows against perfect");
    board.tap("#view");
    board.tap("#keep");
    unlock(&board, &folder);
    board.wait_for("#students", "1 of 1");
    let mut ada = student(&server, "7b", "ada");
    type_lines(&mut ada, &["/practice 7", "1", "/back"]);
    board.wait_for("#students", "own game, on classic");
    board.wait_for("#students", "0 of 1");

    let downloads = Downloads::of(&board);
    let download = |button| {
        board.tap(button);
        downloads.next()
    };
    let report = |args: &[&str]| {
        output(folder.command(&["report", "--class=7b", "--csv"]).args(args).env("TZ", ZONE), b"")
    };
    let options = texts(&board, "#lesson option");
    let [today, last_week] = [1, 2].map(|index| options[index].as_str().unwrap());
    assert_has(&board.text("#which"), &today[..16]);
    assert!(last_week.ends_with(", 1 student"), "{last_week}");
    let file_name = |lesson: &str| format!("marks-7B-{}.csv", &lesson[..10]);
    assert_eq!(download("#download"), (file_name(today), report(&["--lesson=last"])));

    board.tap("#lesson option:nth-child(3)");
    board.wait_for("#which", &last_week[..16]);
    board.reload();
    board.wait_for("#students", "100%");
    assert_eq!(
        download("#download"),
        (file_name(last_week), report(&["--lesson", &last_week[..10]]))
    );

    board.tap("#lesson [value=all]");
    board.wait_for("#count", "2 entries");
    assert_eq!(texts(&board, "tbody td:nth-child(3)"), ["100%", "0%"]);
    assert_eq!(texts(&board, "tbody td:nth-child(2)"), [&last_week[..16], &today[..16]]);
    board.tap("#separator option:last-child");
    board.reload();
    output(&mut folder.command(&["scores", "hide", "ada"]), b"");
    board.wait_for("#students", "hidden name");
    assert_eq!(download("#download").1, report(&["--marks", "--separator=;"]));
    assert_eq!(download("#term"), ("term-7B.csv".to_owned(), report(&["--term", "--separator=;"])));
    board.inspect("board-all-lessons");
    board.resize(SMALLEST);
    board.inspect("board-all-lessons-phone");

    drop(server);
    board.wait("!$('#students').textContent");
    // As if the teacher had pressed it just as the server went.
    board.eval("$('#download').onclick()");
    board.wait_for("#failure", "Try again");
    let _server = folder.server(&[&web]);
    board.wait("!$('#failure').textContent && $('#students').textContent");
}

#[test]
fn a_damaged_lesson_shows_the_latest_and_a_slow_network_downloads_the_one_picked() {
    let folder = after_a_lesson_of(&["ada"]);
    let server = folder.server(&[WEB]);
    let _bob = student(&server, "7b", "bob");
    let relay = Relay::to(server.web_address());
    let Some(board) = Browser::open(DESKTOP, "about:blank") else { return };
    for damaged in ["17654x", "12"] {
        board
            .go(&format!("http://{}/board?class=7b&view=everyone&lesson={damaged}", relay.address));
        unlock(&board, &folder);
        board.wait_for("#students", "Bob");
        assert_eq!(board.eval("location.search"), "?class=7b&view=everyone");
    }

    let downloads = Downloads::of(&board);
    for (option, wanted, other) in [(3, "Ada", "Bob"), (1, "Bob", "Ada")] {
        relay.set(Fault::Delay);
        board.tap(&format!("#lesson option:nth-child({option})"));
        board.tap("#download");
        assert_eq!(board.count("tbody tr"), 0, "the other lesson's rows are still on show");
        relay.set(Fault::None);
        let (_, text) = downloads.next();
        assert!(text.contains(wanted) && !text.contains(other), "{text}");
        board.wait_for("#students", wanted);
    }
}

#[test]
fn a_download_works_in_every_time_zone_with_no_zone_files_on_the_host() {
    let folder = after_a_lesson_of(&["ada"]);
    // The folder has one file, because with none the server would look in the usual places.
    let zone_files = tempfile::tempdir().unwrap();
    fs::write(zone_files.path().join("Nowhere"), "TZif").unwrap();
    let mut command = folder.command(&[WEB, "--max-lines-per-second=0"]);
    let server = Server::spawn(command.env("TZDIR", zone_files.path()));
    let address = format!("http://{}/board?class=7b&view=everyone", server.web_address());
    let Some(board) = Browser::open(DESKTOP, &address) else { return };

    // In these the browser really is, and the file has the time that the board shows.
    let downloads = Downloads::of(&board);
    for (zone, reported) in [("Asia/Calcutta", "Asia/Calcutta"), ("GMT+08:00", "+08:00")] {
        board.devtools("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
        board.reload();
        assert_eq!(board.eval("Intl.DateTimeFormat().resolvedOptions().timeZone"), reported);
        unlock(&board, &folder);
        board.wait_for("#students", "Ada");
        for button in ["#download", "#term"] {
            board.tap(button);
            assert_has(&downloads.next().1, &board.text("#which")["lesson of ".len()..][..16]);
        }
    }

    // For the others the page is only told the zone's name, and its files are counted and not saved.
    board.eval("(window.files = 0, HTMLAnchorElement.prototype.click = () => files++, null)");
    let zones = board.eval("[...Intl.supportedValuesOf('timeZone'), 'UTC', '-03:30']");
    let zones = zones.as_array().unwrap();
    assert!(zones.len() > 400);
    for (done, zone) in zones.iter().enumerate() {
        let download = format!(
            "(Intl.DateTimeFormat.prototype.resolvedOptions = () => ({{timeZone: {zone}}}),
            $('#download').onclick().then(() => [files, $('#failure').innerText]))"
        );
        assert_eq!(board.eval(&download), json!([done + 1, ""]), "{zone}");
    }
}
