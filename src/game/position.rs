//! The stones on the table: the legal moves, what each leaves, and which of them win.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::luck::Rng;
use super::rules::{MOST_PILES, Source};
use super::variants::Variant;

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
    variant: Variant,
    piles: Option<[u8; MOST_PILES]>,
}

impl Position {
    /// Before the starter has chosen the pile.
    pub(crate) fn bare(variant: Variant) -> Self {
        Self { variant, piles: None }
    }

    /// `None` unless the variant has this many piles, and they can be this large.
    pub(crate) fn new(variant: Variant, sizes: &[u8]) -> Option<Self> {
        let rules = variant.rules();
        if sizes.len() != rules.piles || sizes.iter().any(|size| size > rules.sizes.end()) {
            return None;
        }
        let mut piles = [0; MOST_PILES];
        piles[..sizes.len()].copy_from_slice(sizes);
        Some(Self { variant, piles: Some(piles) })
    }

    /// Drawn evenly from the starts that the first player can win, but not in one move.
    pub(crate) fn set_out(variant: Variant, luck: &mut Rng) -> Self {
        let rules = variant.rules();
        loop {
            let mut piles = [0; MOST_PILES];
            piles[..rules.piles].fill_with(|| luck.random_range(rules.sizes.clone()));
            let start = Self { variant, piles: Some(piles) };
            let ends_the_game = |played| start.after(played).is_some_and(|left| left.stones() == 0);
            if !start.is_lost() && !start.winning_moves().any(ends_the_game) {
                return start;
            }
        }
    }

    pub(crate) fn variant(self) -> Variant {
        self.variant
    }

    pub(crate) fn is_bare(self) -> bool {
        self.piles.is_none()
    }

    pub(crate) fn piles(&self) -> &[u8] {
        self.piles.as_ref().map_or(&[], |piles| &piles[..self.variant.rules().piles])
    }

    /// In all piles together.
    pub(crate) fn stones(self) -> u8 {
        self.piles().iter().sum()
    }

    pub(crate) fn pile_sizes(self) -> RangeInclusive<u8> {
        self.variant.rules().sizes.clone()
    }

    /// Where stones can be taken from now, and the most that each source allows.
    pub(crate) fn sources(self) -> impl Iterator<Item = (Source, u8)> {
        let (rules, piles) = (self.variant.rules(), self.piles.unwrap_or_default());
        let most = move |source: Source| {
            source.piles().map(|pile| piles[pile]).fold(rules.most_taken, u8::min)
        };
        rules
            .sources
            .iter()
            .map(move |&source| (source, most(source)))
            .filter(|&(_, most)| most > 0)
    }

    /// Every legal move. A seed's games depend on their order.
    pub(crate) fn moves(self) -> impl Iterator<Item = Move> {
        let piles = self.is_bare().then(|| self.pile_sizes()).into_iter().flatten();
        let takes = |(source, most)| (1..=most).map(move |stones| Move::Take(source, stones));
        piles.map(Move::Pile).chain(self.sources().flat_map(takes))
    }

    /// What `played` leaves, or `None` if it is illegal.
    pub(crate) fn after(self, played: Move) -> Option<Self> {
        let rules = self.variant.rules();
        match (played, self.piles) {
            (Move::Pile(stones), None) if rules.sizes.contains(&stones) => {
                Self::new(self.variant, &[stones])
            }
            (Move::Take(source, stones), Some(mut piles))
                if rules.sources.contains(&source) && (1..=rules.most_taken).contains(&stones) =>
            {
                for pile in source.piles() {
                    piles[pile] = piles[pile].checked_sub(stones)?;
                }
                Some(Self { piles: Some(piles), ..self })
            }
            _ => None,
        }
    }

    /// Whether whoever must move loses against the best play.
    pub(crate) fn is_lost(self) -> bool {
        !self.is_bare() && (self.variant.rules().is_lost)(self.piles())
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
        Self::new(Variant::Classic, &[stones]).unwrap()
    }
}
