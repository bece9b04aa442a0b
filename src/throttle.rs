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

    /// Takes a token, or tells when there will be one.
    pub(crate) fn take(&mut self, now: Instant) -> Result<(), Instant> {
        let full_at = self.full_at.max(now) + self.interval;
        let wait = (full_at - now).saturating_sub(self.interval * self.burst);
        if !wait.is_zero() {
            return Err(now + wait);
        }
        self.full_at = full_at;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(throttle: &mut Throttle, now: Instant) -> usize {
        (0..100).take_while(|_| throttle.take(now).is_ok()).count()
    }

    #[test]
    fn a_burst_then_the_rate_and_never_more_than_a_burst_saved_up() {
        let mut throttle = Throttle::new(10, 30);
        let start = Instant::now();
        assert_eq!(tokens(&mut throttle, start), 30);
        assert_eq!(throttle.take(start), Err(start + Duration::from_millis(100)));
        assert_eq!(tokens(&mut throttle, start + Duration::from_secs(1)), 10);
        assert_eq!(tokens(&mut throttle, start + Duration::from_secs(999)), 30);
    }

    #[test]
    fn a_rate_of_zero_is_no_limit() {
        assert_eq!(tokens(&mut Throttle::new(0, 30), Instant::now()), 100);
    }
}
