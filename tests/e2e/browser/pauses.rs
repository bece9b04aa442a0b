//! Only a control whose meaning has changed ignores taps, and for no longer than it must.

use serde_json::json;

use super::driver::{Browser, PHONE, SMALL, SMALLEST};
use super::relay::{Fault, Relay};
use crate::support::{HUMAN_STARTS, Server, WEB, assert_has};

#[test]
fn each_quick_tap_on_undo_takes_a_move_back_even_after_a_game_and_on_a_slow_line() {
    let server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    let Some(page) = Browser::join(PHONE, relay.address, "ada") else { return };
    page.type_line("/practice 12");
    for fault in [Fault::None, Fault::Delay] {
        let undo = page.place_of("[data-tool=undo]");
        (0..2).for_each(|_| page.press("#takes [data-answer='1']"));
        page.eval("clock.holdsPauses = true");
        page.tap("#takes [data-answer='1']");
        page.wait_for("#result", "Nimatron wins");
        relay.set(fault);
        (0..3).for_each(|_| page.tap_at(undo));
        relay.set(Fault::None);
        page.wait_for("#count", "12 stones");
        page.wait("getComputedStyle($('#takes button')).opacity < 1");
        assert_eq!(page.count("[data-tool][data-paused], main[data-paused]"), 0);
        page.eval("clock.endPauses()");
    }
}

#[test]
fn a_pick_moves_no_button_and_each_games_name_goes_with_its_own_rules() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.press("#put");
    for screen in [PHONE, SMALLEST, SMALL[2]] {
        page.resize(screen);
        page.type_line("/variant classic");
        page.tool("change");
        let done = page.place_of("#confirm");
        page.press("#misere");
        assert_eq!(page.place_of("#confirm"), done);
        page.tap_at(done);
        assert_eq!((page.ready().as_str(), page.text("#dialog").as_str()), ("take", ""));
    }
    let caption = || [page.text("#playing"), page.text("#goal")];
    assert_eq!(caption(), ["Classic against random", "Take 1 to 3. The last stone wins."]);
    page.type_line("/resign");
    assert_eq!(caption(), ["Classic against random", "Take 1 to 3. The last stone wins."]);
    assert_eq!(page.text("#ask"), "Play Misère against random?");
}

#[test]
fn the_page_goes_on_when_its_history_is_cleared_under_a_dialog() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.act("menu");
    page.devtools("Page.resetNavigationHistory", json!({}));
    page.press("#close");
    page.press("#put");
    assert_has(&page.text("#log"), "Ada puts 21 stones");
    page.act("menu");
    page.back();
    assert_eq!((page.ready().as_str(), page.text("#dialog").as_str()), ("take", ""));
}
