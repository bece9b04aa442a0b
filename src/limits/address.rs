//! What one address may ask of the server, over all of its connections, past and present.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use tokio::time::Instant;
use tracing::warn;

use super::throttle::{Throttle, Warnings};

/// An address gets the rate of one session, and as much again for every this many that it may have.
const SESSIONS_TO_A_SHARE: u64 = 64;
/// A name or a resume costs a row on disk, so it is worth this many lines.
const LINES_TO_A_NAME: u32 = 20;
const BURST_SECONDS: u32 = 20;
/// Twice a session's burst, so that one always fits however low the rate.
const LEAST_BURST: u32 = 4000;
const WARNING_PERIOD: Duration = Duration::from_mins(1);
/// How many addresses a sweep remembers, besides those that are connected.
const MOST_REMEMBERED: usize = 16_384;
const FIRST_SWEEP: usize = 256;

/// An IPv4 peer of a dual-stack socket arrives as `::ffff:a.b.c.d`. This gives `a.b.c.d`.
pub(crate) fn canonical(peer: SocketAddr) -> SocketAddr {
    SocketAddr::new(peer.ip().to_canonical(), peer.port())
}

/// One IPv6 customer has a whole /64 of addresses.
pub(crate) fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

pub(crate) fn is_proxy(proxies: &[IpNet], address: IpAddr) -> bool {
    proxies.iter().any(|network| network.contains(&address.to_canonical()))
}

/// The table of each address's budget. It outlasts connections, and is bounded.
pub(crate) struct Budgets {
    rates: Option<Arc<Rates>>,
    table: Mutex<Table>,
}

/// What every address's budget has in common.
struct Rates {
    lines_per_second: u32,
    sessions: u32,
    slowed: Counter,
    warnings: Warnings,
}

#[derive(Default)]
struct Table {
    by_network: HashMap<IpAddr, Arc<Budget>>,
    /// Twice the size after the last sweep, so that sweeping costs little for each newcomer.
    sweep_at: usize,
}

impl Budgets {
    /// From `max_lines_per_second` and `max_sessions_per_ip`. Either at 0 turns budgets off.
    pub(crate) fn new(session_rate: u32, sessions: u32, slowed: Counter) -> Self {
        let shares = SESSIONS_TO_A_SHARE + u64::from(sessions);
        let rate = u64::from(session_rate).saturating_mul(shares) / SESSIONS_TO_A_SHARE;
        let lines_per_second = rate.try_into().unwrap_or(u32::MAX);
        let rates = Rates { lines_per_second, sessions, slowed, warnings: Warnings::new() };
        let rates = (session_rate > 0 && sessions > 0).then(|| Arc::new(rates));
        Self { rates, table: Mutex::default() }
    }

    /// `None` if the settings turn budgets off.
    pub(crate) fn of(&self, address: IpAddr) -> Option<Arc<Budget>> {
        let (rates, network) = (self.rates.as_ref()?, network(address));
        let mut table = self.table.lock();
        if table.by_network.len() >= table.sweep_at {
            table.sweep();
        }
        let budget = table
            .by_network
            .entry(network)
            .or_insert_with(|| Arc::new(Budget::new(network, rates)));
        Some(Arc::clone(budget))
    }
}

impl Table {
    /// Forgets the absent addresses that owe nothing and, if too many are left, those that owe least.
    fn sweep(&mut self) {
        let absent = |budget: &Arc<Budget>| Arc::strong_count(budget) == 1;
        let mut debts: Vec<_> =
            self.by_network.values().filter(|it| absent(it)).map(|it| it.full_at()).collect();
        let forgiven = match debts.len().checked_sub(MOST_REMEMBERED + 1) {
            Some(index) => Instant::now().max(*debts.select_nth_unstable(index).1),
            None => Instant::now(),
        };
        self.by_network.retain(|_, budget| !absent(budget) || budget.full_at() > forgiven);
        self.sweep_at = (2 * self.by_network.len()).max(FIRST_SWEEP);
    }
}

pub(crate) struct Budget {
    address: IpAddr,
    rates: Arc<Rates>,
    balance: Mutex<Balance>,
}

struct Balance {
    lines: Throttle,
    names: Throttle,
    next_warning: Instant,
}

impl Budget {
    fn new(address: IpAddr, rates: &Arc<Rates>) -> Self {
        let throttle = |rate: u32, least_burst: u32| {
            Throttle::new(rate, rate.saturating_mul(BURST_SECONDS).max(least_burst))
        };
        let balance = Balance {
            lines: throttle(rates.lines_per_second, LEAST_BURST),
            // However low the rate, a whole class's arrival fits.
            names: throttle(
                rates.lines_per_second.div_ceil(LINES_TO_A_NAME),
                rates.sessions.saturating_mul(2),
            ),
            next_warning: Instant::now(),
        };
        Self { address, rates: Arc::clone(rates), balance: Mutex::new(balance) }
    }

    /// Draws `count` lines and tells when they are due, unless that would be after `latest`.
    pub(crate) fn lines(&self, count: u32, now: Instant, latest: Instant) -> Option<Instant> {
        let mut balance = self.balance.lock();
        let due = balance.lines.due(now, count);
        self.report(&mut balance, now, due);
        (due <= latest).then(|| balance.lines.reserve(now, count))
    }

    /// Draws a name or a resume, and tells when it is due.
    pub(super) fn name(&self, now: Instant) -> Instant {
        let mut balance = self.balance.lock();
        let due = balance.names.reserve(now, 1);
        self.report(&mut balance, now, due);
        due
    }

    /// From then on it is as good as new, and need not be kept.
    fn full_at(&self) -> Instant {
        let balance = self.balance.lock();
        balance.lines.full_at().max(balance.names.full_at())
    }

    fn report(&self, balance: &mut Balance, now: Instant, due: Instant) {
        if due <= now {
            return;
        }
        self.rates.slowed.inc();
        if now >= balance.next_warning {
            balance.next_warning = now + WARNING_PERIOD;
            if let Some(suppressed) = self.rates.warnings.permit() {
                warn!(target: "nimatron::terminal", address = %self.address, suppressed, "slowing an address");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_table_is_bounded_and_forgets_neither_a_player_nor_the_worst_debtor() {
        let (budgets, now) = (Budgets::new(200, 256, Counter::default()), Instant::now());
        let of = |number| budgets.of(Ipv4Addr::from_bits(number).into()).unwrap();
        let player = of(0);
        while of(1).lines(1, now, now).is_some() {}
        for number in 2..100_000 {
            of(number).lines(1, now, now).unwrap();
            assert!(budgets.table.lock().by_network.len() <= 2 * (MOST_REMEMBERED + 2));
        }
        assert!(Arc::ptr_eq(&player, &of(0)));
        assert_eq!(of(1).lines(1, now, now), None);
    }
}
