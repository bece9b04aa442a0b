//! The columns of each report. Scripts rely on their keys and order, so a new one goes at the end.
//! The plain report is the start of the side games' report, so a new column for it needs a list of
//! its own.

use self::Value::{LocalTime, Number, Tag, Time, Typed, Word};
use crate::store::{Marks, ReportRow};
use crate::visit::UnixTime;

pub(crate) struct Column<'a, Row> {
    /// Its name in the CSV and the JSON. The text table's heading is made from it.
    pub(super) key: &'a str,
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
    /// It has a name that a player typed, so a spreadsheet must not take it for a formula.
    Typed(fn(&Row) -> Option<&str>),
    /// A class's tag, which a player typed too.
    Tag(fn(&Row) -> Option<&str>),
}

pub(super) const fn column<Row>(key: &str, value: Value<Row>) -> Column<'_, Row> {
    Column { key, value }
}

/// For `report --side-games`.
pub(crate) const SIDE_GAMES: &[Column<ReportRow>] = &[
    column("name", Typed(|row| Some(&row.name))),
    column("variant", Word(|row| row.variant.as_deref())),
    column("started", Time(|row| Some(row.started))),
    column("last_played", Time(|row| row.last_played)),
    column("wins", Number(|row| Some(row.wins))),
    column("losses", Number(|row| Some(row.losses))),
    column("hints", Number(|row| Some(row.hints))),
    column("chances", Number(|row| Some(row.chances))),
    column("found", Number(|row| Some(row.found))),
    column("best_run", Number(|row| Some(row.best_run))),
    column("class", Tag(|row| row.class.as_deref())),
    column("mode", Word(|row| row.mode.as_deref())),
    column("take", Number(|row| row.take)),
];

/// For the plain `report`: the same, without `mode` and `take`.
pub(crate) const OWN_GAMES: &[Column<ReportRow>] = SIDE_GAMES.split_at(11).0;

/// As text, those two reports begin with these columns, because they are sorted by the first three.
pub(super) const FIRST_IN_TEXT: [&str; 9] = [
    "best_run",
    "found",
    "chances",
    "hints",
    "wins",
    "losses",
    "variant",
    "started",
    "last_played",
];

/// For the CSV and the JSON of `report --marks`, and the board's *Download*.
pub(crate) const MARKS: &[Column<Marks>] = &[
    column("name", Typed(|marks| Some(&marks.name))),
    column("class", Tag(|marks| Some(marks.class.as_str()))),
    column("started", Time(|marks| Some(marks.started))),
    column("last_played", Time(|marks| marks.last_played)),
    column("percent", Number(|marks| marks.totals().percent())),
    column("chances", Number(|marks| Some(marks.own.chances))),
    column("found", Number(|marks| Some(marks.own.found))),
    column("hints", Number(|marks| Some(marks.own.hints))),
    column("best_run", Number(|marks| Some(marks.own.best_run))),
    column("side_chances", Number(|marks| Some(marks.side.chances))),
    column("side_found", Number(|marks| Some(marks.side.found))),
    column("side_hints", Number(|marks| Some(marks.side.hints))),
    column("side_best_run", Number(|marks| Some(marks.side.best_run))),
    column("lesson", LocalTime(|marks| marks.lesson)),
    column("entry", Number(|marks| Some(marks.id))),
];
