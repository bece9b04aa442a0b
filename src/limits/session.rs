//! The limits on one session: its time-outs, and how long each of its lines must wait.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::address::Budget;
use super::throttle::Throttle;

/// How many lines a session may send at once, before its rate applies.
const SESSION_BURST: u32 = 2000;
/// The allowance: lines a second that a session may send even when its address's budget is spent.
/// It keeps a bot from slowing the moves of a class that shares its address.
const ALLOWANCE: u32 = 3;
const ALLOWANCE_BURST: u32 = 6;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) name_timeout: Duration,
    pub(crate) idle_timeout: Duration,
    /// 0 means no limit.
    pub(crate) lines_per_second: u32,
}

impl Limits {
    /// Long enough to mean never, and short enough to add to any instant.
    pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(366 * 24 * 60 * 60);

    /// For the console, where there is nobody to guard against.
    pub(crate) const NONE: Self = Self {
        name_timeout: Self::LONGEST_WAIT,
        idle_timeout: Self::LONGEST_WAIT,
        lines_per_second: 0,
    };
}

/// Decides when a session's input may be handled. Input that comes too fast waits, and is not lost.
pub(crate) struct Pace {
    /// The session's own top rate, `max_lines_per_second`.
    session: Throttle,
    allowance: Throttle,
    budget: Option<Arc<Budget>>,
}

impl Pace {
    pub(crate) fn new(lines_per_second: u32, budget: Option<Arc<Budget>>) -> Self {
        // The allowance starts empty. Otherwise a bot could get free lines by reconnecting.
        let mut allowance = Throttle::new(ALLOWANCE, ALLOWANCE_BURST);
        allowance.set_tokens(Instant::now(), 0);
        Self { session: Throttle::new(lines_per_second, SESSION_BURST), allowance, budget }
    }

    /// The address whose budget the session draws on, unless budgets are off.
    pub(crate) fn address(&self) -> Option<IpAddr> {
        self.budget.as_ref().map(|budget| budget.address)
    }

    /// Pays for one line, and returns the time at which it may be handled.
    ///
    /// Every line counts against the session's top rate. It is also paid for from either the
    /// session's allowance or the address's budget, whichever can pay sooner.
    pub(crate) fn line(&mut self, now: Instant) -> Instant {
        let due = self.session.reserve(now, 1);
        let Some(budget) = &self.budget else { return due };
        let own = self.allowance.due(now, 1);
        let shared = if own > now { budget.lines(1, now, own) } else { None };
        due.max(shared.unwrap_or_else(|| self.allowance.reserve(now, 1)))
    }

    /// Pays for a name or a resume from the address's budget, and returns the time at which it may
    /// be handled. The allowance is set to one second's worth, so that the first moves need not wait.
    pub(crate) fn name(&mut self, now: Instant) -> Instant {
        self.allowance.set_tokens(now, ALLOWANCE);
        self.budget.as_ref().map_or(now, |budget| budget.name(now))
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::{sleep, sleep_until};

    use super::*;
    use crate::limits::Budgets;

    const SECOND: Duration = Duration::from_secs(1);

    fn budget(rate: u32, sessions: u32) -> Option<Arc<Budget>> {
        Budgets::new(rate, sessions, Default::default()).of([192, 0, 2, 1].into())
    }

    /// How many times `pay` gets through in each of three seconds, on a new connection every time.
    async fn reconnecting(
        budget: Option<Arc<Budget>>,
        pay: fn(&mut Pace, Instant) -> Instant,
    ) -> [u32; 3] {
        let start = Instant::now();
        let mut counts = [0; 3];
        loop {
            let due = pay(&mut Pace::new(200, budget.clone()), Instant::now());
            match counts.get_mut((due - start).as_secs() as usize) {
                Some(count) => *count += 1,
                None => return counts,
            }
            if due > Instant::now() {
                sleep_until(due).await;
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn reconnecting_renews_nothing_and_either_setting_scales_the_budget() {
        for (rate, sessions, lines, names) in
            [(200, 256, 1000, 50), (400, 256, 2000, 100), (200, 576, 2000, 100)]
        {
            assert_eq!(
                reconnecting(budget(rate, sessions), Pace::line).await,
                [21 * lines - 1, lines, lines]
            );
            assert_eq!(
                reconnecting(budget(rate, sessions), Pace::name).await,
                [21 * names - 1, names, names]
            );
        }
        assert!(budget(0, 256).is_none() && budget(200, 0).is_none());
        let mut largest = Pace::new(u32::MAX, budget(u32::MAX, u32::MAX));
        assert_eq!(largest.line(Instant::now()), Instant::now());
    }

    #[tokio::test(start_paused = true)]
    async fn a_class_is_never_slowed_on_arrival_or_beside_a_bot() {
        let budget = budget(200, 256);
        let mut class: Vec<_> = (0..256).map(|_| Pace::new(200, budget.clone())).collect();
        let now = Instant::now();
        assert!(class.iter_mut().all(|pace| pace.line(now) == now && pace.name(now) == now));
        for _ in 0..100 {
            sleep(SECOND / 3).await;
            let now = Instant::now();
            while budget.as_ref().unwrap().lines(1, now, now + SECOND).is_some() {}
            assert!(class.iter_mut().all(|pace| pace.line(now) == now));
        }
        let now = Instant::now();
        let waits = [(); 9].map(|()| class[0].line(now) - now);
        assert!(waits[8] > SECOND / 2, "more than the allowance must wait");
    }
}
