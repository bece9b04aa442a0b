//! Practice, undo and resigning.

use serde_json::json;

use super::driver::{Browser, PHONE};
use crate::support::{HUMAN_STARTS, Server, WEB, assert_fields, assert_has};

/// The commands on offer.
fn offers(page: &Browser) -> String {
    let labels = "$$('nav button:not([hidden])').map((it) => it.innerText.replace(/\\s+/g, ' ').trim()).join(', ')";
    page.eval(labels).as_str().unwrap().to_owned()
}

#[test]
fn practice_is_set_up_taken_back_and_left_by_taps_and_a_game_is_resigned() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.tap_a_move("classic");
    let own_game = page.text("#table");
    let own_offers = "Hint ends streak, Change game, Practice, Play a friend";
    assert_eq!(offers(&page), own_offers);

    page.tool("practice");
    page.press("#confirm");
    assert_has(&page.text("#playing"), "Practice");
    page.tool("practice");
    for (id, value) in
        [("variant", "misere"), ("pile0", "23"), ("limit", "4"), ("starter", "second")]
    {
        page.select(id, value);
    }
    page.inspect("phone-set-up");
    page.press("#confirm");
    assert_eq!((page.piles(), page.count("#takes button")), (vec![21], 4));
    assert_has(&page.text("#goal"), "loses");
    page.press("#takes [data-answer='4']");
    assert_eq!(page.piles(), [16]);
    assert_eq!(offers(&page), "Hint, Undo, Practice, Play a friend");
    page.inspect("phone-practice");
    page.menu("resign");
    assert_has(&page.text("#dialog"), "Nimatron wins it.");
    page.press("#close");
    page.tool("undo");
    assert_eq!(page.piles(), [21]);

    page.tool("practice");
    page.select("variant", "rows");
    for (id, value) in
        [("starter", "first"), ("pile0", "1"), ("pile1", "2"), ("pile2", ""), ("pile3", "15")]
    {
        page.select(id, value);
    }
    page.press("#confirm");
    assert_eq!(page.piles(), [1, 2, 15]);
    page.finish_by_taps("rows");
    assert_eq!(
        [page.text("[data-tool=review]"), page.text("[data-tool=undo]")],
        ["Review", "Undo"]
    );
    page.tool("back");
    assert_eq!((page.text("#table"), offers(&page)), (own_game, own_offers.to_owned()));

    page.tool("change");
    page.press("#wythoff");
    assert_has(&page.text("#dialog"), "A pick starts after this game.");
    page.inspect("phone-picker");
    page.press("#now");
    assert_eq!((page.piles().len(), page.text("#score .rival b").as_str()), (2, "1"));
    page.menu("resign");
    page.press("#confirm");
    assert_eq!([page.text("#result"), page.text("#news")], ["Nimatron wins", "You resigned"]);
    server.stop();
    assert_fields(server.logged("closed")[0], &json!({"wins": 0, "losses": 2}));
}

#[test]
fn a_game_that_the_player_has_not_begun_is_changed_at_once_and_for_nothing() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    let change_to = |variant: &str| {
        page.tool("change");
        assert_has(&page.text("#dialog"), "Done starts the new game.");
        page.press(&format!("#{variant}"));
        assert_eq!(page.count("#now"), 0, "there is nothing to resign");
        page.press("#confirm");
        [page.text("#playing"), page.text("#score .rival b")]
    };
    assert_eq!(change_to("rows"), ["Rows against random", "0"]);
    page.type_line("/resign");
    page.press("[data-answer=y]");
    assert_eq!(change_to("wythoff"), ["Wythoff against random", "1"]);
}

#[test]
fn a_position_is_remembered_and_offered_to_a_friend() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    let choices = "$$('#dialog select').map((it) => it.value)";
    page.type_line("/practice misere 23 take 4 second");
    page.tool("back");
    page.reload();
    page.tool("practice");
    assert_eq!(page.eval(choices), json!(["misere", "second", "23", "4"]));
    page.press("#confirm");

    let table = page.text("#table");
    page.tool("invite");
    assert_eq!(page.eval(choices), json!(["misere", "second", "23", "4"]));
    page.inspect("phone-invite-to-position");
    page.press("#close");
    assert_eq!(page.text("#table"), table);
    page.tool("invite");
    page.press("#confirm");
    let mut friend = server.join("bob");
    friend.answer(&format!("/join {}", page.text("#invitation .code [translate=no]")));
    page.wait_at("rival");
    assert_eq!(
        (page.piles(), page.text("#goal").as_str()),
        (vec![23], "Take 1 to 4. The last stone loses.")
    );
}
