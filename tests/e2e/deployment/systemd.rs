//! The shipped unit, and what the server tells systemd and the journal.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Signal, geteuid};
use tempfile::NamedTempFile;

use crate::support::{
    Folder, PATIENCE, Process, Server, Style, assert_has, eventually, failure, installed, nimatron,
    output, project_file, uninterrupted,
};

const NOBODY: u32 = 65534;

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Listens at `path` as systemd would. Each call of the result gives the next message.
fn notify_socket(path: &Path) -> impl Fn() -> String + use<> {
    let socket = UnixDatagram::bind(path).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    set_mode(path, 0o777);
    move || {
        let mut message = [0; 8192];
        let size = uninterrupted(|| socket.recv(&mut message)).unwrap();
        String::from_utf8_lossy(&message[..size]).into_owned()
    }
}

/// The binary, as a user whom permissions bind. That user may not reach the build, so it is copied.
fn unprivileged(folder: &Path) -> Command {
    let copy = folder.join("nimatron");
    // Not `fs::copy`: a child of another test could inherit the open file, and then it cannot run.
    output(Command::new("install").arg(env!("CARGO_BIN_EXE_nimatron")).arg(&copy), b"");
    set_mode(folder, 0o777);
    let mut command = Command::new(copy);
    command.env_clear().current_dir(folder).stdin(Stdio::null());
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

fn unit_setting(key: &str) -> String {
    let unit = project_file("config/nimatron.service");
    unit.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')).unwrap().to_owned()
}

/// The unit's own command line, on a settings file with this text.
fn as_in_the_unit(file: &NamedTempFile, settings: &str) -> Command {
    fs::write(file, settings).unwrap();
    let line = unit_setting("ExecStart")
        .replace("/etc/nimatron/nimatron.toml", file.path().to_str().unwrap());
    nimatron(&line.split(' ').skip(1).collect::<Vec<_>>())
}

#[test]
fn systemd_is_told_when_the_server_is_ready_and_when_it_stops() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notify");
    let next_message = notify_socket(&path);
    let mut server = Server::spawn(nimatron(&[]).env("NOTIFY_SOCKET", &path));
    assert_eq!(next_message(), "READY=1\n");
    server.stop();
    assert_eq!(next_message(), "STOPPING=1\n");
}

#[test]
fn every_kind_of_failed_start_sends_its_reason_as_the_status() {
    let folder = Folder::new();
    fs::write(folder.file(), "not a database").unwrap();
    let path = folder.0.path().join("notify");
    let next_message = notify_socket(&path);
    let fail = |command: &mut Command| {
        failure(command.env("NOTIFY_SOCKET", &path).env("NIMATRON_LISTEN", "127.0.0.1:0"))
    };
    // These are no starts. If one of them sent a status, it would be the first to be read below.
    for args in [&["scores"][..], &["report", "--prot"], &["--config=/dev/null/x", "health"]] {
        fail(&mut nimatron(args));
    }

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let file = NamedTempFile::new().unwrap();
    let mut bad_variable = nimatron(&["serve"]);
    bad_variable.env("NIMATRON_PORT", "four");
    for mut command in [
        as_in_the_unit(&file, "\"port\\nREADY=1\" = 4000"),
        nimatron(&["--config=/dev/null/x"]),
        nimatron(&["--prot=1"]),
        bad_variable,
        nimatron(&[&format!("--listen={}", taken.local_addr().unwrap())]),
        nimatron(&["--state-dir=/dev/null/x"]),
        folder.command(&[]),
    ] {
        let expected = fail(&mut command).replacen("nimatron:", "STATUS=Cannot start:", 1);
        assert_eq!(next_message(), expected);
    }

    fail(&mut as_in_the_unit(&file, &format!("'{}' = 1", "🪨".repeat(5000))));
    let status = next_message();
    assert_has(&status, "unknown setting");
    assert!(status.len() < 4096, "systemd would ignore {} bytes", status.len());
}

#[test]
fn a_score_file_that_may_not_be_opened_is_an_outage_that_shows_and_ends() {
    let folder = Folder::holding("");
    let (root, notify) = (folder.0.path(), folder.0.path().join("notify"));
    let next_message = notify_socket(&notify);
    set_mode(&folder.file(), 0o000);
    let mut command = unprivileged(root);
    command.arg("--metrics-listen=127.0.0.1:0");
    let mut server =
        Server::spawn(command.env("STATE_DIRECTORY", root).env("NOTIFY_SOCKET", notify));

    assert_eq!(next_message(), "READY=1\n");
    let status = next_message();
    assert_has(&status, &format!("STATUS=Scores are not being saved: {}", folder.file().display()));
    assert_has(&status, "Permission denied");
    assert_eq!(server.event("score file unavailable")["level"], "WARN");
    assert_eq!(server.metric("nimatron_scores_unavailable"), 1);
    server.join("ada").finish_game(Style::ToWin);

    set_mode(&folder.file(), 0o666);
    // A try that was under way may yet fail for another reason.
    eventually(|| (next_message() == "STATUS=\n").then_some(()));
    assert_eq!(server.metric("nimatron_scores_unavailable"), 0);
    assert_eq!(folder.games(), 1);
}

#[test]
fn lines_carry_a_priority_only_when_the_output_is_the_journal() {
    let [journal, other] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    let stream = fs::metadata(&journal).map(|it| format!("{}:{}", it.dev(), it.ino())).unwrap();
    for (file, [info, warning]) in [(&journal, ["<6>", "<4>"]), (&other, ["", ""])] {
        let mut command = nimatron(&["--listen=127.0.0.1:0", "--no-scores", "--log-format=json"]);
        command.env("JOURNAL_STREAM", &stream).stdout(file.reopen().unwrap());
        let server = Process(command.spawn().unwrap());
        let priority_of = |message: &str| {
            eventually(|| {
                let log = fs::read_to_string(file).unwrap();
                let line = log.lines().find(|line| line.contains(message))?;
                Some(line.split_once('{').unwrap().0.to_owned())
            })
        };
        assert_eq!(priority_of("listening"), info);
        server.signal(Signal::HUP);
        assert_eq!(priority_of("signal ignored"), warning);
    }
}

#[test]
fn the_unit_does_not_restart_after_a_bad_settings_file() {
    let file = NamedTempFile::new().unwrap();
    for settings in ["prot = 4000", "port = \"four\"", "port ="] {
        let mut command = as_in_the_unit(&file, settings);
        let status = Process(command.stderr(Stdio::null()).spawn().unwrap()).wait();
        assert_eq!(status.code().unwrap().to_string(), unit_setting("RestartPreventExitStatus"));
    }
}

#[test]
fn the_unit_honours_a_grace_of_a_minute_in_the_file() {
    let file = NamedTempFile::new().unwrap();
    let mut command = as_in_the_unit(&file, "shutdown_grace = \"59s\"");
    assert_has(&output(command.arg("check-config"), b""), "shutdown_grace = \"59s\"");
    assert!(unit_setting("TimeoutStopSec").parse::<u32>().unwrap() >= 65);
}

#[test]
fn the_unit_is_valid_and_hardened() {
    let Some(analyze) = installed("systemd-analyze") else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nimatron.service");
    // `verify` insists that the program exists.
    let unit = project_file("config/nimatron.service");
    fs::write(&path, unit.replace("/usr/local/bin/nimatron", env!("CARGO_BIN_EXE_nimatron")))
        .unwrap();

    let verified = Command::new(&analyze).arg("verify").arg(&path).output().unwrap();
    let complaints = String::from_utf8_lossy(&verified.stderr);
    assert!(verified.status.success() && !complaints.contains("nimatron"), "{complaints}");
    let rate = ["security", "--offline=true", "--threshold=20"];
    assert_has(&output(Command::new(&analyze).args(rate).arg(&path), b""), "Overall exposure");
}
