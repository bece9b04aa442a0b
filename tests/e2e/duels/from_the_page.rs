//! The prefixes with which the page ends a duel, or answers a question that may have changed.

use serde_json::Value;

use super::duel;
use crate::side_games::begin_duel;
use crate::support::{Client, Folder, HUMAN_STARTS, Server, WEB, assert_has};

/// A page that has been asked for its name.
fn open_page(server: &Server) -> Client {
    let protocol = [("sec-websocket-protocol", "nimatron.page")];
    let mut page = Client::connect_web(server.web_address(), "/ws", &protocol).unwrap();
    next_message(&mut page);
    page
}

fn next_message(page: &mut Client) -> Value {
    serde_json::from_slice(&page.socket.as_mut().unwrap().read().unwrap().into_data()).unwrap()
}

fn say(page: &mut Client, line: &str) -> Value {
    page.send(line);
    next_message(page)
}

/// Ada's page and Bob's terminal, in a duel in which he is to move from nine stones.
fn duel_with_a_page(server: &Server) -> (Client, Client) {
    let mut ada = open_page(server);
    let mut bob = server.join("bob");
    say(&mut ada, "ada");
    say(&mut ada, &format!("/join {}", bob.invite("9")));
    bob.until_prompt();
    (ada, bob)
}

#[test]
fn leave_ends_a_duel_in_mid_game_only_if_the_other_game_can_begin() {
    let server = Server::start(&[HUMAN_STARTS, WEB]);
    let mut cy = server.join("cy");
    let join = format!("@leave /join {}", cy.invite(""));
    for (line, rival) in [("@leave /practice 7", "Nimatron"), (&join, "Cy")] {
        let (mut ada, mut bob) = duel_with_a_page(&server);
        for bad in ["@leave /join 2a2a2", "@leave /practice 99", &line.replace("leave", "")] {
            let refused = say(&mut ada, bad);
            assert_eq!(refused["replies"][0]["to"], "invalid", "{bad}");
            assert_eq!(refused["view"]["names"][1], "Bob", "{bad}");
        }
        assert_eq!(say(&mut ada, line)["view"]["names"][1], rival);
        assert_has(&bob.until_prompt(), "Ada has left the duel.");
    }
}

#[test]
fn leave_withdraws_an_invitation_for_practice() {
    let server = Server::start(&[WEB]);
    let mut ada = open_page(&server);
    say(&mut ada, "ada");
    let code = say(&mut ada, "/invite")["view"]["invitation"]["code"].take();
    assert_eq!(say(&mut ada, "/practice 7")["replies"][0]["why"], "inviting");
    assert_eq!(say(&mut ada, "@leave /practice 7")["view"]["mode"], "practice");
    assert_has(&server.join("bob").answer(code.as_str().unwrap()), "no such invitation");
}

#[test]
fn a_yes_that_was_tapped_before_the_rules_changed_is_stale() {
    let server = Server::start(&[HUMAN_STARTS, WEB]);
    let (mut ada, mut bob) = duel_with_a_page(&server);
    let asked = say(&mut ada, "/resign")["view"]["question"].take();
    bob.until_told("Again?");
    bob.answer("/invite misere 9");
    next_message(&mut ada);
    let reply = say(&mut ada, &format!("@{asked} y"));
    assert_eq!(reply["replies"][0]["to"], "stale");
    assert_eq!(reply["view"]["asks"], "again");
}

#[test]
fn abandon_ends_the_duel_of_a_visit_that_nobody_has_resumed_since() {
    for name in [None, Some("cy")] {
        let mut server = Server::start(&[HUMAN_STARTS, WEB]);
        let [ada, mut bob] = duel(&server, "9");
        let (mut ada, _) = server.resume(&ada.code);
        let mut page = open_page(&server);
        let view = say(&mut page, name.unwrap_or("/pile"))["view"].take();
        assert_eq!(say(&mut page, &format!("@abandon:0 /resume {}", ada.code))["view"], view);
        assert_has(&ada.answer("1"), "Ada takes 1 stone");

        assert_eq!(say(&mut page, &format!("@abandon:1 /resume {}", ada.code))["view"], view);
        bob.until_told("Ada has left the duel.");
        server.event("duel ended");
        assert_has(&server.resume(&ada.code).1, "Your duel with Bob has ended.");
    }
}

/// Ends the duel of a visit that has never been resumed, as *New player* does on a reopened tab.
fn abandon_duel(server: &mut Server, code: &str) {
    let mut page = open_page(server);
    let abandon = format!("@abandon:0 /resume {code}");
    // A loaded machine can make the disk look busy.
    while say(&mut page, &abandon)["replies"][0]["to"] == "busy" {}
    server.event("duel ended");
}

#[test]
fn abandon_does_not_bring_a_student_into_the_next_lesson() {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    let (mut ada, mut bob) = (server.join("ada"), server.join("bob"));
    ada.answer("/class 7b");
    begin_duel(&mut ada, &mut bob, "9");
    ada.answer("1");
    server.stop();
    folder.let_minutes_pass(20 * 60);
    let before = folder.class_report("7b", &["--side-games"]);

    let mut server = folder.server(&[WEB]);
    abandon_duel(&mut server, &ada.code);
    server.stop();
    assert_eq!(folder.number("SELECT count(*) FROM entries WHERE class NOT NULL"), 1);
    assert_eq!(folder.class_report("7b", &["--side-games"])[0]["found"], before[0]["found"]);
}

#[test]
fn abandon_leaves_the_news_of_a_crash_for_the_visits_own_player() {
    for crashed in [true, false] {
        let folder = Folder::new();
        let mut server = folder.server(&[HUMAN_STARTS]);
        let [ada, _bob] = duel(&server, "9");
        server.stop();
        // A server that is killed leaves its visits held.
        folder.database().execute("UPDATE visits SET held = ?", [crashed]).unwrap();

        let mut server = folder.server(&[WEB]);
        abandon_duel(&mut server, &ada.code);
        let reply = server.resume(&ada.code).1;
        assert_eq!(reply.contains("moves may have been lost"), crashed, "{reply}");
    }
}

#[test]
fn a_link_ends_no_duel_between_two_games_even_if_it_came_before_the_code() {
    let server = Server::start(&[HUMAN_STARTS, WEB]);
    let join = format!("@link /join {}", server.join("cy").invite(""));
    for link in ["@link /practice 7", &join] {
        let (mut ada, _bob) = duel_with_a_page(&server);
        let code = say(&mut ada, "/resign")["view"]["code"].take();
        let at_once = say(&mut ada, link);
        let mut other_tab = open_page(&server);
        say(&mut other_tab, link);
        let after_code = say(&mut other_tab, &format!("/resume {}", code.as_str().unwrap()));
        for refused in [at_once, after_code] {
            assert_eq!(refused["replies"][0]["why"], "in_a_duel", "{link}");
            assert_eq!(refused["view"]["names"][1], "Bob", "{link}");
        }
    }
}

#[test]
fn a_proposed_game_says_to_each_player_who_starts() {
    let server = Server::start(&[HUMAN_STARTS, WEB]);
    let (mut ada, mut bob) = duel_with_a_page(&server);
    say(&mut ada, "/resign");
    bob.until_told("Again?");
    let mut proposed = |words: &str| {
        bob.answer(&format!("/invite {words}"));
        next_message(&mut ada)["view"]["duel"]["next"].as_str().unwrap().to_owned()
    };
    assert_eq!(proposed("8"), "Stones: 8. Take 1 to 3. The last stone wins. Your friend starts.");
    assert_has(&proposed("8 second"), "You start.");
    assert_has(&proposed("misere"), "Dice decide who starts.");
}
