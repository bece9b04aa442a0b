//! What outlives a session: each opponent's tally, and a row for each name.

mod batch;
mod keeper;
mod queries;
mod store;

use serde::Serialize;

pub(crate) use keeper::{Keeper, KeeperError};
pub(crate) use store::{Store, StoreError};

use crate::clock::UnixTime;
use crate::game::Opponent;

/// The most rows that the file keeps, for all opponents together.
const MAX_ROWS: u32 = 100_000;
/// How many of each opponent's rows are shown to players, and safe from pruning.
const BEST: i64 = 10;

/// A board for each of [`Opponent::ALL`].
type Boards = [Board; Opponent::ALL.len()];

/// One opponent's scores. As JSON, this is the output of `nimatron scores --json`.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Board {
    pub(crate) human_wins: i64,
    pub(crate) nimatron_wins: i64,
    /// The best first.
    pub(crate) players: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) wins: i64,
    pub(crate) losses: i64,
    pub(crate) best_streak: i64,
    pub(crate) last_played: UnixTime,
}
