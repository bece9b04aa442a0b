//! The system's time zone, and the dates in it that `nimatron report` takes.

use std::env;

use jiff::ToSpan;
use jiff::civil::DateTime;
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
    let date = text.trim().parse().and_then(moment).ok();
    date.or_else(|| values::duration(text).ok().map(UnixTime::ago))
        .ok_or("expected a time of up to a year, like 1h or 7d, or a date like 2026-12-08")
}

pub(super) fn lesson(text: &str) -> Result<LessonArg, &'static str> {
    let typed = text.trim().to_owned();
    let pick = if typed.eq_ignore_ascii_case("last") { Ok(Pick::Last) } else { began_on(&typed) };
    Ok(LessonArg { pick: pick.or(Err("expected `last`, or a date like 2026-12-08"))?, typed })
}

/// A day, or a minute of one as the `lesson` column shows it.
fn began_on(text: &str) -> Result<Pick, jiff::Error> {
    let start: DateTime = text.parse()?;
    let end = start.checked_add(if text.contains(':') { 1.minute() } else { 1.day() })?;
    let [start, end] = [moment(start)?, moment(end)?];
    // If the clocks go forward from 02:00 to 03:00, then 02:59 is read as 03:59, which is after 03:00.
    Ok(Pick::Began(start..end.max(start)))
}

fn moment(local: DateTime) -> Result<UnixTime, jiff::Error> {
    Ok(UnixTime(TimeZone::system().to_timestamp(local)?.as_millisecond()))
}
