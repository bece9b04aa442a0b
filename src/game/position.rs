//! The stones on the table: the legal moves, what each leaves, and which of them win.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::dice::Rng;
use super::rules::{MOST_PILES, Rules, Source, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Move {
    /// The starter chooses the size of the pile, and then moves again.
    Pile(u8),
    /// This many stones from each pile of the source.
    Take(Source, u8),
}

impl Move {
    pub(crate) fn stones(self) -> u8 {
        let (Self::Pile(stones) | Self::Take(_, stones)) = self;
        stones
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    rules: Rules,
    /// How many of `piles` are in the game. The rest are empty.
    count: u8,
    piles: [u8; MOST_PILES],
}

impl Position {
    /// Before the starter has chosen the pile.
    pub(crate) fn bare(rules: Rules) -> Self {
        Self { rules, count: 0, piles: [0; MOST_PILES] }
    }

    /// `None` unless the variant can have this many piles, and they can be this large.
    pub(crate) fn new(rules: Rules, sizes: &[u8]) -> Option<Self> {
        let (counts, largest) = rules.variant().bounds();
        if !counts.contains(&sizes.len()) || sizes.iter().any(|&size| size > largest) {
            return None;
        }
        let mut piles = [0; MOST_PILES];
        piles[..sizes.len()].copy_from_slice(sizes);
        Some(Self { rules, count: sizes.len() as u8, piles })
    }

    /// Drawn evenly from the usual starts that the first player can win, but not in one move.
    pub(crate) fn set_out(variant: Variant, rng: &mut Rng) -> Self {
        let (count, sizes) = variant.usual_start();
        let mut start = Self { count: count as u8, ..Self::bare(Rules::usual(variant)) };
        loop {
            start.piles[..count].fill_with(|| rng.random_range(sizes.clone()));
            let ends_the_game = |played| start.after(played).is_some_and(Self::is_empty);
            if !start.is_lost() && !start.winning_moves().any(ends_the_game) {
                return start;
            }
        }
    }

    pub(crate) fn rules(self) -> Rules {
        self.rules
    }

    pub(crate) fn variant(self) -> Variant {
        self.rules.variant()
    }

    pub(crate) fn is_bare(self) -> bool {
        self.count == 0
    }

    /// Whether the last stone has been taken.
    pub(crate) fn is_empty(self) -> bool {
        !self.is_bare() && self.piles == [0; MOST_PILES]
    }

    pub(crate) fn piles(&self) -> &[u8] {
        &self.piles[..self.count.into()]
    }

    /// In all piles together.
    pub(crate) fn stones(self) -> u8 {
        self.piles.iter().sum()
    }

    /// What the starter may choose from.
    pub(crate) fn pile_sizes(self) -> RangeInclusive<u8> {
        self.variant().usual_start().1
    }

    /// Where stones can be taken from now, and the most that each source allows.
    pub(crate) fn sources(self) -> impl Iterator<Item = (Source, u8)> {
        let sources = self.variant().sources().iter();
        sources.map(move |&source| (source, self.most(source))).filter(|&(_, most)| most > 0)
    }

    fn most(self, source: Source) -> u8 {
        let limit = self.rules.limit().unwrap_or(u8::MAX);
        source.piles().map(|pile| self.piles[pile]).fold(limit, u8::min)
    }

    /// Every legal move. A seed's games depend on their order.
    pub(crate) fn moves(self) -> impl Iterator<Item = Move> {
        let piles = self.is_bare().then(|| self.pile_sizes()).into_iter().flatten();
        let takes = |(source, most)| (1..=most).map(move |stones| Move::Take(source, stones));
        piles.map(Move::Pile).chain(self.sources().flat_map(takes))
    }

    /// What `played` leaves, or `None` if it is illegal.
    pub(crate) fn after(mut self, played: Move) -> Option<Self> {
        match played {
            Move::Pile(stones) if self.is_bare() && self.pile_sizes().contains(&stones) => {
                Self::new(self.rules, &[stones])
            }
            Move::Take(source, stones)
                if self.variant().sources().contains(&source)
                    && (1..=self.most(source)).contains(&stones) =>
            {
                source.piles().for_each(|pile| self.piles[pile] -= stones);
                Some(self)
            }
            _ => None,
        }
    }

    /// Whether whoever must move loses against the best play.
    pub(crate) fn is_lost(self) -> bool {
        !self.is_bare() && self.rules.is_lost(self.piles)
    }

    /// Whether `played` wins against any defence.
    pub(crate) fn is_won_by(self, played: Move) -> bool {
        self.after(played).is_some_and(|left| match played {
            Move::Pile(_) => !left.is_lost(),
            Move::Take(..) => left.is_lost(),
        })
    }

    pub(crate) fn winning_moves(self) -> impl Iterator<Item = Move> {
        self.moves().filter(move |&played| self.is_won_by(played))
    }
}

#[cfg(test)]
impl Position {
    pub(crate) fn classic(stones: u8) -> Self {
        Self::new(Rules::usual(Variant::Classic), &[stones]).unwrap()
    }
}
