//! Keeps a table within its bound, in such a way that a flood pushes out only itself.

use rusqlite::types::Value;
use rusqlite::{Connection, Result, params_from_iter};

use crate::store::bounds::{MAX_ROWS, RECENT_ROWS};

/// The parts of a table's SQL.
pub(super) struct Table {
    pub(super) name: &'static str,
    pub(super) key: &'static [&'static str],
    /// The rows with the least of this go first, the oldest among equals.
    pub(super) worth: &'static str,
    pub(super) time: &'static str,
    /// Pruning goes this far below the bound, so that a table with no index for it is seldom read.
    pub(super) slack: usize,
}

impl Table {
    /// Spares the most recent rows, and those whose keys `spared` gives. Tells how many went.
    pub(super) fn prune(
        &self,
        db: &Connection,
        spared: impl FnOnce() -> Result<Vec<Vec<Value>>>,
    ) -> Result<usize> {
        let Self { name, worth, time, .. } = self;
        let rows: u32 =
            db.query_row(&format!("SELECT count(*) FROM {name}"), [], |row| row.get(0))?;
        let excess = match (rows as usize).saturating_sub(MAX_ROWS) {
            0 => return Ok(0),
            excess => excess + self.slack,
        };
        let (spared, columns, joined) =
            (spared()?, self.key.join(", "), self.key.join(" || ' ' || "));
        // Two steps, because SQLite plans one DELETE with this subquery as a scan of the whole table.
        let mut select = db.prepare(&format!(
            "SELECT {columns} FROM {name}
             WHERE {joined} NOT IN (SELECT {joined} FROM {name} ORDER BY {time} DESC LIMIT {RECENT_ROWS})
             ORDER BY {worth}, {time} LIMIT {}", excess + spared.len()
        ))?;
        let keys = select
            .query_map([], |row| (0..self.key.len()).map(|column| row.get(column)).collect())?;
        let mut keys: Vec<Vec<Value>> = keys.collect::<Result<_>>()?;
        keys.retain(|key| !spared.contains(key));
        let mut delete =
            db.prepare(&format!("DELETE FROM {name} WHERE {} = ?", self.key.join(" = ? AND ")))?;
        keys.iter().take(excess).map(|key| delete.execute(params_from_iter(key))).sum()
    }
}
