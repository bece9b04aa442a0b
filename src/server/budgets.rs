//! The table of each address's budget. It outlasts connections, and is bounded.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::address::network;
use crate::terminal::{Budget, Terms};

/// How many addresses a sweep remembers, besides those that are connected.
const MOST_REMEMBERED: usize = 16_384;
const FIRST_SWEEP: usize = 256;

pub(super) struct Budgets {
    terms: Option<Arc<Terms>>,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    by_network: HashMap<IpAddr, Arc<Budget>>,
    /// Twice the size after the last sweep, so that sweeping costs little for each newcomer.
    sweep_at: usize,
}

impl Budgets {
    pub(super) fn new(terms: Option<Arc<Terms>>) -> Self {
        Self { terms, table: Mutex::default() }
    }

    /// `None` if the settings turn budgets off.
    pub(super) fn of(&self, address: IpAddr) -> Option<Arc<Budget>> {
        let (terms, network) = (self.terms.as_ref()?, network(address));
        let mut table = self.table.lock();
        if table.by_network.len() >= table.sweep_at {
            table.sweep();
        }
        let budget = table
            .by_network
            .entry(network)
            .or_insert_with(|| Arc::new(Budget::new(network, terms)));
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

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_table_is_bounded_and_forgets_neither_a_player_nor_the_worst_debtor() {
        let (budgets, now) =
            (Budgets::new(Terms::new(200, 256, Default::default())), Instant::now());
        let of = |number| budgets.of(Ipv4Addr::from_bits(number).into()).unwrap();
        let player = of(0);
        while of(1).line(now, now).is_some() {}
        for number in 2..100_000 {
            of(number).line(now, now).unwrap();
            assert!(budgets.table.lock().by_network.len() <= 2 * (MOST_REMEMBERED + 2));
        }
        assert!(Arc::ptr_eq(&player, &of(0)));
        assert_eq!(of(1).line(now, now), None);
    }
}
