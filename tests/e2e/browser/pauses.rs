//! Only a control whose meaning has changed ignores taps, and for no longer than it must.

use serde_json::json;

use super::driver::{Browser, PHONE, SMALL, SMALLEST};
use super::relay::{Fault, Relay};
use crate::support::{HUMAN_STARTS, Server, WEB, assert_has};

#[test]
fn taps_in_a_rhythm_press_nothing_at_a_games_end_and_a_reader_is_not_kept_waiting() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    // The milliseconds from each tap to the next, and whether the last of them is obeyed.
    for (gaps, is_obeyed) in [
        (&[700, 700, 700][..], false),
        (&[200, 200, 200], false),
        (&[1100], true),
        (&[700, 1100], true),
    ] {
        page.type_line("/practice 4");
        let take_one = page.place_of("#takes [data-answer='1']");
        page.eval("clock.holdsPauses = true");
        page.tap_at(take_one);
        page.wait_at("again");
        assert_eq!(page.count("#answers[data-paused]"), 1);
        for gap in gaps {
            page.eval(&format!("clock.advancePauses({gap})"));
            page.tap_at(take_one);
        }
        page.eval("clock.endPauses()");
        assert_eq!(page.ready(), if is_obeyed { "take" } else { "again" }, "{gaps:?}");
    }
}

#[test]
fn a_player_who_was_only_waiting_is_not_held_up_by_their_own_early_taps() {
    let server = Server::start(&[WEB]);
    let mut bob = server.join("bob");
    let link = format!("{}?join={}", server.site(), bob.invite("2"));
    let Some(page) = Browser::load(PHONE, &link) else { return };
    page.type_line("ada");
    bob.until_told("How many stones");
    page.eval("(clock.endPauses(), clock.holdsPauses = true)");
    bob.answer("2");
    page.wait_at("again");
    for gap in [1200, 400] {
        page.eval(&format!("clock.advancePauses({gap})"));
        page.tap("[data-answer=y]");
    }
    bob.until_told("Ada wants to play again.");
}

#[test]
fn each_quick_tap_on_undo_takes_a_move_back_even_on_a_slow_line() {
    let server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    let Some(page) = Browser::join(PHONE, relay.address, "ada") else { return };
    page.type_line("/practice 24");
    for fault in [Fault::None, Fault::Delay] {
        (0..3).for_each(|_| page.press("#takes [data-answer='1']"));
        assert_eq!(page.piles(), [12]);
        page.eval("clock.holdsPauses = true");
        relay.set(fault);
        (0..3).for_each(|_| page.tap("[data-tool=undo]"));
        relay.set(Fault::None);
        page.wait_for("#count", "24 stones");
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
        page.tool("picker");
        let done = page.place_of("#close");
        page.press("#misere");
        assert_eq!(page.place_of("#close"), done);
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
