//! Keeps the README, the docs and the example true.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::Signal;

use crate::support::{
    Client, HUMAN_STARTS, Process, Server, assert_has, installed, nimatron, output, project_file,
};

/// The first fenced block of this kind after `heading`.
pub fn block(path: &str, heading: &str, kind: &str) -> String {
    let page = project_file(path);
    let (_, rest) =
        page.split_once(heading).unwrap().1.split_once(&format!("```{kind}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

/// A line of the log without its time, the player's port and the visit's id.
fn without_what_varies(line: &str) -> String {
    let words = line.split(' ').skip(1).map(|word| match word.split_once('=') {
        Some((key @ ("peer" | "visit"), _)) => key,
        _ => word,
    });
    Vec::from_iter(words).join(" ")
}

#[test]
fn the_readmes_game_and_its_log_are_real() {
    let mut command = nimatron(&[HUMAN_STARTS, "--listen=127.0.0.1:0", "--no-scores"]);
    let mut server = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = log.find_map(|line| line.split_once("listening address=")?.1.parse().ok());
    let mut client = Client::connect(address.unwrap());
    client.until_prompt();
    let transcript = block("README.md", "`--seed 1`", "text");
    for line in transcript.lines() {
        if let Some((_, answer)) = line.split_once("name? ").or_else(|| line.split_once("): ")) {
            client.answer(answer);
        }
    }
    assert_eq!(client.screen.replace('\r', ""), transcript);

    drop(client);
    server.signal(Signal::TERM);
    let mut logged = log.map(|line| without_what_varies(&line));
    for shown in block("README.md", "lines of its log", "text").lines().map(without_what_varies) {
        assert!(logged.any(|line| line == shown), "not logged, or not in this order: {shown}");
    }
}

#[test]
fn the_list_of_commands_is_real() {
    let help = Server::start(&[]).visit().answer("/help").replace('\r', "");
    assert_eq!(help, block("docs/playing.md", "## Commands", "text") + "What is your name? ");
}

#[test]
fn the_settings_page_has_every_setting() {
    let page = project_file("docs/settings.md");
    for name in crate::settings::names() {
        assert_has(&page, &format!("\n| `{name}` | "));
    }
}

#[test]
fn the_one_line_game_works_whoever_starts() {
    let Some(nc) = installed("nc.openbsd") else { return };
    let server = Server::start(&[HUMAN_STARTS]);
    let here = format!("{} 127.0.0.1 {}", nc.display(), server.address.port());
    let line = block("docs/playing.md", "## Scripting", "sh");
    assert_has(&line, "nc localhost 4000");
    let line = line.replace("nc localhost 4000", &here);
    let games: Vec<_> =
        (0..10).map(|_| output(Command::new("sh").args(["-c", &line]), b"")).collect();
    for game in &games {
        assert_has(game, "Congratulations");
        assert!(game.ends_with("Goodbye!\r\n"));
    }
    assert_has(&games.concat(), "Ada goes first");
    assert_has(&games.concat(), "Nimatron goes first");
}

#[test]
fn the_example_bot_never_lets_a_win_go() {
    let mut server = Server::start(&[HUMAN_STARTS, "--opponent=perfect"]);
    // Built first, so that the time limit on running it does not include compiling.
    let cargo = |action| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([action, "--quiet", "--example", "bot"]);
        cargo
    };
    assert!(cargo("build").status().unwrap().success());
    let text = output(cargo("run").arg(server.address.to_string()), b"");
    assert!(!text.contains("invalid"), "{text}");

    // Between two perfect players, whoever starts wins.
    let starts = text.matches("Bot goes first.").count();
    let closed = server.event("closed");
    assert!(starts > 0);
    assert_eq!((&closed["wins"], &closed["losses"]), (&starts.into(), &(5 - starts).into()));
}
