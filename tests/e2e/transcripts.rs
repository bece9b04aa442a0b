//! Whole sessions, kept as snapshots. After a change of wording: `INSTA_UPDATE=always cargo test`.

use crate::support::referee::judge;
use crate::support::{Client, HUMAN_STARTS, Server, Style, assert_has};

fn snapshot(name: &str, client: &mut Client) {
    client.until_closed();
    insta::assert_snapshot!(name, client.screen.replace("\r\n", "\n"));
}

#[test]
fn the_player_starts_and_wins() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    assert_has(&ada.screen, "Ada goes first.");
    assert!(ada.finish_game(Style::ToWin));
    ada.answer("n");
    judge(&ada.screen, "Ada");
    snapshot("player_starts_and_wins", &mut ada);
}

#[test]
fn after_a_tie_nimatron_starts_and_wins() {
    let server = Server::start(&["--seed=40"]);
    let mut ada = server.join("ADA");
    assert_has(&ada.screen, "A tie. We roll again.");
    assert_has(&ada.screen, "Nimatron goes first.");
    assert!(!ada.finish_game(Style::ToLose));
    ada.answer("N");
    judge(&ada.screen, "Ada");
    snapshot("tie_then_nimatron_starts_and_wins", &mut ada);
}

#[test]
fn playing_again_keeps_the_score() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    for (style, again) in [(Style::ToLose, "Y"), (Style::ToWin, "y"), (Style::ToWin, "n")] {
        ada.finish_game(style);
        ada.answer(again);
    }
    judge(&ada.screen, "Ada");
    snapshot("replay", &mut ada);
}

#[test]
fn every_refusal_is_one_line_and_changes_nothing() {
    let long_name = "n".repeat(41);
    let (server, twin) = (Server::start(&[HUMAN_STARTS]), Server::start(&[HUMAN_STARTS]));
    let (mut ada, mut careful) = (server.visit(), twin.visit());
    let script: [(&[&str], &str); _] = [
        (&["", "42", &long_name, "nimaTRON", "a\u{e000}", "/dance", "/color red"], "ada"),
        (&["9", "51", "ten", "/help me", "/opponent bob"], "１０"),
        (&["", "0", "4", "-1", "2.5", "1 2", "999999999999999999999999999999"], " +03 "),
        (&[], "2"),
        (&["3"], "2"),
        (&["yes", "no", "", "quit"], "n"),
    ];
    for (bad_answers, good) in script {
        let prompt = ada.screen.rsplit('\n').next().unwrap().to_owned();
        for bad in bad_answers {
            let reply = ada.answer(bad);
            let (refusal, again) = reply.split_once("\r\n").unwrap();
            assert!(refusal.starts_with("That is invalid: "), "{bad:?} gave {reply:?}");
            assert_eq!(again, prompt);
        }
        assert_eq!(ada.answer(good), careful.answer(good));
    }
    snapshot("refusals", &mut ada);
}

#[test]
fn the_last_stone_allows_only_one_answer() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    for answer in ["10", "3", "3"] {
        ada.answer(answer);
    }
    assert!(ada.answer("2").ends_with(" Type 1.\r\nHow many stones do you take? (1): "));
}

#[test]
fn the_introduction_fits_one_screen() {
    let introduction = Server::start(&[]).visit().screen;
    assert!(introduction.lines().count() <= 24);
    for part in ["Taking Stones", "Tsyan-shiz", "narrator", "scorekeeper", "/help", "/quit"] {
        assert_has(&introduction, part);
    }
}

#[test]
fn all_text_is_ascii_within_79_columns_even_with_the_longest_name() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(&[HUMAN_STARTS, "--state-dir", folder.path().to_str().unwrap()]);
    let mut client = server.visit();
    let mut text = client.screen.clone();
    let mut note = |reply: String| text = format!("{text}\r\n{reply}");
    let mut provoke = |client: &mut Client| {
        for line in
            ["", "/x", "/prompts", "/top x", "/help", "/top", "/opponent", "/review", "/score"]
        {
            note(client.answer(line));
        }
        for bytes in [&b"\xe9"[..], &[b'x'; 1025]] {
            client.send([bytes, b"\n"].concat());
            note(client.until_prompt());
        }
        note(if client.in_game() {
            client.take_turn(Style::ToWin)
        } else {
            client.answer(&"w".repeat(40))
        });
    };
    provoke(&mut client);
    while client.in_game() {
        provoke(&mut client);
    }
    provoke(&mut client);
    assert_has(&text, "Congratulations, Www");
    // These prompts have the longest advice.
    let mut client = server.join("ada");
    for side_game in ["/practice rows 15 15 15 15", "/back", "/invite"] {
        for line in [side_game, "x", "/class a_b", "/undo", "/practice x", "/invite 99"] {
            text = format!("{text}\r\n{}", client.answer(line));
        }
    }
    for line in text.lines() {
        assert!(line.is_ascii() && line.len() <= 79, "{line}");
    }
}
