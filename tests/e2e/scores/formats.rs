//! Files of every released format open whole.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::{Folder, top};
use crate::support::{Server, assert_fields, assert_has, eventually, output};

const FIRST_RELEASE: &[u8] = include_bytes!("../../fixtures/scores-v1.db");

#[test]
fn a_version_1_file_opens_whole() {
    let folder = Folder::new();
    fs::write(folder.file(), FIRST_RELEASE).unwrap();
    folder.server(&[]).stop();
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/scores-v1.json")).unwrap();
    assert_eq!(folder.scores(&[]), expected);
}

#[test]
fn a_name_over_todays_limit_still_shows_and_can_be_removed() {
    let long = "क्ष्म्य".repeat(40);
    let folder =
        Folder::holding(&format!("INSERT INTO players VALUES ('random', '{long}', 1, 0, 1, 0)"));
    assert_has(&top(&mut folder.server(&[]).visit(), "/top"), &long);
    assert_has(&output(&mut folder.command(&["scores", "remove", &long]), b""), "Removed");
}

#[test]
fn a_file_with_visits_lines_and_hidden_names_opens_whole() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../../fixtures/scores-v1-visits.db")).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/scores-v1-visits.json")).unwrap();
    // Its visits and lines would have expired by now.
    let renew = "UPDATE visits SET seen = unixepoch() * 1000; UPDATE lines SET last_played = unixepoch() * 1000";
    folder.database().execute_batch(renew).unwrap();

    let server = folder.server(&[]);
    let mut report = folder.report();
    for line in report.iter_mut().map(|line| line.as_object_mut().unwrap()) {
        line.remove("last_played");
        assert_eq!(line.remove("class"), Some(Value::Null));
    }
    assert_eq!(json!(report), expected["report"]);
    assert_eq!(folder.scores(&["--variant=rows"]), expected["rows"]);
    assert_eq!(output(&mut folder.command(&["scores", "hide"]), b""), "spam\n");
    assert_resumes(&server, &expected);
}

#[test]
fn a_file_with_classes_side_games_and_hidden_words_opens_whole() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../../fixtures/scores-v1-classes.db")).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/scores-v1-classes.json")).unwrap();
    for (table, time) in
        [("visits", "seen"), ("duels", "seen"), ("lines", "last_played"), ("members", "last_move")]
    {
        let renew = format!("UPDATE {table} SET {time} = unixepoch() * 1000");
        folder.database().execute_batch(&renew).unwrap();
    }

    let report = output(&mut folder.command(&["report", "--json", "--class=7b"]), b"");
    let mut class: Vec<serde_json::Map<_, _>> = serde_json::from_str(&report).unwrap();
    class.iter_mut().for_each(|line| drop(line.remove("last_played")));
    assert_eq!(json!(class), expected["class"]);
    assert_eq!(output(&mut folder.command(&["scores", "hide"]), b""), expected["hidden"]);
    let server = folder.server(&[]);
    assert_resumes(&server, &expected);
    let (mut eve, join) =
        (server.join("eve"), format!("/join {}", expected["invitation"].as_str().unwrap()));
    let joined = eventually(|| Some(eve.answer(&join)).filter(|it| !it.contains("try again")));
    let rules = "Rules: Take 1 or 2. The last stone wins.";
    assert_has(&joined, &format!("against Di\r\n{rules}\r\nStones left: 7\r\nEve goes first."));
}

#[test]
fn a_file_whose_visits_hold_only_their_seats_in_duels_opens_whole() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../../fixtures/scores-v1-seats.db")).unwrap();
    let renew = "UPDATE visits SET seen = ?; UPDATE duels SET seen = ?";
    folder.database().execute_batch(&renew.replace('?', "unixepoch() * 1000")).unwrap();
    let expected = serde_json::from_str(include_str!("../../fixtures/scores-v1-seats.json"));
    assert_resumes(&folder.server(&[]), &expected.unwrap());
}

#[test]
fn a_file_with_closed_lines_an_unseen_end_and_a_changed_set_up_opens_whole() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../../fixtures/scores-v1-lessons.db")).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/scores-v1-lessons.json")).unwrap();
    let renew = "UPDATE visits SET seen = ?, state = json_set(state, '$.last_move', ?);
        UPDATE duels SET seen = ?; UPDATE members SET last_move = ?;
        UPDATE lines SET last_played = ?; UPDATE side_lines SET last_played = ?";
    folder.database().execute_batch(&renew.replace('?', "unixepoch() * 1000")).unwrap();

    let mut server = folder.server(&["--shutdown-grace=0s"]);
    assert_resumes(&server, &expected);
    assert_eq!(server.event("joined")["visit"], expected["first_visit_in_the_log"]);
    server.stop();
    for (tag, fields) in expected["lines_afterwards"].as_object().unwrap() {
        assert_fields(&folder.class_report(tag, &[])[0], fields);
    }
}

#[test]
fn a_file_with_a_terms_marks_keeps_every_one_and_shows_its_lessons() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../../fixtures/scores-v1-term.db")).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/scores-v1-term.json")).unwrap();
    // First as the file is, and then once a server has added to it.
    for _ in 0..2 {
        for (tag, class) in expected.as_object().unwrap() {
            let mut marks = folder.class_report(tag, &["--marks"]);
            let lessons =
                marks.iter_mut().map(|line| line.as_object_mut().unwrap().remove("lesson"));
            let lessons: BTreeSet<_> =
                lessons.map(|it| it.unwrap().as_str().unwrap().to_owned()).collect();
            let began = class["lessons"].as_array().unwrap().iter();
            let began = began.map(|it| it["began"].as_str().unwrap()[..16].replace('T', " "));
            assert_eq!(lessons, began.collect());
            marks.iter_mut().for_each(|line| drop(line.as_object_mut().unwrap().remove("entry")));
            let mut before = class["marks"].as_array().unwrap().clone();
            [&mut marks, &mut before].into_iter().for_each(|it| it.sort_by_key(Value::to_string));
            assert_eq!(marks, before);
        }
        folder.server(&[]).stop();
    }
    let may_be_pruned = "SELECT group_concat(name) = 'Walter' FROM entries WHERE class IS NULL";
    assert_eq!(folder.number(may_be_pruned), 1);
}

#[test]
fn a_file_with_a_key_known_positions_and_a_duels_changes_opens_whole() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../../fixtures/scores-v1-key.db")).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/scores-v1-key.json")).unwrap();
    let renew = "UPDATE duels SET seen = ?;
        UPDATE visits SET seen = ?, state = json_set(state, '$.began', ?, '$.last_move', ?)";
    folder.database().execute_batch(&renew.replace('?', "unixepoch() * 1000")).unwrap();
    assert_eq!(folder.key(), expected["key"]);

    let mut server = folder.server(&["--shutdown-grace=0s"]);
    // The host has changed the next game ten times.
    let mut host = server.resume(expected["host"].as_str().unwrap()).0;
    assert_has(&host.answer("/invite 30"), "changed too often");
    // The student has found the move from 7 stones, and then resigned on a chance.
    let mut student = server.resume(expected["pupil"].as_str().unwrap()).0;
    assert_has(&student.answer("/review"), "You resigned");
    student.answer("/practice 7");
    student.answer("3");
    server.stop();
    assert_fields(
        &folder.class_report("7b", &["--marks"])[0],
        &json!({"name": "Ada", "side_found": 1}),
    );
}

#[test]
fn a_file_of_format_2_with_corrected_left_out_deleted_and_closed_entries_opens_whole() {
    let Some(folder) = Folder::at("2027-01-02 12:05") else { return };
    fs::write(folder.file(), include_bytes!("../../fixtures/scores-v2.db")).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../../fixtures/scores-v2.json")).unwrap();
    for (words, report) in expected["reports"].as_object().unwrap() {
        assert_eq!(printed(&folder, words), *report, "{words}");
    }

    // Ada and Bob are in a duel, and Bob's visit still has the name that the teacher has corrected.
    // Di's entry is deleted, and Eve's is closed. Those two each make a move.
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    assert_resumes(&server, &expected);
    server.stop();
    let marks = folder.class_report("7b", &["--lesson=last"]);
    assert_eq!(Vec::from_iter(marks.iter().map(|entry| &entry["name"])), ["Ada", "Bob", "Eve"]);
    let eves_first_lesson = &folder.class_report("7b", &["--lesson=2027-01-02 08:00"])[0];
    let before = expected["reports"]["report --json --class 7B --marks"].as_array().unwrap();
    assert!(before.contains(eves_first_lesson), "{eves_first_lesson}");
}

/// What a command prints: its JSON, or else its text.
pub(super) fn printed(folder: &Folder, words: &str) -> Value {
    let text = output(&mut folder.command(&Vec::from_iter(words.split(' '))), b"");
    if words.contains("--json") { serde_json::from_str(&text).unwrap() } else { text.into() }
}

/// All stay connected, since two of them may be in a duel.
fn assert_resumes(server: &Server, expected: &Value) {
    let mut connected = Vec::new();
    for visit in expected["visits"].as_array().unwrap() {
        let (mut client, reply) = server.resume(visit["code"].as_str().unwrap());
        assert_has(&reply, visit["resumed"].as_str().unwrap());
        // The fixtures' replies are from before this notice.
        let notice = "Your invitation is withdrawn, so its code no longer works.\r\n";
        let reply = client.answer(visit["answer"].as_str().unwrap()).replace(notice, "");
        assert_eq!(reply, visit["reply"]);
        connected.push(client);
    }
}
