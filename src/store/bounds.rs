//! How much is kept, on disk and on the way there.

/// The most rows that a table keeps, and so the most that are worth holding for it.
pub(super) const MAX_ROWS: usize = 100_000;
/// Pruning spares this many of the most recent.
pub(super) const RECENT_ROWS: usize = 10_000;
