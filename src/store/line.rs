//! A line of the report: how one visit has gone in one variant.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::game::Variant;
use crate::visit::UnixTime;

/// How far back `/recent` and the class board look.
pub(super) const RECENT: Duration = Duration::from_hours(1);

/// Its fields, in this order, are the keys and columns of `nimatron report`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Line {
    pub(crate) name: String,
    pub(crate) variant: String,
    /// When the visit began.
    pub(crate) started: UnixTime,
    pub(crate) last_played: UnixTime,
    pub(crate) wins: i64,
    pub(crate) losses: i64,
    pub(crate) hints: i64,
    pub(crate) chances: i64,
    pub(crate) found: i64,
    pub(crate) best_run: i64,
}

/// A snapshot of the recent lines that players may see, best first. All who ask share it.
#[derive(Clone, Default)]
pub(crate) struct Recent(pub(super) Arc<[Line]>);

impl Recent {
    pub(crate) fn lines(
        &self,
        variant: Variant,
        started_since: UnixTime,
    ) -> impl Iterator<Item = &Line> + Clone {
        let played_since = UnixTime::ago(RECENT);
        self.0.iter().filter(move |line| {
            line.started >= started_since
                && line.last_played >= played_since
                && line.variant == variant.name()
        })
    }
}
