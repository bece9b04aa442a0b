//! What the operator's commands do to the score file. None of them creates one.
//!
//! Those about one class, and the key, do not check the whole file first. The check keeps a running
//! server from saving, and in a file with years of marks it takes far longer than they do.

use std::collections::BTreeSet;
use std::time::Duration;

use rusqlite::Connection;

use super::file::{Access, ScoreFile, StoreError};
use super::tables::boards::{self, Board};
use super::tables::classes::{self, ClassSummary};
use super::tables::hidden::{self, Hidden};
use super::tables::key;
use super::tables::lessons::{self, Lesson, Pick};
use super::tables::marks::{self, Sheet, SheetQuery};
use super::tables::report::{self, ReportRow};
use crate::game::{Opponent, Variant};
use crate::text::Class;
use crate::text::caseless;
use crate::visit::{TeacherKey, UnixTime};

/// The tables that hold names, each with the SQL for when a row was last used, in milliseconds.
const NAMED: [(&str, &str); 3] =
    [("players", "last_played * 1000"), ("lines", "last_played"), ("members", "last_move")];
/// How far back `hide` looks for the names that it now hides.
const RECENT_NAMES: Duration = Duration::from_hours(7 * 24);
const CLASSES_AT_ONCE: usize = 200;

/// What `remove` found.
#[derive(Default)]
pub(crate) struct Removed {
    /// Each spelling of the name.
    pub(crate) names: BTreeSet<String>,
    /// The tags of the classes that lost lines.
    pub(crate) classes: BTreeSet<String>,
}

impl ScoreFile {
    /// A variant's boards, with everyone who has played at or after `since`.
    pub(crate) fn boards(
        &self,
        variant: Variant,
        since: UnixTime,
    ) -> Result<Vec<(Opponent, Board)>, StoreError> {
        self.checked(Access::Read, |db| {
            let board =
                |opponent| Ok((opponent, boards::everyone(db, (variant, opponent), since)?));
            Opponent::ALL.into_iter().map(board).collect()
        })
    }

    pub(crate) fn report(&self, since: UnixTime) -> Result<Vec<ReportRow>, StoreError> {
        self.checked(Access::Read, |db| report::everyone(db, since))
    }

    pub(crate) fn own_games(
        &self,
        class: &Class,
        since: UnixTime,
    ) -> Result<Vec<ReportRow>, StoreError> {
        self.transact(Access::Read, |db| report::own_games(db, class, since))
    }

    pub(crate) fn side_games(
        &self,
        class: &Class,
        pick: &Pick,
        since: UnixTime,
    ) -> Result<Vec<ReportRow>, StoreError> {
        self.transact(Access::Read, |db| report::side_games(db, class, pick, since))
    }

    pub(crate) fn sheet(&self, query: &SheetQuery) -> Result<Sheet, StoreError> {
        self.transact(Access::Read, |db| marks::sheet(db, query))
    }

    /// Oldest first.
    pub(crate) fn lessons(&self, class: &Class) -> Result<Vec<Lesson>, StoreError> {
        self.transact(Access::Read, |db| lessons::all(db, class))
    }

    /// Every class, the one that played last first.
    pub(crate) fn tags(&self) -> Result<Vec<Class>, StoreError> {
        self.transact(Access::Read, classes::tags)
    }

    /// In the same order. A flood can leave very many, so the server gets to save between the parts.
    pub(crate) fn classes(&self) -> Result<Vec<ClassSummary>, StoreError> {
        let mut summaries = Vec::new();
        for tags in self.tags()?.chunks(CLASSES_AT_ONCE) {
            let read = |db: &Connection| tags.iter().map(|tag| classes::summary(db, tag)).collect();
            summaries.append(&mut self.transact(Access::Read, read)?);
        }
        Ok(summaries)
    }

    /// Deletes every line of a class, and gives what the class had.
    pub(crate) fn remove_class(&self, class: &Class) -> Result<ClassSummary, StoreError> {
        self.transact(Access::Write, |db| {
            let summary = classes::summary(db, class)?;
            classes::remove(db, class)?;
            Ok(summary)
        })
    }

    /// The teacher's key, which is made now if there is none.
    pub(crate) fn key(&self) -> Result<TeacherKey, StoreError> {
        self.transact(Access::Write, |db| key::read(db)?.map_or_else(|| key::replace(db), Ok))
    }

    pub(crate) fn new_key(&self) -> Result<TeacherKey, StoreError> {
        self.transact(Access::Write, key::replace)
    }

    /// Takes `name`, in any letter case, off every board and report. Given a class, it takes the
    /// name only off that class's reports.
    pub(crate) fn remove(&self, name: &str, only: Option<&Class>) -> Result<Removed, StoreError> {
        let unwanted = caseless(name);
        self.checked(Access::Write, |db| {
            let mut removed = Removed::default();
            let spellings = names(db, UnixTime(i64::MIN))?;
            for name in spellings.into_iter().filter(|name| caseless(name) == unwanted) {
                let classes = classes::remove_student(db, &name, only)?;
                if only.is_none() {
                    db.execute("DELETE FROM players WHERE name = ?", [&name])?;
                    db.execute("DELETE FROM lines WHERE name = ?", [&name])?;
                }
                if only.is_none() || !classes.is_empty() {
                    removed.names.insert(name);
                }
                removed.classes.extend(classes);
            }
            Ok(removed)
        })
    }

    pub(crate) fn hidden(&self) -> Result<Vec<Hidden>, StoreError> {
        self.checked(Access::Read, hidden::list)
    }

    /// Adds a text to the hidden ones. Gives the last week's names that it hides, the latest first.
    pub(crate) fn hide(&self, hidden: &Hidden) -> Result<Vec<String>, StoreError> {
        self.checked(Access::Write, |db| hidden::add(db, hidden))?;
        // The search is slow, so it is not part of the write, which locks a running server out.
        let mut names = self.transact(Access::Read, |db| names(db, UnixTime::ago(RECENT_NAMES)))?;
        let shown = hidden::Filter::new(std::slice::from_ref(hidden));
        names.retain(|name| !shown.shows(name));
        Ok(names)
    }

    /// Tells whether `text` was among the hidden ones.
    pub(crate) fn unhide(&self, text: &str) -> Result<bool, StoreError> {
        self.checked(Access::Write, |db| hidden::remove(db, text))
    }
}

/// Each name that has been used at or after `since`, the latest first.
fn names(db: &Connection, since: UnixTime) -> rusqlite::Result<Vec<String>> {
    let uses = NAMED.map(|(table, time)| format!("SELECT name, {time} AS time FROM {table}"));
    let sql = format!(
        "SELECT name FROM ({}) WHERE time >= ? GROUP BY name ORDER BY max(time) DESC, name",
        uses.join(" UNION ALL ")
    );
    db.prepare(&sql)?.query_map([since.0], |row| row.get(0))?.collect()
}
