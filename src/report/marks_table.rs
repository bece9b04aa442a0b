//! The marks as a table for a terminal. One lesson's fits in 80 columns, which the CSV's would not.

use jiff::tz::TimeZone;

use super::table::Align::{Left, Right};
use super::table::table;
use crate::store::{Marks, Totals};
use crate::visit::UnixTime;

/// `entries` are all of one class. Their times are in `zone`.
pub(crate) fn marks_table(entries: &[Marks], zone: &TimeZone) -> String {
    let mut columns = vec![
        ("Entry", Right),
        ("Name", Left),
        ("Joined", Left),
        ("Last\nmove", Left),
        ("%", Right),
        ("Own\nfound", Right),
        ("Own\nhints", Right),
        ("Own\nrun", Right),
        ("Side\nfound", Right),
        ("Side\nhints", Right),
        ("Side\nrun", Right),
    ];
    let has_several_lessons = entries.windows(2).any(|two| two[0].lesson != two[1].lesson);
    columns.extend(has_several_lessons.then_some(("Lesson", Left)));
    let title = match entries.first() {
        None => String::new(),
        Some(marks) if has_several_lessons => format!("Class {}\n", marks.class.as_str()),
        Some(marks) => {
            format!("Class {}, lesson {}\n", marks.class.as_str(), marks.lesson.in_zone(zone))
        }
    };

    let time_of_day = |time: UnixTime| time.time_of_day(zone);
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    let rows = entries.iter().map(|marks| {
        let mut row = vec![
            marks.id.to_string(),
            marks.name.clone(),
            time_of_day(marks.started),
            or_dash(marks.last_played.map(time_of_day)),
            or_dash(marks.totals().percent().map(|percent| percent.to_string())),
        ];
        for Totals { chances, found, hints, best_run } in [marks.own, marks.side] {
            row.extend([format!("{found}/{chances}"), hints.to_string(), best_run.to_string()]);
        }
        row.extend(has_several_lessons.then(|| marks.lesson.in_zone(zone)));
        row
    });
    title + &table(&columns, rows)
}
