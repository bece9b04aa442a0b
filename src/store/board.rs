//! An all-time board: the tally of one variant against one opponent, and a row for each name.

use std::collections::HashMap;

use serde::Serialize;

use crate::game::{Opponent, Variant};
use crate::visit::UnixTime;

pub(super) type Contest = (Variant, Opponent);
pub(super) type Boards = HashMap<Contest, Board>;

pub(super) fn contests() -> impl Iterator<Item = Contest> {
    Variant::ALL.into_iter().flat_map(|variant| Opponent::ALL.map(|opponent| (variant, opponent)))
}

/// As JSON, this is the output of `nimatron scores --json`.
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
