//! When one session's input is due: by its own rate, and by its address's budget.

use std::sync::Arc;

use tokio::time::Instant;

use super::budget::Budget;
use super::limits::SESSION_BURST;
use crate::throttle::Throttle;

/// Lines a second that are a session's own, whatever the rest of its address does.
const ALLOWANCE: u32 = 3;
const ALLOWANCE_BURST: u32 = 6;

pub(super) struct Pace {
    session: Throttle,
    allowance: Throttle,
    budget: Option<Arc<Budget>>,
}

impl Pace {
    pub(super) fn new(lines_per_second: u32, budget: Option<Arc<Budget>>) -> Self {
        // It starts empty, or reconnecting would renew it for nothing.
        let mut allowance = Throttle::new(ALLOWANCE, ALLOWANCE_BURST);
        allowance.set_tokens(Instant::now(), 0);
        Self { session: Throttle::new(lines_per_second, SESSION_BURST), allowance, budget }
    }

    /// Pays for a line from whichever has it first: the allowance or the address.
    pub(super) fn line(&mut self, now: Instant) -> Instant {
        let due = self.session.reserve(now);
        let Some(budget) = &self.budget else { return due };
        let own = self.allowance.due(now);
        let shared = if own > now { budget.line(now, own) } else { None };
        due.max(shared.unwrap_or_else(|| self.allowance.reserve(now)))
    }

    /// Pays for a name or a resume, which brings a second's allowance with it.
    pub(super) fn name(&mut self, now: Instant) -> Instant {
        self.allowance.set_tokens(now, ALLOWANCE);
        self.budget.as_ref().map_or(now, |budget| budget.name(now))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::time::{sleep, sleep_until};

    use super::*;
    use crate::terminal::Terms;

    const SECOND: Duration = Duration::from_secs(1);

    fn budget(rate: u32, seats: u32) -> Option<Arc<Budget>> {
        let terms = Terms::new(rate, seats, Default::default())?;
        Some(Arc::new(Budget::new([192, 0, 2, 1].into(), &terms)))
    }

    /// How many times `pay` gets through in each of three seconds, on a new connection every time.
    async fn reconnecting(
        budget: Option<Arc<Budget>>,
        pay: fn(&mut Pace, Instant) -> Instant,
    ) -> [u32; 3] {
        let (start, mut counts) = (Instant::now(), [0; 3]);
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
        for (rate, seats, lines, names) in
            [(200, 256, 1000, 50), (400, 256, 2000, 100), (200, 576, 2000, 100)]
        {
            assert_eq!(
                reconnecting(budget(rate, seats), Pace::line).await,
                [21 * lines - 1, lines, lines]
            );
            assert_eq!(
                reconnecting(budget(rate, seats), Pace::name).await,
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
            while budget.as_ref().unwrap().line(now, now + SECOND).is_some() {}
            assert!(class.iter_mut().all(|pace| pace.line(now) == now));
        }
        let now = Instant::now();
        let waits = [(); 9].map(|()| class[0].line(now) - now);
        assert!(waits[8] > SECOND / 2, "more than the allowance must wait");
    }
}
