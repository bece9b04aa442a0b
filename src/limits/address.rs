//! The budget of an address: how fast all of its connections together may send.
//!
//! A budget has two rates. One is for lines. The other, lower, is for "names": the requests that
//! cost a row on disk or could guess at a code, such as a name, a resume or `/join`. A budget
//! outlasts the address's connections, so that reconnecting does not renew it.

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

/// An address may send as fast as one session, plus as much again for every 64 sessions that it may
/// hold. By default that is 200 * (1 + 256 / 64) = 1,000 lines a second.
const SESSIONS_TO_A_SHARE: u64 = 64;
/// A name or a resume costs a row on disk, so it is worth this many lines.
const LINES_TO_A_NAME: u32 = 20;
/// An address that has been quiet may send this many seconds' worth at once.
const BURST_SECONDS: u32 = 20;
/// The smallest burst of lines. It is twice a session's burst, so that however low the rate is set,
/// one session's burst is never slowed by its address.
const LEAST_BURST: u32 = 4000;
const WARNING_PERIOD: Duration = Duration::from_mins(1);
/// The most addresses without a connection whose budgets are kept by a sweep of the table.
const MOST_REMEMBERED: usize = 16_384;
/// A table smaller than this is not worth sweeping.
const FIRST_SWEEP: usize = 256;

/// An IPv4 peer of a dual-stack socket arrives as `::ffff:a.b.c.d`. This gives `a.b.c.d`.
pub(crate) fn canonical(peer: SocketAddr) -> SocketAddr {
    SocketAddr::new(peer.ip().to_canonical(), peer.port())
}

/// What the limits count as one address: an IPv4 address, or the /64 of an IPv6 address. One IPv6
/// customer has a whole /64, and could otherwise take a new address for each connection.
pub(crate) fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

pub(crate) fn is_proxy(proxies: &[IpNet], address: IpAddr) -> bool {
    proxies.iter().any(|network| network.contains(&address.to_canonical()))
}

/// Every address's budget. The table is swept as it grows, so its size is bounded.
pub(crate) struct Budgets {
    /// `None` if the settings turn budgets off.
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
    /// The size at which to sweep next. It is twice the size that the last sweep left, so that
    /// sweeps are rare and cost little for each new address.
    sweep_at: usize,
}

impl Budgets {
    /// `session_rate` is `max_lines_per_second`, and `sessions` is `max_sessions_per_ip`. If either
    /// is 0, there are no budgets.
    pub(crate) fn new(session_rate: u32, sessions: u32, slowed: Counter) -> Self {
        let shares = SESSIONS_TO_A_SHARE + u64::from(sessions);
        let rate = u64::from(session_rate).saturating_mul(shares) / SESSIONS_TO_A_SHARE;
        let lines_per_second = rate.try_into().unwrap_or(u32::MAX);
        let rates = Rates { lines_per_second, sessions, slowed, warnings: Warnings::new() };
        let rates = (session_rate > 0 && sessions > 0).then(|| Arc::new(rates));
        Self { rates, table: Mutex::default() }
    }

    /// The budget of `address`, or `None` if the settings turn budgets off.
    pub(crate) fn of(&self, address: IpAddr) -> Option<Arc<Budget>> {
        let rates = self.rates.as_ref()?;
        let network = network(address);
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
    /// Forgets the addresses that have no connection and whose budgets have filled up again.
    ///
    /// If more than [`MOST_REMEMBERED`] unconnected addresses would remain, it also forgets those
    /// whose budgets are nearest to full. So the heaviest senders are the last to be forgotten.
    fn sweep(&mut self) {
        // Each connection holds a clone of its budget. With no connection, only the table has it.
        let absent = |budget: &Arc<Budget>| Arc::strong_count(budget) == 1;
        let mut debts: Vec<_> =
            self.by_network.values().filter(|it| absent(it)).map(|it| it.full_at()).collect();
        // A budget that will be full by this instant is forgotten.
        let forgiven = match debts.len().checked_sub(MOST_REMEMBERED + 1) {
            Some(index) => Instant::now().max(*debts.select_nth_unstable(index).1),
            None => Instant::now(),
        };
        self.by_network.retain(|_, budget| !absent(budget) || budget.full_at() > forgiven);
        self.sweep_at = (2 * self.by_network.len()).max(FIRST_SWEEP);
    }
}

/// One address's budget, shared by all of its connections.
pub(crate) struct Budget {
    pub(super) address: IpAddr,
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
            // The burst is at least two names for each session that the address may hold, so that
            // a whole class can arrive at once however low the rate is set.
            names: throttle(
                rates.lines_per_second.div_ceil(LINES_TO_A_NAME),
                rates.sessions.saturating_mul(2),
            ),
            next_warning: Instant::now(),
        };
        Self { address, rates: Arc::clone(rates), balance: Mutex::new(balance) }
    }

    /// Takes `count` lines from the budget, and returns the time at which they may be handled.
    /// If that would be after `latest`, it takes nothing and returns `None`.
    pub(crate) fn lines(&self, count: u32, now: Instant, latest: Instant) -> Option<Instant> {
        let mut balance = self.balance.lock();
        let due = balance.lines.due(now, count);
        self.report(&mut balance, now, due);
        (due <= latest).then(|| balance.lines.reserve(now, count))
    }

    /// Takes one name from the budget, and returns the time at which it may be handled.
    pub(super) fn name(&self, now: Instant) -> Instant {
        let mut balance = self.balance.lock();
        let due = balance.names.reserve(now, 1);
        self.report(&mut balance, now, due);
        due
    }

    /// When the budget will have filled up again. After that, forgetting it changes nothing.
    fn full_at(&self) -> Instant {
        let balance = self.balance.lock();
        balance.lines.full_at().max(balance.names.full_at())
    }

    /// If the address has to wait, counts that in the metrics, and warns at most once a minute.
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
        let budgets = Budgets::new(200, 256, Counter::default());
        let now = Instant::now();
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
