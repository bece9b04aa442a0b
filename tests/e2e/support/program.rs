//! Runs programs: ours, and other people's.

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process};

use super::eventually;

const NIMATRON: &str = env!("CARGO_BIN_EXE_nimatron");

/// The binary, with none of this user's settings, and a home in which nothing can be created.
pub fn nimatron(args: &[&str]) -> Command {
    isolated(Command::new(NIMATRON), args)
}

/// The same, started by a shell line that ends in a way to run a program, like `exec nohup`.
pub fn nimatron_after(shell_line: &str, args: &[&str]) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("{shell_line} \"$@\""), "sh", NIMATRON]);
    isolated(command, args)
}

fn isolated(mut command: Command, args: &[&str]) -> Command {
    command.env_clear().env("HOME", "/dev/null").args(args).stdin(Stdio::null());
    command
}

/// Killed when it is dropped, so that a failed test leaves nothing running.
pub struct Process(pub Child);

impl Process {
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.0)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        eventually(|| self.0.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs `command` to its end: its status, standard output and standard error.
fn run(command: &mut Command, input: &[u8]) -> (ExitStatus, String, String) {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input).unwrap();
    stdin.rewind().unwrap();
    command.stdin(stdin).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let status = Process(command.spawn().unwrap()).wait();
    let [stdout, stderr] = [stdout, stderr].map(|mut file| {
        file.rewind().unwrap();
        io::read_to_string(file).unwrap()
    });
    (status, stdout, stderr)
}

/// What a command that must succeed prints, given `input`.
#[track_caller]
pub fn output(command: &mut Command, input: &[u8]) -> String {
    let (status, stdout, stderr) = run(command, input);
    assert!(status.success(), "{command:?}: {status}\n{stdout}{stderr}");
    stdout
}

/// What a command that must succeed prints on standard output, and on standard error.
#[track_caller]
pub fn output_and_remarks(command: &mut Command) -> (String, String) {
    let (status, stdout, stderr) = run(command, b"");
    assert!(status.success(), "{command:?}: {status}\n{stdout}{stderr}");
    (stdout, stderr)
}

/// The one line that a command which must fail leaves on standard error.
#[track_caller]
pub fn failure(command: &mut Command) -> String {
    let (status, _, stderr) = run(command, b"");
    assert!(matches!(status.code(), Some(1 | 2)), "{command:?}: {status}");
    assert!(stderr.starts_with("nimatron: ") && stderr.lines().count() == 1, "{stderr}");
    stderr
}

pub fn exit_code(command: &mut Command) -> Option<i32> {
    run(command, b"").0.code()
}

/// What `nimatron play` prints for these answers.
pub fn play(seed: &str, answers: impl AsRef<[u8]>) -> String {
    output(&mut nimatron(&["play", seed]), answers.as_ref())
}

/// Where an outside program is. If it is missing, the test skips, but under `CI=true` it fails.
pub fn installed(program: &str) -> Option<PathBuf> {
    let folders = env::var("PATH").unwrap_or_default() + ":/usr/sbin";
    let found =
        env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file());
    or_skip(found, program)
}

/// The same, for a file that npm puts in the project.
pub fn installed_file(path: &str) -> Option<String> {
    or_skip(fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).ok(), path)
}

fn or_skip<T>(found: Option<T>, name: &str) -> Option<T> {
    if found.is_none() {
        assert!(!env::var("CI").is_ok_and(|ci| ci == "true"), "{name} is not installed");
        // Not `eprintln!`, which the test harness would hide.
        let _ = writeln!(io::stderr(), "skipped: this test needs {name}");
    }
    found
}

pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}
