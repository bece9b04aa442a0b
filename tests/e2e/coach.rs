//! Opponents, hints and reviews.

use crate::support::referee::judge;
use crate::support::{HUMAN_STARTS, Server, Style, assert_has};

/// The pile before each of Nimatron's takes on which it let a win go.
fn blunders(screen: &str) -> Vec<u64> {
    let events = judge(screen, "Ada").into_iter();
    let takes = events.filter(|event| event["message"] == "move" && event["player"] == "nimatron");
    let piles =
        takes.map(|take| [&take["left"], &take["took"]].map(|number| number.as_u64().unwrap()));
    piles
        .filter(|[left, took]| (left + took) % 4 != 0 && left % 4 != 0)
        .map(|[left, took]| left + took)
        .collect()
}

#[test]
fn each_opponent_errs_only_where_it_may() {
    let [random, clever, perfect] = ["random", "clever", "perfect"].map(|opponent| {
        let server = Server::start(&[HUMAN_STARTS, "--opponent", opponent]);
        let mut ada = server.join("ada");
        for again in ["y"; 19].into_iter().chain(["n"]) {
            ada.finish_game(Style::ToLose);
            ada.answer(again);
        }
        blunders(&ada.screen).into_iter().min()
    });
    assert!(matches!((random, clever, perfect), (Some(..=10), Some(11..), None)));
}

#[test]
fn a_new_opponent_plays_from_the_next_game_on() {
    let mut server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.visit();
    for part in ["random", "clever", "perfect", "next game is against random"] {
        assert_has(&ada.answer("/opponent"), part);
    }
    ada.answer("/opponent CLEVER");
    ada.answer("ada");
    ada.answer("21");
    assert_has(&ada.answer("/opponent perfect"), "Your next game is against perfect.");
    for (game, opponent) in ["clever", "perfect"].into_iter().enumerate() {
        ada.finish_game(Style::ToWin);
        assert_eq!(server.nth_event("won", game)["opponent"], opponent);
        ada.answer("y");
    }
}

#[test]
fn following_the_hints_beats_the_perfect_opponent() {
    let mut server = Server::start(&[HUMAN_STARTS, "--opponent=perfect"]);
    let mut ada = server.join("ada");
    while ada.in_game() {
        let hint = ada.answer("/hint");
        ada.answer(hint.split([' ', '.']).find(|word| word.parse::<u8>().is_ok()).unwrap());
    }
    assert_has(&ada.screen, "Congratulations, Ada!");
    assert_eq!(server.event("won")["hinted"], true);
    assert_has(&ada.answer("/review"), "you never let a win go");
    assert_has(&ada.answer("/hint"), "when it is your turn");
}

#[test]
fn a_review_shows_each_win_let_go_in_the_last_finished_game() {
    let server = Server::start(&[HUMAN_STARTS, "--opponent=perfect"]);
    let mut ada = server.join("ada");
    assert_has(&ada.answer("/review"), "no finished game");
    for answer in ["14", "2"] {
        ada.answer(answer);
    }
    let left = ada.stones().unwrap();
    ada.take_turn(Style::ToLose);
    assert_has(&ada.answer("/hint"), "there is no winning move");
    assert!(!ada.finish_game(Style::ToWin));
    ada.answer("y");

    let (better, took) = (left % 4, if left % 4 == 1 { 2 } else { 1 });
    let review = ada.answer("/review");
    let slip = format!("  With {left} left, you took {took}. Taking {better} keeps the win.");
    assert_eq!(review.lines().filter(|line| line.starts_with("  ")).collect::<Vec<_>>(), [slip]);
}

#[test]
fn a_review_counts_the_choice_of_the_pile() {
    let server = Server::start(&[HUMAN_STARTS, "--opponent=perfect"]);
    let mut ada = server.join("ada");
    ada.finish_game(Style::ToLose);
    assert_has(&ada.answer("/review"), "You chose a pile of 12. A pile of 11 keeps the win.");
}
