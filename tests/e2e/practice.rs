//! Practice games, undo and resigning.

use proptest::prelude::*;
use serde_json::json;

use crate::resuming::{Break, cases, say};
use crate::support::referee::{SideGame, judge_practice};
use crate::support::rules::mover_wins;
use crate::support::{
    Folder, HUMAN_STARTS, Server, assert_fields, assert_goodbye, assert_has, play,
};

const TAKE: &str = "How many stones do you take?";

#[test]
fn whole_games_follow_their_own_rules_and_the_log_retells_them() {
    for (words, rules, piles, host_first) in [
        ("7 take 2", "classic take 2", &[7][..], true),
        ("MISÈRE 23 Take 4 second", "misere take 4", &[23], false),
        ("1", "classic", &[1], true),
        ("50, take, 9, first", "classic take 9", &[50], true),
        ("wythoff 1,20 second", "wythoff", &[1, 20], false),
        ("rows 3 4 5", "rows", &[3, 4, 5], true),
        ("rows １５ 9", "rows", &[15, 9], true),
    ] {
        let mut server = Server::start(&[HUMAN_STARTS, "--metrics-listen=127.0.0.1:0"]);
        let mut ada = server.join("ada");
        ada.answer(&format!("/practice {words}"));
        for (well, again) in [(true, "y"), (false, "n")] {
            let start = ada.screen.len();
            ada.finish_in(rules, well);
            // Nimatron makes no mistake, so a player who makes none wins just the games that can be won.
            if well {
                let won = ada.screen[start..].contains("Congratulations, Ada!");
                assert_eq!(won, mover_wins(rules, piles) == host_first, "{}", ada.screen);
            }
            ada.answer(again);
        }
        let expected = judge_practice(&SideGame { rules, piles, host_first }, &ada.screen, "Ada");
        assert!(ada.answer("/quit").starts_with("Score: Ada 0, Nimatron 0"));
        assert_eq!(server.metric("nimatron_games_total{winner=\"nimatron\"}"), 0);
        server.stop();
        let logged: Vec<_> =
            server.log.iter().filter(|event| event["mode"] == "practice").collect();
        assert_eq!(logged.len(), expected.len());
        logged.iter().zip(&expected).for_each(|(event, expected)| assert_fields(event, expected));
    }
}

#[test]
fn what_is_no_set_up_says_what_is_allowed_and_changes_nothing() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    for (words, why) in [
        ("0", "classic has 1 pile of 1 to 50"),
        ("51", "classic has 1 pile of 1 to 50"),
        ("3 4 5", "classic has 1 pile of 1 to 50"),
        ("2.5", "classic has 1 pile of 1 to 50"),
        ("misere take 2", "that needs the stones too"),
        ("wythoff 21 3", "wythoff has 2 piles of 1 to 20"),
        ("rows 3", "rows has 2 to 4 piles of 1 to 15"),
        ("rows 1 2 3 4 5", "rows has 2 to 4 piles of 1 to 15"),
        ("7 take 1", "take is 2 to 9"),
        ("7 take 10", "take is 2 to 9"),
        ("7 take", "take is 2 to 9"),
        ("rows 3 4 take 2", "take is for classic and misere"),
        ("seven", "I cannot read that set-up"),
        ("7 first second", "I cannot read that set-up"),
    ] {
        let reply = ada.answer(&format!("/practice {words}"));
        assert!(reply.starts_with(&format!("That is invalid: {why}. Try /practice ")), "{reply}");
        assert!(reply.ends_with(".\r\nHow many stones in the pile? (10-50): "), "{reply}");
    }
    for example in ada.answer("/practice").lines().filter_map(|line| line.strip_prefix("  ")) {
        assert!(ada.answer(example.split("  ").next().unwrap()).starts_with("Practice game."));
    }
}

#[test]
fn undo_goes_back_as_far_as_the_start_and_from_the_end_too() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    assert_has(&ada.answer("/undo"), "That is invalid: /undo is for /practice games only.");
    ada.answer("/practice 8 take 2 second");
    assert_has(&ada.answer("/undo"), "That is invalid: you have made no move");
    ada.answer("1");
    assert_has(&ada.answer("1"), "Congratulations, Nimatron! Well played.\r\nAgain? (Y/N): ");
    assert_has(&ada.answer("yes"), "That is invalid:");
    assert_eq!(
        ada.answer("/undo"),
        format!("Taken back.\r\nStones left: 3\r\n  ooo\r\n{TAKE} (1-2): ")
    );
    assert!(ada.answer("resign").starts_with("Ada resigns.\r\nCongratulations, Nimatron!"));
    assert_has(&ada.answer("/undo"), "Stones left: 3\r\n");
    assert_has(&ada.answer("undo"), "Stones left: 6\r\n");
    assert_has(&ada.answer("/undo"), "That is invalid: you have made no move");
}

#[test]
fn the_rules_and_the_coach_follow_the_limit() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    for (words, rule, hint, reason) in [
        ("7 take 2", "take 1 or 2 stones", "take 1.", "leaves me 6, a multiple of 3."),
        ("misere 24 take 9", "take 1 to 9 stones", "take 3.", "from 1, 11, 21..."),
        ("rows 12 3", "start: A 12, B 3.", "take 9 from A.", "Now: A 8+4, B 2+1."),
    ] {
        ada.answer(&format!("/practice {words}"));
        assert_has(&ada.answer("/rules"), rule);
        assert_has(&ada.answer("/hint"), &format!("Hint: {hint}"));
        let explained = ada.answer("/hint");
        assert_has(&explained, reason);
        assert!(explained.lines().all(|line| line.len() < 80), "{explained}");
    }
    ada.answer("/practice 7 take 2");
    assert_has(&ada.answer("/review"), "no finished game");
    ada.answer("2");
    ada.answer("1");
    ada.answer("y");
    let review = ada.answer("/review");
    assert_has(&review, "With 7 left, you took 2. Taking 1 keeps the win.");
    assert!(!review.contains("figures"), "{review}");
}

#[test]
fn it_waits_for_a_name_and_works_on_the_console() {
    let text = play(HUMAN_STARTS, "/practice 2\n/invite\nada\n2\nn\n/join k7m2q\n");
    assert_has(
        &text,
        "Practice game.\nPlaying: classic against perfect\nRules: Take 1 to 3. The last stone wins.\n\
         Stones left: 2\nAda goes first.",
    );
    assert_has(
        &text,
        "Back to your game.\nPlaying: classic against random\nHow many stones in the pile?",
    );
    assert_eq!(text.matches("the console has no duels").count(), 2);
}

#[test]
fn a_stop_does_not_wait_for_it_and_older_servers_find_the_own_game() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, "--shutdown-grace=1h"]);
    let mut ada = server.join("ada");
    for answer in ["21", "/practice 7 take 2", "1"] {
        ada.answer(answer);
    }
    let left = ada.stones().unwrap();
    server.stop();
    assert_goodbye(&ada.until_closed(), "shutting down");

    // These are the keys that form 1 began with.
    let sql = "SELECT state ->> 'form', state -> 'piles', state ->> 'player' FROM visits";
    let stored = folder.database().query_row(sql, [], |row| row.try_into());
    assert_eq!(stored, Ok((1, "[21]".to_owned(), "human".to_owned())));
    let server = folder.server(&[]);
    let (mut ada, reply) = server.resume(&ada.code);
    assert_has(
        &reply,
        &format!("Practice game.\r\nPlaying: classic against perfect\r\nStones left: {left}\r\n"),
    );
    assert_has(&ada.answer("/undo"), "Stones left: 7");
    assert_has(&ada.answer("/back"), "Playing: classic against random\r\nStones left: 21\r\n");
    assert_has(&ada.answer("/back"), "That is invalid:");
}

#[test]
fn resigning_is_a_loss_that_ends_the_streak_and_misses_the_chance() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, "--variant=rows"]);
    let mut ada = server.join("ada");
    ada.finish_in("rows", true);
    assert_has(&ada.answer("/resign"), "That is invalid: no game is in progress.");
    ada.answer("y");
    let resigned =
        "Ada resigns.\r\nCongratulations, Nimatron! Well played.\r\nScore: Ada 1, Nimatron 1\r\n";
    assert_eq!(ada.answer("/resign"), format!("{resigned}One more game? (Y/N): "));
    let (mut ada, _) = server.resume(&ada.code);
    assert_has(&ada.answer("/review"), "You resigned on a turn that you could have won from.");
    ada.answer("y");
    ada.finish_in("rows", true);
    server.stop();

    let [line] = &folder.report()[..] else { panic!("one line") };
    assert_eq!(line["chances"].as_u64(), line["found"].as_u64().map(|found| found + 1));
    assert!(line["best_run"].as_u64() < line["found"].as_u64());
    let row = &folder.scores(&["--variant=rows"])["random"]["players"][0];
    assert_fields(row, &json!({"wins": 2, "losses": 1, "best_streak": 1}));
}

#[test]
fn a_visit_that_resigns_before_any_move_can_still_be_resumed() {
    let folder = Folder::new();
    let mut server = folder.server(&["--variant=rows"]);
    let mut ada = server.join("ada");
    ada.answer("/resign");
    server.stop();
    assert_has(&folder.server(&[]).resume(&ada.code).1, "Score: Ada 0, Nimatron 1");
}

#[test]
fn the_log_retells_decisions() {
    let mut server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.visit();
    let side = [
        "/practice classic 2 take 2",
        "/hint",
        "/resign",
        "/undo",
        "/class 7b",
        "/name rob",
        "/quit",
    ];
    for line in
        ["/opponent clever", "ada", "/hint", "21", "/variant rows", "/resign"].iter().chain(&side)
    {
        ada.answer(line);
    }
    server.stop();
    let decisions = ["picked", "hint", "resigned", "setup", "undo", "class", "renamed"];
    server.log.retain(|event| decisions.iter().any(|it| event["message"] == *it));
    for event in &mut server.log {
        event
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["timestamp", "level", "session"].contains(&&**key));
    }
    let expected = json!([
        {"message": "picked", "variant": "classic", "opponent": "clever"},
        {"message": "hint", "game": 1},
        {"message": "picked", "variant": "rows", "opponent": "clever"},
        {"message": "resigned", "game": 1},
    ]);
    assert_eq!(json!(server.log[..4]), expected);
    let expected = json!([
        {"message": "setup", "game": 1, "variant": "classic", "piles": "2", "take": 2, "first": "human", "mode": "practice"},
        {"message": "hint", "game": 1, "mode": "practice"},
        {"message": "resigned", "game": 1, "mode": "practice"},
        {"message": "undo", "game": 1, "mode": "practice"},
        {"message": "class", "class": "7B"},
        {"message": "renamed", "name": "Rob", "was": "Ada"},
    ]);
    assert_eq!(json!(server.log[4..]), expected);
}

/// What is typed in a side game, and how the line is cut before each.
type Detour = Vec<(&'static str, Break)>;

/// The reply to each line for the own game, and then the scores and the report without their times.
fn outcome(seed: u64, script: &[(&str, Detour)]) -> Vec<String> {
    let (folder, seed) = (Folder::new(), format!("--seed={seed}"));
    let start = || folder.server(&[&seed, "--shutdown-grace=0s"]);
    let mut server = start();
    let mut client = server.join("ada");
    let (code, mut replies) = (client.code.clone(), Vec::new());
    for (line, detour) in script {
        if !detour.is_empty() {
            say(&mut client, "/practice classic 9");
            for &(line, cut) in detour {
                if cut == Break::Restart {
                    server.stop();
                    server = start();
                }
                if cut != Break::None {
                    client = server.resume(&code).0;
                }
                say(&mut client, line);
            }
            assert_has(&say(&mut client, "/back"), "Back to your game.");
        }
        let reply = say(&mut client, line);
        // A review is of the last game of any kind. Only the figures after it must be the same.
        replies.push(match *line {
            "/review" => reply.lines().filter(|line| line.contains(" figures: ")).collect(),
            _ => reply,
        });
    }
    server.stop();
    let kept = json!([folder.report(), folder.scores(&[]), folder.scores(&["--variant=rows"])]);
    let kept = serde_json::to_string_pretty(&kept).unwrap();
    replies.extend(kept.lines().filter(|line| !line.contains("Z\"")).map(String::from));
    replies
}

fn script() -> impl Strategy<Value = Vec<(&'static str, Detour)>> {
    let own = prop::sample::select(&[
        "1",
        "2",
        "3",
        "3",
        "3",
        "11",
        "y",
        "y",
        "a1",
        "b2",
        "c1",
        "d1",
        "/hint",
        "/review",
        "/resign",
        "/variant rows",
        "/variant classic",
    ]);
    let side = prop::sample::select(&[
        "1",
        "2",
        "3",
        "y",
        "a1",
        "b3",
        "/undo",
        "/hint",
        "/resign",
        "/review",
        "/practice rows 3 4",
        "/practice misere 5 take 2 second",
    ]);
    let cut =
        prop_oneof![30 => Just(Break::None), 2 => Just(Break::Drop), 1 => Just(Break::Restart)];
    let detour = prop_oneof![3 => Just(Vec::new()), 1 => prop::collection::vec((side, cut), 1..10)];
    prop::collection::vec((own, detour), 80)
}

proptest! {
    #![proptest_config(cases(4))]

    #[test]
    fn no_practice_changes_the_own_games_the_scores_or_the_report(seed: u64, script in script()) {
        let direct: Vec<_> = script.iter().map(|&(line, _)| (line, Vec::new())).collect();
        let expected = outcome(seed, &direct);
        prop_assert!(expected.concat().contains("best_run"));
        prop_assert_eq!(outcome(seed, &script), expected);
    }
}
