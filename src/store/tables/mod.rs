//! The SQL, a file for each subject. A player's text only ever travels as a parameter.

pub(super) mod boards;
pub(super) mod duels;
pub(super) mod hidden;
pub(super) mod lines;
pub(super) mod marks;
pub(super) mod ranks;
pub(super) mod report;
pub(super) mod standing;
pub(super) mod visits;

use std::time::Duration;

use rusqlite::{Connection, Result};

use super::bounds::{Entry, REPORT_LIFE, VISIT_LIFE};
use crate::visit::UnixTime;

/// What housekeeping needs to know of a table whose rows do not last for ever.
pub(super) struct ExpiringTable {
    name: &'static str,
    /// The column that says how much play a row stands for. In a full table, the least goes first.
    worth: &'static str,
    /// The column from which a row's `life` is counted.
    time: &'static str,
    pub(super) life: Duration,
}

pub(super) const EXPIRING: [ExpiringTable; 5] = [
    ExpiringTable { name: "visits", worth: "moves", time: "seen", life: VISIT_LIFE },
    ExpiringTable { name: "lines", worth: "moves", time: "last_played", life: REPORT_LIFE },
    ExpiringTable { name: "members", worth: "moves", time: "last_move", life: REPORT_LIFE },
    ExpiringTable { name: "duels", worth: "worth", time: "seen", life: VISIT_LIFE },
    ExpiringTable { name: "side_lines", worth: "moves", time: "last_played", life: REPORT_LIFE },
];

impl ExpiringTable {
    pub(super) fn count(&self, db: &Connection) -> Result<usize> {
        count(db, self.name)
    }

    /// Up to `most` rows, from the one that follows the key `after`.
    pub(super) fn entries(
        &self,
        db: &Connection,
        after: Option<i64>,
        most: usize,
    ) -> Result<Vec<Entry<i64>>> {
        let Self { name, worth, time, .. } = self;
        let sql =
            format!("SELECT rowid, {worth}, {time} FROM {name} WHERE rowid > ? ORDER BY rowid");
        let entry = |row: &rusqlite::Row| {
            Ok(Entry { key: row.get(0)?, worth: row.get(1)?, time: UnixTime(row.get(2)?) })
        };
        db.prepare(&sql)?.query_map([after.unwrap_or(i64::MIN)], entry)?.take(most).collect()
    }

    /// Deletes those rows that have not been saved again since they were read, and gives them.
    pub(super) fn delete(&self, db: &Connection, rows: Vec<Entry<i64>>) -> Result<Vec<Entry<i64>>> {
        let Self { name, time, .. } = self;
        let mut delete =
            db.prepare(&format!("DELETE FROM {name} WHERE rowid = ? AND {time} = ?"))?;
        let mut deleted = Vec::new();
        for row in rows {
            if delete.execute([row.key, row.time.0])? > 0 {
                deleted.push(row);
            }
        }
        Ok(deleted)
    }
}

fn count(db: &Connection, table: &str) -> Result<usize> {
    let rows: u32 = db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))?;
    Ok(rows as usize)
}

/// The end of the period that begins at `since`. A row from the future was written by a wrong clock.
/// It must not count as recent, so the period ends a minute from now. Only "all time" has no end.
fn until(since: UnixTime) -> UnixTime {
    UnixTime(if since == UnixTime::default() { i64::MAX } else { UnixTime::now().0 + 60_000 })
}

/// The rank of each of `rows`, which are best first. Equals share one, as in 1, 2, 2, 4.
fn ranks<T, S: PartialEq>(rows: &[T], score: impl Fn(&T) -> S) -> Vec<usize> {
    let mut ranks = Vec::with_capacity(rows.len());
    for equals in rows.chunk_by(|one, other| score(one) == score(other)) {
        ranks.resize(ranks.len() + equals.len(), ranks.len() + 1);
    }
    ranks
}
