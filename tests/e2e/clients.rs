//! Real client programs, each in a pseudo-terminal. `.ci/run` lists their Debian packages.

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

use crate::support::{HUMAN_STARTS, PATIENCE, Server, Style, assert_has, installed, project_file};

pub fn open(command_line: &str, server: &Server) -> Option<PtySession> {
    let command_line = command_line.replace("PORT", &server.address.port().to_string());
    let mut words = command_line.split(' ');
    let mut command = Command::new(installed(words.next().unwrap())?);
    let home = env!("CARGO_TARGET_TMPDIR");
    command.args(words).env("HOME", home).env("TERM", "vt100");
    Some(spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap())
}

pub fn press(terminal: &mut PtySession, keys: &str) {
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
}

/// The client must show just what a plain socket gets for the same game.
fn plays_a_whole_game(command_line: &str) {
    let (server, twin) = (Server::start(&[HUMAN_STARTS]), Server::start(&[HUMAN_STARTS]));
    let Some(mut terminal) = open(command_line, &server) else { return };
    let mut plain = twin.visit();
    let introduction = terminal.exp_string("What is your name? ").unwrap();
    assert!(introduction.is_ascii(), "{introduction:?}");

    let mut follow = |keys: &str, expected: String| {
        press(&mut terminal, &format!("{keys}\r"));
        let last_line = expected.lines().last().unwrap();
        let shown = (terminal.exp_string(last_line).unwrap() + last_line).replace('\r', "");
        // Some clients echo the keys, and some of those rub the typo out.
        let echoes = [format!("{keys}\n"), format!("{}\n", keys.replace('\x7f', "\x08 \x08"))];
        let shown = echoes.iter().find_map(|echo| shown.strip_prefix(echo)).unwrap_or(&shown);
        assert_eq!(shown, expected.replace('\r', "").trim_end_matches('\n'));
    };
    follow("adx\x7fa", plain.answer("ada"));
    while plain.in_game() {
        let reply = plain.take_turn(Style::ToWin);
        follow(plain.answers.lines().last().unwrap(), reply);
    }
    follow("n", plain.answer("n"));
}

#[test]
fn inetutils_telnet() {
    plays_a_whole_game("inetutils-telnet 127.0.0.1 PORT");
}

#[test]
fn inetutils_telnet_negotiating() {
    plays_a_whole_game("inetutils-telnet -- 127.0.0.1 -PORT");
}

#[test]
fn busybox_telnet() {
    plays_a_whole_game("busybox telnet 127.0.0.1 PORT");
}

#[test]
fn openbsd_nc() {
    plays_a_whole_game("nc.openbsd 127.0.0.1 PORT");
}

#[test]
fn ncat() {
    plays_a_whole_game("ncat 127.0.0.1 PORT");
}

#[test]
fn socat() {
    plays_a_whole_game("socat - TCP:127.0.0.1:PORT");
}

#[test]
fn plink() {
    plays_a_whole_game("plink -telnet -P PORT 127.0.0.1");
}

#[test]
fn libtelnet_client() {
    plays_a_whole_game("telnet-client 127.0.0.1 PORT");
}

#[test]
fn ctrl_c_in_telnet_shows_the_goodbye_and_returns_to_the_shell() {
    let server = Server::start(&[]);
    for command_line in ["inetutils-telnet 127.0.0.1 PORT", "inetutils-telnet -- 127.0.0.1 -PORT"] {
        let Some(mut terminal) = open(command_line, &server) else { return };
        terminal.exp_string("What is your name? ").unwrap();
        press(&mut terminal, "ada\r");
        terminal.exp_string("): ").unwrap();
        press(&mut terminal, "\x03");
        assert_has(&terminal.exp_eof().unwrap(), "Goodbye!");
    }
}

#[test]
fn tf5_shows_the_prompts_after_the_manuals_command() {
    let command = "/send /prompts line";
    assert_has(&project_file("docs/playing.md"), &format!("`{command}`"));
    let server = Server::start(&[HUMAN_STARTS]);
    let Some(mut terminal) = open("tf5 -v 127.0.0.1 PORT", &server) else { return };
    terminal.exp_string("To continue later").unwrap();
    for (keys, shown) in [
        (command, "Prompts now end their line."),
        ("ada", "in the pile? (10-50):"),
        ("10", "do you take? (1-3):"),
    ] {
        press(&mut terminal, &format!("{keys}\r"));
        terminal.exp_string(shown).unwrap();
    }
}
