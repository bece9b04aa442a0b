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
fn past_100_000_visits_or_lines_those_with_the_fewest_moves_go_but_not_the_most_recent() {
    // A thousand old players with many moves, then a flood, whose last rows have none.
    let rows = "WITH RECURSIVE rows(n, moves, time) AS (SELECT 1, 50, unixepoch() * 1000 - 3600000
        UNION ALL SELECT n + 1, CASE WHEN n < 1000 THEN 50 ELSE n < 95000 END, time + 1 FROM rows WHERE n < 100000)";
    let folder = Folder::holding(&format!(
        "{rows} INSERT INTO visits SELECT n, 0, 0, time, moves, '' FROM rows;
         {rows} INSERT INTO lines SELECT n, 'rows', 'X', time, time, 0, 0, 0, 0, 0, 0, moves FROM rows;"
    ));
    let mut server = folder.server(&[ROWS]);
    server.join("ada").move_in("rows", true);
    assert_eq!(server.event("score file pruned")["count"], 2002);
    for (table, key) in [("visits", "code"), ("lines", "visit")] {
        let sql = format!(
            "SELECT count(*), sum({key} BETWEEN 1 AND 1000), sum({key} BETWEEN 1001 AND 2001) FROM {table}"
        );
        let kept = eventually(|| folder.database().query_row(&sql, [], |row| row.try_into()).ok());
        assert_eq!((99_000, 1000, 0), kept);
    }
}
