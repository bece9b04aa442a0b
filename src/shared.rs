//! What all sessions and web requests of one server share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::game::Seat;
use crate::limits::StudentsToday;
use crate::store::{Duels, StoreHandle, Visits, visits_and_duels};
use crate::telemetry::Metrics;
use crate::terminal::Leave;
use crate::visit::Preferences;

/// The settings that the dialogue follows.
pub(crate) struct DialogueSettings {
    /// What a new player starts with.
    pub(crate) preferences: Preferences,
    /// Players get this seed and the ones after it, in the order that they join.
    pub(crate) first_seed: Option<u64>,
    pub(crate) shutdown_grace: Duration,
    /// The operator's own lines for the introduction.
    pub(crate) welcome: Vec<String>,
}

pub(crate) struct Shared {
    pub(crate) settings: DialogueSettings,
    /// There is none with `no_scores`, or on the console.
    pub(crate) store: Option<StoreHandle>,
    pub(crate) visits: Visits,
    pub(crate) duels: Duels,
    pub(crate) students_today: StudentsToday,
    pub(crate) metrics: Metrics,
    seeds_given: AtomicU64,
    sessions_begun: AtomicU64,
}

impl Shared {
    pub(crate) fn new(
        settings: DialogueSettings,
        store: Option<StoreHandle>,
        metrics: Metrics,
    ) -> Self {
        metrics.endings.declare(Leave::WITH_OWN_LABEL.map(Leave::label));
        metrics.games.declare(Seat::BOTH.map(Seat::against_nimatron));
        let (visits, duels) = visits_and_duels(store.clone());
        Self {
            settings,
            store,
            visits,
            duels,
            students_today: StudentsToday::new(),
            metrics,
            seeds_given: 0.into(),
            sessions_begun: 0.into(),
        }
    }

    pub(crate) fn next_seed(&self) -> u64 {
        match self.settings.first_seed {
            Some(first) => first.wrapping_add(self.seeds_given.fetch_add(1, Ordering::Relaxed)),
            None => rand::random(),
        }
    }

    /// The number by which the log knows a new session.
    pub(crate) fn next_session(&self) -> u64 {
        self.sessions_begun.fetch_add(1, Ordering::Relaxed) + 1
    }
}
