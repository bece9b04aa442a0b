//! The slips that two friends make, and what each is told.

use super::duel;
use crate::support::{Folder, HUMAN_STARTS, Server, assert_has};

#[test]
fn a_newcomer_is_told_the_rules_and_that_the_first_game_is_set_aside() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    let mut bob = server.visit();
    bob.answer(&format!("/join {}", ada.invite("misere 6 take 2")));
    let rules = "Rules: Take 1 or 2. The last stone loses.\r\n";
    let opening =
        format!("returns to it.\r\nDuel with Ada.\r\nPlaying: misere against Ada\r\n{rules}");
    assert_has(&bob.answer("bob"), &opening);
    let told = ada.until_prompt();
    assert!(told.contains(rules) && !told.contains("set aside"), "{told}");
}

#[test]
fn neither_sees_the_piles_before_the_duel_begins() {
    let server = Server::start(&["--variant=wythoff"]);
    let mut ada = server.join("ada");
    let code = ada.invite("");
    let mut told = ["/rules", "/pile", "/hint", "/review"].map(|line| ada.answer(line)).concat();
    told += &server.visit().answer(&code);
    assert_has(&told, "I set out two piles");
    assert!(!told.contains(", B "), "{told}");
    ada.invite("wythoff 9 14");
    assert_has(&ada.answer("/rules"), "A 9, B 14");
}

#[test]
fn a_set_up_is_read_in_any_order_and_leaves_the_pick_alone() {
    let server = Server::start(&["--variant=rows"]);
    let mut ada = server.join("ada");
    for (words, opening) in [
        ("7 take 2 misere", "misere against perfect\r\nRules: Take 1 or 2. The last stone loses."),
        ("second take 4 23", "Stones left: 23\r\nNimatron goes first."),
        (
            "9",
            "classic against perfect\r\nRules: Take 1 to 3. The last stone wins.\r\nStones left: 9",
        ),
        ("3 4", "Stones left: A 3, B 4"),
        ("wythoff", "both. The last stone wins.\r\nNimatron sets out A "),
        ("wythoff second", "Nimatron goes first."),
        ("misere", "Ada rolls "),
    ] {
        assert_has(&ada.answer(&format!("/practice {words}")), opening);
    }
    assert_has(&ada.answer("/variant"), "you have picked: rows.");
    let code = ada.invite("wythoff");
    assert_has(&server.join("bob").answer(&code), "Playing: wythoff against Ada");
}

#[test]
fn a_pick_in_a_side_game_is_said_to_be_for_the_own_games() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, _bob] = duel(&server, "9");
    let mut cy = server.join("cy");
    cy.answer("/practice 7");
    for reply in [ada.answer("/variant misere"), cy.answer("/opponent random")] {
        assert!(reply.starts_with("For your own games") && !reply.contains("loses"), "{reply}");
    }
}

#[test]
fn a_yes_to_a_rematch_is_told_once_and_after_a_resume_too() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, mut bob] = duel(&server, "1");
    ada.answer("1");
    bob.until_prompt();
    ada.answer("y");
    assert_eq!(bob.until_prompt(), "\r\nAda wants to play again.\r\nAgain? (Y/N): ");
    let (mut bob, reply) = server.resume(&bob.code);
    assert_eq!(reply.matches("Ada wants to play again.").count(), 1, "{reply}");
    assert!(bob.answer("y").starts_with("Duel with Ada."));
}

#[test]
fn an_invitation_pasted_in_mid_game_joins_but_not_at_a_yes_or_no() {
    let server = Server::start(&[HUMAN_STARTS]);
    for pasted in [
        "CODE",
        "http://nim.example/?join=CODE",
        "/join https://nim.example/?join=CODE&fbclid=abc",
        "/join CODE thanks",
        "/join with this code: CODE",
        "Invite a friend to type: /join CODE",
    ] {
        let mut ada = server.join("ada");
        let code = ada.invite("9");
        let line = pasted.replace("CODE", &code);
        let mut done = server.join("cy");
        done.answer("/resign");
        assert_has(&done.answer(&format!("/invite {code}")), "needs /join before it");
        if !line.starts_with('/') {
            let reply = done.answer(&line);
            assert!(reply.starts_with("That is invalid: ") && reply.contains("/join"), "{reply}");
        }
        assert!(server.join("bob").answer(&line).starts_with("Duel with Ada."), "{pasted}");
    }
}

#[test]
fn joining_ones_own_duel_shows_where_it_stands() {
    let server = Server::start(&[HUMAN_STARTS]);
    let (mut ada, mut bob, mut cy) = (server.join("ada"), server.join("bob"), server.join("cy"));
    let join = format!("/join {}", ada.invite("9"));
    bob.answer(&join);
    let standing = "Score: Bob 0, Ada 0\r\nDuel with Ada.\r\nPlaying: classic against Ada\r\n";
    assert!(bob.answer(&join).starts_with(&format!("{standing}Stones left: 9\r\nWaiting")));
    assert_has(&bob.answer(&format!("/join {}", cy.invite(""))), "cannot be done during a duel");
    assert!(server.join("di").answer(&cy.invite("")).starts_with("Duel with Cy."));
}

#[test]
fn a_used_invitation_at_the_name_prompt_is_no_name() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let mut ada = server.join("ada");
    let code = ada.invite("");
    server.join("bob").answer(&code);
    for line in [code.to_lowercase(), format!("/join {code}")] {
        let reply = server.visit().answer(&line);
        assert!(reply.starts_with("That is invalid: no such invitation"), "{reply}");
        assert!(reply.ends_with("What is your name? "), "{reply}");
    }
}

#[test]
fn a_dropped_friend_who_joins_again_is_told_how_to_get_back() {
    let server = Server::start(&[HUMAN_STARTS]);
    let (mut ada, mut dropped) = (server.join("ada"), server.join("bob"));
    let join = format!("/join {}", ada.invite("9"));
    dropped.answer(&join);
    for mut bob in [server.visit(), server.join("bob")] {
        let refusal = bob.answer(&join);
        assert!(refusal.starts_with("That is invalid: no such invitation"), "{refusal}");
        assert!(refusal.contains("/resume") && refusal.lines().all(|line| line.len() <= 79));
        assert_has(&bob.answer(&format!("/join {}", dropped.code)), "Duel with Ada.");
    }
}
