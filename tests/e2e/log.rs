//! The log's forms, and readers that misbehave.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::thread;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{
    Client, Folder, HUMAN_STARTS, PATIENCE, Process, Server, Style, assert_fields, assert_has,
    eventually, free_address, nimatron, piped_game,
};

const DROPPED: &str = "nimatron_log_lines_dropped_total";
const FLOODABLE: [&str; 2] = ["--max-lines-per-second=0", "--metrics-listen=127.0.0.1:0"];

#[test]
fn the_text_format_has_the_same_fields_and_no_color_in_a_pipe() {
    let mut command = nimatron(&[HUMAN_STARTS, "--listen=127.0.0.1:0", "--no-scores"]);
    let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address =
        lines.find_map(|line| Some(line.split_once("  INFO listening address=")?.1.to_owned()));
    let mut client = Client::connect(address.unwrap().parse().unwrap());
    client.send("a \"b\" session=9\n10\n2\n/quit\n");
    client.until_closed();
    process.signal(Signal::TERM);

    let events: Vec<_> =
        lines.map(|line| line.split_once("Z  INFO ").unwrap().1.to_owned()).collect();
    let (peer, name) = (client.stream.local_addr().unwrap(), r#"name="A \"B\" Session=9""#);
    let visit = &events[0].split_once(" visit=").unwrap().1[..16];
    assert_eq!(
        events[0],
        format!("joined session=1 peer={peer} {name} seed=1 visit={visit} resumed=false via=tcp")
    );
    assert_eq!(events[1], "roll session=1 game=1 player=human total=10");
    assert_eq!(events[3], "pile session=1 game=1 player=human stones=10");
    assert_eq!(events[4], "move session=1 game=1 player=human took=2 left=8 variant=classic");
    assert_eq!(events[6], format!("closed session=1 {name} wins=0 losses=0 reason=quit"));
}

#[test]
fn the_first_event_has_the_version_and_the_score_file_and_comes_before_any_warning() {
    let folder = Folder::new();
    let file = folder.file();
    for (mut command, scores) in [
        (folder.command(&[]), file.to_str().unwrap()),
        (folder.command(&["--no-scores"]), "none"),
        // This folder cannot be made, so opening the file gives a warning.
        (nimatron(&[]), "/dev/null/.local/state/nimatron/scores.db"),
    ] {
        let server = Server::spawn(command.env("RUST_LOG", "nonsense"));
        let version = env!("CARGO_PKG_VERSION");
        let expected = json!({"message": "starting", "version": version, "scores": scores});
        assert_fields(&server.log[0], &expected);
        assert_eq!(server.log[1]["message"], "RUST_LOG is ignored");
    }
}

#[test]
fn a_terminal_gets_color() {
    let command = nimatron(&["--listen=127.0.0.1:0", "--no-scores"]);
    let mut terminal =
        rexpect::session::spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap();
    assert_has(&terminal.exp_string("listening").unwrap(), "\x1b[32mINFO\x1b[0m");
}

#[test]
fn rust_log_filters_and_nameless_visitors_show_only_at_debug() {
    for (filter, unnamed, joined) in
        [("", 0, 1), ("debug", 1, 1), ("warn,nimatron::server=info", 0, 0), ("a=b=c", 0, 1)]
    {
        let mut server = Server::spawn(nimatron(&[]).env("RUST_LOG", filter));
        server.visit().answer("/quit");
        server.join("ada").answer("/quit");
        server.stop();
        let counts =
            ["left unnamed", "joined", "closed"].map(|message| server.logged(message).len());
        assert_eq!(counts, [unnamed, joined, joined], "RUST_LOG={filter}");
    }
}

#[test]
fn a_rust_log_that_names_nothing_of_ours_is_ignored_with_a_warning() {
    for filter in [
        "warning",
        "verbose",
        "true",
        "\"info\"",
        "hyper=debug",
        "nimatron::game_server=info",
        "nimatron=loud",
    ] {
        let mut server = Server::spawn(nimatron(&[]).env("RUST_LOG", filter));
        assert_eq!(server.event("RUST_LOG is ignored")["level"], "WARN", "{filter}");
        server.join("ada");
        server.event("joined");
    }
}

/// Plays some hundreds of games at once, and tells how many moves they had.
fn play_a_flood(server: &Server) -> usize {
    let mut client = server.join("ada");
    let mut stream = client.stream.try_clone().unwrap();
    let answers = format!("10\n{}y\n", "1\n".repeat(10)).repeat(500) + "/quit\n";
    thread::spawn(move || stream.write_all(answers.as_bytes()));
    assert!(client.until_closed().ends_with("Goodbye!\r\n"));
    client.screen.matches(", leaving ").count()
}

#[test]
fn a_stuck_reader_stalls_no_game_and_then_learns_what_it_missed() {
    let (mut server, unread) = Server::spawn_unread(&mut nimatron(&FLOODABLE));
    let mut moves = 0;
    let dropped = eventually(|| {
        moves += play_a_flood(&server);
        Some(server.metric(DROPPED)).filter(|&dropped| dropped > 0)
    });
    server.follow(unread);
    assert_eq!(server.event("log lines dropped")["count"], dropped);
    moves += play_a_flood(&server);
    server.stop();
    assert_eq!(server.logged("log lines dropped").len(), 1);
    let missing = moves - server.logged("move").len();
    assert!((1..=dropped).contains(&(missing as u64)));
}

#[test]
fn a_stuck_reader_does_not_prevent_the_exit() {
    let (mut server, _unread) = Server::spawn_unread(&mut nimatron(&FLOODABLE));
    play_a_flood(&server);
    server.stop();
}

#[test]
fn a_reader_that_is_gone_ends_no_game() {
    let (mut server, unread) = Server::spawn_unread(&mut nimatron(&FLOODABLE));
    drop(unread);
    eventually(|| {
        server.join("ada").finish_game(Style::ToWin);
        (server.metric(DROPPED) > 0).then_some(())
    });
    server.join("ada").finish_game(Style::ToWin);
    server.stop();
}

/// The messages that a server logs under `filter`, in a run that makes each module say something.
fn messages_under(filter: &str, folder: Option<&Folder>) -> BTreeSet<String> {
    let [game, web] = ["127.0.1.7", "127.0.1.8"].map(free_address);
    let ports = [format!("--listen={game}"), format!("--web-listen={web}")];
    let args = [&ports[0], &ports[1], "--max-lines-per-second=1", "--max-sessions-per-ip=2"];
    let mut command = folder.map_or_else(|| nimatron(&args), |folder| folder.command(&args));
    command.args([HUMAN_STARTS, "--log-format=json", "--shutdown-grace=0s"]);
    let mut process =
        Process(command.env("RUST_LOG", filter).stdout(Stdio::piped()).spawn().unwrap());

    let foreign = [("origin", "http://elsewhere.example")];
    eventually(|| TcpStream::connect(web).ok());
    assert_eq!(Client::connect_web(web, "/ws", &foreign).err(), Some(403));
    let visit = |answers: &str| {
        let mut client = Client::connect(game);
        client.send(answers);
        client.until_closed()
    };
    visit("/quit\n");
    visit(&piped_game());
    eventually(|| visit("ada\n/quit\n").contains("too fast").then_some(()));
    process.signal(Signal::USR1);
    process.signal(Signal::TERM);
    let lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
    let message = |line: String| serde_json::from_str::<Value>(&line).unwrap()["message"].take();
    let messages = lines.map(|line| message(line.unwrap()).as_str().unwrap().to_owned());
    // The two signals may be seen in either order.
    messages.filter(|message| message != "signal ignored").collect()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs loopback addresses beyond 127.0.0.1")]
fn each_module_in_rust_log_selects_the_events_that_it_always_has() {
    let locked = Folder::holding("");
    let lock = locked.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    for (module, folder, expected) in [
        ("cli", None, &["playing on without scores", "starting"][..]),
        ("dialogue", None, &["closed", "joined", "left unnamed", "move", "pile", "roll", "won"]),
        ("scores", Some(&locked), &["score file unavailable"]),
        ("server", None, &["listening", "refused", "serving web", "stopped", "stopping"]),
        // Its one event says that the filter has been ignored.
        ("telemetry", None, &[]),
        ("terminal", None, &["slowing an address"]),
    ] {
        let messages = messages_under(&format!("nimatron::{module}=trace"), folder);
        assert!(messages.iter().eq(expected), "{module}: {messages:?}");
    }
}
