//! Where the file is, and what happens when the disk or the process lets it down.

use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::{fs, thread};

use rustix::process::Signal;

use super::{Folder, play_one_game, top};
use crate::support::{Server, Style, assert_has, eventually, failure, nimatron, nimatron_after};

#[test]
fn the_default_folder_is_systemds_or_else_the_users() {
    let folder = Folder::new();
    let root = folder.0.path();
    let mut command = nimatron(&[]);
    for (variable, expected) in [
        ("HOME", "HOME/.local/state/nimatron"),
        ("XDG_STATE_HOME", "XDG_STATE_HOME/nimatron"),
        ("STATE_DIRECTORY", "STATE_DIRECTORY"),
    ] {
        Server::spawn(command.env(variable, root.join(variable))).stop();
        assert!(root.join(expected).join("scores.db").exists(), "{variable}");
    }
}

#[test]
fn an_unusable_folder_stops_the_start_only_if_it_was_given() {
    let given = failure(&mut nimatron(&["--listen=127.0.0.1:0", "--state-dir=/dev/null/x"]));
    assert_has(&given, "cannot keep scores in /dev/null/x/");

    let mut server = Server::start(&[]);
    assert_has(server.event("playing on without scores")["error"].as_str().unwrap(), "/dev/null/");
    assert_has(&server.join("ada").answer("/top"), "No lasting scores");
}

#[test]
fn nothing_is_created_by_no_scores_or_by_looking() {
    let folder = Folder::new();
    let mut server = folder.server(&["--no-scores"]);
    play_one_game(&server, "ada");
    server.stop();
    for args in [
        &["scores"][..],
        &["scores", "--json"],
        &["scores", "remove", "ada"],
        &["scores", "hide", "ada"],
        &["report"],
    ] {
        let error = failure(&mut folder.command(args));
        assert_has(&error, &format!("{}: there is no score file", folder.file().display()));
    }
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_newer_or_damaged_file_is_refused_by_name_and_left_untouched() {
    let made_by = |sql| fs::read(Folder::holding(sql).file()).unwrap();
    let mut scribbled = made_by("");
    scribbled[4096..].fill(b'x');
    for (contents, why) in [
        (made_by("PRAGMA user_version = 3"), "newer Nimatron"),
        (
            made_by("PRAGMA user_version = 0; PRAGMA application_id = 0"),
            "not a Nimatron score file",
        ),
        (made_by("")[..5000].to_vec(), "damaged"),
        (scribbled, "damaged"),
        (made_by("DROP TABLE players"), "no such table"),
        (b"not a database".to_vec(), "damaged"),
        (b"\n".to_vec(), "damaged"),
    ] {
        let folder = Folder::new();
        fs::write(folder.file(), &contents).unwrap();
        for args in [&["--listen=127.0.0.1:0"][..], &["scores"], &["scores", "remove", "ada"]] {
            let error = failure(&mut folder.command(args));
            assert_has(&error, folder.file().to_str().unwrap());
            assert_has(&error, why);
        }
        assert_eq!(fs::read(folder.file()).unwrap(), contents);
        assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn games_are_saved_unasked_and_survive_kill_9() {
    let folder = Folder::new();
    for _ in 0..3 {
        let mut server = folder.server(&[]);
        let before = folder.games();
        play_one_game(&server, "ada");
        eventually(|| (folder.games() == before + 1).then_some(()));
        // `/top` starts a save at once, so the kill is likely to land inside it.
        let mut ada = server.join("ada");
        ada.finish_game(Style::ToWin);
        ada.send("/top\n");
        server.event("won");
        server.process.signal(Signal::KILL);
        server.process.wait();
        assert!((before + 1..=before + 2).contains(&folder.games()));
    }
}

#[test]
fn two_servers_share_a_folder_and_every_game_counts_once() {
    let folder = Folder::new();
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let mut server = folder.server(&[]);
                for _ in 0..20 {
                    play_one_game(&server, "ada");
                    top(&mut server.visit(), "/top");
                }
                play_one_game(&server, "ada");
                server.stop();
            });
        }
    });
    assert_eq!(folder.games(), 42);
    let ada = &folder.scores(&[])["random"]["players"][0];
    assert_eq!(ada["wins"].as_u64().unwrap() + ada["losses"].as_u64().unwrap(), 42);
}

fn plays_through_an_outage(folder: &Folder, mut server: Server, mend: impl FnOnce()) {
    play_one_game(&server, "ada");
    assert_has(&server.visit().answer("/top"), "The latest games may be missing.");
    assert_eq!(server.event("score file unavailable")["level"], "WARN");
    play_one_game(&server, "bob");
    mend();
    server.event("score file available again");
    server.stop();
    assert_eq!(folder.games(), 2);
}

#[test]
fn a_locked_file_is_retried_and_stops_neither_the_start_nor_a_game() {
    let folder = Folder::holding("");
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    plays_through_an_outage(&folder, folder.server(&[]), || drop(lock));
}

fn stop_and_lose_scores(server: &mut Server) {
    server.process.signal(Signal::TERM);
    assert_eq!(server.process.wait().code(), Some(1));
    assert_eq!(server.event("stopping with scores unsaved")["level"], "ERROR");
}

#[test]
fn a_stop_with_the_file_still_locked_reports_the_loss_and_exits_with_code_1() {
    let folder = Folder::new();
    let mut server =
        Server::spawn(folder.command(&["--metrics-listen=127.0.0.1:0"]).stderr(Stdio::piped()));
    assert_eq!(server.metric("nimatron_scores_unavailable"), 0);
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    play_one_game(&server, "ada");
    eventually(|| (server.metric("nimatron_scores_unavailable") == 1).then_some(()));
    stop_and_lose_scores(&mut server);
    let stderr = io::read_to_string(server.process.0.stderr.take().unwrap()).unwrap();
    assert_eq!(stderr, "nimatron: stopped with scores unsaved\n");
}

#[test]
fn a_stuck_standard_error_does_not_prevent_that_exit() {
    // Nobody reads this socket, and it is filled until a write would wait.
    let (_unread, mut stuck) = UnixStream::pair().unwrap();
    stuck.set_nonblocking(true).unwrap();
    while stuck.write(b"x").is_ok() {}
    stuck.set_nonblocking(false).unwrap();

    let folder = Folder::new();
    let mut server = Server::spawn(folder.command(&[]).stderr(OwnedFd::from(stuck)));
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    play_one_game(&server, "ada");
    stop_and_lose_scores(&mut server);
}

#[test]
fn a_file_moved_away_under_the_server_starts_afresh_with_one_warning() {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    play_one_game(&server, "ada");
    assert_has(&top(&mut server.visit(), "/top"), "Ada");
    fs::remove_file(folder.file()).unwrap();
    assert_has(&top(&mut server.visit(), "/top"), "Nobody");
    play_one_game(&server, "bob");
    assert_has(&top(&mut server.visit(), "/top"), "Bob");
    server.stop();
    let [warning] = server.logged("score file gone")[..] else { panic!("{:?}", server.log) };
    assert_eq!(warning["level"], "WARN");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_retried_and_stops_no_game() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let folder = Folder::new();
    let server = folder.server(&[]);
    let pid = Some(server.process.pid());
    let usual = prlimit(pid, Resource::Fsize, Rlimit { current: Some(0), maximum: None }).unwrap();
    plays_through_an_outage(&folder, server, || {
        prlimit(pid, Resource::Fsize, usual).unwrap();
    });
}

#[test]
fn damage_is_one_outage_and_the_file_is_left_alone_until_it_is_sound_or_gone() {
    for mend in ["restore", "remove", "never"] {
        let folder = Folder::new();
        let mut server = folder.server(&[]);
        // A page that the boards need, and a save does not.
        let page = folder.number("SELECT rootpage FROM sqlite_schema WHERE name = 'hidden'");
        let (file, at) = (
            fs::File::options().write(true).open(folder.file()).unwrap(),
            (page as usize - 1) * 4096,
        );
        let sound = fs::read(folder.file()).unwrap();
        file.write_all_at(&[b'x'; 4096], at as u64).unwrap();
        assert_has(&server.visit().answer("/recent"), "may be missing");
        assert_has(server.event("score file unavailable")["error"].as_str().unwrap(), "damaged");

        let damaged = fs::read(folder.file()).unwrap();
        play_one_game(&server, "ada");
        match mend {
            "restore" => file.write_all_at(&sound[at..][..4096], at as u64).unwrap(),
            "remove" => fs::remove_file(folder.file()).unwrap(),
            _ => {
                // A stop tries again and again to save, before it gives up.
                stop_and_lose_scores(&mut server);
                assert!(server.logged("score file available again").is_empty());
                assert!(fs::read(folder.file()).unwrap() == damaged);
                continue;
            }
        }
        server.event("score file available again");
        server.stop();
        assert_eq!((server.logged("score file unavailable").len(), folder.games()), (1, 1));
    }
}

#[test]
fn the_file_is_private_in_a_folder_that_is_not() {
    let folder = Folder::new();
    fs::set_permissions(folder.0.path(), fs::Permissions::from_mode(0o755)).unwrap();
    Server::spawn(nimatron_after("umask 022; exec", &["--state-dir"]).arg(folder.0.path())).stop();
    assert_eq!(fs::metadata(folder.file()).unwrap().permissions().mode() & 0o777, 0o600);
}
