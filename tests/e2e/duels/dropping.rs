//! A lost line, a restart, and a rival who misbehaves.

use std::io::Write;
use std::{mem, thread};

use rustix::process::Signal;

use super::duel;
use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, assert_goodbye, assert_has, code_line, eventually, top,
};

#[test]
fn the_other_is_told_and_plays_on_and_a_resume_brings_what_was_missed() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, bob] = duel(&server, "9");
    let code = bob.code.clone();
    drop(bob);
    assert_eq!(ada.until_prompt(), "\r\nBob is away.\r\nHow many stones do you take? (1-3): ");
    assert_has(&ada.answer("/pile"), "Bob is away.");
    ada.answer("1");
    let (_bob, reply) = server.resume(&code);
    let table = "Score: Bob 0, Ada 0\r\nDuel with Ada.\r\nPlaying: classic against Ada\r\nStones left: 8\r\n";
    assert_has(&reply, &format!("Ada takes 1 stone, leaving 8.\r\n{table}  ooooo ooo\r\nHow many"));
    assert_eq!(ada.until_prompt(), "\r\nBob is back.\r\nWaiting for Bob (or /back): ");
}

#[test]
fn what_was_done_in_a_rivals_absence_holds_through_a_restart_though_the_rival_comes_first() {
    for (deed, told) in [
        ("1", "Ada takes 1 stone, leaving 8."),
        ("/resign", "Ada resigns.\r\nCongratulations, Bob!"),
        ("/back", "Ada has left the duel.\r\nBack to your game."),
    ] {
        let folder = Folder::new();
        let mut server = folder.server(&[HUMAN_STARTS, "--shutdown-grace=1h"]);
        let [mut ada, bob] = duel(&server, "9");
        let code = bob.code.clone();
        drop(bob);
        ada.until_prompt();
        ada.answer(deed);
        server.process.signal(Signal::TERM);
        if deed != "/back" {
            assert_goodbye(&ada.until_closed(), "shutting down");
        }
        drop(ada);
        server.finish();
        assert_has(&folder.server(&[]).resume(&code).1, told);
    }
}

#[test]
fn after_kill_9_both_see_the_same_game_whoever_had_seen_more() {
    for first in [0, 1] {
        let folder = Folder::new();
        let mut server = folder.server(&[HUMAN_STARTS]);
        let mut players = duel(&server, "20");
        // A student's move is saved at once, and the duel with it. Bob's visit is not.
        players[0].answer("/class 7b");
        for mover in [0, 1, 0] {
            players[mover].answer("1");
            players[1 - mover].until_prompt();
        }
        top(&mut server.visit(), "/top");
        server.process.signal(Signal::KILL);
        server.process.wait();

        let server = folder.server(&[]);
        let mut players = [first, 1 - first].map(|seat| server.resume(&players[seat].code).0);
        players[0].until_told("is back.");
        let [one, other] =
            players.each_mut().map(|it| it.answer("/pile").lines().nth(2).unwrap().to_owned());
        assert_eq!([one, other], ["Stones left: 17"; 2]);
        let bob_resumed_first = first == 1;
        assert_eq!(players.map(|it| it.in_game()), [bob_resumed_first, !bob_resumed_first]);
    }
}

#[test]
fn a_rival_who_comes_and_goes_without_end_gets_a_few_lines() {
    let mut server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, bob] = duel(&server, "9");
    let code = bob.code.clone();
    drop(bob);
    for round in 0..60 {
        server.nth_event("closed", round);
        drop(server.resume(&code));
    }
    ada.send("/score\n");
    let told = ada.until_told("Score: ");
    assert!(told.matches("\r\nBob ").count() <= 10, "{told}");
    assert_has(&told, "Bob keeps coming and going.");
}

#[test]
fn a_rival_who_floods_and_never_reads_holds_nobody_up() {
    // The replies to these are more than any socket's buffers hold.
    const FLOOD: usize = 20_000;
    let mut server = Server::start(&[HUMAN_STARTS, "--max-lines-per-second=0"]);
    let [mut ada, bob] = duel(&server, "9");
    let mut flooding = bob.stream.try_clone().unwrap();
    thread::spawn(move || flooding.write_all(&b"/help\n/class flood\n".repeat(FLOOD)));

    // Each of Bob's `/class` is logged. A pick of Ada's marks how far the log has got.
    let mut marks = 0;
    let mut answered_to_bob = |ada: &mut Client| {
        ada.answer(if marks % 2 == 0 { "/variant rows" } else { "/variant classic" });
        server.nth_event("picked", marks);
        marks += 1;
        server.logged("class").len()
    };
    let (mut answered, mut unchanged) = (0, 0);
    eventually(|| {
        let before = mem::replace(&mut answered, answered_to_bob(&mut ada));
        unchanged = if answered == before && answered > 0 { unchanged + 1 } else { 0 };
        (unchanged == 50).then_some(())
    });

    assert_eq!(ada.answer("1"), "Ada takes 1 stone, leaving 8.\r\nWaiting for Bob (or /back): ");
    assert_has(&ada.answer("/resign"), "Congratulations, Bob!");
    assert_has(&ada.answer("n"), "Back to your game.");
    assert!(answered_to_bob(&mut ada) < FLOOD, "Bob's session never got stuck");
}

#[test]
fn ctrl_c_and_ctrl_d_are_a_drop_and_the_goodbye_gives_the_code() {
    for key in [&b"\xff\xf4\xff\xfd\x06"[..], b"\x03", b"\x04", b"\xff\xec"] {
        let server = Server::start(&[HUMAN_STARTS]);
        let [mut ada, mut bob] = duel(&server, "9");
        bob.send(key);
        assert_goodbye(&bob.until_closed(), code_line().trim_end());
        assert_has(&ada.until_prompt(), "Bob is away.");
        assert_has(&server.resume(&bob.code).1, "Duel with Ada.");
    }
}
