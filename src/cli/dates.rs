//! The system's time zone, and the dates in it that `nimatron report` takes.

use std::env;

use jiff::ToSpan;
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

use super::output::Error;
use super::values;
use crate::store::Pick;
use crate::visit::UnixTime;

#[derive(Clone)]
pub(super) struct LessonArg {
    pub(super) pick: Pick,
    pub(super) typed: String,
}

/// A mistyped `TZ` must not pass for UTC, in which a lesson may be on another day.
pub(super) fn system_zone() -> Result<TimeZone, Error> {
    TimeZone::try_system().or_else(|_| match env::var("TZ") {
        Ok(name) => {
            Err(Error::Settings(format!("TZ={name} is not a time zone like Europe/Berlin")))
        }
        Err(_) => Ok(TimeZone::UTC),
    })
}

pub(super) fn since(text: &str) -> Result<UnixTime, &'static str> {
    let date = TypedDate::parse(text.trim()).and_then(|date| date.moment(date.start)).ok();
    date.or_else(|| values::duration(text).ok().map(UnixTime::ago))
        .ok_or("expected a time like 1h or 7d, or a date like 2026-12-08 or \"2026-12-08 09:05\"")
}

pub(super) fn lesson(text: &str) -> Result<LessonArg, &'static str> {
    let typed = text.trim().to_owned();
    let pick = if typed.eq_ignore_ascii_case("last") { Ok(Pick::Last) } else { began_on(&typed) };
    let pick =
        pick.or(Err("expected `last`, or a date like 2026-12-08 or \"2026-12-08 09:05\""))?;
    Ok(LessonArg { pick, typed })
}

/// A day, or a minute of one as the `lesson` column shows it.
fn began_on(text: &str) -> Result<Pick, jiff::Error> {
    let date = TypedDate::parse(text)?;
    let end = date.start.checked_add(if date.has_time { 1.minute() } else { 1.day() })?;
    let [start, end] = [date.moment(date.start)?, date.moment(end)?];
    // If the clocks go forward from 02:00 to 03:00, then 02:59 is read as 03:59, which is after 03:00.
    Ok(Pick::Began(start..end.max(start)))
}

/// A date as it was typed, with or without a time of day.
struct TypedDate {
    start: DateTime,
    has_time: bool,
    /// What the text names, as in `Z`, `+01:00` or `[Europe/Berlin]`, or else the system's zone.
    zone: TimeZone,
}

impl TypedDate {
    fn parse(text: &str) -> Result<Self, jiff::Error> {
        let pieces = Pieces::parse(text)?;
        let zone = match pieces.to_numeric_offset() {
            Some(offset) => TimeZone::fixed(offset),
            None => pieces.to_time_zone()?.unwrap_or_else(TimeZone::system),
        };
        let start = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        Ok(Self { start, has_time: pieces.time().is_some(), zone })
    }

    /// When the clocks in this date's zone show `time`.
    fn moment(&self, time: DateTime) -> Result<UnixTime, jiff::Error> {
        Ok(UnixTime(self.zone.to_timestamp(time)?.as_millisecond()))
    }
}
