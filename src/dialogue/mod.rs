//! The conversation with one player. It does not know what kind of stream it is on.
//!
//! Start at `play.rs`. A `Connection` is all that there is until `greeting.rs` has a name or a
//! code. From then on it is part of a `Session`, which has a visit.

mod actions;
mod commands;
mod connection;
mod duel;
mod greeting;
mod play;
mod read;
mod recorder;
mod say;
mod session;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub(crate) use play::converse;
pub(crate) use recorder::Caller;
pub(crate) use say::{NAME_PROMPT, refuse, tally};

use duel::Duels;

use crate::game::Seat;
use crate::store::{StoreHandle, Visits};
use crate::telemetry::Metrics;
use crate::terminal::Leave;
use crate::visit::Preferences;

/// The settings that the dialogue follows.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// What a new player starts with.
    pub(crate) preferences: Preferences,
    /// Players get this seed and the ones after it, in the order that they join.
    pub(crate) first_seed: Option<u64>,
    pub(crate) shutdown_grace: Duration,
}

/// What all sessions share.
pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) store: Option<StoreHandle>,
    pub(crate) visits: Visits,
    duels: Duels,
    pub(crate) metrics: Metrics,
    seeds_given: AtomicU64,
    sessions_begun: AtomicU64,
}

impl Shared {
    pub(crate) fn new(settings: Settings, store: Option<StoreHandle>, metrics: Metrics) -> Self {
        metrics.endings.declare(Leave::ALL.map(Leave::label));
        metrics.games.declare(Seat::BOTH.map(Seat::label));
        let (visits, duels) = (Visits::new(store.clone()), Duels::new(store.clone()));
        Self {
            settings,
            visits,
            duels,
            store,
            metrics,
            seeds_given: 0.into(),
            sessions_begun: 0.into(),
        }
    }

    fn next_seed(&self) -> u64 {
        let next =
            |first: u64| first.wrapping_add(self.seeds_given.fetch_add(1, Ordering::Relaxed));
        self.settings.first_seed.map_or_else(rand::random, next)
    }

    fn next_session(&self) -> u64 {
        self.sessions_begun.fetch_add(1, Ordering::Relaxed) + 1
    }
}
