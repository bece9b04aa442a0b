//! The manual's commands for a backup and a restore, on a server that is saving games.

use std::collections::HashSet;
use std::fs;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use super::rig::edited;
use crate::docs::block;
use crate::support::{
    Folder, PATIENCE, Process, Server, Style, eventually, installed, output, top,
};

const BACKUP: &str = "### Backup";
const RESTORE: &str = "### Restore";

/// The block under `heading`, for these folders.
fn documented(heading: &str, live: &Folder, copy: &Folder) -> Command {
    let script = edited(
        block("docs/operating.md", heading, "sh"),
        &[
            ("/var/lib/nimatron", &live.0.path().display()),
            ("/var/backups/nimatron", &copy.0.path().display()),
            ("sudo ", &""),
        ],
    );
    let binary = env!("CARGO_BIN_EXE_nimatron");
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("nimatron() {{ '{binary}' \"$@\"; }}\n{script}"));
    command
}

/// Repeats `round` at least `times`, and until it is content, while Ada plays. Gives her games.
fn while_playing(live: &Folder, times: usize, mut round: impl FnMut() -> bool) -> u64 {
    let mut server = live.server(&["--max-lines-per-second=0"]);
    let (begun, done) = (Instant::now(), AtomicBool::new(false));
    let mut ada = server.join("ada");
    let games = thread::scope(|scope| {
        let player = scope.spawn(|| {
            let mut games = 0;
            while !done.load(Ordering::Relaxed) && begun.elapsed() < PATIENCE {
                ada.finish_game(Style::ToWin);
                games += 1;
                // This saves at once, so the file is written as often as it ever is.
                ada.answer("/top");
                ada.screen.clear();
                ada.answer("y");
            }
            games
        });
        (1..times).for_each(|_| _ = round());
        eventually(|| round().then_some(()));
        done.store(true, Ordering::Relaxed);
        player.join().unwrap()
    });
    drop(ada);
    server.stop();
    games
}

fn folder_where_bob_has_played() -> (Folder, Server) {
    let folder = Folder::new();
    let server = folder.server(&[]);
    server.join("bob").finish_game(Style::ToWin);
    top(&mut server.visit(), "/top");
    (folder, server)
}

#[test]
fn every_backup_of_a_busy_server_is_whole_and_costs_no_game() {
    let Some(_) = installed("sqlite3") else { return };
    let (live, copy) = (Folder::new(), Folder::new());
    let mut seen = HashSet::new();
    let games = while_playing(&live, 100, || {
        let before = live.games();
        output(&mut documented(BACKUP, &live, &copy), b"");
        assert_eq!(copy.number("SELECT quick_check = 'ok' FROM pragma_quick_check"), 1);
        let saved = copy.games();
        assert!(saved >= before);
        seen.insert(saved);
        seen.len() >= 10
    });
    assert_eq!(live.games(), games);
}

#[test]
fn every_restore_to_a_busy_server_takes_and_saving_goes_on() {
    let Some(_) = installed("sqlite3") else { return };
    let ((live, mut first), copy) = (folder_where_bob_has_played(), Folder::new());
    first.stop();
    output(&mut documented(BACKUP, &live, &copy), b"");
    let mut rounds_with_new_games = 0;
    while_playing(&live, 40, || {
        // This fails unless the last restore brought him back.
        output(&mut live.command(&["scores", "remove", "bob"]), b"");
        rounds_with_new_games += usize::from(live.games() > 1);
        output(&mut documented(RESTORE, &live, &copy), b"");
        rounds_with_new_games >= 10
    });
    assert!(live.report().iter().any(|line| line["name"] == "Bob"));
}

#[test]
fn a_missing_empty_or_damaged_backup_is_not_restored() {
    let Some(_) = installed("sqlite3") else { return };
    let ((live, _server), copy) = (folder_where_bob_has_played(), Folder::new());
    let whole = fs::read(live.file()).unwrap();
    // `nimatron scores` does not read the entries.
    let page = live.number("SELECT rootpage FROM sqlite_schema WHERE name = 'entries'") as usize;
    let mut scribbled = whole.clone();
    scribbled[(page - 1) * 4096..page * 4096].fill(b'x');
    for contents in [None, Some(&whole[..0]), Some(&whole[..5000]), Some(&scribbled)] {
        if let Some(contents) = contents {
            fs::write(copy.file(), contents).unwrap();
        }
        let restore = documented(RESTORE, &live, &copy).stderr(Stdio::null()).spawn();
        assert!(!Process(restore.unwrap()).wait().success());
        assert_eq!(live.games(), 1);
    }
}
