//! A slip of the finger costs nothing.

use serde_json::json;

use super::driver::{Browser, ENTER, LOW, LOWEST, PHONE, SMALL, SMALLEST};
use super::relay::{Fault, Relay};
use super::site::Site;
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

    double_tap(&page, "#put", "$('[data-stage=take]')", "#takes button");
    double_tap(&page, "#takes button", "$('.taken.you')", "#takes button");
    double_tap(&page, "[data-tool=change]", "$('#perfect')", "#perfect");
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
    let site = Site::at("127.0.5.23");
    let mut server = site.start(&[]);
    let Some(page) = Browser::visit(PHONE, site.address) else { return };
    page.type_line("/variant wythoff");
    page.keys("ad");
    site.restart(&mut server, &["--name-timeout=1s"]);
    page.wait("$('#log').innerText.includes('time for giving a name') && 'ready' in document.body.dataset");
    site.restart(&mut server, &[]);
    assert_eq!((page.ready().as_str(), page.text("#note")), ("name", String::new()));
    page.keys(&format!("a{ENTER}"));
    assert_eq!(server.event("joined")["name"], "Ada");
    assert_eq!((page.ready().as_str(), page.piles().len()), ("take", 2));
}

/// Where the row of answers and each tool are.
const CONTROLS: &str = "$$('div[data-row], [data-tool], header button').filter((it) => it.getClientRects().length)
    .map((it) => it.getBoundingClientRect()).map((it) => [it.x + scrollX, it.y + scrollY, it.width, it.height].map(Math.round))";
/// Where each stone is, or was.
const STONES: &str = "$$('.stones > *').map((it) => it.getBoundingClientRect()).map((it) => [it.x + scrollX, it.y + scrollY].map(Math.round))";

#[test]
fn the_controls_keep_their_place_through_a_game() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    let play = |variant: &str| {
        let (controls, stones) = (page.eval(CONTROLS), page.eval(STONES));
        while page.ready() != "again" {
            assert_eq!(page.eval(CONTROLS), controls, "{variant}");
            assert_eq!(page.eval(STONES), stones, "{variant}");
            page.tool("hint");
            assert_eq!(page.eval(CONTROLS), controls, "{variant}, with a hint");
            page.tap_a_move(variant);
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
    page.tool("undo");
    let undo = page.place_of("[data-tool=undo]");
    for _ in 0..4 {
        page.tap_at(undo);
        page.ready();
    }
    assert_eq!((page.piles(), page.text("#playing").as_str()), (vec![5], "Practice"));
    assert_eq!(page.text("#dialog") + &page.text("#note"), "");
}

#[test]
fn the_transcript_repeats_no_key_and_no_password() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    for secret in ["k7m2q 9xd4t 3r8v5 h2w6x", "K7M2Q9XD4T3R8V5H2W6X", "connect ivy plum77"] {
        page.type_line(secret);
        assert_eq!(page.ready(), "name");
        assert!(!page.text("#log").contains(&secret[secret.len() - 5..]), "{secret}");
    }
}

#[test]
fn taps_that_go_on_past_the_end_of_a_game_or_a_duel_press_nothing() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    // Each tap waits until the page would obey it, so no pause can be what stops it.
    let tap_on = |place| {
        for _ in 0..4 {
            page.tap_at(place);
            page.ready();
        }
    };
    page.type_line("/practice 8");
    let take_three = page.place_of("#takes [data-answer='3']");
    tap_on(take_three);
    assert_eq!([page.ready(), page.text("#playing")], ["again", "Practice"]);

    let mut bob = server.join("bob");
    page.enter("join", &bob.invite("20 second"));
    let take_three = page.place_of("#takes [data-answer='3']");
    bob.send("/back\n");
    page.wait_at("parted");
    page.ready();
    tap_on(take_three);
    assert_eq!(page.ready(), "parted");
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

    let take = page.place_of("#takes button");
    page.eval("clock.holdsPauses = true");
    bob.answer("/resign");
    page.wait_at("again");
    assert_eq!(page.eval("clock.running().includes(1500)"), true);
    page.tap_at(take);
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
fn where_stones_cannot_be_told_apart_a_pile_is_a_number_and_the_take_is_stepped() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(LOW, server.web_address(), "ada") else { return };
    let numbers = || page.eval("$$('.pile').map((it) => it.textContent)");
    for screen in [LOW, LOWEST] {
        page.resize(screen);
        page.type_line("/practice wythoff 18 20");
        assert_eq!(numbers(), json!(["A 18", "B 20", "Both"]));
        assert_eq!(page.count("#piles .stone"), 0);
        page.press(".pile[data-source=AB]");
        for step in ["#fewer", "#more", "#more", "#more", "#fewer"] {
            page.press(step);
        }
        assert_eq!(page.text("#take"), "Take 3 from both");
        page.inspect(&format!("numbers-{}", screen.width));
        page.press("#take");
        assert_has(&page.text("#news"), "You took 3 from both");
    }

    // The take stops at the whole pile, and outlives a turn of the phone.
    page.type_line("/practice rows 2 15 15 15");
    page.press(".pile[data-source=A]");
    (0..3).for_each(|_| page.press("#more"));
    page.resize(SMALLEST);
    assert_eq!((page.text("#take").as_str(), page.count(".stone.chosen")), ("Take 2 from A", 2));

    page.resize(LOWEST);
    page.type_line("/practice 50");
    assert_eq!((page.text("#piles").as_str(), page.count("#piles .stone")), ("50 stones", 0));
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
