//! Visits on disk: stops, crashes, second servers and stuck disks.

use std::thread;

use rustix::process::Signal;

use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, Style, assert_goodbye, assert_has, code_line, eventually,
    top,
};

const NO_GRACE: &str = "--shutdown-grace=0s";
const ROWS: &str = "--variant=rows";

fn best_streak(folder: &Folder) -> serde_json::Value {
    folder.scores(&[ROWS])["random"]["players"][0]["best_streak"].clone()
}

/// Wins the game of rows in progress, or else the next, and waits until it is saved.
fn win(client: &mut Client) {
    if !client.in_game() {
        client.answer("y");
    }
    client.finish_in("rows", true);
    top(client, "/top");
}

#[test]
fn two_hundred_players_finish_the_same_games_on_another_server() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, NO_GRACE]);
    let (running, twin) = (folder.server(&[]), Server::start(&[HUMAN_STARTS]));
    let begin = |server: &Server| {
        let mut client = server.join("ada");
        client.take_turn(Style::ToLose);
        client
    };
    let players: Vec<_> = (0..200).map(|_| (begin(&server), begin(&twin))).collect();
    server.process.signal(Signal::TERM);
    let later = folder.server(&[]);
    thread::scope(|scope| {
        for (index, (mut cut_off, mut unbroken)) in players.into_iter().enumerate() {
            let successor = [&running, &later][index % 2];
            scope.spawn(move || {
                let last_words = cut_off.until_closed();
                assert_has(&last_words, &(code_line() + "The server is shutting down. Please"));
                let (mut resumed, reply) = successor.resume(&cut_off.code);
                assert_has(&reply, "Welcome back");
                assert_eq!(resumed.stones(), unbroken.stones());
                while unbroken.in_game() {
                    assert_eq!(resumed.take_turn(Style::ToWin), unbroken.take_turn(Style::ToWin));
                }
                assert_eq!(resumed.answer("y"), unbroken.answer("y"));
            });
        }
    });
    server.finish();
}

#[test]
fn a_clean_stop_keeps_streaks_and_kill_9_goes_back_to_the_last_game_and_ends_them() {
    for (signal, streak) in [(Signal::TERM, 3), (Signal::KILL, 2)] {
        let folder = Folder::new();
        let mut server = folder.server(&[ROWS, NO_GRACE]);
        let mut ada = server.join("ada");
        (0..2).for_each(|_| win(&mut ada));
        ada.answer("y");
        server.process.signal(signal);
        server.process.wait();

        let successor = folder.server(&[]);
        let (mut ada, reply) = successor.resume(&ada.code);
        assert_has(&reply, "Score: Ada 2, Nimatron 0");
        assert_eq!(ada.in_game(), signal == Signal::TERM);
        win(&mut ada);
        assert_eq!(best_streak(&folder), streak);
        let [line] = &folder.report()[..] else { panic!("a resumed visit keeps its line") };
        assert_eq!(line["best_run"] == line["found"], signal == Signal::TERM);
    }
}

#[test]
fn a_holder_on_another_server_plays_on_but_its_saves_are_ignored() {
    let folder = Folder::new();
    let (first, second) = (folder.server(&[ROWS]), folder.server(&[]));
    let mut stale = first.join("ada");
    win(&mut stale);
    let (mut latest, _) = second.resume(&stale.code);
    latest.answer("/opponent clever");
    latest.answer("/quit");
    top(&mut second.visit(), "/top");
    win(&mut stale);
    assert_eq!(folder.scores(&[ROWS])["random"]["human_wins"], 2);

    let (_, reply) = first.resume(&stale.code);
    assert_has(&reply, "Score: Ada 1, Nimatron 0\r\nPlaying: rows against clever");
    assert_goodbye(&stale.until_closed(), "another connection");
    assert_eq!(folder.report()[0]["wins"], 1);
}

#[test]
fn an_expired_damaged_or_newer_visit_is_an_unknown_code() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    for (change, expected) in [
        ("seen = seen - 23 * 3600000", "Welcome back"),
        ("seen = seen - 25 * 3600000", "That is invalid: no such code"),
        ("state = substr(state, 2)", "That is invalid: no such code"),
        ("state = CAST(x'ff00' AS TEXT)", "That is invalid: no such code"),
        ("state = json_set(state, '$.form', 2)", "That is invalid: no such code"),
        ("state = json_set(state, '$.piles', json('[99]'))", "That is invalid: no such code"),
    ] {
        let mut ada = server.join("ada");
        ada.answer("/quit");
        top(&mut server.visit(), "/top");
        let newest =
            format!("UPDATE visits SET {change} WHERE rowid = (SELECT max(rowid) FROM visits)");
        assert_eq!(folder.database().execute(&newest, []), Ok(1));
        assert!(server.resume(&ada.code).1.starts_with(expected), "{change}");
    }
}

#[test]
fn a_stuck_disk_says_try_again_and_keeps_a_dropped_visit_in_memory() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, NO_GRACE]);
    let mut saved = server.join("saved");
    saved.answer("/quit");
    top(&mut server.visit(), "/top");
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();

    let code = server.join("ada").code;
    let (mut ada, reply) = server.resume(&code);
    assert_has(&reply, "Welcome back, Ada.");
    for code in [&saved.code, "00000-00000"] {
        let reply = server.visit().answer(&format!("/resume {code}"));
        assert!(reply.contains("try again") && !reply.contains("no such code"), "{reply}");
    }
    assert_has(&server.join("sarah-grace").screen, "Welcome Sarah-Grace ");
    ada.finish_game(Style::ToWin);
    let score = ada.answer("/score");
    drop(lock);
    server.event("score file available again");
    server.stop();

    let server = folder.server(&[]);
    assert_has(&server.resume(&saved.code).1, "Welcome back, Saved.");
    assert_has(&server.resume(&code).1, score.lines().next().unwrap());
}

#[test]
fn a_line_dropped_on_one_server_is_resumed_at_once_on_its_twin_as_it_was() {
    let folder = Folder::new();
    let twins = [(); 2].map(|()| folder.server(&[HUMAN_STARTS]));
    let mut ada = twins[0].join("ada");
    ada.answer("50");
    for round in 1..=8 {
        let mut next = twins[round % 2].visit();
        ada.answer("1");
        let (code, stones) = (ada.code.clone(), ada.stones());
        drop(ada);
        let resume =
            || Some(next.answer(&format!("/resume {code}"))).filter(|it| !it.contains("try again"));
        assert_has(&eventually(resume), "Welcome back");
        assert_eq!(next.stones(), stones, "round {round}");
        ada = next;
    }
}

#[test]
fn a_visit_survives_kill_9_in_its_first_game() {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    let ada = server.join("ada");
    top(&mut server.visit(), "/top");
    server.process.signal(Signal::KILL);
    server.process.wait();
    assert_has(&folder.server(&[]).resume(&ada.code).1, "Welcome back, Ada.");
}

#[test]
fn a_holder_that_has_piped_650_commands_lets_go_at_once_and_its_game_counts_once() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS]);
    let mut holder = server.join("ada");
    holder.answer("10");
    holder.send("/top\n".repeat(650) + &"1\n".repeat(10));
    let (mut first, _) = server.resume(&holder.code);
    let (mut second, _) = server.resume(&holder.code);
    for client in [&mut holder, &mut first] {
        assert_goodbye(&client.until_closed(), "another connection");
    }
    assert!(holder.screen.matches("The best ten").count() < 400);
    assert_eq!(second.stones(), Some(10));
    second.finish_game(Style::ToWin);
    server.stop();
    assert_eq!(folder.games(), 1);
}

#[test]
fn eighty_claims_at_once_leave_one_holder() {
    let folder = Folder::new();
    let server = folder.server(&[HUMAN_STARTS]);
    let mut clients = vec![server.join("ada")];
    let claim = format!("/resume {}\n", clients[0].code);
    clients.extend((0..80).map(|_| server.visit()));
    clients[1..].iter_mut().for_each(|client| client.send(&claim));
    clients[1..].iter_mut().for_each(|client| drop(client.until_prompt()));
    let holds =
        |client: &mut Client| client.in_game() && client.answer("/score").contains("Score: Ada");
    assert_eq!(clients.iter_mut().map(holds).filter(|&holds| holds).count(), 1);
}
