//! Finished games that are not on disk yet, summed so that they take bounded memory.

use std::collections::HashMap;

use super::board::Contest;
use super::bounds::MAX_ROWS;
use crate::text::Name;
use crate::visit::Outcome;
use crate::visit::UnixTime;

/// What to add to a row. Sums and maxima come out the same in any order, so servers that share
/// a file need no other agreement.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) wins: i64,
    pub(super) losses: i64,
    pub(super) best_streak: u32,
    pub(super) last_played: UnixTime,
}

impl Change {
    fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.losses += other.losses;
        self.best_streak = self.best_streak.max(other.best_streak);
        self.last_played = self.last_played.max(other.last_played);
    }
}

#[derive(Default)]
pub(super) struct Batch {
    pub(super) tallies: HashMap<Contest, Change>,
    pub(super) rows: HashMap<(Contest, Name), Change>,
    /// Games that count in a tally only, because there was no room for another name.
    pub(super) unnamed: i64,
}

impl Batch {
    pub(super) fn record(&mut self, name: &Name, outcome: Outcome) {
        let change = Change {
            wins: outcome.won.into(),
            losses: (!outcome.won).into(),
            best_streak: outcome.streak,
            last_played: UnixTime::now(),
        };
        let contest = (outcome.variant, outcome.opponent);
        self.tallies.entry(contest).or_default().add(change);
        self.add_to_row((contest, name.clone()), change);
    }

    pub(super) fn merge(&mut self, later: Self) {
        for (contest, change) in later.tallies {
            self.tallies.entry(contest).or_default().add(change);
        }
        self.unnamed += later.unnamed;
        for (key, change) in later.rows {
            self.add_to_row(key, change);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn add_to_row(&mut self, key: (Contest, Name), change: Change) {
        if self.rows.len() < MAX_ROWS || self.rows.contains_key(&key) {
            self.rows.entry(key).or_default().add(change);
        } else {
            self.unnamed += change.wins + change.losses;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Opponent, Variant};

    #[test]
    fn a_full_batch_takes_no_new_name_but_counts_every_game() {
        let name = |number| Name::parse(&format!("A{number}")).unwrap();
        let mut batch = Batch::default();
        for number in (0..MAX_ROWS + 5).chain([0]) {
            batch.record(
                &name(number),
                Outcome {
                    variant: Variant::Classic,
                    opponent: Opponent::Random,

                    won: true,
                    streak: 1,
                },
            );
        }
        let mut merged = Batch::default();
        merged.merge(batch);
        assert_eq!((merged.rows.len(), merged.unnamed), (100_000, 5));
        assert_eq!(merged.rows[&((Variant::Classic, Opponent::Random), name(0))].wins, 2);
        assert_eq!(merged.tallies[&(Variant::Classic, Opponent::Random)].wins, 100_006);
    }
}
