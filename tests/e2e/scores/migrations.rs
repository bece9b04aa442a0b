//! A server migrates a file of an older format, and loses nothing. A command never changes one.

use std::os::unix::net::UnixDatagram;
use std::process::Stdio;
use std::{fs, thread};

use rusqlite::MAIN_DB;
use rusqlite::backup::Progress;
use serde_json::{Map, Value, json};

use super::formats::printed;
use super::{Folder, play_one_game, top};
use crate::support::{
    PATIENCE, Process, Server, assert_fields, assert_has, eventually, failure, nimatron_after,
    numbers, uninterrupted,
};

/// For each fixture of format 1, commands and what 0.4.0 printed for them at [`PRINTED_AT`].
const PRINTED: &str = include_str!("../../fixtures/reports-0.4.0.json");
const PRINTED_AT: &str = "2027-01-02 12:00";
const TERM: &str = "scores-v1-term.db";
const KEY: &str = "scores-v1-key.db";
const BEGINS: &str = "migrating the score file";
const ENDS: &str = "score file migrated";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn folder_with(name: &str) -> Folder {
    let folder = Folder::new();
    fs::write(folder.file(), fixture(name)).unwrap();
    folder
}

fn fixtures_and_reports() -> Map<String, Value> {
    serde_json::from_str(PRINTED).unwrap()
}

fn format(folder: &Folder) -> i64 {
    folder.number("PRAGMA user_version")
}

fn assert_untouched(folder: &Folder, name: &str) {
    assert!(fs::read(folder.file()).unwrap() == fixture(name), "{name} has changed");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
}

/// Takes out what has changed on purpose since 0.4.0. The next test has the term's part of that.
fn comparable(words: &str, mut report: Value) -> Value {
    if let Some(rows) = report.as_array_mut() {
        if words.ends_with("--term") {
            let has_two_spellings = ["Zoe", "Zoë", "Sean Obrien", "Seán O'Brien"];
            rows.retain(|row| !has_two_spellings.iter().any(|name| row["name"] == *name));
        }
        for row in rows.iter_mut().map(|row| row.as_object_mut().unwrap()) {
            row.remove("entry");
            if let Some(Value::String(note)) = row.get_mut("note") {
                *note = note.replace("lines", "entries").replace("pupils", "students");
            }
        }
    }
    report
}

#[test]
fn every_report_is_as_it_was_both_from_the_old_file_and_after_its_migration() {
    for (name, reports) in fixtures_and_reports() {
        let Some(folder) = Folder::at(PRINTED_AT) else { return };
        fs::write(folder.file(), fixture(&name)).unwrap();
        let reports = reports.as_object().unwrap();
        let print_all = || Vec::from_iter(reports.keys().map(|words| printed(&folder, words)));

        let before = print_all();
        assert_untouched(&folder, &name);
        folder.server(&[]).stop();
        assert_eq!(format(&folder), 2);
        assert_eq!(print_all(), before, "{name}");
        for ((words, released), now) in reports.iter().zip(before) {
            assert_eq!(
                comparable(words, now),
                comparable(words, released.clone()),
                "{name} {words}"
            );
        }
    }
}

#[test]
fn two_spellings_that_shared_a_row_of_the_term_now_have_one_each_with_a_note() {
    let folder = folder_with(TERM);
    for (tag, shared, other) in [("7B", "Zoë", "Zoe"), ("8C", "Sean Obrien", "Seán O'Brien")] {
        let words = format!("report --json --class {tag} --term");
        let row = |report: &Value, name: &str| {
            report.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
        };
        let was = row(&fixtures_and_reports()[TERM][&words], shared);
        let now = printed(&folder, &words);
        let [first, second] = [shared, other].map(|name| row(&now, name));
        assert_eq!(first["note"], format!("May be the same student as {other}."));
        assert_eq!(second["note"], format!("May be the same student as {shared}."));
        for figure in ["lessons", "chances", "found"] {
            let sum = first[figure].as_i64().unwrap() + second[figure].as_i64().unwrap();
            assert_eq!(was[figure], sum);
        }
    }
}

#[test]
fn a_migrated_file_has_a_new_files_schema_and_every_visit_and_duel() {
    let rows = |folder: &Folder, select: &str| -> Vec<String> {
        let database = folder.database();
        // An early release's file lacks some tables.
        let Ok(mut select) = database.prepare(select) else { return Vec::new() };
        select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    // Format 1's tables have had other comments and spacing in some releases.
    let schema = |folder: &Folder| {
        let statements = rows(folder, "SELECT ifnull(sql, name) FROM sqlite_schema ORDER BY name");
        let lines = statements.iter().flat_map(|sql| sql.lines());
        let code = lines.flat_map(|line| line.split("--").next().unwrap().split_whitespace());
        Vec::from_iter(code).join(" ")
    };
    let visits_and_duels = |folder: &Folder| {
        [
            "SELECT json_array(code, generation, held, seen, moves, state) FROM visits",
            "SELECT json_array(id, invitation, seen, worth, state) FROM duels",
        ]
        .map(|select| rows(folder, select))
    };
    let new = schema(&Folder::holding(""));
    assert_has(&new, "CREATE TABLE entries");
    for name in fixtures_and_reports().keys().map(String::as_str).chain(["scores-v2.db"]) {
        let folder = folder_with(name);
        let before = visits_and_duels(&folder);
        assert!(name != KEY || before.iter().all(|rows| !rows.is_empty()));
        folder.server(&[]).stop();
        assert_eq!(schema(&folder), new, "{name}");
        assert_eq!(visits_and_duels(&folder), before, "{name}");
        assert_eq!(rows(&folder, "PRAGMA integrity_check"), ["ok"]);
    }
}

#[test]
fn a_command_that_would_write_to_an_old_file_says_to_start_the_new_server_first() {
    let folder = folder_with(TERM);
    for words in [
        "scores hide ada",
        "scores unhide rude",
        "scores remove ada",
        "scores remove --class 7b ada",
        "classes remove 7b",
        "correct --class 7b --name ada --rename eve",
        "correct --class 7b --move-to 8c",
        "correct --class 7b --leave-out",
        "correct --class 7b --put-back",
        "key",
        "key --new",
    ] {
        let mut command = folder.command(&Vec::from_iter(words.split(' ')));
        assert_has(&failure(&mut command), "still in format 1; start the new server first");
        assert_eq!(command.stderr(Stdio::null()).status().unwrap().code(), Some(1));
        assert_untouched(&folder, TERM);
    }
}

#[test]
fn the_key_and_the_classes_of_an_old_file_are_read_without_a_change() {
    let folder = folder_with(KEY);
    let expected: Value = serde_json::from_slice(&fixture("scores-v1-key.json")).unwrap();
    assert_eq!(folder.key(), expected["key"]);
    assert_has(printed(&folder, "classes").as_str().unwrap(), "7B");
    assert_untouched(&folder, KEY);
    folder.server(&[]).stop();
    assert_eq!(folder.key(), expected["key"]);
}

#[test]
fn the_log_and_systemd_are_told_of_a_migration_and_only_of_one() {
    let sockets = tempfile::tempdir().unwrap();
    let path = sockets.path().join("notify");
    let socket = UnixDatagram::bind(&path).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let next_message = || {
        let mut message = [0; 256];
        let size = uninterrupted(|| socket.recv(&mut message)).unwrap();
        String::from_utf8_lossy(&message[..size]).into_owned()
    };
    let (old, new) = (folder_with(TERM), Folder::new());
    for (folder, migrates) in [(&old, true), (&old, false), (&new, false)] {
        let mut server = Server::spawn(folder.command(&[]).env("NOTIFY_SOCKET", &path));
        if migrates {
            assert_eq!(next_message(), "EXTEND_TIMEOUT_USEC=3600000000\n");
        }
        assert_eq!(next_message(), "READY=1\n");
        server.stop();
        assert_eq!(next_message(), "STOPPING=1\n");

        let events =
            server.log.iter().filter(|it| it["message"] == BEGINS || it["message"] == ENDS);
        let messages = Vec::from_iter(events.map(|event| {
            assert_fields(
                event,
                &json!({"level": "INFO", "path": folder.file(), "from": 1, "to": 2}),
            );
            event["message"].as_str().unwrap()
        }));
        assert_eq!(messages, if migrates { &[BEGINS, ENDS][..] } else { &[] });
    }
}

#[test]
fn an_old_backup_that_is_restored_under_a_running_server_is_migrated_with_no_outage() {
    let (live, backup) = (Folder::new(), folder_with(TERM));
    let mut server = live.server(&[]);
    play_one_game(&server, "before");
    top(&mut server.visit(), "/top");
    live.database().restore(MAIN_DB, backup.file(), None::<fn(Progress)>).unwrap();

    play_one_game(&server, "after");
    top(&mut server.visit(), "/top");
    server.stop();
    assert_eq!(server.logged(ENDS).len(), 1);
    assert!(server.log.iter().all(|event| event["level"] == "INFO"), "{:?}", server.log);
    assert_eq!(live.games(), backup.games() + 1);
    assert_eq!(live.class_report("7b", &["--marks"]), backup.class_report("7b", &["--marks"]));
}

/// An old file with so many entries that its migration takes a while, and the marks of its class 7B.
fn large_old_file() -> (Folder, Vec<Value>) {
    let folder = folder_with(TERM);
    let students = format!(
        "{} INSERT INTO members SELECT n, 'MANY', 'Student ' || n, n, n + 1, 5 FROM numbers;
         INSERT INTO lines SELECT visit, 'classic', name, started, last_move, 1, 0, 0, 5, 3, 2, 5
             FROM members WHERE class = 'MANY'",
        numbers(20_000)
    );
    let marks = folder.class_report("7b", &["--marks"]);
    folder.database().execute_batch(&students).unwrap();
    (folder, marks)
}

/// A command is the first to open the file, so that has to roll back whatever was left half done.
fn assert_whole(folder: &Folder, marks: &[Value]) {
    assert_eq!(folder.class_report("7b", &["--marks"]), marks);
    assert_eq!(folder.number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    let many = match format(folder) {
        1 => "members JOIN lines USING (visit)",
        _ => "entries JOIN own_figures ON entry = id",
    };
    assert_eq!(folder.number(&format!("SELECT count(*) FROM {many} WHERE class = 'MANY'")), 20_000);
}

fn assert_the_next_start_migrates(folder: &Folder, marks: &[Value]) {
    folder.server(&[]).stop();
    assert_eq!(format(folder), 2);
    assert_whole(folder, marks);
}

#[test]
fn kill_9_in_mid_migration_leaves_the_file_whole() {
    // SQLite first writes the journal, and then the file itself. The kill comes during each.
    for waits_for_the_file in [false, true] {
        let (folder, marks) = large_old_file();
        let modified = || fs::metadata(folder.file()).unwrap().modified().unwrap();
        let (before, journal) = (modified(), folder.0.path().join("scores.db-journal"));
        let mut command = folder.command(&["--listen=127.0.0.1:0"]);
        let server = Process(command.stdout(Stdio::null()).spawn().unwrap());
        eventually(|| {
            (modified() != before || !waits_for_the_file && journal.exists()).then_some(())
        });
        drop(server);
        assert_whole(&folder, &marks);
        assert_the_next_start_migrates(&folder, &marks);
    }
}

#[test]
fn a_full_disk_in_mid_migration_is_an_outage_and_leaves_the_file_whole() {
    // With the first limit the journal fills the disk. With the second the file does, in the commit.
    for share_of_the_file in [4, 1] {
        let (folder, marks) = large_old_file();
        let blocks = fs::metadata(folder.file()).unwrap().len() / 512 / share_of_the_file;
        let mut command = nimatron_after(&format!("ulimit -f {blocks}; exec"), &["--state-dir"]);
        let mut server = Server::spawn(command.arg(folder.0.path()));
        let outage = server.event("score file unavailable");
        assert_has(outage["error"].as_str().unwrap(), "cannot migrate it to format 2");
        play_one_game(&server, "ada");
        drop(server);
        assert_whole(&folder, &marks);
        assert_eq!(format(&folder), 1);
        assert_the_next_start_migrates(&folder, &marks);
    }
}

#[test]
fn of_two_servers_that_start_at_once_one_migrates_and_both_save() {
    let (folder, marks) = large_old_file();
    let games = folder.games();
    let migrations = thread::scope(|scope| {
        let serve = || {
            let mut server = folder.server(&[]);
            play_one_game(&server, "ada");
            top(&mut server.visit(), "/top");
            server.stop();
            server.logged(BEGINS).len()
        };
        [scope.spawn(serve), scope.spawn(serve)].map(|thread| thread.join().unwrap())
    });
    assert_eq!(migrations.iter().sum::<usize>(), 1);
    assert_eq!(folder.games(), games + 2);
    assert_whole(&folder, &marks);
}

#[test]
fn a_name_that_the_old_format_deleted_without_overwriting_it_is_gone() {
    let folder = folder_with(TERM);
    // Most leave whole pages free. The others leave gaps between the visits that stay.
    let expired_visits = format!(
        "PRAGMA secure_delete = off;
         {} INSERT INTO visits SELECT n, 0, 0, 0, 0, iif(n % 2, 'Forgotten', '') || hex(zeroblob(200))
             FROM numbers;
         DELETE FROM visits WHERE code BETWEEN 100 AND 2000 OR state LIKE 'Forgotten%'",
        numbers(2000)
    );
    folder.database().execute_batch(&expired_visits).unwrap();
    let copies =
        || memchr::memmem::find_iter(&fs::read(folder.file()).unwrap(), "Forgotten").count();
    assert!(copies() > 500);
    folder.server(&[]).stop();
    assert_eq!(copies(), 0);
}
