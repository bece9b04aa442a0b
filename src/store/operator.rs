//! What the operator's commands do to the score file. None of them creates one.

use std::collections::BTreeSet;
use std::time::Duration;

use rusqlite::{Connection, params};

use super::file::{Access, ScoreFile, StoreError};
use super::tables::boards::{self, Board};
use super::tables::hidden::{self, Hidden};
use super::tables::marks::{self, Marks};
use super::tables::report::{self, ReportRow};
use crate::game::{Opponent, Variant};
use crate::text::Class;
use crate::text::caseless;
use crate::visit::UnixTime;

/// The tables that hold names, each with the SQL for when a row was last used, in milliseconds.
const NAMED: [(&str, &str); 3] =
    [("players", "last_played * 1000"), ("lines", "last_played"), ("members", "last_move")];
/// How far back `hide` looks for the names that it now hides.
const RECENT_NAMES: Duration = Duration::from_hours(7 * 24);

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

    pub(crate) fn report(
        &self,
        class: Option<&Class>,
        since: UnixTime,
    ) -> Result<Vec<ReportRow>, StoreError> {
        self.checked(Access::Read, |db| report::report(db, class, since))
    }

    pub(crate) fn side_games(
        &self,
        class: &Class,
        since: UnixTime,
    ) -> Result<Vec<ReportRow>, StoreError> {
        self.checked(Access::Read, |db| report::side_games(db, class, since))
    }

    /// Unlike the other commands, this does not check the whole file first. A class is a small part
    /// of a full file, and the check would take far longer than the reading.
    pub(crate) fn marks(&self, class: &Class, since: UnixTime) -> Result<Vec<Marks>, StoreError> {
        let mut sheet =
            self.transact(Access::Read, |db| marks::read(db, class, since, |_| true, usize::MAX))?;
        Marks::sort(&mut sheet);
        Ok(sheet)
    }

    /// The tag of each class that is kept, the one that played last first.
    pub(crate) fn classes(&self) -> Result<Vec<String>, StoreError> {
        self.transact(Access::Read, report::classes)
    }

    /// Takes `name`, in any letter case, off every board and report. Given a class, it takes the
    /// name only off that class's reports.
    pub(crate) fn remove(&self, name: &str, only: Option<&Class>) -> Result<Removed, StoreError> {
        let unwanted = caseless(name);
        self.checked(Access::Write, |db| {
            let mut removed = Removed::default();
            let spellings = names(db, UnixTime(i64::MIN))?;
            for name in spellings.into_iter().filter(|name| caseless(name) == unwanted) {
                let classes = remove_from_classes(db, &name, only)?;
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

/// Deletes the lines of the pupils called `name`, and gives the class that each was in.
fn remove_from_classes(
    db: &Connection,
    name: &str,
    only: Option<&Class>,
) -> rusqlite::Result<Vec<String>> {
    let pupils = "members WHERE name = ? AND class = coalesce(?, class)";
    let parameters = params![name, only.map(Class::as_str)];
    // These go first, because only `members` says which class they are in.
    for table in ["lines", "side_lines"] {
        let sql = format!("DELETE FROM {table} WHERE visit IN (SELECT visit FROM {pupils})");
        db.execute(&sql, parameters)?;
    }
    db.prepare(&format!("DELETE FROM {pupils} RETURNING class"))?
        .query_map(parameters, |row| row.get(0))?
        .collect()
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
