//! Defaults, the file, variables and flags.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{
    Client, Server, WEB, assert_has, code_line, failure, nimatron, output, project_file,
};

fn with_file(contents: impl AsRef<[u8]>, args: &[&str]) -> (Command, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.toml"), contents).unwrap();
    let mut command = nimatron(args);
    command.current_dir(folder.path()).arg("--config=my.toml");
    (command, folder)
}

fn in_force(contents: &str, args: &[&str], variables: &[(&str, &str)]) -> String {
    let (mut command, _folder) = with_file(contents, args);
    output(command.arg("check-config").envs(variables.iter().copied()), b"")
}

/// Every setting's name, as `--help` gives them.
pub fn names() -> Vec<String> {
    let help = output(&mut nimatron(&["--help"]), b"");
    let lines = help.split_once("Settings:").unwrap().1.lines();
    let flags = lines.filter_map(|line| line.strip_prefix("      --")?.split([' ', '[']).next());
    let names: Vec<_> = flags.map(|flag| flag.replace('-', "_")).collect();
    assert!(names.len() > 10);
    names
}

#[test]
fn the_shipped_file_shows_every_setting_at_its_default() {
    let shipped = project_file("config/nimatron.toml");
    let defaults = output(&mut nimatron(&["check-config"]), b"");
    assert_eq!(shipped.parse::<toml::Table>().unwrap(), defaults.parse().unwrap());
    assert_has(&defaults, "port = 4000\n");
    for name in names() {
        assert_has(&shipped.replace("\n#", "\n"), &format!("\n{name} = "));
    }
}

#[test]
fn the_shipped_welcome_keeps_its_backslash() {
    let shipped = project_file("config/nimatron.toml");
    let sample = shipped.lines().skip_while(|line| !line.starts_with("#welcome"));
    let sample = sample.take_while(|line| !line.starts_with("# ")).map(|line| &line[1..]);
    let (mut command, _folder) = with_file(Vec::from_iter(sample).join("\n"), &[]);
    assert_has(&Server::spawn(&mut command).visit().screen, "\r\nOur notes are in S:\\notes.\r\n");
}

#[test]
fn flags_beat_variables_which_beat_the_file() {
    let file =
        "port = 1\nmax_sessions = 1\nidle_timeout = '90s'\nno_scores = true\nproxy_from = ['::1']";
    let variables = [
        ("NIMATRON_PORT", "2"),
        ("NIMATRON_NAME_TIMEOUT", "2M"),
        ("NIMATRON_MAX_SESSIONS", "2"),
        ("NIMATRON_NO_SCORES", "0"),
        ("NIMATRON_PROXY_FROM", "10.0.0.0/8, ::ffff:127.0.0.1"),
    ];
    let settings = in_force(file, &["--port=3"], &variables);
    for line in [
        "port = 3",
        "name_timeout = \"2m\"",
        "max_sessions = 2",
        "idle_timeout = \"1m 30s\"",
        "no_scores = false",
        "proxy_from = [\"10.0.0.0/8\", \"127.0.0.1/32\"]",
    ] {
        assert_has(&settings, &format!("{line}\n"));
    }
}

#[test]
fn flags_work_on_either_side_of_a_subcommand() {
    let (mut command, _folder) =
        with_file("port = 1\nseed = 1", &["--port=2", "check-config", "--seed=3"]);
    let settings = output(&mut command, b"");
    assert_has(&settings, "port = 2\n");
    assert_has(&settings, "seed = \"3\"\n");
}

#[test]
fn a_port_from_a_stronger_source_replaces_the_one_in_listen() {
    let file = "listen = ['127.0.0.1:1']\nport = 2";
    assert_has(&in_force(file, &[], &[]), "listen = [\"127.0.0.1:1\"]");
    assert_has(&in_force(file, &["--port=3"], &[]), "listen = [\"127.0.0.1\"]\nport = 3");
}

#[test]
fn unknown_empty_and_kubernetes_variables_are_ignored() {
    let variables =
        [("NIMATRON_FOO", "1"), ("NIMATRON_SEED", ""), ("NIMATRON_PORT", "tcp://10.0.0.1:1")];
    assert_eq!(in_force("", &[], &variables), in_force("", &[], &[]));
}

#[test]
fn the_settings_in_force_load_again_even_as_windows_saves_them() {
    let flags = [
        "--listen=[::1],127.0.0.1:1",
        "--seed=18446744073709551615",
        "--state-dir=a \"b\"",
        "--metrics-listen=[::1]:2",
        "--name-timeout=1500ms",
        "--opponent=Perfect",
        "--no-scores",
        "--welcome=Grüße,\n\n  \"friends\"",
    ];
    let printed = in_force("", &flags, &[]);
    assert_eq!(in_force(&format!("\u{feff}{}", printed.replace('\n', "\r\n")), &[], &[]), printed);
}

#[test]
fn a_bad_file_stops_the_start_naming_the_file_and_the_key() {
    for (contents, expected) in [
        (&b"idle_timout = '1m'"[..], "unknown setting `idle_timout`"),
        (b"config = 'other.toml'", "unknown setting `config`"),
        (b"idle_timeout = 90", "idle_timeout: invalid value '90': expected a time with its unit"),
        (b"idle_timeout = '0s'", "idle_timeout: invalid value '0s'"),
        (b"name_timeout = '900y'", "name_timeout: invalid value '900y'"),
        (b"\nidle_timeout = 10m", "line 2, `idle_timeout = 10m`"),
        (b"port = 70000", "port: invalid value '70000'"),
        (b"port = [1, 2]", "port: its value cannot be of the type array"),
        (b"state_dir = true", "state_dir: its value cannot be of the type boolean"),
        (b"max_sessions = 0", "max_sessions: invalid value '0'"),
        (b"opponent = 'bob'", "opponent: invalid value 'bob': expected one of random, clever"),
        (b"\xff\xfep\0", "this is not UTF-8 text"),
    ] {
        let (mut command, _folder) = with_file(contents, &[]);
        assert_has(&failure(&mut command), &format!("my.toml: {expected}"));
    }
    assert_has(&failure(&mut nimatron(&["--config=/dev/null/x.toml"])), "/dev/null/x.toml: ");
}

#[test]
fn a_bad_variable_is_named() {
    let error = failure(nimatron(&["check-config"]).env("NIMATRON_IDLE_TIMEOUT", "soon"));
    assert_has(&error, "NIMATRON_IDLE_TIMEOUT: invalid value 'soon'");
}

#[test]
fn the_server_obeys_a_file_named_by_a_variable() {
    let (_, folder) = with_file("opponent = 'clever'", &[]);
    let server = Server::spawn(nimatron(&[]).env("NIMATRON_CONFIG", folder.path().join("my.toml")));
    assert_has(&server.visit().answer("/opponent"), "next game is against clever");
}

#[test]
fn a_bad_welcome_stops_the_start_with_one_plain_line_wherever_it_is_given() {
    for (text, expected) in [
        ("For more, ask us.\n".repeat(11), "it has 11 lines, and the most is 10"),
        ("x".repeat(5000), "it has 5000 bytes, and the most is 2048"),
        ("Hello\n\u{1b}[2J".to_owned(), "its line 2 has the control character U+001B"),
        ("Hello\rthere\u{9b}".to_owned(), "its line 1 has the control character U+000D"),
    ] {
        let (mut from_file, _folder) =
            with_file(format!("welcome = {}", toml::Value::from(text.as_str())), &[]);
        for error in [
            failure(&mut from_file),
            failure(nimatron(&[]).env("NIMATRON_WELCOME", &text)),
            failure(&mut nimatron(&["--welcome", &text])),
        ] {
            assert_has(&error, expected);
            assert!(error.len() < 300 && !error.trim_end().contains(char::is_control), "{error:?}");
        }
    }
}

#[test]
fn the_welcome_is_shown_as_it_is_before_the_name_prompt_and_on_the_page() {
    let file = "welcome = \"\"\"\r\n<b>Grüße</b> {name}\r\n\r\n  Ms Lee\r\n\"\"\"";
    let (mut command, _folder) = with_file(file, &[WEB]);
    let server = Server::spawn(&mut command);
    let ending = "\r\n<b>Grüße</b> {name}\r\n\r\n  Ms Lee\r\n\r\nWhat is your name? ";
    assert!(server.visit().screen.ends_with(&(code_line() + ending)));

    let protocol = [("sec-websocket-protocol", "nimatron.page")];
    let page = Client::connect_web(server.web_address(), "/ws", &protocol).unwrap();
    let first = page.socket.unwrap().read().unwrap();
    assert_has(first.to_text().unwrap(), r#""welcome":["<b>Grüße</b> {name}","","  Ms Lee"]"#);
}

#[test]
fn the_longest_welcome_leaves_the_server_healthy() {
    let server = Server::start(&["--variant=wythoff", "--welcome", &"x".repeat(2048)]);
    let listen = format!("--listen={}", server.address);
    assert_has(&output(&mut nimatron(&["health", &listen]), b""), "is healthy");
}
