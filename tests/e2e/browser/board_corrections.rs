//! Renaming, moving, leaving out and putting back, on the class board.

use serde_json::json;

use super::board::unlock;
use super::board_lessons::{Downloads, after_a_lesson_of};
use super::driver::{Browser, DESKTOP, ENTER, ESCAPE, LOWEST, SMALLEST, Screen, TAB};
use super::launch::Engine;
use super::relay::{Fault, Relay};
use crate::class::{names, student};
use crate::side_games::type_lines;
use crate::support::{Folder, WEB, assert_has, output};

const FOCUS: &str = "document.activeElement.ariaLabel ?? document.activeElement.id";

/// The marks of 7B, by name.
fn open(screen: Screen, site: &str, folder: &Folder) -> Option<Browser> {
    let board = Browser::open(screen, &format!("{site}board?class=7b&view=everyone&sort=name"))?;
    unlock(&board, folder);
    Some(board)
}

/// Waits until the table has these names, in whatever order.
#[track_caller]
fn lists(board: &Browser, names: &[&str]) {
    let listed = "$$('tbody bdi').map((it) => it.textContent).sort().join()";
    board.wait(&format!("{listed} === {}", json!(names.join(","))));
}

#[track_caller]
fn edit(board: &Browser, name: &str) {
    board.tap(&format!("[aria-label={}]", json!(format!("Edit {name}"))));
    board.wait_for("#subject", name);
}

fn retype(board: &Browser, field: &str, text: &str) {
    board.tap(field);
    board.eval("document.activeElement.select()");
    board.keys(text);
}

#[track_caller]
fn assert_saved(folder: &Folder, tag: &str, expected: &[&str]) {
    assert_eq!(names(&folder.class_report(tag, &["--marks"])), expected);
}

#[test]
fn on_a_phone_an_entry_is_renamed_moved_left_out_and_put_back() {
    let folder = after_a_lesson_of(&["zakc", "emma"]);
    let server = folder.server(&[WEB]);
    let _students = ["zakc", "emma", "emma", "leo"].map(|name| student(&server, "7b", name));
    let Some(board) = open(SMALLEST, &server.site(), &folder) else { return };
    lists(&board, &["Emma", "Emma", "Leo", "Zakc"]);

    edit(&board, "Zakc");
    board.inspect("board-correct-phone");
    assert_has(&board.text("#renaming"), "renames everybody who has this name");
    retype(&board, "#new-name", "<b>zack");
    board.tap("#rename-all");
    board.wait_for("#done", "Renamed 2 entries.");
    lists(&board, &["<B>Zack", "Emma", "Emma", "Leo"]);
    edit(&board, "Emma");
    retype(&board, "#new-name", "emma r");
    board.tap("#rename");
    board.wait_for("#done", "Renamed 1 entry.");
    lists(&board, &["<B>Zack", "Emma", "Emma R", "Leo"]);

    board.tap("#list-classes");
    board.wait_for("#recent", "7B");
    edit(&board, "Leo");
    retype(&board, "#new-class", "8a");
    board.tap("#move");
    lists(&board, &["<B>Zack", "Emma", "Emma R"]);
    board.wait_for("#recent", "8A");
    assert_saved(&folder, "8a", &["Leo"]);
    assert_saved(&folder, "7b", &["<B>Zack", "<B>Zack", "Emma", "Emma", "Emma R"]);
    board.tap("#list-classes");

    // The phone is turned on its side, where the dialog has to scroll.
    edit(&board, "Emma R");
    board.resize(LOWEST);
    board.tap("#leave-out");
    lists(&board, &["<B>Zack", "Emma"]);
    board.resize(SMALLEST);
    board.inspect("board-corrected-phone");
    board.tap("#lesson [value=left-out]");
    lists(&board, &["Emma R"]);
    assert_eq!(board.text("#count"), "1 left out");
    let downloads = Downloads::of(&board);
    board.tap("#download");
    let (file_name, text) = downloads.next();
    assert_eq!((file_name.as_str(), text.lines().count()), ("marks-7B-left-out.csv", 2));
    assert_has(&text, "Emma R");
    edit(&board, "Emma R");
    board.inspect("board-put-back-phone");
    board.tap("#put-back");
    board.wait_for("#nobody", "No entry of this class is left out.");
    assert_saved(&folder, "7b", &["<B>Zack", "<B>Zack", "Emma", "Emma", "Emma R"]);
}

#[test]
fn a_whole_lesson_is_left_out_and_put_back_and_a_picked_lesson_stays_picked() {
    let folder = after_a_lesson_of(&["ada", "bob", "cy"]);
    let server = folder.server(&[WEB]);
    let _trial = ["teacher", "test"].map(|name| student(&server, "7b", name));
    let Some(board) = open(DESKTOP, &server.site(), &folder) else { return };
    lists(&board, &["Teacher", "Test"]);

    // The lesson began with Ada, so without her it is known by another time.
    board.tap("#lesson option:nth-child(3)");
    lists(&board, &["Ada", "Bob", "Cy"]);
    edit(&board, "Ada");
    board.inspect("board-correct");
    board.tap("#leave-out");
    lists(&board, &["Bob", "Cy"]);

    board.tap("#lesson option:first-child");
    lists(&board, &["Teacher", "Test"]);
    board.tap("#leave-out-lesson");
    assert_has(&board.text("#subject"), "with 2 entries");
    board.inspect("board-leave-out-lesson");
    board.tap("#leave-out");
    lists(&board, &["Bob", "Cy"]);
    assert_saved(&folder, "7b", &["Bob", "Cy"]);
    board.tap("#leave-out-lesson");
    board.tap("#leave-out");
    board.wait_for("#nobody", "Every entry of this class is left out.");

    board.tap("#lesson [value=left-out]");
    lists(&board, &["Ada", "Bob", "Cy", "Teacher", "Test"]);
    board.inspect("board-left-out");
    edit(&board, "Cy");
    board.tap("#put-back-all");
    board.wait_for("#done", "Put back 3 entries.");
    lists(&board, &["Teacher", "Test"]);
    assert_saved(&folder, "7b", &["Ada", "Bob", "Cy"]);
}

#[test]
fn the_keyboard_corrects_an_entry_while_the_rows_change() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let [mut ada, _bob] = ["ada", "bob"].map(|name| student(&server, "7b", name));
    let Some(board) = open(DESKTOP, &server.site(), &folder) else { return };
    lists(&board, &["Ada", "Bob"]);
    board.eval("$('#lock').focus()");
    board.keys(&format!("{TAB}{ENTER}{ESCAPE}"));
    assert_eq!((board.text("#subject"), board.eval(FOCUS)), (String::new(), json!("Edit Ada")));

    // The dialog has seven controls, so the eighth Tab comes round to the name.
    board.keys(&format!("{ENTER}{}ada ", TAB.repeat(8)));
    type_lines(&mut ada, &["/practice 7", "3"]);
    let _abe = student(&server, "7b", "abe");
    board.wait_for("#students", "1 of 1");
    lists(&board, &["Abe", "Ada", "Bob"]);
    board.keys(&format!("king{ENTER}"));
    lists(&board, &["Abe", "Ada King", "Bob"]);
    assert_eq!(board.eval(FOCUS), "Edit Ada King");

    board.eval("$('#resort').click()");
    board.wait_for("tbody tr", "Abe");
    assert_eq!(board.eval(FOCUS), "Edit Ada King");
    board.keys(&format!("{ENTER}{}{ENTER}", TAB.repeat(6)));
    lists(&board, &["Abe", "Bob"]);
    assert_eq!(board.eval(FOCUS), "Edit Bob");

    // The second click of a double click presses nothing.
    board.keys(ENTER);
    board
        .eval("$('#leave-out').dispatchEvent(new MouseEvent('click', {bubbles: true, detail: 2}))");
    assert_eq!([board.text("#outcome"), board.text("#done")], ["", ""]);
}

#[test]
fn a_correction_that_fails_is_told_and_nothing_looks_done() {
    let folder = after_a_lesson_of(&["ada"]);
    let server = folder.server(&[WEB]);
    let relay = Relay::to(server.web_address());
    let Some(board) = open(SMALLEST, &format!("http://{}/", relay.address), &folder) else {
        return;
    };
    lists(&board, &["Ada"]);
    edit(&board, "Ada");
    let failure = |field: &str, text: &str| {
        retype(&board, field, &format!("{text}{ENTER}"));
        board.wait("!['', 'Saving…'].includes($('#outcome').innerText)");
        assert!(board.is_in_view("#outcome"));
        assert_eq!(
            board.eval(&format!("[$('{field}').value, $('#done').textContent]")),
            json!([text, ""])
        );
        board.text("#outcome")
    };
    assert_has(&failure("#new-name", "123"), "name");
    assert_has(&failure("#new-class", "8_a"), "tag");
    board.inspect("board-correction-refused");

    let lock = folder.database();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_has(&failure("#new-name", "eve"), "cannot be written");
    drop(lock);
    relay.set(Fault::LoseFile("correct"));
    assert_has(&failure("#new-name", "eve"), "The server did not answer");
    relay.set(Fault::None);
    lists(&board, &["Ada"]);

    // The key is replaced, and the teacher presses Rename before any poll has found that out.
    board.eval(
        "void (window.fetch = ((send) => (url, options) =>
            options.body ? send(url, options) : new Promise(() => (window.pollsAreHeld = true)))(fetch))",
    );
    board.wait("window.pollsAreHeld");
    output(&mut folder.command(&["key", "--new"]), b"");
    board.tap("#rename");
    board.wait_for("#refusal", "Nothing was changed.");
    assert_eq!(board.eval("$('#subject').textContent + $('#new-name').value"), "");
    assert_saved(&folder, "7b", &["Ada"]);
}

#[test]
fn firefox_and_webkit_take_the_key_correct_an_entry_and_lock() {
    for engine in [Engine::Firefox, Engine::WebKit] {
        let folder = after_a_lesson_of(&["ada"]);
        let server = folder.server(&[WEB]);
        let address = format!("{}board?class=7b&view=everyone", server.site());
        let Some(board) = Browser::open_in(engine, DESKTOP, &address) else { continue };
        unlock(&board, &folder);
        lists(&board, &["Ada"]);
        edit(&board, "Ada");
        board.photograph(&format!("{engine:?}-board-correct"));
        retype(&board, "#new-name", &format!("eve{ENTER}"));
        lists(&board, &["Eve"]);
        board.tap("#lock");
        lists(&board, &[]);
    }
}
