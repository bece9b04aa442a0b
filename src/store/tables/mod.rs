//! The SQL, a file for each subject. A player's text only ever travels as a parameter.

pub(super) mod boards;
pub(super) mod classes;
pub(super) mod corrections;
pub(super) mod duels;
pub(super) mod entries;
pub(super) mod expiring;
pub(super) mod hidden;
pub(super) mod key;
pub(super) mod lessons;
pub(super) mod marks;
pub(super) mod ranks;
pub(super) mod report;
pub(super) mod standing;
pub(super) mod visits;

use rusqlite::{Connection, Result};

use crate::visit::UnixTime;

fn count(db: &Connection, table: &str) -> Result<usize> {
    let rows: u32 = db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))?;
    Ok(rows as usize)
}

/// The end of the period that begins at `since`. A row from the future was written by a wrong clock.
/// It must not count as recent, so the period ends a minute from now. Only "all time" has no end.
pub(super) fn until(since: UnixTime) -> UnixTime {
    UnixTime(if since == UnixTime::default() { i64::MAX } else { UnixTime::now().0 + 60_000 })
}

/// The rank of each of `rows`, which are best first. Equals share one, as in 1, 2, 2, 4.
fn shared_ranks<T, S: PartialEq>(rows: &[T], score: impl Fn(&T) -> S) -> Vec<usize> {
    let mut ranks = Vec::with_capacity(rows.len());
    for equals in rows.chunk_by(|one, other| score(one) == score(other)) {
        ranks.resize(ranks.len() + equals.len(), ranks.len() + 1);
    }
    ranks
}
