//! A slip of the finger costs nothing.

use serde_json::json;

use super::driver::{Browser, ENTER, PHONE};
use crate::support::{HUMAN_STARTS, Server, WEB, assert_has};

/// Taps `first`, and then `second` within the rest, however slow the machine is.
fn double_tap(page: &Browser, first: &str, shown: &str, second: &str) {
    page.ready();
    page.eval("window.holding = true");
    page.tap(first);
    page.wait(shown);
    let screen = page.text("body");
    page.tap(second);
    page.eval("(window.holding = false, wake())");
    page.ready();
    assert_eq!(page.text("body"), screen, "{first}, then {second}");
}

#[test]
fn no_double_tap_reaches_the_next_screen_and_an_input_method_finishes_first() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    page.press("#line");
    let composition = json!({"text": "たろ", "selectionStart": 2, "selectionEnd": 2});
    page.devtools("Input.imeSetComposition", composition);
    let enter =
        json!({"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229});
    page.devtools("Input.dispatchKeyEvent", enter);
    page.devtools("Input.insertText", json!({"text": "太郎"}));
    double_tap(&page, "#typing button", "$('#dice .pip')", "#put");
    assert_eq!(server.event("joined")["name"], "太郎");

    double_tap(&page, "#put", "$('#takes button')", "#takes button");
    double_tap(&page, "#takes button", "$('.taken.you')", "#takes button");
    double_tap(&page, "[data-open=picker]", "$('#perfect')", "#perfect");
    double_tap(&page, "#rows", "$('#now')", "#now");
    double_tap(&page, "#close", "true", "#takes button");
    double_tap(&page, "[data-open=resign]", "$('#confirm')", "#confirm");
    page.press("#close");

    // A stone without a number takes just itself.
    page.press("#piles i.stone");
    assert_has(&page.text("#news"), "You took 1");

    // New player asks first.
    let table = page.text("#table");
    page.open_dialog(&["menu", "newPlayer"]);
    page.inspect("phone-new-player");
    page.press("#close");
    page.reload();
    assert_eq!((page.ready().as_str(), page.text("#table")), ("take", table));
}

#[test]
fn a_name_that_is_being_typed_and_the_picks_outlive_the_time_for_a_name() {
    let mut server = Server::start(&[WEB, "--name-timeout=3s"]);
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    page.type_line("/variant wythoff");
    page.keys("ad");
    page.wait_for("#log", "Goodbye!");
    assert_eq!((page.ready().as_str(), page.text("#note")), ("name", String::new()));
    page.keys(&format!("a{ENTER}"));
    assert_eq!(server.event("joined")["name"], "Ada");
    assert_eq!((page.ready().as_str(), page.piles().len()), ("take", 2));
}
