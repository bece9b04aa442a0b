//! The rows that do not last for ever, as housekeeping sees them. No row of a class is among them.

use std::time::Duration;

use rusqlite::{Connection, Result, Row};

use crate::store::bounds::{Entry, REPORT_LIFE, VISIT_LIFE};
use crate::visit::UnixTime;

pub(in crate::store) struct ExpiringTable {
    /// The table that has one row for each.
    listed_in: &'static str,
    /// Gives the rows after a key, in order: the key, how much play the row stands for, and the time
    /// from which its `life` is counted.
    select: &'static str,
    /// Deletes the row with a key, if it still has the time.
    delete: &'static str,
    pub(in crate::store) life: Duration,
}

pub(in crate::store) const EXPIRING: [ExpiringTable; 3] = [
    ExpiringTable {
        listed_in: "visits",
        select: "SELECT rowid, moves, seen FROM visits WHERE rowid > ? ORDER BY rowid",
        delete: "DELETE FROM visits WHERE rowid = ? AND seen = ?",
        life: VISIT_LIFE,
    },
    ExpiringTable {
        listed_in: "classless_lines",
        select: "SELECT line, moves, last_played FROM classless_lines CROSS JOIN lines
            ON lines.rowid = line WHERE line > ? ORDER BY line",
        // The player may have entered a class since the row was read.
        delete: "DELETE FROM lines WHERE rowid = ? AND last_played = ?
            AND visit NOT IN (SELECT visit FROM members)",
        life: REPORT_LIFE,
    },
    ExpiringTable {
        listed_in: "duels",
        select: "SELECT rowid, worth, seen FROM duels WHERE rowid > ? ORDER BY rowid",
        delete: "DELETE FROM duels WHERE rowid = ? AND seen = ?",
        life: VISIT_LIFE,
    },
];

impl ExpiringTable {
    pub(in crate::store) fn count(&self, db: &Connection) -> Result<usize> {
        super::count(db, self.listed_in)
    }

    /// Up to `most` rows, from the one that follows the key `after`.
    pub(in crate::store) fn entries(
        &self,
        db: &Connection,
        after: Option<i64>,
        most: usize,
    ) -> Result<Vec<Entry<i64>>> {
        let entry = |row: &Row| {
            Ok(Entry { key: row.get(0)?, worth: row.get(1)?, time: UnixTime(row.get(2)?) })
        };
        db.prepare(self.select)?.query_map([after.unwrap_or(i64::MIN)], entry)?.take(most).collect()
    }

    /// Deletes those rows that have not been saved again since they were read, and gives them.
    pub(in crate::store) fn delete(
        &self,
        db: &Connection,
        rows: Vec<Entry<i64>>,
    ) -> Result<Vec<Entry<i64>>> {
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
