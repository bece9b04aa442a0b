//! How much is kept, and what goes first. The disk and the memory follow the same rule.

use std::time::Duration;

use crate::visit::UnixTime;

/// The most rows that a table keeps, and so the most that are worth holding for it in memory.
pub(super) const MAX_ROWS: usize = 100_000;
/// Pruning spares this many of the most recent, so that a newcomer always finds room.
pub(super) const RECENT_ROWS: usize = 10_000;
/// How long after it was last seen a visit or a duel can be resumed.
pub(super) const VISIT_LIFE: Duration = Duration::from_hours(24);
/// How long the report keeps the entry of a player who is in no class.
pub(super) const REPORT_LIFE: Duration = Duration::from_hours(90 * 24);

/// What pruning needs to know of a row.
#[derive(Clone, Copy)]
pub(super) struct Prunable<K> {
    pub(super) key: K,
    /// How much play the row records. Rows from a flood record little, so they are deleted before
    /// real players' rows.
    pub(super) worth: i64,
    pub(super) time: UnixTime,
}

/// The `count` rows that go first: the expired, then those of least worth, then the oldest.
pub(super) fn least_valuable<K>(
    mut rows: Vec<Prunable<K>>,
    count: usize,
    life: Duration,
) -> Vec<Prunable<K>> {
    let Some(older) = rows.len().checked_sub(RECENT_ROWS) else { return Vec::new() };
    rows.select_nth_unstable_by_key(older, |row| row.time);
    rows.truncate(older);
    if count < older {
        let expiry = UnixTime::ago(life);
        rows.select_nth_unstable_by_key(count, |it| (it.time >= expiry, it.worth, it.time));
        rows.truncate(count);
    }
    rows
}
