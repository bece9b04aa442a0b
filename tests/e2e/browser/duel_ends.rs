//! On the page, a duel's end is never missed, and the players can go on to another game.

use serde_json::json;

use super::driver::{Browser, LOWEST, PHONE, SMALLEST};
use super::relay::{Fault, Relay};
use crate::support::{Server, WEB, assert_has};

#[test]
fn an_end_that_went_into_a_dead_line_is_shown_until_her_next_duel_begins() {
    let server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    let site = format!("http://{}/", relay.address);
    let mut ben = server.join("ben");
    let code = ben.invite("2");
    let Some(page) = Browser::load(PHONE, &format!("{site}?join={code}")) else { return };
    page.type_line("ann");
    ben.until_told("How many stones");
    relay.go_dead();
    ben.answer("2");
    ben.answer("n");

    // Her own duel's link is no error, and what a link asks for is not her own act.
    for query in [format!("?join={code}"), "?class=7b&opponent=clever".to_owned(), String::new()] {
        page.go(&format!("{site}{query}"));
        assert_eq!(page.ready(), "parted", "{query}");
        let shown = ["#result", "#parting", "#score .rival b"].map(|it| page.text(it));
        assert_eq!(shown, ["Ben wins", "Ben has left the duel", "1"]);
        assert!(!page.text("#note").contains("invalid"), "{query}");
    }

    page.go(&format!("{site}?join={}", ben.invite("9 second")));
    for _ in 0..2 {
        assert_eq!(page.ready(), "take");
        assert_eq!([page.text("#score .rival b"), page.text("#note")], ["0", ""]);
        page.reload();
    }
}

#[test]
fn a_pair_changes_the_game_and_then_one_leaves_for_a_practice_link() {
    let server = Server::start(&[WEB]);
    let practice = format!("{}?practice=23+take+4", server.site());
    let mut bob = server.join("bob");
    let link = format!("{}?join={}", server.site(), bob.invite("2"));
    let Some(page) = Browser::load(SMALLEST, &link) else { return };
    page.type_line("ada");
    bob.until_told("How many stones");
    assert_eq!(page.count("[data-tool=change][aria-disabled=true]"), 1);
    bob.answer("2");
    page.wait_at("again");

    page.tool("change");
    assert_eq!(page.eval("[$('#variant').value, $('#pile0').value]"), json!(["classic", "2"]));
    page.select("variant", "rows");
    page.select("starter", "first");
    page.inspect("smallest-change-game");
    page.press("#confirm");
    assert_has(&bob.until_prompt(), "The next game is rows, and Ada starts.");
    bob.answer("y");
    page.wait_at("take");
    assert_eq!((page.piles(), page.text("#score .rival b").as_str()), (vec![3, 4, 5], "1"));

    // During a game the page asks, whether the wish is typed or comes by a link.
    page.type_line("/practice 23 take 4");
    assert_has(&page.text("#dialog"), "End it for both of you, and practise?");
    page.press("#close");
    page.go(&practice);
    page.wait_for("#dialog", "Leave and practise");
    page.press("#close");
    assert_eq!([page.text("#score .rival bdi"), page.query()], ["Bob", ""]);

    bob.send("/resign\n/invite misere 8\n");
    page.wait_for("#caption", "Stones: 8. Take 1 to 3. The last stone loses.");
    assert_has(&page.text("#ask"), "Bob wants a new game");
    page.ready();
    page.inspect("smallest-new-game");
    // It asks between two games too.
    page.reopen(&practice);
    page.press("#continue");
    page.wait_for("#dialog", "You are still in a duel with Bob.");
    page.press("#confirm");
    page.wait_for("#playing", "Practice");
    assert_has(&page.text("#note"), "You have left the duel with Bob. You won the last game.");
    bob.until_told("Ada has left the duel.");

    page.go(&format!("{}?join={}", server.site(), bob.invite("9")));
    page.wait_for("#score .rival", "Bob");
    page.go(&practice);
    page.press("#confirm");
    assert_eq!((page.text("#playing").as_str(), page.piles()), ("Practice", vec![23]));
}

#[test]
fn a_new_game_is_shown_whole_and_can_be_played_countered_or_left() {
    let server = Server::start(&[WEB]);
    let mut ann = server.join("annabella featherstonehaugh");
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "bob") else { return };
    page.enter("join", &ann.invite("2"));
    ann.send("2\n");
    page.wait_at("again");

    // Bob's Yes was for the old rules, so he is asked again.
    page.press("[data-answer=y]");
    ann.send("/invite misere 9\n");
    page.wait_for("#ask", "wants a new game. Play it?");
    let code_of_ann = ann.code.clone();
    drop(ann);
    page.wait_for("#score .rival", "is away");
    for screen in [LOWEST, SMALLEST] {
        page.resize(screen);
        assert_eq!(
            page.text("#goal"),
            "Stones: 9. Take 1 to 3. The last stone loses. Your friend starts."
        );
        for part in ["#caption", "#score .rival small", "#ask", "#yes-no"] {
            assert!(page.is_in_view(part), "{part} at {}", screen.width);
        }
        assert_eq!(page.eval("$('#ask').scrollWidth > $('#ask').clientWidth"), false);
    }
    page.inspect("smallest-away-with-rules");

    let (mut ann, _) = server.resume(&code_of_ann);
    page.press("#no");
    assert_has(&page.text("#dialog"), "Leave the duel?");
    page.press("#close");
    page.tool("change");
    page.select("pile0", "5");
    page.press("#confirm");
    ann.until_told("Stones: 5.");
    ann.send("/invite misere 8\n");
    page.wait_for("#goal", "Stones: 8.");
    page.press("#yes");
    assert_eq!((page.piles(), page.text("#result").as_str()), (vec![8], ""));
}

#[test]
fn a_yes_that_crosses_a_change_of_the_rules_starts_no_game() {
    let server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    let mut ann = server.join("ann");
    let Some(page) = Browser::join(PHONE, relay.address, "bob") else { return };
    page.enter("join", &ann.invite("2"));
    ann.send("2\n");
    page.wait_at("again");
    page.ready();
    relay.set(Fault::Delay);
    ann.send("/invite misere 9\n");
    ann.until_told("The next game is misere");
    page.tap("[data-answer=y]");
    relay.set(Fault::None);
    assert_eq!([page.ready(), page.text("#ask")], ["again", "Ann wants a new game. Play it?"]);
}

#[test]
fn the_review_outlives_the_winners_leaving_and_a_yes() {
    let server = Server::start(&[WEB]);
    let mut bob = server.join("bob");
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.enter("join", &bob.invite("3 second"));
    page.press("#takes [data-answer='1']");
    bob.send("2\n");
    page.wait_at("again");
    page.tool("review");
    let review = "you held a win, and let it go";
    assert_has(&page.text("#dialog"), review);
    bob.send("n\n");
    page.wait_at("parted");
    assert_has(&page.text("#dialog"), review);
    page.press("#close");
    page.tool("review");
    assert_has(&page.text("#dialog"), review);
    page.press("#close");

    page.type_line("/practice 3");
    page.press("#takes [data-answer='3']");
    page.press("[data-answer=y]");
    page.menu("review");
    assert_has(&page.text("#dialog"), "you never let a win go");
}

#[test]
fn a_host_is_asked_before_withdrawing_and_can_reopen_their_own_link() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.tool("invite");
    page.tool("back");
    page.inspect("phone-withdraw");
    page.press("#confirm");
    assert_has(&page.text("#note"), "Your invitation is withdrawn");

    page.tool("invite");
    page.tool("back");
    page.press("#close");
    let code = page.text("#invitation .code");
    let reopen = || {
        page.reopen(&format!("{}?join={}", server.site(), code.to_lowercase()));
        assert_eq!((page.ready().as_str(), page.text("#note").as_str()), ("choose", ""));
        page.press("#continue");
        assert_eq!([page.text("#note"), page.query()], ["", ""]);
    };
    reopen();
    assert_eq!(page.ready(), "friend");
    page.reopen("about:blank");
    let mut bob = server.join("bob");
    assert_has(&bob.answer(&code), "Duel with Ada.");
    reopen();
    assert_eq!(page.text("#score .rival bdi"), "Bob");

    page.type_line("/quit");
    assert_has(&page.text("#note"), "You have left the duel with Bob. Score: Ada 0, Bob 0.");
}
