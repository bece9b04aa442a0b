//! A dialog does what it shows, and nothing happens behind it.

use super::driver::{Browser, ESCAPE, LOWEST, PHONE, SMALLEST};
use crate::support::{HUMAN_STARTS, Server, WEB, assert_has};

#[test]
fn scroll_for_more_scrolls_and_a_tap_too_many_picks_nothing() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    let picks = || page.eval("$$('#dialog [aria-pressed=true]').map((it) => it.id).join()");
    for screen in [SMALLEST, LOWEST] {
        page.resize(screen);
        page.tool("change");
        assert!(!page.is_in_view("#perfect"));
        page.inspect(&format!("picker-{}", screen.width));
        let place = page.place_of("#scroll-on");
        (0..8).for_each(|_| page.tap_at(place));
        assert!(page.is_in_view("#perfect"));
        assert_eq!(picks(), "classic,random");
        page.wait("$('#scroll-on').matches('[aria-disabled=true]')");
        page.press("#close");
    }
    page.menu("code");
    assert_eq!(page.text("#scroll-on"), "");
}

#[test]
fn two_picks_start_one_game_by_done_or_by_a_link_and_none_by_cancel() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    let games_begun = || page.text("#log").matches("Welcome Ada to the game").count();
    let pick = || {
        page.tool("change");
        page.press("#misere");
        page.press("#perfect");
        assert_eq!(games_begun(), 1);
    };
    pick();
    page.keys(ESCAPE);
    assert_eq!([page.ready(), page.text("#playing")], ["pile", "Classic against random"]);
    pick();
    page.press("#confirm");
    assert_eq!((page.text("#playing").as_str(), games_begun()), ("Misère against perfect", 2));

    page.type_line("/variant rows");
    page.go(&format!("{}?variant=wythoff&opponent=clever", server.site()));
    page.ready();
    assert_eq!((page.text("#playing").as_str(), games_begun()), ("Wythoff against clever", 1));
}

#[test]
fn a_rematch_that_begins_closes_the_set_up_and_says_why() {
    let server = Server::start(&[WEB]);
    let mut bob = server.join("bob");
    let Some(page) = Browser::join(PHONE, server.web_address(), "ann") else { return };
    page.enter("join", &bob.invite("9 second"));
    for tool in ["change", "practice"] {
        page.type_line("/resign");
        page.press("#yes");
        page.tool(tool);
        page.select("variant", "rows");
        bob.until_told("Ann wants to play again");
        bob.send("y\n");
        page.wait_for("#note", "Bob said yes too, so your next game has begun.");
        assert_eq!((page.text("#dialog").as_str(), page.piles()), ("", vec![9]));
    }
}

#[test]
fn a_student_is_told_where_the_marks_stay_before_changing_class() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    let warning = "Your marks stay with the old class, unless you joined its lesson less than 10";
    page.menu("class");
    assert!(!page.text("#dialog").contains("marks"));
    page.press("#close");
    page.enter("class", "7b");
    page.reload();
    page.menu("class");
    assert_has(&page.text("#dialog"), warning);
    page.reopen(&format!("{}?class=8c", server.site()));
    page.wait_for("#welcome", warning);
    assert!(page.is_in_view("#continue"));
}

#[test]
fn a_guest_is_told_if_the_host_has_changed_the_game_since_the_first_screen() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::load(SMALLEST, "about:blank") else { return };
    // The first guest gives a name, and the others come back by Continue.
    for (is_new, change) in [(true, "misere 9 second"), (false, "8 second"), (false, "8")] {
        let mut ann = server.join("ann");
        page.reopen(&format!("{}?join={}", server.site(), ann.invite("8")));
        page.wait_for("#goal", "Stones: 8. Take 1 to 3. The last stone wins. Your friend starts.");
        ann.invite(change);
        if is_new {
            page.type_line("bob")
        } else {
            page.press("#continue")
        }
        if change == "8" {
            assert_eq!([page.ready(), page.text("#dialog")], ["rival", ""]);
        } else {
            assert_has(&page.text("#dialog"), "Ann changed it after you opened the link.");
            assert_has(&page.text("#dialog b"), "You start.");
            page.inspect("smallest-changed-game");
            page.press("#close");
        }
        page.type_line("/back");
    }
}
