//! What outlives a session: each opponent's tally, and a row for each name.

mod batch;
mod keeper;
mod queries;
mod store;

use std::time::{Duration, SystemTime};

use serde::{Serialize, Serializer};

pub(crate) use batch::Outcome;
pub(crate) use keeper::{Keeper, KeeperError};
pub(crate) use store::{Store, StoreError};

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

impl Board {
    pub(crate) fn tally(&self, opponent: Opponent) -> String {
        let (name, human, nimatron) = (opponent.name(), self.human_wins, self.nimatron_wins);
        format!("All games against {name}: players {human}, Nimatron {nimatron}")
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) wins: i64,
    pub(crate) losses: i64,
    pub(crate) best_streak: i64,
    pub(crate) last_played: UnixTime,
}

/// Whole seconds since 1970. Shown as RFC 3339, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct UnixTime(i64);

impl UnixTime {
    const END_OF_YEAR_9999: i64 = 253_402_300_799;

    pub(crate) fn ago(age: Duration) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(now.saturating_sub(age).as_secs().cast_signed())
    }
}

impl std::fmt::Display for UnixTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let seconds = self.0.clamp(0, Self::END_OF_YEAR_9999).cast_unsigned();
        humantime::format_rfc3339(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).fmt(f)
    }
}

impl Serialize for UnixTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
