//! The rows that do not last for ever, as housekeeping sees them. No row of a class is among them.

use std::time::Duration;

use rusqlite::{Connection, Result, Row};

use crate::store::bounds::{Prunable, REPORT_LIFE, VISIT_LIFE};
use crate::visit::UnixTime;

pub(in crate::store) struct ExpiringTable {
    /// The table, and which of its rows can expire.
    rows: &'static str,
    /// Gives the rows after a key, in order: the key, how much play the row stands for, and the time
    /// from which its `life` is counted.
    select: &'static str,
    /// Deletes the row with a key, if it still has the time.
    delete: &'static str,
    pub(in crate::store) life: Duration,
}

pub(in crate::store) const EXPIRING: [ExpiringTable; 3] = [
    ExpiringTable {
        rows: "visits",
        select: "SELECT rowid, moves, seen FROM visits WHERE rowid > ? ORDER BY rowid",
        delete: "DELETE FROM visits WHERE rowid = ? AND seen = ?",
        life: VISIT_LIFE,
    },
    ExpiringTable {
        rows: "entries INDEXED BY classless WHERE class IS NULL",
        select: "SELECT id, moves, last_active FROM entries INDEXED BY classless
            WHERE class IS NULL AND id > ? ORDER BY id",
        // The player may have entered a class since the row was read.
        delete: "DELETE FROM entries WHERE id = ? AND last_active = ? AND class IS NULL",
        life: REPORT_LIFE,
    },
    ExpiringTable {
        rows: "duels",
        select: "SELECT rowid, worth, seen FROM duels WHERE rowid > ? ORDER BY rowid",
        delete: "DELETE FROM duels WHERE rowid = ? AND seen = ?",
        life: VISIT_LIFE,
    },
];

impl ExpiringTable {
    pub(in crate::store) fn count(&self, db: &Connection) -> Result<usize> {
        super::count(db, self.rows)
    }

    /// Up to `most` rows, from the one that follows the key `after`.
    pub(in crate::store) fn read(
        &self,
        db: &Connection,
        after: Option<i64>,
        most: usize,
    ) -> Result<Vec<Prunable<i64>>> {
        let read = |row: &Row| {
            Ok(Prunable { key: row.get(0)?, worth: row.get(1)?, time: UnixTime(row.get(2)?) })
        };
        db.prepare(self.select)?.query_map([after.unwrap_or(i64::MIN)], read)?.take(most).collect()
    }

    /// Deletes those rows that have not been saved again since they were read, and gives them.
    pub(in crate::store) fn delete(
        &self,
        db: &Connection,
        rows: Vec<Prunable<i64>>,
    ) -> Result<Vec<Prunable<i64>>> {
        let mut delete = db.prepare(self.delete)?;
        let mut deleted = Vec::new();
        for row in rows {
            if delete.execute([row.key, row.time.0])? > 0 {
                deleted.push(row);
            }
        }
        Ok(deleted)
    }
}
