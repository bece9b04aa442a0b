//! What a variant has to say about itself. The referee, the opponents and the coach do the rest.

use std::ops::RangeInclusive;

pub(super) const MOST_PILES: usize = 4;

pub(super) struct Rules {
    /// The same word in commands, settings, the log and the score file.
    pub(super) name: &'static str,
    /// One pile is chosen by the winner of the dice. Several are set out by Nimatron.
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
    pub(crate) const B: Self = Self(0b0010);
    pub(crate) const C: Self = Self(0b0100);
    pub(crate) const D: Self = Self(0b1000);
    pub(crate) const BOTH: Self = Self(0b0011);

    pub(crate) fn piles(self) -> impl Iterator<Item = usize> {
        (0..MOST_PILES).filter(move |pile| self.0 >> pile & 1 == 1)
    }
}
