//! Many players at once, each untouched by the others.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use socket2::SockRef;

use crate::support::referee::judge;
use crate::support::{HUMAN_STARTS, Server, Style, assert_fields, code_line, play};

#[test]
fn two_hundred_players_agree_with_a_referee_and_with_the_log() {
    let mut server = Server::start(&[]);
    let mut clients: Vec<_> =
        (0..200).map(|number| server.join(&format!("player {number}"))).collect();
    thread::scope(|scope| {
        for client in &mut clients {
            scope.spawn(|| {
                for (style, again) in
                    [(Style::ToWin, "y"), (Style::ToLose, "Y"), (Style::ToWin, "n")]
                {
                    client.finish_game(style);
                    client.answer(again);
                }
                client.until_closed();
            });
        }
    });
    server.stop();

    let joined = server.logged("joined");
    let seeds: HashSet<_> = joined.iter().map(|event| event["seed"].as_str().unwrap()).collect();
    assert_eq!(seeds.len(), 200);
    for (number, (client, joined)) in clients.iter().zip(joined).enumerate() {
        let name = format!("Player {number}");
        assert_eq!(joined["name"], name);
        assert_eq!(joined["peer"], client.stream.local_addr().unwrap().to_string());
        let logged: Vec<_> = server
            .log
            .iter()
            .filter(|event| event["session"] == joined["session"])
            .skip(1)
            .collect();
        let expected = judge(&client.screen, &name);
        assert_eq!(logged.len(), expected.len());
        for (logged, expected) in logged.iter().zip(&expected) {
            assert_eq!(logged["level"], "INFO");
            assert_fields(logged, expected);
        }
    }
}

#[test]
fn players_who_stall_hang_up_or_reset_disturb_nobody() {
    let mut server = Server::start(&[]);
    let mut ada = server.join("ada");
    let mut staller = server.join("staller");
    staller.send("half a li");
    drop(server.join("leaver"));
    let resetter = server.join("resetter");
    SockRef::from(&resetter.stream).set_linger(Some(Duration::ZERO)).unwrap();
    drop(resetter);
    for index in 0..2 {
        assert_eq!(server.nth_event("closed", index)["reason"], "hangup");
    }
    ada.finish_game(Style::ToWin);
    ada.answer("n");
    judge(&ada.screen, "Ada");
}

#[test]
fn seeds_go_out_in_the_order_that_names_are_given() {
    let mut server = Server::start(&["--seed", &u64::MAX.to_string()]);
    let mut early = server.visit();
    let _quick = server.join("quick");
    early.answer("early");
    for (index, (name, seed)) in [("Quick", u64::MAX), ("Early", 0)].into_iter().enumerate() {
        let joined = server.nth_event("joined", index);
        assert_eq!((&joined["name"], &joined["seed"]), (&name.into(), &seed.to_string().into()));
    }
}

#[test]
fn a_logged_seed_and_the_same_answers_replay_a_session() {
    let mut server = Server::start(&[]);
    let mut ada = server.join("ada");
    for again in ["y", "n"] {
        ada.answer("/hint");
        ada.finish_game(Style::ToWin);
        ada.answer(again);
    }
    let seed = format!("--seed={}", server.event("joined")["seed"].as_str().unwrap());

    let second = Server::start(&[&seed]);
    let mut replay = second.visit();
    let mut unechoed = replay.screen.clone();
    for answer in ada.answers.lines() {
        unechoed += &replay.answer(answer);
    }
    assert_eq!(replay.screen, ada.screen);
    assert_eq!(
        play(&seed, &ada.answers),
        unechoed.replacen(&code_line(), "", 1).replace("\r\n", "\n")
    );
    assert_ne!(play(HUMAN_STARTS, &ada.answers), play(&seed, &ada.answers));
}
