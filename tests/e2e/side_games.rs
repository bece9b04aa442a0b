//! A class's figures for practice games and duels, on the report and in the board's data.

use std::fs;

use serde_json::{Value, json};

use crate::class::{board, names, seen_with, student};
use crate::support::rules::side_figures;
use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, eventually, failure,
    output, top,
};

fn report(folder: &Folder, args: &[&str]) -> String {
    output(folder.command(&["report", "--class=7b"]).args(args), b"")
}

pub fn side_games(folder: &Folder) -> Vec<Value> {
    folder.class_report("7b", &["--side-games"])
}

/// Returns once all that has been played is on disk.
pub fn flush(server: &Server) {
    top(&mut server.visit(), "/top");
}

pub fn type_lines(client: &mut Client, lines: &[&str]) {
    lines.iter().for_each(|line| drop(client.answer(line)));
}

/// Starts a duel that `host` sets up with these words.
pub fn begin_duel(host: &mut Client, guest: &mut Client, words: &str) {
    let code = host.invite(words);
    guest.answer(&format!("/join {code}"));
    host.until_prompt();
}

/// Plays a duel's game out. `well` says of each player whether they keep their wins.
pub fn finish_duel(players: [&mut Client; 2], rules: &str, well: [bool; 2]) {
    while let Some(mover) = players.iter().position(|player| player.in_game()) {
        players[mover].move_in(rules, well[mover]);
        players[1 - mover].until_prompt();
    }
}

#[test]
fn each_set_of_rules_has_a_row_that_agrees_with_the_transcript_through_a_restart() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS]);
    let mut ada = student(&server, "7b", "ada");
    let mut expected = Vec::new();
    for (words, rules, variant, take) in [
        ("7 take 2", "classic take 2", "classic", json!(2)),
        ("23 take 4", "classic take 4", "classic", json!(4)),
        ("misere 23 take 4", "misere take 4", "misere", json!(4)),
        ("rows 3 4 5", "rows", "rows", Value::Null),
    ] {
        ada.screen.clear();
        ada.answer(&format!("/practice {words}"));
        for game in 0..4 {
            if game == 1 {
                ada.answer("/hint");
            }
            ada.finish_in(rules, game != 2);
            ada.answer("y");
        }
        let mut counted = side_figures(rules, "Ada", &ada.screen);
        assert_fields(&counted, &json!({"wins": 3, "losses": 1, "hints": 1}));
        counted["variant"] = json!(variant);
        counted["take"] = take;
        counted["mode"] = json!("practice");
        expected.push(counted);

        let code = ada.code.clone();
        drop(ada);
        server.stop();
        server = folder.server(&[]);
        ada = server.resume(&code).0;
    }

    let lines = side_games(&folder);
    assert_eq!(lines.len(), 4);
    assert!(lines.iter().rev().is_sorted_by_key(|line| line["best_run"].as_u64()));
    for counted in expected {
        let same_rules =
            |line: &&Value| ["variant", "take"].iter().all(|it| line[it] == counted[it]);
        assert_fields(lines.iter().find(same_rules).unwrap(), &counted);
    }
    // The report of own games and the boards know nothing of them.
    let own: Value = serde_json::from_str(&report(&folder, &["--json"])).unwrap();
    assert_fields(&own[0], &json!({"name": "Ada", "variant": null, "hints": 0, "wins": 0}));
    assert_eq!(own[0].as_object().unwrap().len(), 11);
    assert!(folder.report().is_empty());
    assert_eq!(folder.games(), 0);
}

#[test]
fn a_turn_that_is_played_again_is_no_chance_and_a_game_counts_by_its_first_result() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let mut ada = student(&server, "7b", "ada");
    // She leaves 2 stones and loses. Then she takes that move back, leaves 3, and wins.
    type_lines(&mut ada, &["/practice 4 take 2", "2", "/undo"]);
    assert_has(&ada.answer("1"), "leaving 3");
    ada.finish_in("classic take 2", true);
    let last_turn_was_a_chance = u32::from(ada.screen.contains("Ada takes 2 stones, leaving 0"));
    flush(&server);
    let [line] = &side_games(&folder)[..] else { panic!() };
    assert_fields(line, &json!({"wins": 0, "losses": 1}));
    assert_eq!(line["chances"], 1 + last_turn_was_a_chance);
    assert_eq!(line["found"], last_turn_was_a_chance);
}

#[test]
fn a_position_earns_one_mark() {
    let two = ["/practice 2", "2"];
    let missed = ["/practice 2", "1"];
    let hinted = ["/practice 2", "/hint", "/hint", "2"];
    for (games, [chances, found, hints]) in [
        (&[&two[..], &two, &["y", "2"], &missed][..], [1, 1, 0]),
        (&[&missed, &missed, &two, &two], [3, 1, 0]),
        (&[&hinted, &two], [1, 0, 1]),
        (&[&["/practice 2", "/hint"], &two], [0, 0, 1]),
        (&[&two, &hinted], [1, 1, 1]),
        // Other rules make another position.
        (&[&two, &["/practice 2 take 2", "2"], &["/practice misere 2", "1"]], [3, 3, 0]),
    ] {
        let folder = Folder::new();
        let server = folder.server(&[]);
        let mut ada = student(&server, "7b", "ada");
        for lines in games {
            type_lines(&mut ada, lines);
            ada = server.resume(&ada.code).0;
        }
        flush(&server);
        let marks = &folder.class_report("7b", &["--marks"])[0];
        let expected = json!({"side_chances": chances, "side_found": found, "side_hints": hints});
        assert_fields(marks, &expected);
    }
}

#[test]
fn a_position_found_in_practice_is_no_chance_in_a_duel_until_the_next_lesson() {
    let folder = Folder::new();
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    let mut ada = student(&server, "7b", "ada");
    type_lines(&mut ada, &["/practice 2", "2"]);
    let mut bob = server.join("bob");
    begin_duel(&mut ada, &mut bob, "2");
    type_lines(&mut ada, &["2", "/back"]);
    server.stop();
    let found = || folder.number("SELECT sum(found) FROM side_figures");
    assert_eq!(found(), 1);

    folder.let_minutes_pass(4 * 60);
    let server = folder.server(&[]);
    type_lines(&mut server.resume(&ada.code).0, &["/practice 2", "2"]);
    flush(&server);
    assert_eq!(found(), 2);
}

#[test]
fn a_duel_counts_for_each_player_who_is_in_a_class() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let mut ada = student(&server, "7b", "ada");
    let mut bob = student(&server, "7b", "bob");
    let mut stranger = server.join("stranger");
    begin_duel(&mut bob, &mut ada, "23 take 4");
    finish_duel([&mut ada, &mut bob], "classic take 4", [true, false]);
    let counted = [("Ada", &ada, 1), ("Bob", &bob, 0)].map(|(name, player, wins)| {
        let marks = side_figures("classic take 4", name, &player.screen);
        json!({
            "name": name, "mode": "duel", "take": 4, "wins": wins, "losses": 1 - wins,
            "chances": marks["chances"], "found": marks["found"], "best_run": marks["best_run"],
        })
    });
    assert!(counted[0]["found"].as_u64() >= Some(3));
    type_lines(&mut stranger, &["/practice 7", "3", "/quit"]);
    flush(&server);

    let lines = side_games(&folder);
    assert_eq!(folder.number("SELECT count(*) FROM side_figures"), 2);
    (0..2).for_each(|index| assert_fields(&lines[index], &counted[index]));
}

#[test]
fn the_table_and_the_csv_end_with_the_mode_and_the_take() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let head = "\u{feff}name;variant;started;last_played;wins;losses;hints;chances;found;best_run;class;mode;take";
    let csv = || report(&folder, &["--side-games", "--csv", "--separator=;"]);
    assert_eq!(csv(), format!("{head}\r\n"));
    let mut ada = student(&server, "7b", "=a,-b");
    type_lines(&mut ada, &["/practice 7 take 2", "1", "/practice rows 3 4 5", "/hint"]);
    flush(&server);

    let csv = csv();
    let [_, one_pile, rows] = csv.lines().collect::<Vec<_>>()[..] else { panic!("{csv}") };
    assert!(one_pile.starts_with("\"'=A,'-B\";\"classic\";"), "{csv}");
    assert!(one_pile.ends_with("Z\";0;0;0;1;1;1;\"7B\";\"practice\";2"), "{csv}");
    assert!(rows.ends_with("Z\";0;0;1;0;0;0;\"7B\";\"practice\";\"\""), "{csv}");
    let table = report(&folder, &["--side-games"]);
    for ending in [
        "  Name   Class  Mode      Take\n",
        "  =A,-B  7B     practice     2\n",
        "  =A,-B  7B     practice     -\n",
    ] {
        assert_has(&table, ending);
    }
    let json = report(&folder, &["--side-games", "--json"]);
    assert!(json.ends_with(",\"class\":\"7B\",\"mode\":\"practice\",\"take\":null}]\n"), "{json}");
    assert_has(&failure(&mut folder.command(&["report", "--side-games"])), "--class");
}

#[test]
fn side_figures_follow_a_new_name_and_are_removed_but_never_outlived() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let scores = |args: &[&str]| output(folder.command(&["scores"]).args(args), b"");
    for name in ["gone", "old", "earlier", "bbo"] {
        let mut student = student(&server, "7b", name);
        type_lines(&mut student, &["/practice 7", "3"]);
        if name == "bbo" {
            student.answer("/name bob");
        }
        student.answer("/quit");
    }
    flush(&server);
    assert_eq!(names(&side_games(&folder)), ["Gone", "Old", "Earlier", "Bob"]);

    scores(&["remove", "GONE", "--class=7b"]);
    assert_eq!(folder.number("SELECT count(*) FROM side_figures"), 3);
    for (name, hours) in [("Old", 91 * 24), ("Earlier", 2)] {
        let age = "UPDATE side_figures SET last_played = last_played - ? * 3600000
            WHERE entry IN (SELECT id FROM entries WHERE name = ?)";
        assert_eq!(folder.database().execute(age, (hours, name)), Ok(1));
    }
    scores(&["hide", "earlier"]);
    assert_eq!(names(&side_games(&folder)), ["Old", "Earlier", "Bob"]);
    assert_eq!(report(&folder, &["--side-games", "--since=1h"]).lines().count(), 2);
    let shown = folder.everyone(&server, "class=7b");
    let shown = shown["students"].as_array().unwrap().iter();
    let shown: Value =
        shown.map(|it| json!([it["name"], it["hidden"], it["side"]["found"]])).collect();
    assert_eq!(shown, json!([["Bob", false, 1], ["Earlier", true, 1], ["Old", false, 1]]));
}

#[test]
fn the_board_follows_a_student_through_practice_an_invitation_and_a_duel() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let counts = |practising: u32, in_duels: u32, yet_to_start: u32| {
        let expected = json!([practising, in_duels, yet_to_start]);
        eventually(|| {
            let class = board(&server, "class=7b");
            let counts = json!([class["practising"], class["in_duels"], class["yet_to_start"]]);
            (counts == expected).then_some(())
        });
    };
    let side = |chances: u32, found: u32, hints: u32| json!({"chances": chances, "found": found, "hints": hints, "best_run": found.min(1)});
    let mut ada = student(&server, "7b", "ada");
    seen_with(&folder, &server, json!({"doing": "own_game", "side": side(0, 0, 0)}));
    type_lines(&mut ada, &["/practice 23 take 4", "/hint"]);
    seen_with(
        &folder,
        &server,
        json!({"doing": "practice", "moved": false, "side": side(0, 0, 1)}),
    );
    counts(1, 0, 1);
    type_lines(&mut ada, &["3", "/practice misere 23 take 4", "2"]);
    seen_with(
        &folder,
        &server,
        json!({"moved": true, "chances": 0, "hints": 0, "side": side(2, 1, 1)}),
    );
    counts(1, 0, 0);

    let code = ada.invite("7 take 2");
    seen_with(&folder, &server, json!({"doing": "inviting"}));
    let mut friend = server.join("friend");
    friend.answer(&format!("/join {code}"));
    ada.until_prompt();
    ada.answer("1");
    seen_with(&folder, &server, json!({"doing": "duel", "side": side(3, 2, 1)}));
    counts(0, 1, 0);
    drop(ada);
    seen_with(&folder, &server, json!({"doing": null, "here": false}));
    counts(0, 0, 0);
}

#[test]
fn a_file_with_side_games_opens_whole() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../fixtures/scores-v1-side-lines.db")).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../fixtures/scores-v1-side-lines.json")).unwrap();
    // Its rows would have expired by now, and its lesson would be over.
    let renew = "UPDATE visits SET seen = ?, state = json_set(state, '$.last_move', ?);
        UPDATE duels SET seen = ?;
        UPDATE members SET last_move = ?; UPDATE side_lines SET last_played = ?";
    folder.database().execute_batch(&renew.replace('?', "unixepoch() * 1000")).unwrap();
    let lines = || {
        let mut lines = side_games(&folder);
        lines.iter_mut().for_each(|line| drop(line.as_object_mut().unwrap().remove("last_played")));
        json!(lines)
    };
    assert_eq!(lines(), expected["side_games"]);

    // The stored visit has its figures too, so a resumed student counts on from them.
    let server = folder.server(&[]);
    let mut ada = server.resume(expected["code"].as_str().unwrap()).0;
    ada.answer(expected["answer"].as_str().unwrap());
    flush(&server);
    assert_eq!(lines(), expected["side_games_after"]);
}

#[test]
fn a_resume_after_a_crash_counts_the_moves_that_the_duel_has_kept() {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    let mut ada = student(&server, "7b", "ada");
    let mut bob = server.join("bob");
    begin_duel(&mut ada, &mut bob, "3");
    flush(&server);
    // As if the server were killed between saving the duel and saving her visit.
    let keep = "CREATE TABLE kept AS SELECT * FROM visits";
    folder.database().execute_batch(keep).unwrap();
    assert_has(&ada.answer("3"), "Congratulations, Ada!");
    server.stop();
    let step_back =
        "DELETE FROM side_figures; DELETE FROM visits; INSERT INTO visits SELECT * FROM kept";
    folder.database().execute_batch(step_back).unwrap();

    let server = folder.server(&[]);
    for may_have_lost_moves in [true, false] {
        let reply = server.resume(&ada.code).1;
        assert_eq!(reply.contains("moves may have been lost"), may_have_lost_moves, "{reply}");
        flush(&server);
        assert_fields(&side_games(&folder)[0], &json!({"wins": 1, "chances": 1, "found": 1}));
    }
}
