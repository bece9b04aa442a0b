//! Finds the classes that played last, so that a forgotten or mistyped tag can be found.

use rusqlite::{Connection, Result};

use super::lessons::{self, Pick};
use crate::text::Class;
use crate::visit::UnixTime;

pub(crate) struct RecentClass {
    pub(crate) class: Class,
    /// When its last lesson began.
    pub(crate) last_lesson: UnixTime,
    /// How many entries that lesson has. There are none if all of the class's entries are left out.
    pub(crate) entries: usize,
}

pub(crate) fn exists(db: &Connection, class: &Class) -> Result<bool> {
    db.prepare("SELECT 1 FROM entries WHERE class = ?")?.exists([class.as_str()])
}

/// Up to `most` tags. The class that played last comes first.
pub(crate) fn recent_tags(db: &Connection, most: usize) -> Result<Vec<Class>> {
    let mut select = db.prepare_cached(
        "SELECT DISTINCT class FROM entries INDEXED BY activity WHERE class NOT NULL
         ORDER BY last_active DESC",
    )?;
    let tags: Vec<String> =
        select.query_map([], |row| row.get(0))?.take(most).collect::<Result<_>>()?;
    Ok(tags.iter().filter_map(|tag| Class::parse(tag)).collect())
}

/// The same classes, each with its last lesson.
pub(crate) fn recent(db: &Connection, most: usize) -> Result<Vec<RecentClass>> {
    let mut classes = Vec::new();
    for class in recent_tags(db, most)? {
        let last = |with_left_out| {
            lessons::all(db, &class, with_left_out)
                .map(|all| Pick::Last.among(&all).first().copied())
        };
        if let Some(lesson) = last(false)? {
            classes.push(RecentClass { class, last_lesson: lesson.began, entries: lesson.entries });
        } else if let Some(lesson) = last(true)? {
            classes.push(RecentClass { class, last_lesson: lesson.began, entries: 0 });
        }
    }
    Ok(classes)
}
