//! The term's sheet: a row for each student, and a column for each lesson.

use std::collections::{BTreeMap, HashMap};
use std::io;

use jiff::tz::TimeZone;

use super::columns::Value::{Number, NumberFor, Typed};
use super::columns::column;
use super::formats::Format;
use super::names::{base_letters, name_order};
use crate::store::{Marks, Sheet, Totals};
use crate::text::StudentName;
use crate::visit::UnixTime;

/// The most other names that one note gives.
const MOST_NEAR_NAMES: usize = 5;

struct TermRow {
    name: String,
    /// By the time at which each lesson that the student attended began.
    lessons: BTreeMap<UnixTime, Totals>,
    totals: Totals,
    /// Its own words have no comma or semicolon, at which a spreadsheet might split it.
    note: Option<String>,
}

pub(crate) fn write_term(sheet: &Sheet, format: Format, zone: &TimeZone) -> io::Result<String> {
    let mut by_student: HashMap<_, Vec<_>> = HashMap::new();
    for marks in &sheet.entries {
        by_student.entry(StudentName::of(&marks.name)).or_default().push(marks);
    }
    let letters = base_letters();
    let mut by_letters: HashMap<_, Vec<_>> = HashMap::new();
    for (name, entries) in by_student {
        by_letters.entry(letters(&name)).or_default().push(TermRow::of(entries, zone));
    }
    let by_name = name_order();
    let mut rows = Vec::new();
    for mut near in by_letters.into_values() {
        near.sort_by(|a, b| by_name(&a.name, &b.name));
        note_each_other(&mut near);
        rows.append(&mut near);
    }
    rows.sort_by(|a, b| by_name(&a.name, &b.name));

    let headings: Vec<_> = sheet.picked.iter().map(|lesson| lesson.began.in_zone(zone)).collect();
    let mut columns = vec![column("name", Typed(|row: &TermRow| Some(&row.name)))];
    for (lesson, heading) in sheet.picked.iter().zip(&headings) {
        let percent =
            NumberFor(lesson.began, |row: &TermRow, began| row.lessons.get(&began)?.percent());
        columns.push(column(heading, percent));
    }
    columns.extend([
        column("lessons", Number(|row: &TermRow| row.lessons.len().try_into().ok())),
        column("chances", Number(|row| Some(row.totals.chances))),
        column("found", Number(|row| Some(row.totals.found))),
        column("percent", Number(|row| row.totals.percent())),
        column("note", Typed(|row| row.note.as_deref())),
    ]);
    format.write(&columns, &rows, zone)
}

/// The names of `rows` differ only in accents or spaces, so only the teacher knows if they are one
/// student's.
fn note_each_other(rows: &mut [TermRow]) {
    let names = Vec::from_iter(rows.iter().map(|row| row.name.clone()));
    for row in rows {
        let others = names.iter().map(String::as_str).filter(|name| *name != row.name);
        let others = Vec::from_iter(others.take(MOST_NEAR_NAMES)).join(" or ");
        if !others.is_empty() {
            let earlier = row.note.take().map(|note| note + " ").unwrap_or_default();
            row.note = Some(format!("{earlier}May be the same student as {others}."));
        }
    }
}

impl TermRow {
    /// From all the entries with one student's name.
    fn of(mut entries: Vec<&Marks>, zone: &TimeZone) -> Self {
        entries.sort_by_key(|marks| (marks.lesson, marks.started));
        let add_up = |entries: &[&Marks]| {
            entries.iter().map(|marks| marks.totals()).fold(Totals::default(), Totals::plus)
        };
        let mut lessons = BTreeMap::new();
        let mut added_up = Vec::new();
        for in_lesson in entries.chunk_by(|a, b| a.lesson == b.lesson) {
            let began = in_lesson[0].lesson;
            lessons.insert(began, add_up(in_lesson));
            if in_lesson.len() > 1 {
                added_up.push(format!("{} entries in {}", in_lesson.len(), began.in_zone(zone)));
            }
        }
        let note = (!added_up.is_empty()).then(|| {
            format!("Added up: {}. They may be different students.", added_up.join(" and "))
        });
        let name = entries.last().map(|latest| latest.name.clone()).unwrap_or_default();
        Self { name, lessons, totals: add_up(&entries), note }
    }
}
