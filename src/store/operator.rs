//! What the operator's commands do to the score file. None of them creates one.

use std::time::Duration;

use rusqlite::Connection;

use super::file::{Access, ScoreFile, StoreError};
use super::tables::boards::{self, Board};
use super::tables::hidden::{self, Hidden};
use super::tables::report::{self, ReportRow, SideKind};
use crate::game::{Opponent, Variant};
use crate::text::Class;
use crate::text::caseless;
use crate::visit::UnixTime;

/// The tables that hold names, each with the SQL for when a row was last used, in milliseconds.
const NAMED: [(&str, &str); 3] =
    [("players", "last_played * 1000"), ("lines", "last_played"), ("members", "last_move")];
/// How far back `hide` looks for the names that it now hides.
const RECENT_NAMES: Duration = Duration::from_hours(7 * 24);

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
    ) -> Result<Vec<(ReportRow, SideKind)>, StoreError> {
        self.checked(Access::Read, |db| report::side_games(db, class, since))
    }

    /// Takes `name` off every board and report, in any letter case. Gives the spellings that it found.
    pub(crate) fn remove(&self, name: &str) -> Result<Vec<String>, StoreError> {
        let unwanted = caseless(name);
        self.checked(Access::Write, |db| {
            let mut names = names(db, UnixTime(i64::MIN))?;
            names.retain(|name| caseless(name) == unwanted);
            names.sort();
            for name in &names {
                // These go first, because only `members` says whose they are.
                db.execute(
                    "DELETE FROM side_lines WHERE visit IN (SELECT visit FROM members WHERE name = ?)",
                    [name],
                )?;
                for (table, _) in NAMED {
                    db.execute(&format!("DELETE FROM {table} WHERE name = ?"), [name])?;
                }
            }
            Ok(names)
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
