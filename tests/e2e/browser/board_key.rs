//! The teacher's key on the class board.

use serde_json::json;

use super::board::unlock;
use super::driver::{Browser, DESKTOP, ENTER};
use crate::class::student;
use crate::side_games::type_lines;
use crate::support::{Folder, Server, WEB, assert_has, output};

const NO_MARKS: &str = "!$('#students').textContent && $('#lesson').length === 3";

/// Ada of 7B has found one chance. This gives the address of her class's marks too.
fn a_class(folder: &Folder) -> (Server, String) {
    let server = folder.server(&[WEB]);
    type_lines(&mut student(&server, "7b", "ada"), &["/practice 7", "3"]);
    let address = format!("http://{}/board?class=7b&view=everyone", server.web_address());
    (server, address)
}

#[track_caller]
fn asks_for_the_key(board: &Browser) {
    board.wait_for("#unlock", "nimatron key");
    board.wait(NO_MARKS);
    assert_eq!(board.eval("$('#key').value"), "");
}

#[track_caller]
fn shows_the_marks(board: &Browser) {
    board.wait_for("#students", "1 of 1");
}

/// A browser gives its storage back with a tab that was closed.
fn stores_the_key(board: &Browser, folder: &Folder) -> bool {
    let stored = board.eval("[localStorage, sessionStorage].flatMap(Object.values)");
    stored.to_string().to_uppercase().contains(&folder.key()[..5])
}

#[test]
fn the_key_outlasts_every_choice_but_not_the_page() {
    let folder = Folder::new();
    let (server, address) = a_class(&folder);
    let Some(board) = Browser::open(DESKTOP, &address) else { return };
    asks_for_the_key(&board);
    // A browser would offer to save a password, and to suggest what other fields have held.
    let field =
        "[$('#key').type, $('#key').autocomplete, getComputedStyle($('#key')).webkitTextSecurity]";
    assert_eq!(board.eval(field), json!(["text", "off", "disc"]));
    for wrong in ["пароль", "K7M2Q-9XD4T-3R8V5-H2W6X"] {
        board.eval("($('#key').focus(), $('#key').select())");
        board.keys(&format!("{wrong}{ENTER}"));
        board.wait_for("#refusal", "That is not this server's key.");
    }
    assert_has(&board.text("#refusal"), "needs the same --state-dir");
    board.inspect("board-wrong-key");

    let key = folder.key();
    board.keys(&format!(" {} {ENTER}", key.to_lowercase().replace('-', " ")));
    shows_the_marks(&board);
    board.tap("#view");
    board.wait(&format!("$('#qr').naturalWidth && {NO_MARKS}"));
    board.tap("#new");
    let retype = |text: &str| {
        board.eval("($('#entry').focus(), $('#entry').select())");
        board.keys(&format!("{text}{ENTER}"));
    };
    for pasted in [key.clone(), key.replace('-', "")] {
        retype(&pasted);
        board.wait_for("#problem", "That cannot be a tag.");
    }
    let on_show = "[document.documentElement.outerHTML, $('#key').value, ...performance.getEntries().map((it) => it.name)]";
    assert!(!board.eval(on_show).to_string().to_uppercase().contains(&key[..5]));
    assert!(!stores_the_key(&board, &folder));

    retype("8c");
    board.wait_for("#tag", "8C");
    board.tap("#view");
    board.wait_for("#nobody", "Nobody has joined");
    board.back();
    board.wait_for("#tag", "7B");
    board.tap("#view");
    shows_the_marks(&board);

    // The page comes back from the back-forward cache, with its memory.
    board.eval("window.isTheSamePage = true");
    board.go(&server.site());
    board.back();
    assert_eq!(board.eval("window.isTheSamePage"), true);
    asks_for_the_key(&board);

    unlock(&board, &folder);
    shows_the_marks(&board);
    board.reload();
    asks_for_the_key(&board);
}

#[test]
fn lock_reaches_every_tab_and_leaves_nothing_to_undo() {
    let folder = Folder::new();
    let (_server, address) = a_class(&folder);
    let Some(board) = Browser::open(DESKTOP, &address) else { return };
    unlock(&board, &folder);
    shows_the_marks(&board);
    board.tap("#lock");
    asks_for_the_key(&board);
    let undo_and_redo = "['undo', 'undo', 'redo', 'redo'].map((step) => (document.execCommand(step), $('#key').value)).join('')";
    assert_eq!(board.eval(undo_and_redo), "");

    // Another tab presses Lock.
    unlock(&board, &folder);
    shows_the_marks(&board);
    board.eval("void (window.other = open(location.href))");
    board.wait("other.document.querySelector('#lock')?.onclick");
    board.eval("(other.document.querySelector('#lock').click(), other.close())");
    asks_for_the_key(&board);
}

#[test]
fn a_key_that_is_kept_on_the_device_stays_until_it_is_locked_or_replaced() {
    let folder = Folder::new();
    let (server, address) = a_class(&folder);
    let Some(board) = Browser::open(DESKTOP, &address) else { return };
    let keep_the_key = || {
        asks_for_the_key(&board);
        board.tap("#keep");
        unlock(&board, &folder);
        assert!(stores_the_key(&board, &folder));
    };
    keep_the_key();
    board.replace_tab();
    board.go(&address);
    shows_the_marks(&board);

    // Lock is pressed on another page, while this one waits in the back-forward cache.
    board.eval("window.isTheSamePage = true");
    board.go(&format!("{}board?class=7B&view=everyone", server.site()));
    shows_the_marks(&board);
    board.tap("#lock");
    assert!(!stores_the_key(&board, &folder));
    board.back();
    assert_eq!(board.eval(&format!("window.isTheSamePage && {NO_MARKS}")), true);

    keep_the_key();
    shows_the_marks(&board);
    output(&mut folder.command(&["key", "--new"]), b"");
    asks_for_the_key(&board);
    board.wait_for("#refusal", "The key has been replaced.");
    assert_eq!(board.eval("localStorage['/boarddevice-key']"), "");
}
