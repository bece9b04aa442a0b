//! What all sessions share. None of it is the state of a game.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::game::{Opponent, Player, Variant};
use crate::leave::Leave;
use crate::store::{StoreHandle, Visits};
use crate::telemetry::Metrics;

/// The settings that the dialogue follows.
#[derive(Clone, Copy)]
pub(crate) struct HouseRules {
    pub(crate) variant: Variant,
    pub(crate) opponent: Opponent,
    /// Players get this seed and the ones after it, in the order that they join.
    pub(crate) first_seed: Option<u64>,
    pub(crate) shutdown_grace: Duration,
}

pub(crate) struct Shared {
    pub(crate) rules: HouseRules,
    pub(crate) scores: Option<StoreHandle>,
    pub(crate) visits: Visits,
    pub(crate) metrics: Metrics,
    seeds_given: AtomicU64,
    sessions_begun: AtomicU64,
}

impl Shared {
    pub(crate) fn new(rules: HouseRules, scores: Option<StoreHandle>, metrics: Metrics) -> Self {
        metrics.endings.declare(Leave::ALL.map(Leave::label));
        metrics.games.declare(Player::BOTH.map(Player::label));
        let visits = Visits::new(scores.clone());
        Self { rules, visits, scores, metrics, seeds_given: 0.into(), sessions_begun: 0.into() }
    }

    pub(super) fn next_seed(&self) -> u64 {
        let next =
            |first: u64| first.wrapping_add(self.seeds_given.fetch_add(1, Ordering::Relaxed));
        self.rules.first_seed.map_or_else(rand::random, next)
    }

    pub(super) fn next_session(&self) -> u64 {
        self.sessions_begun.fetch_add(1, Ordering::Relaxed) + 1
    }
}
