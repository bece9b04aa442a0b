//! Between two games of a duel, the players can change the game, and either player can go on to another.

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

/// Each line is typed by the player in that seat, and the other reads what it brings them.
fn type_in_turn(players: &mut [Client; 2], lines: &[(usize, &str)]) {
    for &(seat, line) in lines {
        players.iter_mut().for_each(|player| player.screen.clear());
        players[seat].answer(line);
        players[1 - seat].until_prompt();
    }
}

#[test]
fn the_game_that_both_have_agreed_to_is_played() {
    for (lines, opening) in [
        (&[(0, "/invite 8"), (0, "/invite 9 second"), (1, "y")][..], "left: 9\r\nBob goes first."),
        (&[(0, "/invite 8"), (1, "/invite rows 3 4"), (0, "y")], "B 4\r\nBob goes first."),
        (&[(0, "y"), (0, "/invite 8"), (1, "y")], "left: 8\r\nAda goes first."),
        (&[(0, "y"), (1, "/invite wythoff second"), (0, "y")], "Ada goes first."),
        // Asking for the game that the rival has agreed to is a plain Y.
        (&[(0, "y"), (1, "/invite 1")], "left: 1\r\nBob goes first."),
        (&[(0, "/invite misere"), (1, "/invite misere")], "Ada rolls "),
    ] {
        let server = Server::start(&[HUMAN_STARTS]);
        let mut players = after_one_game(&server);
        type_in_turn(&mut players, lines);
        players.iter().for_each(|player| assert_has(&player.screen, opening));
    }
}

#[test]
fn a_yes_is_for_the_rules_that_were_told_even_if_its_player_is_away() {
    let asked = "The next game is misere, and Bob starts.\r\n\
        Stones: 9.\r\nRules: Take 1 to 3. The last stone loses.\r\nAgain? (Y/N): ";
    for is_away in [false, true] {
        let server = Server::start(&[HUMAN_STARTS]);
        let mut players = after_one_game(&server);
        type_in_turn(&mut players, &[(0, "y")]);
        let [mut ada, mut bob] = players;
        if is_away {
            ada.send([3]);
            bob.until_told("Ada is away.");
        }
        assert!(bob.answer("/invite misere 9").ends_with("Waiting for Ada (or /back): "));
        let told;
        (ada, told) = match is_away {
            true => server.resume(&ada.code),
            false => {
                let told = ada.until_prompt();
                (ada, told)
            }
        };
        assert!(told.ends_with(asked), "{told}");
        assert_has(&ada.answer("y"), "Stones left: 9\r\nBob goes first.");
    }
}

#[test]
fn what_a_set_up_does_not_name_stays() {
    for (first, words, next) in [
        ("misere 9 take 4", "13", "misere, and Bob starts.\r\nStones: 13.\r\nRules: Take 1 to 4."),
        ("misere 9 take 4", "take 2", "misere, and Bob starts.\r\nStones: 9.\r\nRules: Take 1 or"),
        (
            "misere 9 take 4",
            "classic 13",
            "classic, and Bob starts.\r\nStones: 13.\r\nRules: Take 1 to 3",
        ),
        ("rows 3 4", "second", "rows, and Ada starts.\r\nStones: A 3, B 4."),
        ("wythoff 3 4", "5 6", "wythoff, and Bob starts.\r\nStones: A 5, B 6."),
        ("wythoff 3 4", "13", "classic, and Bob starts.\r\nStones: 13.\r\nRules: Take 1 to 3."),
    ] {
        let server = Server::start(&["--variant=rows"]);
        let [_ada, mut bob] = duel(&server, first);
        bob.answer("/resign");
        assert_has(&bob.answer(&format!("/invite {words}")), &format!("The next game is {next}"));
    }
}

#[test]
fn invite_alone_and_variant_say_how_to_change_the_game_and_do_not_change_it() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut ada, mut bob] = after_one_game(&server);
    let refusal = ada.answer("/invite");
    assert!(refusal.starts_with("That is invalid: ") && refusal.ends_with("Again? (Y/N): "));
    assert!(refusal.contains("/invite 13") && refusal.contains("/back"), "{refusal}");
    assert_has(&ada.answer("/variant"), "type /invite NAME");
    assert_has(&ada.answer("/variant rows"), "type /invite rows");
    assert!(bob.answer("y").ends_with("Waiting for Ada (or /back): "));
    ada.until_told("wants to play again");
    assert_has(&ada.answer("y"), "Playing: classic against Bob");
}

#[test]
fn the_last_game_that_ended_can_be_reviewed_until_the_next_move() {
    let slip = "With 3 left, you took 1.";
    let server = Server::start(&[HUMAN_STARTS]);
    let mut players = duel(&server, "3");
    type_in_turn(&mut players, &[(0, "1"), (1, "2")]);
    let [mut ada, mut bob] = players;
    bob.answer("n");
    ada.until_told("Back to your game.");
    assert_has(&ada.answer("/review"), slip);
    assert_has(&bob.answer("/review"), "you never let a win go");
    let (mut ada, _) = server.resume(&ada.code);
    for line in ["/invite", "/back", "/practice 9", "/back"] {
        ada.answer(line);
        assert_has(&ada.answer("/review"), slip);
    }
    ada.answer("12");
    assert_has(&ada.answer("/review"), "no finished game");

    // The own game can be reviewed from a side game too, and a practice game after Y.
    ada.answer("/resign");
    ada.answer("/practice 3");
    assert_has(&ada.answer("/review"), "You chose a pile of 12.");
    ada.answer("1");
    ada.answer("y");
    assert_has(&ada.answer("/review"), slip);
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
fn after_ten_changes_the_next_game_must_be_played() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut players = after_one_game(&server);
    for stones in 2..12 {
        type_in_turn(&mut players, &[(stones % 2, &format!("/invite {stones}"))]);
        assert_has(&players[1 - stones % 2].screen, &format!("Stones: {stones}."));
    }
    assert_has(&players[0].answer("/invite 12"), "That is invalid: the next game has been changed");
    type_in_turn(&mut players, &[(0, "y"), (0, "/resign"), (0, "/invite 12")]);
    assert_has(&players[1].screen, "Stones: 12.");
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
