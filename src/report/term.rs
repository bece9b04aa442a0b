//! The term's sheet: a row for each name, and a column for each lesson.

use std::collections::{BTreeMap, HashMap};
use std::io;

use jiff::tz::TimeZone;

use super::columns::Value::{Name, Number, NumberFor, Word};
use super::columns::column;
use super::formats::Format;
use super::names::{name_order, student_keys};
use crate::store::{Marks, Sheet, Totals};
use crate::visit::UnixTime;

struct TermRow {
    name: String,
    /// By the time at which each lesson that the student attended began.
    lessons: BTreeMap<UnixTime, Totals>,
    totals: Totals,
    note: Option<String>,
}

pub(crate) fn write_term(sheet: &Sheet, format: Format, zone: &TimeZone) -> io::Result<String> {
    let mut by_student: HashMap<_, Vec<_>> = HashMap::new();
    let keys = student_keys(sheet.lines.iter().map(|marks| marks.name.as_str()));
    for (key, marks) in keys.into_iter().zip(&sheet.lines) {
        by_student.entry(key).or_default().push(marks);
    }
    let mut rows: Vec<_> = by_student.into_values().map(|lines| TermRow::of(lines, zone)).collect();
    let by_name = name_order();
    rows.sort_by(|a, b| by_name(&a.name, &b.name));

    let headings: Vec<_> = sheet.picked.iter().map(|lesson| lesson.began.in_zone(zone)).collect();
    let mut columns = vec![column("name", "Name", 1, Name(|row: &TermRow| &row.name))];
    for (lesson, heading) in sheet.picked.iter().zip(&headings) {
        let percent =
            NumberFor(lesson.began, |row: &TermRow, began| row.lessons.get(&began)?.percent());
        columns.push(column(heading, heading, 2, percent));
    }
    columns.extend([
        column("lessons", " Lessons", 3, Number(|row: &TermRow| row.lessons.len().try_into().ok())),
        column("chances", "Chances", 4, Number(|row| Some(row.totals.chances))),
        column("found", "Found", 5, Number(|row| Some(row.totals.found))),
        column("percent", "Percent", 6, Number(|row| row.totals.percent())),
        column("note", "Note", 7, Word(|row| row.note.as_deref())),
    ]);
    format.write(&columns, &rows, zone)
}

impl TermRow {
    /// From all the lines with one student's name.
    fn of(mut lines: Vec<&Marks>, zone: &TimeZone) -> Self {
        lines.sort_by_key(|marks| (marks.lesson, marks.started));
        let add_up = |lines: &[&Marks]| {
            lines.iter().map(|marks| marks.totals()).fold(Totals::default(), Totals::plus)
        };
        let mut lessons = BTreeMap::new();
        let mut added_up = Vec::new();
        for in_lesson in lines.chunk_by(|a, b| a.lesson == b.lesson) {
            let began = in_lesson[0].lesson;
            lessons.insert(began, add_up(in_lesson));
            if in_lesson.len() > 1 {
                added_up.push(format!("{} lines in {}", in_lesson.len(), began.in_zone(zone)));
            }
        }
        // The note has no comma or semicolon, at which a spreadsheet might split it.
        let note = (!added_up.is_empty()).then(|| {
            format!("Added up: {}. They may be different students.", added_up.join(" and "))
        });
        let name = lines.last().map(|latest| latest.name.clone()).unwrap_or_default();
        Self { name, lessons, totals: add_up(&lines), note }
    }
}
