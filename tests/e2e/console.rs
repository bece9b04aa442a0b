//! `nimatron play`.

use crate::support::{HUMAN_STARTS, assert_has, nimatron, output, play};

#[test]
fn it_prints_only_the_dialogue_and_keeps_no_scores() {
    let home = tempfile::tempdir().unwrap();
    let answers = format!("ada\n10\n{}/top\nn\n", "1\n".repeat(10));
    let mut command = nimatron(&["play", HUMAN_STARTS]);
    let text =
        output(command.env("HOME", home.path()).env("RUST_LOG", "debug"), answers.as_bytes());
    assert!(!text.contains(['\r', '\x1b']) && !text.contains("INFO"), "{text}");
    assert_has(&text, "No lasting scores are kept here.");
    assert!(text.ends_with("\nGoodbye!\n"));
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_end_of_input_is_a_clean_exit() {
    assert!(play(HUMAN_STARTS, "").ends_with("What is your name? \nGoodbye!\n"));
    assert_has(&play(HUMAN_STARTS, "ada\n10"), "Ada puts 10 stones in the pile.");
}

#[test]
fn a_file_of_answers_plays_alike_however_it_was_saved() {
    let expected = play(HUMAN_STARTS, "zoë\n10\n2\n");
    for saved in ["\u{feff}zoë\r\n10\r\n2\r\n", "zoe\u{308}\r10\r2", " zoë\u{a0}\n\t10 \n2\n\x1a"]
    {
        assert_eq!(play(HUMAN_STARTS, saved), expected, "{saved:?}");
    }
}

#[test]
fn the_console_does_not_speak_telnet() {
    assert_has(&play(HUMAN_STARTS, b"\xff\xfd\x01ada\n"), "That is invalid: UTF-8 needed");
}
