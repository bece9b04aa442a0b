//! A game that the player has not begun costs nothing to change.

use serde_json::json;

use crate::support::{Client, Folder, HUMAN_STARTS, Server, Style, assert_fields, assert_has};

#[test]
fn another_variant_or_opponent_starts_at_once_until_the_players_first_move() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    assert!(!ada.answer("/variant classic").contains("Welcome"));
    let reply = ada.answer("/variant rows");
    assert_has(&reply, "last stone wins.\r\nWelcome Ada to the game of Taking Stones.\r\n");
    assert!(reply.ends_with("Your move? (like A2): "), "{reply}");
    assert_has(&ada.answer("/opponent perfect"), "Nimatron sets out");

    ada.move_in("rows", true);
    assert_has(&ada.answer("/variant wythoff"), "Your next game is wythoff.");
    ada.finish_in("rows", true);
    ada.answer("y");
    assert_has(&ada.answer("/variant rows"), "Your game is now rows.");
    let (mut ada, reply) = server.resume(&ada.code);
    assert_has(&reply, "Score: Ada 1, Nimatron 0\r\nPlaying: rows against perfect");
    ada.answer("/quit");
    server.stop();
    assert_eq!((server.logged("won").len(), folder.games(), folder.report().len()), (1, 0, 1));
}

#[test]
fn a_game_that_is_set_aside_waits_as_it_was() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    ada.answer("/practice 7");
    ada.answer("/variant rows");
    assert_has(&ada.answer("/back"), "Playing: classic against random");
    assert!(!ada.answer("/color off").contains("Welcome"));
    assert_has(&ada.answer("/variant rows"), "Nimatron sets out");
}

/// Wins classic games until one is won and the next has this starter.
fn win_until_starter_is(starter: &str, ada: &mut Client) {
    while !(ada.finish_game(Style::ToWin) & ada.answer("y").contains(&format!("{starter} goes"))) {}
}

#[test]
fn the_streak_that_is_left_ends_only_if_nimatron_has_moved_or_there_was_a_hint() {
    for (starter, line, goes_on) in
        [("Ada", "/score", true), ("Nimatron", "/score", false), ("Ada", "/hint", false)]
    {
        let folder = Folder::new();
        let mut server = folder.server(&[HUMAN_STARTS]);
        let mut ada = server.join("ada");
        win_until_starter_is(starter, &mut ada);
        ada.answer(line);
        assert_eq!(ada.answer("/variant rows").contains("streak"), !goes_on);
        // The hint was for the game that has gone.
        ada.finish_in("rows", true);
        ada.answer("n");
        server.stop();

        let streak =
            folder.number("SELECT ifnull(state ->> '$.records[0].streaks[0]', 0) FROM visits");
        assert_eq!(streak > 0, goes_on, "{starter}, {line}");
        let in_rows = &folder.scores(&["--variant=rows"])["random"]["players"][0];
        assert_fields(in_rows, &json!({"wins": 1, "losses": 0, "best_streak": 1}));
    }
}
