//! The other games: whole transcripts, picking one, and the coach in each.

use crate::support::referee::judge_variant;
use crate::support::rules::{VARIANTS, mover_wins, piles_in};
use crate::support::{
    Folder, HUMAN_STARTS, Server, assert_fields, assert_has, nimatron, output, top,
};

#[test]
fn every_variant_and_opponent_agrees_with_a_referee_and_with_the_log() {
    for variant in VARIANTS {
        for opponent in ["random", "clever", "perfect"] {
            let mut server =
                Server::start(&[HUMAN_STARTS, "--variant", variant, "--opponent", opponent]);
            let mut ada = server.join("ada");
            for (well, again) in [(true, "y"), (false, "y"), (true, "y"), (false, "n")] {
                ada.finish_in(variant, well);
                ada.answer(again);
            }
            ada.until_closed();
            server.event("closed");
            let logged: Vec<_> = server
                .log
                .iter()
                .skip_while(|event| event["message"] != "joined")
                .skip(1)
                .collect();
            let expected = judge_variant(variant, &ada.screen, "Ada");
            assert_eq!(logged.len(), expected.len());
            logged
                .iter()
                .zip(&expected)
                .for_each(|(logged, expected)| assert_fields(logged, expected));
        }
    }
}

#[test]
fn perfect_can_be_beaten_every_time_and_punishes_one_slip() {
    for variant in ["wythoff", "rows"] {
        let server = Server::start(&[HUMAN_STARTS, "--variant", variant, "--opponent=perfect"]);
        let mut ada = server.join("ada");
        for slips in [false, true].repeat(10) {
            ada.move_in(variant, !slips);
            ada.finish_in(variant, true);
            let winner = ada.screen.rsplit_once("Congratulations, ").unwrap().1;
            assert_eq!(winner.starts_with("Nimatron"), slips);
            ada.answer("y");
        }
    }
}

#[test]
fn a_variant_is_picked_for_the_next_game_and_the_rules_follow_the_one_in_progress() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    ada.answer("21");
    let list = ada.answer("/variant");
    VARIANTS.iter().for_each(|variant| assert_has(&list, &format!("\r\n  {variant} ")));
    assert!(ada.answer("/variant chess").starts_with("That is invalid: no such variant"));
    assert_has(&ada.answer("/variant Misère"), "last stone loses");
    assert_has(&ada.answer("/variant ROWS"), "four rows");
    assert_has(&ada.answer("/rules"), "two dice");
    assert!(ada.answer("/pile").starts_with("Playing: classic against random\r\nStones left"));
    ada.finish_in("classic", true);
    assert_has(&ada.answer("/rules"), "four rows");
    assert!(ada.answer("/pile").starts_with("Playing: rows against random\r\nOne more"));
    let start = ada.answer("y");
    let piles = start.split_once("sets out ").unwrap().1.split_once('.').unwrap().0;
    assert_has(&ada.answer("pile"), &format!("\r\nStones left: {piles}\r\nYour move?"));
}

#[test]
fn the_setting_gives_the_introduction_and_the_console_their_game() {
    for (variant, rule) in
        VARIANTS.into_iter().zip(["stone wins", "stone loses", "two piles", "four rows"])
    {
        let introduction = Server::start(&["--variant", variant]).visit().screen;
        assert!(introduction.lines().count() <= 24);
        for part in [rule, "based on the Chinese game of Tsyan-shiz", "/variant"] {
            assert_has(&introduction, part);
        }
        let console = output(&mut nimatron(&["play", "--variant", variant]), b"ada\n/pile\n");
        assert_has(&console, &format!("Playing: {variant} against random"));
    }
}

#[test]
fn an_illegal_move_is_refused_with_what_is_allowed_and_changes_nothing() {
    let server = Server::start(&[HUMAN_STARTS, "--variant=wythoff"]);
    let mut ada = server.join("ada");
    let [a, b] = ada.screen.lines().find_map(piles_in).unwrap()[..] else { panic!() };
    let refusal = format!(
        "not a legal move. Type A1-{a}, B1-{b}, AB1-{}.\r\nYour move? (like A2 or AB2): ",
        a.min(b)
    );
    for bad in ["", "2", "c1", "a0", &format!("a{}", a + 1), &format!("both {}", a.min(b) + 1)] {
        let quoted =
            if bad.is_empty() || bad.len() > 6 { String::new() } else { format!("{bad:?} is ") };
        assert_eq!(ada.answer(bad), format!("That is invalid: {quoted}{refusal}"));
    }
    assert!(ada.answer("ba 2").starts_with(&format!(
        "Ada takes 2 stones from both, leaving A {}, B {}.",
        a - 2,
        b - 2
    )));
}

#[test]
fn color_and_the_picture_work_with_several_piles() {
    let server = Server::start(&[HUMAN_STARTS, "--variant=rows"]);
    let mut ada = server.join("ada");
    ada.answer("/color on");
    assert_has(&ada.answer("a1"), "\r\n  D: \x1b[32mo");
    ada.answer("/picture off");
    assert!(!ada.answer("d1").contains("  A:"));
}

#[test]
fn a_hint_wins_and_only_a_second_one_gives_the_trick_away() {
    for (variant, trick) in
        VARIANTS.into_iter().zip(["multiple of 4", "multiple of 4", "golden ratio", "pair off"])
    {
        let server = Server::start(&[HUMAN_STARTS, "--variant", variant, "--opponent=perfect"]);
        let mut ada = server.join("ada");
        let mut unasked = ada.screen.clone() + &ada.answer("/help") + &ada.answer("/variant");
        while ada.in_game() {
            let (hint, reason) = (ada.answer("/hint"), ada.answer("/hint"));
            assert_has(&reason, trick);
            assert!(reason.lines().all(|line| line.is_ascii() && line.len() <= 79), "{reason}");
            let advice =
                hint.lines().next().unwrap().trim_end_matches(" can win.").trim_end_matches('.');
            unasked += &ada.answer(
                advice.trim_start_matches("Hint: take ").trim_start_matches("Hint: a pile of "),
            );
            unasked += &hint;
        }
        assert_has(&ada.screen, "Congratulations, Ada!");
        assert!(!(unasked + &ada.answer("/review")).contains(trick));
    }
}

#[test]
fn the_coach_is_honest_in_a_hopeless_game() {
    for (opponent, hope) in [("--opponent=perfect", false), ("--opponent=random", true)] {
        let server = Server::start(&[HUMAN_STARTS, opponent]);
        let mut ada = server.join("ada");
        ada.answer("12");
        assert_eq!(ada.answer("/hint").contains("Hope that I make a mistake"), hope);
        assert_has(&ada.answer("/hint"), "12 is a multiple of 4");
    }
    let server = Server::start(&["--seed=40", "--opponent=perfect"]);
    let mut ada = server.join("ada");
    assert!(!mover_wins("classic", &ada.screen.lines().rev().find_map(piles_in).unwrap()));
    ada.finish_in("classic", true);
    let review = ada.answer("/review");
    assert!(
        review.contains("no move of yours could win") && !review.contains("never let"),
        "{review}"
    );
}

#[test]
fn streaks_and_boards_are_kept_by_variant() {
    let folder = Folder::new();
    let server = folder.server(&[HUMAN_STARTS, "--opponent=perfect", "--variant=rows"]);
    let mut ada = server.join("ada");
    for (variant, well, next) in
        [("rows", true, "wythoff"), ("wythoff", false, "rows"), ("rows", true, "rows")]
    {
        ada.finish_in(variant, well);
        ada.answer(&format!("/variant {next}"));
        ada.answer("y");
    }
    assert_has(
        &top(&mut ada, "/top"),
        "at rows\r\nAll games against perfect: players won 2, Nimatron won 0",
    );
    ada.answer("/variant wythoff");
    assert_has(
        &top(&mut ada, "/top"),
        "at wythoff\r\nAll games against perfect: players won 0, Nimatron won 1",
    );

    let best = |variant| {
        folder.scores(&["--variant", variant])["perfect"]["players"][0]["best_streak"].as_u64()
    };
    assert_eq!(VARIANTS.map(best), [None, None, Some(0), Some(2)]);
    let classic = output(&mut folder.command(&["scores"]), b"");
    let heading =
        "Variant: classic\nOthers with players: wythoff, rows. See one with --variant wythoff\n\n";
    assert!(classic.starts_with(heading), "{classic}");
    output(&mut folder.command(&["scores", "remove", "ada"]), b"");
    assert_eq!(VARIANTS.map(best), [None; 4]);
}
