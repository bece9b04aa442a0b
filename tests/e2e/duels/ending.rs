//! A duel's end is told until it has been seen, and each of its games counts once.

use serde_json::json;

use super::duel;
use crate::class::student;
use crate::side_games::{begin_duel, flush, side_games};
use crate::support::{Folder, HUMAN_STARTS, Server, assert_fields, assert_has, code_line};

const END: &str = "Your duel with Bob has ended.\r\nBob won the last game.\r\n\
    Score: Ada 0, Bob 1\r\nBob has left the duel.\r\nBack to your game.\r\n";

#[test]
fn an_end_that_was_sent_into_a_dead_line_is_told_at_each_resume_until_the_player_acts() {
    for act in ["21", "/score"] {
        let folder = Folder::new();
        let mut server = folder.server(&[HUMAN_STARTS, "--shutdown-grace=0s"]);
        let [mut dead_line, mut bob] = duel(&server, "2 second");
        bob.answer("2");
        bob.answer("n");
        dead_line.until_told("Back to your game.");

        let (mut ada, reply) = server.resume(&dead_line.code);
        assert_has(&reply, END);
        for no_answer in ["", "what?", "/nonsense"] {
            assert_has(&ada.answer(no_answer), "That is invalid");
        }
        server.stop();
        let server = folder.server(&[]);
        let (mut ada, reply) = server.resume(&ada.code);
        assert_has(&reply, END);
        assert!(!ada.answer(act).contains("invalid"));
        assert!(!server.resume(&ada.code).1.contains("Bob"));
    }
}

#[test]
fn an_end_that_came_while_the_player_was_away_is_told_again_too() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [ada, mut bob] = duel(&server, "2 second");
    let code = ada.code.clone();
    drop(ada);
    bob.until_told("Ada is away.");
    bob.answer("2");
    bob.answer("n");
    assert_has(&server.resume(&code).1, &format!("Score: Ada 0, Bob 1\r\n{END}"));
    assert_has(&server.resume(&code).1, &format!("{}{END}", code_line()));
}

#[test]
fn a_duel_begins_with_the_code_and_quit_ends_with_its_score() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, bob] = duel(&server, "1");
    for player in [&ada, &bob] {
        assert_has(&player.screen, &format!("Ada goes first.\r\n{}", code_line()));
    }
    ada.answer("1");
    let farewell = "Your duel with Bob has ended.\r\nAda won the last game.\r\n\
        Score: Ada 1, Bob 0\r\nScore: Ada 0, Nimatron 0\r\nGoodbye!\r\n";
    assert_eq!(ada.answer("/quit"), farewell);
}

#[test]
fn a_host_is_told_whenever_the_invitation_is_withdrawn() {
    let server = Server::start(&[]);
    let join = format!("/join {}", server.join("bob").invite(""));
    let mut ada = server.join("ada");
    for line in ["/back", &join] {
        ada.invite("");
        assert_has(&ada.answer(line), "Your invitation is withdrawn");
    }
}

#[test]
fn a_game_that_is_ended_on_each_of_two_servers_counts_once() {
    let folder = Folder::new();
    let [mut a, b] = [(); 2].map(|()| folder.server(&[HUMAN_STARTS]));
    let mut ada = student(&a, "7b", "ada");
    let mut bob = student(&a, "7b", "bob");
    begin_duel(&mut ada, &mut bob, "3");
    let code = bob.code.clone();
    drop(bob);
    ada.until_told("Bob is away.");
    let (mut bob, _) = b.resume(&code);
    flush(&b);

    // Neither server can learn of the other's end while the file is locked.
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    ada.answer("3");
    bob.answer("/resign");
    drop(lock);
    flush(&a);
    flush(&b);
    a.stop();
    let _ada = b.resume(&ada.code);
    flush(&b);
    let lines = side_games(&folder);
    let line_of = |name: &str| lines.iter().find(|line| line["name"] == name).unwrap();
    assert_fields(line_of("Ada"), &json!({"wins": 1, "losses": 0}));
    assert_fields(line_of("Bob"), &json!({"wins": 0, "losses": 1}));
}

#[test]
fn beginning_a_duel_counts_as_having_seen_the_last_ones_end() {
    let server = Server::start(&[HUMAN_STARTS]);
    for is_guest in [true, false] {
        let [mut dead_line, mut bob] = duel(&server, "9");
        bob.answer("/back");
        dead_line.until_told("Back to your game.");

        // What Ada asks for before her code is no sign that she has seen anything.
        let mut ada = server.visit();
        ada.answer(&if is_guest {
            format!("/join {}", bob.invite("9"))
        } else {
            "/invite 9".into()
        });
        let reply = ada.answer(&format!("/resume {}", dead_line.code));
        assert_has(&reply, "Bob has left the duel.");
        if !is_guest {
            bob.answer(reply.lines().find(|line| line.contains("/join")).unwrap());
            ada.until_told("Duel with Bob.");
        }
        let reply = server.resume(&dead_line.code).1;
        assert!(reply.contains("Duel with Bob.") && !reply.contains("has left"), "{reply}");
    }
}
