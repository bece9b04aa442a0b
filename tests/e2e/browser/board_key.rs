//! The teacher's key on the class board.

use serde_json::json;

use super::board::unlock;
use super::driver::{Browser, DESKTOP, ENTER};
use crate::class::student;
use crate::side_lines::type_lines;
use crate::support::{Folder, WEB, output};

const NO_MARKS: &str = "!$('#students').textContent && $('#lesson').length === 2";

#[test]
fn the_key_is_kept_as_the_teacher_chooses_until_it_is_locked_or_replaced() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    type_lines(&mut student(&server, "7b", "ada"), &["/practice 7", "3"]);
    let address = format!("http://{}/board?class=7b&view=everyone", server.web_address());
    let Some(board) = Browser::open(DESKTOP, &address) else { return };
    let asks_for_the_key = || {
        board.wait_for("#unlock", "nimatron key");
        board.wait(NO_MARKS);
    };
    let shows_the_marks = || board.wait_for("#students", "1 of 1");
    let in_a_new_tab = || {
        board.replace_tab();
        board.go(&address);
    };
    asks_for_the_key();
    assert_eq!(board.eval("$('#key').type"), "password");
    for wrong in ["пароль", "K7M2Q-9XD4T-3R8V5-H2W6X"] {
        board.eval("($('#key').focus(), $('#key').select())");
        board.keys(&format!("{wrong}{ENTER}"));
        board.wait_for("#refusal", "That is not this server's key.");
    }
    board.inspect("board-wrong-key");

    let key = folder.key();
    board.keys(&format!(" {} {ENTER}", key.to_lowercase().replace('-', " ")));
    shows_the_marks();
    board.reload();
    shows_the_marks();
    board.tap("#view");
    board.wait(&format!("$('#qr').naturalWidth && {NO_MARKS}"));
    board.tap("#new");
    for pasted in [key.clone(), key.replace('-', "")] {
        board.eval("($('#entry').focus(), $('#entry').select())");
        board.keys(&format!("{pasted}{ENTER}"));
        board.wait_for("#problem", "That cannot be a tag.");
    }
    let on_show = "[document.documentElement.outerHTML, $('#key').value, ...performance.getEntries().map((it) => it.name)]";
    assert!(!board.eval(on_show).to_string().to_uppercase().contains(&key[..5]));

    in_a_new_tab();
    asks_for_the_key();
    board.tap("#keep");
    unlock(&board, &folder);
    in_a_new_tab();
    shows_the_marks();
    board.tap("#lock");
    asks_for_the_key();
    let stored = "[localStorage, sessionStorage].flatMap(Object.entries).filter(([name, value]) => name.endsWith('-key') && value)";
    assert_eq!(board.eval(stored), json!([]));

    // Another tab presses Lock.
    unlock(&board, &folder);
    shows_the_marks();
    board.eval("void (window.other = open(location.href))");
    board.wait("other.document.querySelector('#students')?.textContent");
    board.eval("(other.document.querySelector('#lock').click(), other.close())");
    asks_for_the_key();

    unlock(&board, &folder);
    shows_the_marks();
    output(&mut folder.command(&["key", "--new"]), b"");
    asks_for_the_key();
    board.wait_for("#refusal", "The key has been replaced.");
}
