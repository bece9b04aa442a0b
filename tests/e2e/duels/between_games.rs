//! Between two games of a duel, a pair can change the game, and either player can go on to another.

use super::duel;
use crate::support::{Client, Folder, HUMAN_STARTS, Server, assert_has};

/// Ada has won the first game, and both are asked whether to play again.
fn after_one_game(server: &Server) -> [Client; 2] {
    let [mut ada, mut bob] = duel(server, "1");
    ada.answer("1");
    bob.until_told("Again?");
    [ada, bob]
}

#[test]
fn a_set_up_is_a_yes_the_rival_is_told_its_rules_and_the_score_goes_on() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, mut bob] = after_one_game(&server);
    assert!(bob.answer("/invite 99").ends_with("Again? (Y/N): "));
    let next = "The next game is misere, and Bob starts.\r\n\
        Stones: 8.\r\nRules: Take 1 or 2. The last stone loses.\r\n";
    let reply = bob.answer("/invite misere 8 take 2");
    assert_eq!(reply, format!("{next}Waiting for Ada (or /back): "));
    assert_eq!(ada.until_prompt(), format!("\r\nBob wants to play again.\r\n{next}Again? (Y/N): "));
    assert_has(&ada.answer("/rules"), "The rules of misere:");
    assert_has(&ada.answer("y"), "Stones left: 8\r\nBob goes first.");
    bob.until_told("Bob goes first.");
    assert_has(
        &bob.answer("/invite 9"),
        "cannot be done during a duel. Finish the game, or /back.",
    );
    assert_has(&bob.answer("/resign"), "Score: Bob 0, Ada 2");

    // A plain Y repeats the changed game, and the other player starts.
    ada.until_told("Again?");
    bob.answer("y");
    ada.until_told("wants to play again");
    assert_has(&ada.answer("y"), "loses.\r\nStones left: 8\r\nAda goes first.");
}

#[test]
fn the_latest_set_up_stands() {
    for (lines, opening) in [
        (&[(0, "/invite 8"), (0, "/invite 9 second"), (1, "y")][..], "left: 9\r\nBob goes first."),
        (&[(0, "/invite 8"), (1, "/invite rows 3 4")], "left: A 3, B 4\r\nBob goes first."),
        (&[(0, "y"), (0, "/invite 8"), (1, "y")], "left: 8\r\nAda goes first."),
        (&[(0, "y"), (1, "/invite wythoff second")], "Ada goes first."),
        (&[(1, "/invite"), (0, "y")], "Ada rolls "),
    ] {
        let server = Server::start(&[HUMAN_STARTS]);
        let mut players = after_one_game(&server);
        for &(seat, line) in lines {
            players.iter_mut().for_each(|player| player.screen.clear());
            players[seat].answer(line);
            players[1 - seat].until_prompt();
        }
        players.iter().for_each(|player| assert_has(&player.screen, opening));
    }
}

#[test]
fn a_set_up_outlives_a_restart() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS]);
    let [mut ada, bob] = after_one_game(&server);
    ada.answer("/invite rows 3 4 second");
    server.stop();
    let server = folder.server(&[]);
    let (mut bob, reply) = server.resume(&bob.code);
    assert_has(&reply, "The next game is rows, and Bob starts.\r\nStones: A 3, B 4.");
    assert_has(&bob.answer("y"), "Stones left: A 3, B 4\r\nBob goes first.");
}

#[test]
fn a_rival_who_goes_on_changing_the_game_gets_a_few_lines() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, mut bob] = after_one_game(&server);
    for stones in 2..=30 {
        assert_has(&ada.answer(&format!("/invite {stones}")), &format!("Stones: {stones}."));
    }
    bob.send("y\n");
    let told = bob.until_told("Stones left: 30");
    assert!((1..=10).contains(&told.matches("The next game is").count()), "{told}");
}

#[test]
fn practice_or_another_invitation_ends_the_duel_between_games_but_a_bad_one_does_not() {
    for (command, opening) in
        [("/practice 23 take 4", "Practice game."), ("/join", "Duel with Cy.")]
    {
        let mut server = Server::start(&[HUMAN_STARTS]);
        let mut cy = server.join("cy");
        let line = command.replace("/join", &format!("/join {}", cy.invite("9")));
        let [mut ada, mut bob] = duel(&server, "1");
        let refusal = ada.answer(&line);
        assert!(refusal.starts_with("That is invalid: ") && refusal.contains("/back"), "{refusal}");
        ada.answer("1");
        bob.until_told("Again?");
        for bad in ["/practice 99", "/join 00000"] {
            let reply = ada.answer(bad);
            assert!(reply.starts_with("That is invalid: ") && reply.ends_with("Again? (Y/N): "));
        }
        assert_has(&ada.answer(&line), &format!("Score: Ada 1, Bob 0\r\n{opening}"));
        assert_has(&bob.until_prompt(), "Ada has left the duel.\r\nBack to your game.");
        assert_eq!(server.event("duel ended")["host_wins"], 1);
    }
}
