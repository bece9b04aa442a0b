//! The second lesson, on the teacher's board and on a shared machine.

use std::fs;

use serde_json::json;

use super::board::texts;
use super::driver::{Browser, DESKTOP, ENTER, PHONE, SMALLEST};
use crate::class::pupil;
use crate::side_lines::type_lines;
use crate::support::{Folder, Server, WEB, assert_has, eventually, output};

#[test]
fn the_board_shows_this_lesson_offers_the_earlier_ones_and_downloads_what_it_shows() {
    let folder = Folder::new();
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    type_lines(&mut pupil(&server, "7b", "ada"), &["/practice 7", "3"]);
    server.stop();
    folder.let_minutes_pass(7 * 24 * 60);
    let server = folder.server(&[WEB]);
    let address = format!("http://class.example:{}/board", server.web_address().port());
    let link = format!("{address}?class=7b&variant=rows&opponent=perfect");
    let Some(board) = Browser::open(DESKTOP, &link) else { return };
    board.wait_for("#empty", "There are earlier lessons");
    let how =
        "Play rows against perfect: tap Change game, or type /variant rows and /opponent perfect";
    assert_eq!([board.text("#reached"), board.text("#picks")], ["0 of 0", how]);
    board.inspect("board-next-lesson");

    board.replace_tab();
    board.go(&address);
    assert_eq!(board.text("#last"), "Open class 7B");
    board.wait("$('#qr').naturalWidth");
    board.inspect("board-last-class");
    board.tap("#last");
    board.wait_for("#picks", "rows against perfect");
    board.tap("#view");
    board.wait_for("#earlier", "There are earlier lessons");
    let mut ada = pupil(&server, "7b", "ada");
    type_lines(&mut ada, &["/practice 7", "1", "/back"]);
    board.wait_for("#pupils", "own game, on classic");
    board.wait_for("#pupils", "0 of 1");

    let downloads = tempfile::tempdir().unwrap();
    let into_folder = json!({"behavior": "allow", "downloadPath": downloads.path()});
    board.devtools("Browser.setDownloadBehavior", into_folder);
    let download = || {
        board.tap("#download");
        let file = eventually(|| {
            let mut files = fs::read_dir(&downloads).unwrap().map(|file| file.unwrap().path());
            files.find(|path| path.extension().is_some_and(|it| it == "csv"))
        });
        assert_has(file.to_str().unwrap(), "marks-7B-");
        let text = fs::read_to_string(&file).unwrap();
        fs::remove_file(file).unwrap();
        text
    };
    let report =
        |arg| output(&mut folder.command(&["report", "--class=7b", "--marks", "--csv", arg]), b"");
    assert_eq!(download(), report("--since=3h"));

    board.tap("#lessons option:last-child");
    board.wait_for("#count", "2 lines");
    assert_eq!(texts(&board, "tbody td:nth-child(3)"), ["100%", "0%"]);
    let dates = texts(&board, "tbody td:nth-child(2)");
    assert!(dates[0] != dates[1] && !dates[0].as_str().unwrap().contains("ago"), "{dates:?}");
    board.tap("#separator option:last-child");
    assert_eq!(download(), report("--separator=;"));
    board.inspect("board-all-lessons");
    board.resize(SMALLEST);
    board.inspect("board-all-lessons-phone");
    board.tap("#view");
    board.wait_for("#reached", "0 of 1");

    drop(server);
    board.eval("$('#download').click()");
    board.wait("$('#failure').textContent.includes('Try again')");
}

#[test]
fn a_returning_browser_shows_its_class_and_a_new_class_drops_the_last_pupils_game() {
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

    // The next pupil of another class: by a typed tag, by a bare link, and with a pick of their own.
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
