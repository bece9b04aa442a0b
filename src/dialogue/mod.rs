//! The conversation with one player. It does not know what kind of stream it is on.

mod answer;
mod command;
mod name;
mod narrator;
mod obey;
mod question;
mod session;
#[cfg(test)]
mod tests;
mod wording;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub(crate) use name::caseless;
pub(crate) use session::converse;
pub(crate) use wording::{GOODBYE, NAME_PROMPT};

use crate::game::{Opponent, Player};
use crate::scores::Keeper;
use crate::telemetry::Metrics;
use crate::terminal::Leave;

/// What all sessions share. None of it is the state of a game.
pub(crate) struct House {
    opponent: Opponent,
    next_seed: Option<AtomicU64>,
    next_session: AtomicU64,
    pub(crate) shutdown_grace: Duration,
    pub(crate) scores: Option<Arc<Keeper>>,
    pub(crate) metrics: Metrics,
}

impl House {
    /// With a `first_seed`, players get that seed and the ones after it, in the order they join.
    pub(crate) fn new(opponent: Opponent, first_seed: Option<u64>) -> Self {
        let metrics = Metrics::new();
        metrics.endings.declare(Leave::ALL.map(Leave::label));
        metrics.games.declare([Player::Human, Player::Nimatron].map(narrator::label));
        Self {
            opponent,
            next_seed: first_seed.map(AtomicU64::new),
            next_session: AtomicU64::new(1),
            shutdown_grace: Duration::ZERO,
            scores: None,
            metrics,
        }
    }

    fn seed(&self) -> u64 {
        let next = |seed: &AtomicU64| seed.fetch_add(1, Ordering::Relaxed);
        self.next_seed.as_ref().map_or_else(rand::random, next)
    }

    fn session_id(&self) -> u64 {
        self.next_session.fetch_add(1, Ordering::Relaxed)
    }
}
