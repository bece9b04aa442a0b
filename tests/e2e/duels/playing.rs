//! A duel's games, commands, rematches and ends.

use serde_json::json;

use super::duel;
use crate::support::referee::{SideGame, judge_duel};
use crate::support::{
    Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_goodbye, assert_has, code_line,
};

#[test]
fn both_transcripts_of_whole_duels_are_right_and_the_log_has_each_move_once() {
    for (picked, words, rules, piles, host_first) in [
        ("classic", "", "classic", &[][..], true),
        ("misere", "", "misere", &[], true),
        ("wythoff", "", "wythoff", &[], true),
        ("rows", "", "rows", &[], true),
        ("classic", "7 take 2 second", "classic take 2", &[7], false),
        ("classic", "rows 9 4", "rows", &[9, 4], true),
    ] {
        let folder = Folder::new();
        let mut server = folder.server(&[HUMAN_STARTS, WEB, "--variant", picked]);
        let mut players = [server.join("ada"), server.visit_web()];
        players[1].answer("bob");
        let code = players[0].invite(words);
        players[1].answer(&format!("/join {code}"));
        players[0].until_prompt();
        for again in ["y", "y", "y", "n"] {
            while let Some(mover) = players.iter().position(|player| player.in_game()) {
                players[mover].move_in(rules, mover == 0);
                players[1 - mover].until_prompt();
            }
            players[0].answer(again);
            if again == "y" {
                players[1].until_told("Ada wants to play again.");
                players[1].answer("y");
            }
            players[usize::from(again == "n")].until_prompt();
        }
        let setup = SideGame { rules, piles, host_first };
        let [host_screen, guest_screen] =
            players.each_ref().map(|it| it.screen.replace(&code_line(), ""));
        let by_host = judge_duel(&setup, &host_screen, ["Ada", "Bob"], true);
        let by_guest = judge_duel(&setup, &guest_screen, ["Bob", "Ada"], false);
        assert_eq!(by_host.len(), by_guest.len());
        drop(players);
        server.stop();

        let began = server.event("duel began");
        assert_fields(&began, &json!({"host": "Ada", "guest": "Bob", "mode": "duel"}));
        let mut expected: Vec<_> =
            by_host.into_iter().filter(|it| it["message"] == "move").collect();
        for event in &mut expected {
            event["session"] = if event["player"] == "human" { 1 } else { 2 }.into();
            (event["player"], event["duel"]) = ("human".into(), began["duel"].clone());
        }
        let mut logged = server.logged("move");
        logged.retain(|event| event["mode"] == "duel");
        // Two sessions log, so only each one's own order is certain.
        logged.sort_by_key(|event| event["session"].as_u64());
        expected.sort_by_key(|event| event["session"].as_u64());
        assert_eq!(logged.len(), expected.len());
        logged.iter().zip(&expected).for_each(|(event, expected)| assert_fields(event, expected));
        let [ended] = server.logged("duel ended")[..] else { panic!("{:?}", server.log) };
        assert_eq!(
            ended["host_wins"].as_u64().zip(ended["guest_wins"].as_u64()).map(|(a, b)| a + b),
            Some(4)
        );
        assert_eq!(server.logged("won").len(), 4);
        assert!(folder.report().is_empty() && folder.games() == 0);
    }
}

#[test]
fn an_answer_out_of_turn_is_not_kept_and_commands_work_while_waiting() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, mut bob] = duel(&server, "9");
    let waiting = "Waiting for Ada (or /back): ";
    for (line, reply) in [
        ("1", "That is invalid: it is not your turn."),
        ("/pile", "Duel with Ada.\r\nPlaying: classic against Ada\r\nStones left: 9\r\n"),
        ("score", "Score: Bob 0, Ada 0\r\n"),
        ("/review", "There is no finished game"),
        ("/hint", "That is invalid: there are no hints in a duel."),
        ("/undo", "That is invalid:"),
        ("/name rob", "That is invalid: that cannot be done during a duel."),
        ("/practice 7", "That is invalid: that cannot be done during a duel."),
        ("/invite", "That is invalid: that cannot be done during a duel."),
    ] {
        let text = bob.answer(line);
        assert!(text.starts_with(reply) && text.ends_with(waiting), "{text}");
    }
    assert_has(&ada.answer("/hint"), "no hints");
    ada.answer("2");
    let turn = "  ooooo oo\r\nHow many stones do you take? (1-3): ";
    assert_eq!(bob.until_prompt(), format!("\r\nAda takes 2 stones, leaving 7.\r\n{turn}"));
}

#[test]
fn resigning_out_of_turn_and_a_review_of_ones_own_moves() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, mut bob] = duel(&server, "9");
    ada.answer("2");
    bob.until_prompt();
    let end = "Ada resigns.\r\nCongratulations, Bob! Well played.\r\n";
    assert_eq!(ada.answer("/resign"), format!("{end}Score: Ada 0, Bob 1\r\nAgain? (Y/N): "));
    assert_eq!(bob.until_prompt(), format!("\r\n{end}Score: Bob 1, Ada 0\r\nAgain? (Y/N): "));
    assert_has(&ada.answer("/review"), "With 9 left, you took 2. Taking 1 keeps the win.");
    assert!(!bob.answer("/review").contains("you took"));
}

#[test]
fn whoever_stays_returns_to_their_own_game_as_it_was() {
    for leave in ["/back", "/quit"] {
        let server = Server::start(&[HUMAN_STARTS]);
        let (mut ada, mut bob) = (server.join("ada"), server.join("bob"));
        ada.answer("12");
        let code = ada.invite("");
        bob.answer(&format!("/join {code}"));
        ada.until_prompt();
        let farewell = bob.answer(leave);
        match leave {
            "/back" => assert!(farewell.starts_with("Back to your game.")),
            _ => assert_goodbye(&farewell, "Score: Bob 0, Nimatron 0"),
        }
        let table = "Playing: classic against random\r\nStones left: 12\r\n  ooooo ooooo oo\r\n";
        let expected = format!(
            "\r\nBob has left the duel.\r\nBack to your game.\r\n{table}How many stones do you take? (1-3): "
        );
        assert_eq!(ada.until_prompt(), expected);
        assert!(!server.resume(&bob.code).1.contains("Duel"));
    }
}

#[test]
fn two_of_the_same_name_are_told_apart_through_a_restart_too() {
    for name in [format!("E{}", "m".repeat(39)), "Tom Reed III".to_owned()] {
        let folder = Folder::new();
        let mut server = folder.server(&[]);
        let (mut host, mut guest) = (server.join(&name), server.join(&name.to_uppercase()));
        let code = host.invite("1 second");
        assert_has(&guest.answer(&format!("/join {code}")), &format!("{name} (2) goes first."));
        server.stop();
        let server = folder.server(&[]);
        assert_has(&server.resume(&host.code).1, &format!("Duel with {name} (2)."));
        assert_has(&server.resume(&guest.code).1, &format!("Score: {name} (2) 0, {name} 0"));
    }
}
