//! What one address may ask of the server, over all of its connections, past and present.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use tokio::time::Instant;
use tracing::warn;

use super::limits::SESSION_BURST;
use crate::throttle::Throttle;
use crate::warnings::Warnings;

/// An address gets the rate of one session, and as much again for every this many seats.
const SEATS_TO_A_SHARE: u64 = 64;
/// A name or a resume costs a row on disk, so it is worth this many lines.
const LINES_TO_A_NAME: u32 = 20;
const BURST_SECONDS: u32 = 20;
const WARNING_PERIOD: Duration = Duration::from_mins(1);

/// What every address's budget has in common.
pub(crate) struct Terms {
    lines_per_second: u32,
    seats: u32,
    slowed: Counter,
    warnings: Warnings,
}

impl Terms {
    /// From `max_lines_per_second` and `max_sessions_per_ip`. `None` if either is 0.
    pub(crate) fn new(session_rate: u32, seats: u32, slowed: Counter) -> Option<Arc<Self>> {
        let rate = u64::from(session_rate).saturating_mul(SEATS_TO_A_SHARE + u64::from(seats))
            / SEATS_TO_A_SHARE;
        let lines_per_second = rate.try_into().unwrap_or(u32::MAX);
        (session_rate > 0 && seats > 0)
            .then(|| Arc::new(Self { lines_per_second, seats, slowed, warnings: Warnings::new() }))
    }
}

pub(crate) struct Budget {
    address: IpAddr,
    terms: Arc<Terms>,
    balance: Mutex<Balance>,
}

struct Balance {
    lines: Throttle,
    names: Throttle,
    next_warning: Instant,
}

impl Budget {
    pub(crate) fn new(address: IpAddr, terms: &Arc<Terms>) -> Self {
        let throttle = |rate: u32, least_burst: u32| {
            Throttle::new(rate, rate.saturating_mul(BURST_SECONDS).max(least_burst))
        };
        // However low the rate, one session's burst fits, and so does a whole class's arrival.
        let balance = Balance {
            lines: throttle(terms.lines_per_second, 2 * SESSION_BURST),
            names: throttle(
                terms.lines_per_second.div_ceil(LINES_TO_A_NAME),
                terms.seats.saturating_mul(2),
            ),
            next_warning: Instant::now(),
        };
        Self { address, terms: Arc::clone(terms), balance: Mutex::new(balance) }
    }

    /// Draws a line and tells when it is due, unless that would be after `latest`.
    pub(crate) fn line(&self, now: Instant, latest: Instant) -> Option<Instant> {
        let mut balance = self.balance.lock();
        let due = balance.lines.due(now);
        self.report(&mut balance, now, due);
        (due <= latest).then(|| balance.lines.reserve(now))
    }

    /// Draws a name or a resume, and tells when it is due.
    pub(super) fn name(&self, now: Instant) -> Instant {
        let mut balance = self.balance.lock();
        let due = balance.names.reserve(now);
        self.report(&mut balance, now, due);
        due
    }

    /// From then on it is as good as new, and need not be kept.
    pub(crate) fn full_at(&self) -> Instant {
        let balance = self.balance.lock();
        balance.lines.full_at().max(balance.names.full_at())
    }

    fn report(&self, balance: &mut Balance, now: Instant, due: Instant) {
        if due <= now {
            return;
        }
        self.terms.slowed.inc();
        if now >= balance.next_warning {
            balance.next_warning = now + WARNING_PERIOD;
            if let Some(suppressed) = self.terms.warnings.permit() {
                warn!(address = %self.address, suppressed, "slowing an address");
            }
        }
    }
}
