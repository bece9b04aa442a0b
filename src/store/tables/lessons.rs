//! A class's lessons. Every view, file and report gets them from here.
//!
//! A lesson begins when a student joins or moves, and ends when none of the class has done either for
//! three hours. Lessons are not stored. No student's row in `members` spans such a break, so the gaps
//! between the rows' times are the breaks.

use std::ops::Range;
use std::time::Duration;

use rusqlite::{Connection, Result, params};

use crate::text::Class;
use crate::visit::{LESSON_BREAK, UnixTime};

/// SQL for when a student last joined or moved. The index `lessons` has a class's rows in this order.
pub(super) const LAST_ACTIVE: &str = "max(members.started, last_move)";

/// Two servers' clocks, or one clock before and after a correction, may differ by this much.
const CLOCK_ERROR: Duration = Duration::from_mins(1);

/// Before 0.4.0 a row could span a night, as when its student stayed connected. A row that is longer than
/// this counts only at its end, so that it does not join two days into one lesson.
const LONGEST_ROW: Duration = Duration::from_hours(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lesson {
    pub(crate) began: UnixTime,
    /// When a student last joined or moved.
    pub(crate) last_active: UnixTime,
    /// How many lines of marks it has.
    pub(crate) students: usize,
    /// The highest rowid among its rows. Rowids rise whatever the clock does.
    newest_row: i64,
}

/// Which of a class's lessons are wanted.
#[derive(Clone)]
pub(crate) enum Pick {
    Last,
    Began(Range<UnixTime>),
}

impl Lesson {
    /// Whether a student who joined now would join this lesson.
    pub(crate) fn is_in_progress(&self) -> bool {
        let now = UnixTime::now();
        now < self.last_active.after(LESSON_BREAK) && self.began < now.after(LESSON_BREAK)
    }
}

impl Pick {
    pub(crate) const ALL: Self = Self::Began(UnixTime(i64::MIN)..UnixTime(i64::MAX));

    /// The part of a class's `lessons`, oldest first, that is wanted.
    pub(crate) fn among<'a>(&self, lessons: &'a [Lesson]) -> &'a [Lesson] {
        let begun_before = |time| lessons.partition_point(|lesson| lesson.began < time);
        match self {
            Self::Began(period) => &lessons[begun_before(period.start)..begun_before(period.end)],
            // After the clock has been put back, some lessons lie in the future. They may have been
            // held before the last one that has begun, or after it. Their rows tell which.
            Self::Last => {
                let begun = begun_before(UnixTime::now().after(CLOCK_ERROR));
                let candidates = &lessons[begun.saturating_sub(1)..];
                let last = candidates.iter().max_by_key(|lesson| lesson.newest_row);
                last.map_or(&[], std::slice::from_ref)
            }
        }
    }
}

/// All of a class's lessons, oldest first.
pub(crate) fn all(db: &Connection, class: &Class) -> Result<Vec<Lesson>> {
    read(db, class, UnixTime(i64::MAX), usize::MAX)
}

/// The lesson in progress, as far as the class's latest `most` rows tell of it.
pub(super) fn in_progress(db: &Connection, class: &Class, most: usize) -> Result<Option<Lesson>> {
    let until = UnixTime::now().after(LESSON_BREAK);
    Ok(read(db, class, until, most)?.pop().filter(Lesson::is_in_progress))
}

/// The lessons, oldest first, of the latest `most` rows that were last active before `until`.
fn read(db: &Connection, class: &Class, until: UnixTime, most: usize) -> Result<Vec<Lesson>> {
    let mut select = db.prepare_cached(&format!(
        "SELECT started, {LAST_ACTIVE}, rowid FROM members
         WHERE class = ? AND {LAST_ACTIVE} < ? ORDER BY {LAST_ACTIVE} DESC"
    ))?;
    let rows = select.query_map(params![class.as_str(), until.0], |row| {
        let started = UnixTime(row.get(0)?);
        let last_active = UnixTime(row.get(1)?);
        let began = if started.after(LONGEST_ROW) < last_active { last_active } else { started };
        Ok(Lesson { began, last_active, students: 1, newest_row: row.get(2)? })
    })?;

    // Going back in time, each row either belongs to the lesson at hand, or is the end of an
    // earlier one.
    let mut lessons: Vec<Lesson> = Vec::new();
    for row in rows.take(most) {
        let row = row?;
        match lessons.last_mut() {
            Some(lesson) if row.last_active.after(LESSON_BREAK) > lesson.began => {
                lesson.began = lesson.began.min(row.began);
                lesson.students += 1;
                lesson.newest_row = lesson.newest_row.max(row.newest_row);
            }
            _ => lessons.push(row),
        }
    }
    lessons.reverse();
    Ok(lessons)
}
