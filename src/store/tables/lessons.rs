//! A class's lessons. Every view, file and report gets them from here.
//!
//! A lesson begins when a student joins or moves, and ends when none of the class has done either for
//! three hours. Lessons are not stored. No entry spans such a break, so the gaps between the entries'
//! times are the breaks.

use std::ops::Range;
use std::time::Duration;

use rusqlite::{Connection, Result, params};

use crate::text::Class;
use crate::visit::{LESSON_BREAK, UnixTime};

/// Two servers' clocks, or one clock before and after a correction, may differ by this much.
const CLOCK_ERROR: Duration = Duration::from_mins(1);

/// An entry that is longer than this is a bot's, or spans a night that a release before 0.4.0 did not
/// notice. It counts only at its end, so that it does not join two days into one lesson.
const LONGEST_ENTRY: Duration = Duration::from_hours(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lesson {
    pub(crate) began: UnixTime,
    /// When a student last joined or moved.
    pub(crate) last_active: UnixTime,
    pub(crate) entries: usize,
    /// The highest number among its entries. Numbers rise whatever the clock does.
    newest_entry: i64,
}

/// Which of a class's lessons are wanted.
#[derive(Clone)]
pub(crate) enum Pick {
    All,
    Last,
    Began(Range<UnixTime>),
}

/// Which entries are wanted.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) class: Class,
    pub(crate) pick: Pick,
    /// Those that the teacher has left out, in place of those that count. A left-out entry is in no
    /// lesson, so it is given the lesson that it would be in if every entry were put back.
    pub(crate) left_out: bool,
}

/// What a [`Scope`] comes to.
pub(crate) struct Listing {
    /// All of the class's lessons, oldest first.
    pub(crate) lessons: Vec<Lesson>,
    /// Those that the entries are from.
    pub(crate) picked: Vec<Lesson>,
    /// The one that was last active comes first.
    pub(crate) entries: Vec<Listed>,
}

#[derive(Clone, Copy)]
pub(crate) struct Listed {
    /// The entry's number.
    pub(crate) id: i64,
    /// When its lesson began.
    pub(crate) lesson: UnixTime,
}

impl Lesson {
    /// Whether a student who joined now would join this lesson.
    pub(crate) fn is_in_progress(&self) -> bool {
        let now = UnixTime::now();
        now < self.last_active.after(LESSON_BREAK) && self.began < now.after(LESSON_BREAK)
    }
}

impl Pick {
    /// The part of a class's `lessons`, oldest first, that is wanted.
    pub(crate) fn among<'a>(&self, lessons: &'a [Lesson]) -> &'a [Lesson] {
        let begun_before = |time| lessons.partition_point(|lesson| lesson.began < time);
        match self {
            Self::All => lessons,
            Self::Began(period) => &lessons[begun_before(period.start)..begun_before(period.end)],
            // After the clock has been put back, some lessons lie in the future. They may have been
            // held before the last one that has begun, or after it. Their entries tell which.
            Self::Last => {
                let begun = begun_before(UnixTime::now().after(CLOCK_ERROR));
                let candidates = &lessons[begun.saturating_sub(1)..];
                let last = candidates.iter().max_by_key(|lesson| lesson.newest_entry);
                last.map_or(&[], std::slice::from_ref)
            }
        }
    }
}

/// All of a class's lessons, oldest first. `with_left_out` gives them as they would be if every entry
/// were put back.
pub(crate) fn all(db: &Connection, class: &Class, with_left_out: bool) -> Result<Vec<Lesson>> {
    read(db, class, with_left_out, UnixTime(i64::MAX), usize::MAX)
}

/// The lesson in progress, as far as the class's latest `most` entries tell of it.
pub(super) fn in_progress(db: &Connection, class: &Class, most: usize) -> Result<Option<Lesson>> {
    let until = UnixTime::now().after(LESSON_BREAK);
    Ok(read(db, class, false, until, most)?.pop().filter(Lesson::is_in_progress))
}

/// This reads only an index, so it is quick even for a flooded class.
pub(crate) fn list(db: &Connection, Scope { class, pick, left_out }: &Scope) -> Result<Listing> {
    let lessons = all(db, class, *left_out)?;
    let picked = pick.among(&lessons).to_vec();
    let mut select = db.prepare_cached(
        "SELECT id FROM entries WHERE class = ? AND left_out = ? AND last_active BETWEEN ? AND ?
         ORDER BY last_active DESC",
    )?;
    let mut entries = Vec::new();
    for Lesson { began, last_active, .. } in picked.iter().rev() {
        let mut rows = select.query(params![class.as_str(), left_out, began.0, last_active.0])?;
        while let Some(row) = rows.next()? {
            entries.push(Listed { id: row.get(0)?, lesson: *began });
        }
    }
    Ok(Listing { lessons, picked, entries })
}

/// The lessons, oldest first, of the latest `most` entries that were last active before `until`.
fn read(
    db: &Connection,
    class: &Class,
    with_left_out: bool,
    until: UnixTime,
    most: usize,
) -> Result<Vec<Lesson>> {
    let left_out = if with_left_out { "left_out IN (false, true)" } else { "left_out = false" };
    let mut select = db.prepare_cached(&format!(
        "SELECT started, last_active, id FROM entries INDEXED BY lessons
         WHERE class = ? AND {left_out} AND last_active < ? ORDER BY last_active DESC"
    ))?;
    let entries = select.query_map(params![class.as_str(), until.0], |row| {
        let started = UnixTime(row.get(0)?);
        let last_active = UnixTime(row.get(1)?);
        let began = if started.after(LONGEST_ENTRY) < last_active { last_active } else { started };
        Ok(Lesson { began, last_active, entries: 1, newest_entry: row.get(2)? })
    })?;

    // Going back in time, each entry either belongs to the lesson at hand, or is the end of an
    // earlier one.
    let mut lessons: Vec<Lesson> = Vec::new();
    for entry in entries.take(most) {
        let entry = entry?;
        match lessons.last_mut() {
            Some(lesson) if entry.last_active.after(LESSON_BREAK) > lesson.began => {
                lesson.began = lesson.began.min(entry.began);
                lesson.entries += 1;
                lesson.newest_entry = lesson.newest_entry.max(entry.newest_entry);
            }
            _ => lessons.push(entry),
        }
    }
    lessons.reverse();
    Ok(lessons)
}
