//! Practice, undo, resigning and links.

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
    let ordinary = "Hint ends your streak, Resign, Rules, Best ten, Practice, Play a friend, Classic against random Change";
    assert_eq!(offers(&page), ordinary);

    page.open_dialog(&["practice"]);
    page.press("#confirm");
    assert_has(&page.text("#goal"), "Practice");
    page.open_dialog(&["practice"]);
    for (id, value) in
        [("variant", "misere"), ("pile0", "23"), ("limit", "4"), ("starter", "nimatron")]
    {
        page.select(id, value);
    }
    page.inspect("phone-set-up");
    page.press("#confirm");
    assert_eq!((page.piles(), page.count("#takes button")), (vec![21], 4));
    assert_has(&page.text("#goal"), "loses");
    page.press("#takes [data-answer='4']");
    assert_eq!(page.piles(), [16]);
    assert_has(&offers(&page), "Hint, Undo, Resign");
    page.inspect("phone-practice");
    page.command("undo");
    assert_eq!(page.piles(), [21]);

    page.open_dialog(&["practice"]);
    page.select("variant", "rows");
    for (id, value) in [("pile0", "1"), ("pile1", "2"), ("pile2", ""), ("pile3", "15")] {
        page.select(id, value);
    }
    page.press("#confirm");
    assert_eq!(page.piles(), [1, 2, 15]);
    page.finish_by_taps("rows");
    assert_has(&offers(&page), "Undo, Review");
    page.command("back");
    assert_eq!((page.text("#table"), offers(&page)), (own_game, ordinary.to_owned()));

    page.open_dialog(&["picker"]);
    page.press("#wythoff");
    assert_has(&page.text("#footer"), "Wythoff against random starts after this game.");
    page.inspect("phone-picker");
    assert_eq!(page.text("#note"), "Your next game is wythoff.");
    page.press("#now");
    assert_eq!((page.piles().len(), page.text("#score .rival b").as_str()), (2, "1"));
    page.open_dialog(&["resign"]);
    page.press("#confirm");
    assert_eq!([page.text("#result"), page.text("#news")], ["Nimatron wins", "You resigned"]);
    server.stop();
    assert_fields(server.logged("closed")[0], &json!({"wins": 0, "losses": 2}));
}

#[test]
fn a_link_acts_once_is_only_text_and_costs_no_game() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let site = format!("http://{}/", server.web_address());
    let link = format!("{site}?variant=rows&opponent=perfect&practice=classic+7+take+2");
    let Some(page) = Browser::load(PHONE, &link) else { return };
    page.ready();
    page.reload();
    page.type_line("ada");
    assert_eq!((page.piles(), page.eval("location.href")), (vec![7], json!(site)));
    page.press("#takes [data-answer='1']");
    let piles = page.piles();
    page.reload();
    page.ready();
    assert_eq!(page.piles(), piles);
    page.command("back");
    assert_eq!(page.text("#playing"), "Rows against perfect");
    let own_game = page.text("#table");

    page.reopen(&format!("{site}?variant=misere&opponent=clever"));
    page.press("#continue");
    assert_eq!(page.text("#playing"), "Next: Misère against clever");
    // These would end the line, erase it, and end the session.
    for query in [
        "variant=rows%0A/resign",
        "practice=%15/resign",
        "class=a%0D/quit%03",
        "join=<b>x",
        "resign=1",
    ] {
        page.go(&format!("{site}?{query}"));
        assert_eq!((page.ready().as_str(), page.text("#table")), ("take", own_game.clone()));
        assert_eq!(page.text("#note").contains("That is invalid"), query != "resign=1");
        assert_eq!(page.count("#log b, #note b"), 0);
    }
    server.stop();
    assert!(server.logged("won").is_empty());
}
