//! What a variant has to say about itself. The referee, the opponents and the coach do the rest.

use std::ops::RangeInclusive;

pub(super) const MOST_PILES: usize = 4;

pub(super) struct Rules {
    pub(super) piles: usize,
    /// The stones in each pile at the start.
    pub(super) sizes: RangeInclusive<u8>,
    /// A move takes from one of these, at least 1 stone and at most `most_taken` from each pile.
    pub(super) sources: &'static [Source],
    pub(super) most_taken: u8,
    pub(super) last_stone_wins: bool,
    /// Whether whoever must move from these piles loses against the best play.
    pub(super) is_lost: fn(&[u8]) -> bool,
}

/// The piles that a move takes from, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Source(pub(crate) u8);

impl Source {
    pub(crate) const A: Self = Self(0b0001);

    pub(crate) fn piles(self) -> impl Iterator<Item = usize> {
        (0..MOST_PILES).filter(move |pile| self.0 >> pile & 1 == 1)
    }
}
