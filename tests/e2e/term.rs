//! A term of two classes under a moved clock. Every sheet must agree with the students' own screens.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::class::student;
use crate::side_games::flush;
use crate::support::rules::{figures, side_figures};
use crate::support::{Client, Folder, HUMAN_STARTS, WEB, assert_fields, output};

const SETTINGS: [&str; 4] = [HUMAN_STARTS, WEB, "--variant=rows", "--shutdown-grace=0s"];
const TAGS: [&str; 2] = ["7B-2", "8C"];
const CLASS_SIZE: usize = 12;
/// Where the teacher is: 13 hours ahead of UTC until April, and then 12.
const ZONE: &str = "Pacific/Auckland";
/// When each lesson begins, in UTC and for the teacher.
const LESSONS: [(&str, &str); 5] = [
    ("2027-01-10 20:05", "2027-01-11 09:05"),
    ("2027-01-11 20:05", "2027-01-12 09:05"),
    ("2027-01-12 01:00", "2027-01-12 14:00"),
    ("2027-02-07 20:05", "2027-02-08 09:05"),
    ("2027-05-30 21:05", "2027-05-31 09:05"),
];

/// One student's part in a lesson. Gives their line of the sheet, as counted from their screen.
fn take_part(student: &mut Client, name: &str, habit: usize) -> Value {
    let mut play = |command: &str, rules: &str, turns: usize| {
        student.screen.clear();
        student.answer(command);
        for turn in 0..turns {
            if !student.in_game() {
                student.answer("y");
            }
            if turn % 7 == 6 {
                student.answer("/hint");
            }
            student.move_in(rules, !(turn + habit).is_multiple_of(5));
        }
        student.screen.clone()
    };
    let practice = play("/practice classic 23 take 4", "classic take 4", 1 + habit % 10);
    let side = side_figures("classic take 4", name, &practice);
    let own = figures("rows", name, &play("/back", "rows", habit % 15));
    let mut line = json!({"name": name});
    for key in ["chances", "found", "hints", "best_run"] {
        line[key] = own[key].clone();
        line[format!("side_{key}")] = side[key].clone();
    }
    line
}

fn total(lines: &[&Value], key: &str) -> u64 {
    let both = |line: &&Value| [&line[key], &line[format!("side_{key}")]].map(Value::as_u64);
    lines.iter().flat_map(both).map(Option::unwrap).sum()
}

fn percent(lines: &[&Value]) -> Value {
    let share = 100.0 * total(lines, "found") as f64 / total(lines, "chances") as f64;
    json!(share.is_finite().then(|| share.round() as u64))
}

#[test]
fn every_sheet_of_a_term_with_a_sleep_a_restart_a_wrong_tag_and_a_flood_is_right() {
    let Some(folder) = Folder::at(LESSONS[0].0) else { return };
    let mut server = folder.server(&SETTINGS);
    let mut connected: BTreeMap<String, Client> = BTreeMap::new();
    let mut counted: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for (number, (utc, lesson)) in LESSONS.into_iter().enumerate() {
        // The laptop sleeps through the first night with everybody connected.
        if number > 1 {
            server.stop();
        }
        folder.set_clock(utc);
        if number > 1 {
            server = folder.server(&SETTINGS);
        }
        let mut all = Vec::new();
        for (seat, tag) in (0..CLASS_SIZE).flat_map(|seat| TAGS.map(|tag| (seat, tag))) {
            if seat == 3 + number {
                continue;
            }
            let name = format!("Student {seat:02} {}", &tag[..1]);
            let makes_a_slip = (number, seat) == (3, 0);
            let mut student = match (number, connected.remove(&name)) {
                (1, Some(awake)) => awake,
                (2, Some(cut_off)) => server.resume(&cut_off.code).0,
                _ => student(&server, if makes_a_slip { "7b2" } else { tag }, &name),
            };
            let mut line = take_part(&mut student, &name, seat + number);
            line["lesson"] = json!(lesson);
            student.answer(&format!("/class {tag}"));
            counted.entry(tag).or_default().push(line);
            all.push((name, student));
        }
        connected = all.into_iter().collect();
        for bot in 0..50 {
            student(&server, &format!("flood-{bot}"), "bot").move_in("rows", true);
        }
    }
    flush(&server);
    folder.set_clock("2029-01-01 00:00");

    for (tag, counted) in &counted {
        let report = |args: &[&str]| {
            output(folder.command(&["report", "--class", tag]).args(args).env("TZ", ZONE), b"")
        };
        let json = |args: &[&str]| -> Vec<Value> {
            serde_json::from_str(&report(&[args, &["--json"]].concat())).unwrap()
        };
        let download = |file: &str, lesson: &Value| {
            folder.for_teacher(&server, &format!("/{file}?class={tag}&zone={ZONE}&lesson={lesson}"))
        };
        let listed = folder.everyone(&server, &format!("class={tag}"))["lessons"].clone();
        assert_eq!(listed.as_array().unwrap().len(), LESSONS.len());
        for (number, (_, lesson)) in LESSONS.into_iter().enumerate() {
            let expected: Vec<_> = counted.iter().filter(|line| line["lesson"] == lesson).collect();
            let sheet = json(&["--lesson", lesson]);
            assert_eq!(sheet.len(), expected.len());
            for (line, expected) in sheet.iter().zip(expected) {
                assert_fields(line, expected);
                assert_eq!(line["percent"], percent(&[expected]));
            }
            assert_eq!(
                download("marks.csv", &listed[number]["began"]),
                report(&["--lesson", lesson, "--csv"])
            );
        }
        assert_eq!(json(&["--lesson=2027-01-12"]).len(), 2 * (CLASS_SIZE - 1));
        assert_eq!(json(&["--lesson=last"]), json(&["--marks", "--since=2027-05-31"]));

        let term = json(&["--term"]);
        assert_eq!(term.len(), CLASS_SIZE);
        for row in &term {
            let own: Vec<_> = counted.iter().filter(|line| line["name"] == row["name"]).collect();
            let mut expected = json!({
                "name": row["name"], "lessons": own.len(), "chances": total(&own, "chances"),
                "found": total(&own, "found"), "percent": percent(&own), "note": null,
            });
            for (_, lesson) in LESSONS {
                let in_lesson: Vec<_> =
                    own.iter().copied().filter(|it| it["lesson"] == lesson).collect();
                expected[lesson] = percent(&in_lesson);
            }
            assert_eq!(*row, expected);
        }
        assert_eq!(download("term.csv", &json!(0)), report(&["--term", "--csv"]));
    }
    assert!(folder.class_report("7b2", &["--marks"]).is_empty());
}

#[test]
fn the_term_matches_spellings_shows_the_latest_and_notes_two_entries_in_a_lesson() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let server = folder.server(&[]);
    let practise = |name, take| {
        let mut student = student(&server, "7b", name);
        student.answer("/practice 7");
        student.answer(take);
    };
    practise("zoe o'hara", "3");
    practise("emma", "3");
    practise("emma", "1");
    folder.set_clock("2027-01-18 09:00");
    practise("ZOE OHARA", "1");
    drop(student(&server, "7b", "idle"));
    flush(&server);
    assert_eq!(
        output(&mut folder.command(&["report", "--class=7b", "--term", "--csv"]), b""),
        "\u{feff}name,2027-01-11 09:00,2027-01-18 09:00,lessons,chances,found,percent,note\r\n\
         \"Emma\",50,\"\",1,2,1,50,\"Added up: 2 entries in 2027-01-11 09:00. They may be different students.\"\r\n\
         \"Idle\",\"\",\"\",1,0,0,\"\",\"\"\r\n\
         \"Zoe Ohara\",100,0,2,2,1,50,\"\"\r\n"
    );
}
