//! A rate limit that allows a burst.

use std::time::Duration;

use tokio::time::Instant;

/// A token bucket kept as one instant: the time at which it will be full again.
pub(crate) struct Throttle {
    interval: Duration,
    burst: u32,
    full_at: Instant,
}

impl Throttle {
    /// A rate of 0 is no limit.
    pub(crate) fn new(per_second: u32, burst: u32) -> Self {
        Self {
            interval: Duration::from_secs(1).checked_div(per_second).unwrap_or_default(),
            burst,
            full_at: Instant::now(),
        }
    }

    /// When there will be a token: `now`, or later.
    pub(crate) fn due(&self, now: Instant) -> Instant {
        let debt = self.full_at.saturating_duration_since(now) + self.interval;
        now + debt.saturating_sub(self.interval * self.burst)
    }

    /// Takes the next token, and tells when it may be used. So those who wait form a queue.
    pub(crate) fn reserve(&mut self, now: Instant) -> Instant {
        let due = self.due(now);
        self.full_at = self.full_at.max(now) + self.interval;
        due
    }

    /// Takes a token only if there is one now.
    pub(crate) fn take(&mut self, now: Instant) -> bool {
        self.due(now) == now && self.reserve(now) == now
    }

    pub(crate) fn full_at(&self) -> Instant {
        self.full_at
    }

    pub(crate) fn set_tokens(&mut self, now: Instant, tokens: u32) {
        self.full_at = now + self.interval * self.burst.saturating_sub(tokens);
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
        assert_eq!(throttle.due(start), start + Duration::from_millis(100));
        assert_eq!(tokens(&mut throttle, start + Duration::from_secs(1)), 10);
        assert_eq!(tokens(&mut throttle, start + Duration::from_secs(999)), 30);
    }

    #[test]
    fn reservations_queue_up() {
        let (mut throttle, start) = (Throttle::new(10, 2), Instant::now());
        assert_eq!(
            [(); 4].map(|()| (throttle.reserve(start) - start).as_millis()),
            [0, 0, 100, 200]
        );
    }

    #[test]
    fn a_rate_of_zero_is_no_limit() {
        assert_eq!(tokens(&mut Throttle::new(0, 30), Instant::now()), 100);
    }
}
