//! What the operator's commands do to the score file. None of them creates one.

use super::board::Boards;
use super::file::{Access, ScoreFile};
use super::line::Line;
use super::problem::StoreError;
use super::tables::{boards, hidden, lines};
use crate::text::caseless;
use crate::visit::UnixTime;

impl ScoreFile {
    pub(crate) fn everyone(&self, since: UnixTime) -> Result<Boards, StoreError> {
        self.checked(Access::Read, |db| boards::everyone(db, since))
    }

    pub(crate) fn report(&self, since: UnixTime) -> Result<Vec<Line>, StoreError> {
        self.checked(Access::Read, |db| lines::report(db, since))
    }

    /// Takes `name` off every board and report, however it is written, and tells how it was.
    pub(crate) fn remove(&self, name: &str) -> Result<Vec<String>, StoreError> {
        let unwanted = caseless(name);
        self.checked(Access::Change, |db| {
            let mut select = db.prepare("SELECT name FROM players UNION SELECT name FROM lines")?;
            let mut names: Vec<String> =
                select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            names.retain(|name| caseless(name) == unwanted);
            for name in &names {
                db.execute("DELETE FROM players WHERE name = ?", [name])?;
                db.execute("DELETE FROM lines WHERE name = ?", [name])?;
            }
            Ok(names)
        })
    }

    pub(crate) fn hidden(&self) -> Result<Vec<String>, StoreError> {
        self.checked(Access::Read, hidden::list)
    }

    pub(crate) fn hide(&self, text: &str) -> Result<(), StoreError> {
        self.checked(Access::Change, |db| hidden::add(db, text))
    }

    /// Tells whether it was hidden.
    pub(crate) fn unhide(&self, text: &str) -> Result<bool, StoreError> {
        self.checked(Access::Change, |db| hidden::remove(db, text))
    }
}
