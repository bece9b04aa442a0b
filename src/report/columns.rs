//! The columns of each report. Scripts rely on their keys and order, so a new one goes at the end.
//! The plain report is the start of the side games' report, so a new column for it needs a list of
//! its own.

use self::Value::{LocalTime, Name, Number, Tag, Time, Word};
use crate::store::{Marks, ReportRow};
use crate::visit::UnixTime;

pub(crate) struct Column<'a, Row> {
    /// Its name in the CSV and the JSON.
    pub(super) key: &'a str,
    /// Its name in the text table. Spaces around a heading make its column wider.
    pub(super) heading: &'a str,
    /// The text table puts lower places first. The CSV and the JSON keep the order of the list.
    pub(super) place: u8,
    pub(super) value: Value<Row>,
}

/// What kind of value a column holds, and how to get it from a row.
pub(super) enum Value<Row> {
    Number(fn(&Row) -> Option<i64>),
    /// The getter is given this time too, which tells it which lesson the column is for.
    NumberFor(UnixTime, fn(&Row, UnixTime) -> Option<i64>),
    /// To the second, in UTC.
    Time(fn(&Row) -> Option<UnixTime>),
    /// To the minute, in the reader's time zone.
    LocalTime(fn(&Row) -> UnixTime),
    /// One of the server's own words.
    Word(fn(&Row) -> Option<&str>),
    /// A player typed it, so a spreadsheet must not take it for a formula.
    Name(fn(&Row) -> &str),
    /// A class's tag, which a player typed too.
    Tag(fn(&Row) -> Option<&str>),
}

pub(super) const fn column<'a, Row>(
    key: &'a str,
    heading: &'a str,
    place: u8,
    value: Value<Row>,
) -> Column<'a, Row> {
    Column { key, heading, place, value }
}

/// For `report --side-games`.
pub(crate) const SIDE_GAMES: &[Column<ReportRow>] = &[
    column("name", "Name", 10, Name(|row| &row.name)),
    column("variant", "Variant", 7, Word(|row| row.variant.as_deref())),
    column("started", "Started", 8, Time(|row| Some(row.started))),
    column("last_played", "Last played", 9, Time(|row| row.last_played)),
    column("wins", "  Wins", 5, Number(|row| Some(row.wins))),
    column("losses", "Losses", 6, Number(|row| Some(row.losses))),
    column("hints", " Hints", 4, Number(|row| Some(row.hints))),
    column("chances", "Chances", 3, Number(|row| Some(row.chances))),
    column("found", " Found", 2, Number(|row| Some(row.found))),
    column("best_run", "Best run", 1, Number(|row| Some(row.best_run))),
    column("class", "Class", 11, Tag(|row| row.class.as_deref())),
    column("mode", "Mode    ", 12, Word(|row| row.mode.as_deref())),
    column("take", " Take", 13, Number(|row| row.take)),
];

/// For the plain `report`: the same, without `mode` and `take`.
pub(crate) const OWN_GAMES: &[Column<ReportRow>] = SIDE_GAMES.split_at(11).0;

/// For `report --marks`, and the board's *Download*.
pub(crate) const MARKS: &[Column<Marks>] = &[
    column("name", "Name", 1, Name(|marks| &marks.name)),
    column("class", "Class", 2, Tag(|marks| Some(marks.class.as_str()))),
    column("started", "Started", 3, Time(|marks| Some(marks.started))),
    column("last_played", "Last played", 4, Time(|marks| marks.last_played)),
    column("percent", "Percent", 5, Number(|marks| marks.totals().percent())),
    column("chances", "Chances", 6, Number(|marks| Some(marks.own.chances))),
    column("found", "Found", 7, Number(|marks| Some(marks.own.found))),
    column("hints", "Hints", 8, Number(|marks| Some(marks.own.hints))),
    column("best_run", "Best run", 9, Number(|marks| Some(marks.own.best_run))),
    column("side_chances", " Side chances", 10, Number(|marks| Some(marks.side.chances))),
    column("side_found", " Side found", 11, Number(|marks| Some(marks.side.found))),
    column("side_hints", " Side hints", 12, Number(|marks| Some(marks.side.hints))),
    column("side_best_run", " Side run", 13, Number(|marks| Some(marks.side.best_run))),
    column("lesson", "Lesson", 14, LocalTime(|marks| marks.lesson)),
];
