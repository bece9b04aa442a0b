//! A term with every kind of slip in it, mended once from the board and once from the command line.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{correct, post};
use crate::class::student;
use crate::side_games::{flush, type_lines};
use crate::support::{Client, Folder, Server, WEB, assert_has, output};

const LESSONS: [&str; 3] = ["2027-01-11 09:00", "2027-01-18 09:00", "2027-01-25 09:00"];
const EVENING_BEFORE: &str = "2027-01-17 19:40";
const LUNCH: &str = "2027-01-25 13:00";

/// The script's own count: for each student of 8A, the chances found and missed in each lesson.
#[derive(Default)]
struct Count(BTreeMap<&'static str, BTreeMap<&'static str, (u32, u32)>>);

impl Count {
    /// Has `client` find and miss so many chances, and counts them for the student who is `meant`.
    fn play(&mut self, client: &mut Client, meant: &'static str, lesson: usize, marks: (u32, u32)) {
        play(client, marks);
        self.0.entry(meant).or_default().insert(LESSONS[lesson], marks);
    }

    fn term_sheet(&self) -> Vec<Value> {
        let percent = |(found, missed): (u32, u32)| {
            (100.0 * f64::from(found) / f64::from(found + missed)).round() as u32
        };
        let rows = self.0.iter().map(|(&name, lessons)| {
            let (found, missed) =
                lessons.values().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            let note = match name {
                "Hùng" => Some("May be the same student as Hưng."),
                "Hưng" => Some("May be the same student as Hùng."),
                _ => None,
            };
            let mut row = json!({
                "name": name, "lessons": lessons.len(), "chances": found + missed, "found": found,
                "percent": percent((found, missed)), "note": note,
            });
            for lesson in LESSONS {
                row[lesson] = json!(lessons.get(lesson).copied().map(percent));
            }
            row
        });
        rows.collect()
    }
}

/// Each chance is a position of its own, in which taking 3 keeps the win.
fn play(client: &mut Client, (found, missed): (u32, u32)) {
    for round in 0..found + missed {
        let take = if round < found { "3" } else { "1" };
        type_lines(client, &[&format!("/practice classic {}", 7 + 4 * round), take, "/back"]);
    }
}

fn play_the_term(folder: &Folder, server: &Server) -> Count {
    let mut count = Count::default();
    let join = |name| student(server, "8a", name);

    count.play(&mut join("zakc"), "Zack", 0, (2, 1));
    count.play(&mut join("hùng"), "Hùng", 0, (2, 0));
    count.play(&mut join("mary-jane"), "Mary Jane", 0, (1, 1));
    let mut leo = student(server, "8-a", "leo");
    count.play(&mut leo, "Leo", 0, (3, 1));
    let mut tom = join("tom");
    count.play(&mut tom, "Tom", 0, (4, 0));
    // Leo notices his slip too late. Kai sits down at Tom's terminal, and does as it says.
    folder.set_clock("2027-01-11 09:11");
    assert_has(&leo.answer("/class 8a"), "stay with class 8-A");
    assert_has(&tom.answer("/name kai"), "marks here belong to Tom");
    tom.answer("/quit");
    count.play(&mut join("kai"), "Kai", 0, (0, 2));
    // Hours later, Leo taps Continue and makes no move.
    folder.set_clock("2027-01-11 18:00");
    server.resume(&leo.code);

    folder.set_clock(EVENING_BEFORE);
    play(&mut join("teacher"), (1, 0));

    folder.set_clock(LESSONS[1]);
    count.play(&mut join("zack"), "Zack", 1, (3, 0));
    count.play(&mut join("hưng"), "Hưng", 1, (0, 2));
    count.play(&mut join("mary jane"), "Mary Jane", 1, (2, 1));
    count.play(&mut join("emma"), "Emma", 1, (1, 3));
    flush(server);
    count.play(&mut join("emma"), "Emma R", 1, (3, 1));

    folder.set_clock(LESSONS[2]);
    count.play(&mut join("maryjane"), "Mary Jane", 2, (1, 0));
    count.play(&mut join("tom"), "Tom", 2, (1, 1));
    flush(server);
    // Somebody joins under Tom's name, and Zack plays at lunch.
    play(&mut join("tom"), (0, 3));
    folder.set_clock(LUNCH);
    play(&mut join("zack"), (0, 1));
    flush(server);
    count
}

/// Each correction as its flags, which are also the board's fields.
fn corrections(folder: &Folder) -> Vec<Vec<(&'static str, String)>> {
    let entry = |lesson: &str, name: &str, percent: Value| {
        let entries = folder.class_report("8a", &["--lesson", lesson]);
        let found = entries.iter().find(|it| it["name"] == name && it["percent"] == percent);
        found.unwrap()["entry"].to_string()
    };
    let second_emma = entry(LESSONS[1], "Emma", json!(75));
    let false_tom = entry(LESSONS[2], "Tom", json!(0));
    let leos_empty_entry = entry(LESSONS[0], "Leo", Value::Null);
    let corrections: [&[(&str, &str)]; 8] = [
        &[("class", "8a"), ("name", "zakc"), ("rename", "Zack")],
        &[("class", "8-a"), ("move-to", "8a")],
        &[("class", "8a"), ("entry", &leos_empty_entry), ("leave-out", "")],
        &[("class", "8a"), ("lesson", EVENING_BEFORE), ("leave-out", "")],
        &[("class", "8a"), ("lesson", LUNCH), ("leave-out", "")],
        &[("class", "8a"), ("entry", &second_emma), ("rename", "Emma R")],
        &[("class", "8a"), ("entry", &false_tom), ("leave-out", "")],
        &[("class", "8a"), ("name", "Maryjane"), ("rename", "Mary Jane")],
    ];
    let owned = |flags: &[(&'static str, &str)]| {
        flags.iter().map(|&(flag, value)| (flag, value.to_owned())).collect()
    };
    corrections.map(owned).into()
}

fn mend_by_command(folder: &Folder, _: &Server, flags: &[(&str, String)]) {
    let flags = flags.iter().map(|(flag, value)| match value.as_str() {
        "" => format!("--{flag}"),
        value => format!("--{flag}={value}"),
    });
    let flags = Vec::from_iter(flags);
    correct(folder, &Vec::from_iter(flags.iter().map(String::as_str)));
}

fn mend_from_the_board(folder: &Folder, server: &Server, flags: &[(&str, String)]) {
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    for (flag, value) in flags {
        let value = if *flag == "lesson" { &began(folder, server, value) } else { value };
        form.append_pair(&flag.replace('-', "_"), value);
    }
    assert_has(&post(server, &folder.key(), &form.finish()), "{\"changed\":1}");
}

/// What the board calls the lesson that began in this minute.
fn began(folder: &Folder, server: &Server, minute: &str) -> String {
    let start = humantime::parse_rfc3339_weak(&format!("{minute}:00")).unwrap();
    let start = start.duration_since(std::time::UNIX_EPOCH).unwrap().as_secs();
    let lessons = folder.everyone(server, "class=8a")["lessons"].take();
    let times = lessons.as_array().unwrap().iter().map(|lesson| lesson["began"].as_u64().unwrap());
    times.filter(|time| time / 1000 >= start).min().unwrap().to_string()
}

#[test]
fn both_ways_of_mending_a_term_give_the_sheet_that_the_script_has_counted() {
    for mend in [mend_by_command, mend_from_the_board] {
        let Some(folder) = Folder::at(LESSONS[0]) else { return };
        let server = folder.server(&[WEB, "--variant=rows", "--max-lines-per-second=0"]);
        let counted = play_the_term(&folder, &server).term_sheet();
        assert_ne!(folder.class_report("8a", &["--term"]), counted);

        corrections(&folder).iter().for_each(|flags| mend(&folder, &server, flags));
        assert_eq!(folder.class_report("8a", &["--term"]), counted);
        let csv = output(&mut folder.command(&["report", "--class=8a", "--term", "--csv"]), b"");
        assert_eq!(folder.for_teacher(&server, "/term.csv?class=8a"), csv);
    }
}
