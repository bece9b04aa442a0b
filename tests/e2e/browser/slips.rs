//! A slip of the finger costs nothing.

use serde_json::json;

use super::driver::{Browser, ENTER, PHONE, SMALL, SMALLEST};
use super::relay::{Fault, Relay};
use crate::support::{HUMAN_STARTS, Server, WEB, assert_has};

/// Taps `first`, and then `second` within the rest, however slow the machine is.
fn double_tap(page: &Browser, first: &str, shown: &str, second: &str) {
    page.ready();
    page.eval("clock.holdsPauses = true");
    page.tap(first);
    page.wait(shown);
    let screen = page.text("body");
    page.tap(second);
    page.eval("clock.endPauses()");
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
    double_tap(&page, "[data-tool=picker]", "$('#perfect')", "#perfect");
    double_tap(&page, "#rows", "$('#now')", "#now");
    double_tap(&page, "#close", "true", "#takes button");
    page.act("menu");
    double_tap(&page, "#menu-resign", "$('#confirm')", "#confirm");
    page.press("#close");

    // A stone without a number takes just itself.
    page.type_line("/practice classic 9");
    page.press("#piles i.stone");
    assert_has(&page.text("#news"), "You took 1");

    // New player asks first.
    let table = page.text("#table");
    page.menu("newPlayer");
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

/// Where the row of answers and each tool are. Review takes the place of Hint or Resign.
const CONTROLS: &str = "$$('[data-row], [data-tool], header button').filter((it) => it.getClientRects().length)
    .map((it) => it.getBoundingClientRect()).map((it) => [it.x + scrollX, it.y + scrollY, it.width, it.height].map(Math.round))";
/// Where each stone is, or was.
const STONES: &str = "$$('.stones > *').map((it) => it.getBoundingClientRect()).map((it) => [it.x + scrollX, it.y + scrollY].map(Math.round))";

#[test]
fn the_controls_keep_their_place_through_a_game_and_at_its_end() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    let play = |variant: &str| {
        let (controls, stones) = (page.eval(CONTROLS), page.eval(STONES));
        while page.ready() != "again" {
            assert_eq!(page.eval(STONES), stones, "{variant}");
            page.tool("hint");
            assert_eq!(page.eval(CONTROLS), controls, "{variant}, with a hint");
            page.tap_a_move(variant);
            assert_eq!(page.eval(CONTROLS), controls, "{variant}");
        }
    };
    let before_the_pile = page.eval(CONTROLS);
    page.press("#put");
    assert_eq!(page.eval(CONTROLS), before_the_pile);
    play("classic");

    page.type_line("/practice wythoff 9 12");
    play("wythoff");
    page.resize(SMALL[2]);
    page.type_line("/practice classic 5");
    page.eval("scrollTo(0, 0)");
    play("classic");

    // Undo stays in its place when nothing is left to undo, so one tap too many does nothing.
    let undo = page.place_of("[data-tool=undo]");
    for _ in 0..4 {
        page.tap_at(undo);
        page.ready();
    }
    assert_eq!((page.piles(), page.text("#playing").as_str()), (vec![5], "Practice"));
    assert_eq!(page.text("#dialog") + &page.text("#note"), "");
}

#[test]
fn a_tap_that_was_meant_for_a_game_that_the_rival_has_ended_does_nothing() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let relay = Relay::to(server.web_address());
    let mut bob = server.join("bob");
    let code = bob.invite("20 second");
    let Some(page) = Browser::join(PHONE, relay.address, "ada") else { return };
    page.enter("join", &code);
    bob.until_told("Waiting for Ada");

    // No has just taken the place of Take 3.
    let take_three = page.place_of("#takes [data-answer='3']");
    page.eval("clock.holdsPauses = true");
    bob.answer("/resign");
    page.wait_at("again");
    assert_eq!(page.eval("clock.running().includes(1500)"), true);
    page.tap_at(take_three);
    page.eval("clock.endPauses()");
    assert_eq!((page.ready().as_str(), page.text("#result").as_str()), ("again", "You win!"));

    // Bob has left, but the page has not heard yet. Its Yes must not reach Ada's own game.
    relay.set(Fault::Delay);
    bob.send("/back\n");
    bob.until_told("Back to your game.");
    page.tap("[data-answer=y]");
    relay.set(Fault::None);
    assert_eq!(page.ready(), "parted");
    let log = page.text("#log");
    assert!(log.contains("Again? (Y/N): y") && !log.contains("invalid"), "{log}");
}

#[test]
fn a_small_stone_is_chosen_and_then_confirmed_and_a_large_one_is_taken_at_once() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    page.type_line("/practice wythoff 18 20");
    page.press("#piles [data-answer=A7]");
    page.press("#piles [data-answer=AB3]");
    assert_eq!((page.piles(), page.count(".stone.chosen")), (vec![18, 20], 6));
    assert_eq!(page.text("#take"), "Take 3 from both");
    assert_eq!(page.eval("$('#take').offsetHeight >= 44"), true);
    page.inspect("smallest-chosen");
    page.press("#take");
    assert_has(&page.text("#news"), "You took 3 from both");
    assert_eq!(page.count(".chosen"), 0);

    page.type_line("/practice wythoff 3 4");
    assert_eq!(page.eval("$('#piles .stone').offsetHeight >= 32"), true);
    page.press("#piles [data-answer=A1]");
    assert_has(&page.text("#news"), "You took 1 from A");
}

#[test]
fn back_closes_a_dialog_and_each_opens_at_its_top() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::load(SMALLEST, &format!("{}?class=7a", server.site())) else {
        return;
    };
    // The address changes while this dialog is open, and closing it must not change it back.
    page.enter("class", "7b");
    assert_eq!(page.query(), "?class=7B");
    page.type_line("ada");

    page.type_line("/help");
    assert_eq!(page.eval("($('#dialog').scrollTop = 60, $('#dialog').scrollTop)"), 60);
    page.back();
    page.ready();
    assert_eq!([page.text("#dialog"), page.text("#score .you bdi"), page.query()], ["", "Ada", ""]);
    page.type_line("/help");
    assert_eq!(page.eval("$('#dialog').scrollTop"), 0);
    page.press("#close");

    page.menu("name");
    assert_eq!(page.eval("[$('#entry').selectionStart, $('#entry').selectionEnd]"), json!([0, 3]));
    page.keys(&format!(" {ENTER}"));
    assert_has(&page.text("#error"), "nothing in the box");
    page.press("#close");
    // No dialog has left an entry behind, so Back now leaves the page.
    page.back();
    page.wait("location.href === 'about:blank'");
}
