//! A rate limit that allows a burst. It paces input, and the warnings that a stranger can cause.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

const WARNINGS_A_SECOND: u32 = 1;
const WARNING_BURST: u32 = 10;

/// A token bucket: it holds up to `burst` tokens, refills at a steady rate, and each use takes some.
///
/// It stores no count of tokens, only the time at which the bucket will be full again. Taking a
/// token moves that time later, so no timer is needed to refill it.
pub(super) struct Throttle {
    /// The time that one token takes to refill.
    nanoseconds: u32,
    burst: u32,
    full_at: Instant,
}

impl Throttle {
    /// A full bucket. A rate of 0 means no limit.
    pub(super) fn new(per_second: u32, burst: u32) -> Self {
        Self {
            nanoseconds: 1_000_000_000_u32.checked_div(per_second).unwrap_or(0),
            burst,
            full_at: Instant::now(),
        }
    }

    fn time_for(&self, tokens: u32) -> Duration {
        Duration::from_nanos(u64::from(self.nanoseconds) * u64::from(tokens))
    }

    /// When there will be this many tokens: `now`, or later.
    pub(super) fn due(&self, now: Instant, tokens: u32) -> Instant {
        let debt = self.full_at.saturating_duration_since(now) + self.time_for(tokens);
        now + debt.saturating_sub(self.time_for(self.burst))
    }

    /// Takes tokens, even ones that have not refilled yet, and returns when they may be used.
    /// Each later caller gets a later time, so those who wait are served in order.
    pub(super) fn reserve(&mut self, now: Instant, tokens: u32) -> Instant {
        let due = self.due(now, tokens);
        self.full_at = self.full_at.max(now) + self.time_for(tokens);
        due
    }

    /// Takes a token only if there is one now.
    fn take(&mut self, now: Instant) -> bool {
        self.due(now, 1) == now && self.reserve(now, 1) == now
    }

    pub(super) fn full_at(&self) -> Instant {
        self.full_at
    }

    pub(super) fn set_tokens(&mut self, now: Instant, tokens: u32) {
        self.full_at = now + self.time_for(self.burst.saturating_sub(tokens));
    }
}

/// Keeps a flood of warnings out of the log. It holds a throttle, and the number of warnings that
/// have been left out since the last was logged.
pub(crate) struct Warnings(Mutex<(Throttle, u64)>);

impl Warnings {
    pub(crate) fn new() -> Self {
        Self(Mutex::new((Throttle::new(WARNINGS_A_SECOND, WARNING_BURST), 0)))
    }

    /// `None` if this warning must be left out. Otherwise, how many were left out before it.
    pub(crate) fn permit(&self) -> Option<u64> {
        let (throttle, suppressed) = &mut *self.0.lock();
        if !throttle.take(Instant::now()) {
            *suppressed += 1;
            return None;
        }
        Some(std::mem::take(suppressed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(throttle: &mut Throttle, now: Instant) -> usize {
        (0..100).take_while(|_| throttle.take(now)).count()
    }

    #[test]
    fn a_burst_then_the_rate_and_never_more_than_a_burst_saved_up() {
        let mut throttle = Throttle::new(10, 30);
        let start = Instant::now();
        assert_eq!(tokens(&mut throttle, start), 30);
        assert_eq!(throttle.due(start, 1), start + Duration::from_millis(100));
        assert_eq!(tokens(&mut throttle, start + Duration::from_secs(1)), 10);
        assert_eq!(tokens(&mut throttle, start + Duration::from_secs(999)), 30);
    }

    #[test]
    fn reservations_queue_up() {
        let mut throttle = Throttle::new(10, 2);
        let start = Instant::now();
        assert_eq!(
            [1, 1, 1, 3].map(|tokens| (throttle.reserve(start, tokens) - start).as_millis()),
            [0, 0, 100, 400]
        );
    }

    #[test]
    fn a_rate_of_zero_is_no_limit() {
        assert_eq!(tokens(&mut Throttle::new(0, 30), Instant::now()), 100);
    }
}
