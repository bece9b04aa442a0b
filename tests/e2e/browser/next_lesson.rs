//! The second lesson, on the teacher's board and on a shared machine.

use std::fs;

use serde_json::json;

use super::board::{texts, unlock};
use super::driver::{Browser, DESKTOP, ENTER, PHONE, SMALLEST};
use crate::class::student;
use crate::side_lines::type_lines;
use crate::support::{Folder, Server, WEB, assert_has, eventually, free_address, output};

/// Far from UTC, and not by whole hours.
const ZONE: &str = "Pacific/Chatham";

#[test]
fn the_board_follows_the_latest_lesson_offers_the_others_and_downloads_what_it_shows() {
    let folder = Folder::new();
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    type_lines(&mut student(&server, "7b", "ada"), &["/practice 7", "3"]);
    server.stop();
    folder.let_minutes_pass(7 * 24 * 60);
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
    unlock(&board, &folder);
    board.wait_for("#students", "1 of 1");
    let mut ada = student(&server, "7b", "ada");
    type_lines(&mut ada, &["/practice 7", "1", "/back"]);
    board.wait_for("#students", "own game, on classic");
    board.wait_for("#students", "0 of 1");

    let downloads = tempfile::tempdir().unwrap();
    let into_folder = json!({"behavior": "allow", "downloadPath": downloads.path()});
    board.devtools("Browser.setDownloadBehavior", into_folder);
    let download = |button| {
        board.tap(button);
        let file = eventually(|| {
            let mut files = fs::read_dir(&downloads).unwrap().map(|file| file.unwrap().path());
            files.find(|path| path.extension().is_some_and(|it| it == "csv"))
        });
        let text = fs::read_to_string(&file).unwrap();
        fs::remove_file(&file).unwrap();
        (file.file_name().unwrap().to_str().unwrap().to_owned(), text)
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

    board.tap("#lesson option:last-child");
    board.wait_for("#count", "2 lines");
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
fn a_returning_browser_shows_its_class_and_a_new_class_drops_the_last_students_game() {
    let server = Server::start(&[WEB]);
    let site = server.site();
    let first_lesson = format!("{site}?class=7b&variant=rows&opponent=perfect");
    let Some(page) = Browser::load(SMALLEST, &first_lesson) else { return };
    page.type_line("ada");
    let give_tag = |tag: &str| {
        page.press("#tag");
        page.keys(&format!("{tag}{ENTER}"));
        page.wait_for("#joining", &tag.to_uppercase());
    };
    page.reopen(&site);
    page.wait_for("#welcome", "Ada is in class 7B.");
    assert_eq!(page.text("#tag"), "Change class");
    page.ready();
    page.inspect("smallest-returning");
    give_tag("7c");
    page.press("#continue");
    assert_eq!([page.text("#class"), page.text("#playing")], ["Class 7C", "Rows against perfect"]);

    // The next student of another class: by a typed tag, by a bare link, and with a pick of their own.
    for (way, game) in [
        ("tag", "Classic against random"),
        ("link", "Classic against random"),
        ("pick", "Misère against perfect"),
    ] {
        page.eval("(localStorage.clear(), sessionStorage.clear())");
        page.go(&first_lesson);
        page.type_line("ada");
        page.reopen(&if way == "link" { format!("{site}?class=8c") } else { site.clone() });
        page.act("newPlayer");
        page.press("#confirm");
        if way == "pick" {
            page.type_line("/variant misere");
        }
        if way != "link" {
            give_tag("8c");
        }
        page.type_line("bob");
        assert_eq!([page.text("#class"), page.text("#playing")], ["Class 8C", game], "{way}");
    }
}

#[test]
fn in_a_class_renaming_and_practice_say_what_they_do_to_the_marks() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::load(PHONE, &format!("{}?class=7b", server.site())) else { return };
    page.type_line("ada");
    page.tool("practice");
    assert_has(&page.text("#dialog"), "your teacher sees");
    page.press("#close");
    page.menu("name");
    assert_has(&page.text("#dialog"), "This renames Ada's marks in class 7B.");
    page.inspect("phone-rename-in-class");
    page.press("#somebody-else");
    page.press("#confirm");
    assert_eq!((page.ready().as_str(), page.text("#class").as_str()), ("name", "Class 7B"));
}
