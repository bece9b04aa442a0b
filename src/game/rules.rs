//! The four games. The referee, the opponents and the coach work from what is said here.

use std::ops::RangeInclusive;

pub(super) const MOST_PILES: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    /// One pile. Take 1 to 3 stones. The last stone wins.
    #[default]
    Classic,
    /// The same, but whoever takes the last stone loses.
    Misere,
    /// Two piles. Take any number from one, or the same number from both.
    Wythoff,
    /// Four rows. Take any number from one.
    Rows,
}

impl Variant {
    pub(crate) const ALL: [Self; 4] = [Self::Classic, Self::Misere, Self::Wythoff, Self::Rows];

    /// The same word in commands, settings, the log and the score file.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Misere => "misere",
            Self::Wythoff => "wythoff",
            Self::Rows => "rows",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|variant| variant.name().eq_ignore_ascii_case(name))
    }

    /// Such a game starts with dice, has a limit on a take, and its moves are plain numbers.
    pub(crate) fn has_one_pile(self) -> bool {
        matches!(self, Self::Classic | Self::Misere)
    }

    /// How many piles the usual game starts with, and the stones in each.
    pub(crate) fn usual_start(self) -> (usize, RangeInclusive<u8>) {
        match self {
            Self::Classic | Self::Misere => (1, 10..=50),
            Self::Wythoff => (2, 5..=20),
            Self::Rows => (4, 1..=7),
        }
    }

    /// How many piles any position can have, and the most stones in each.
    pub(crate) fn bounds(self) -> (RangeInclusive<usize>, u8) {
        match self {
            Self::Classic | Self::Misere => (1..=1, 50),
            Self::Wythoff => (2..=2, 20),
            Self::Rows => (2..=MOST_PILES, 15),
        }
    }

    /// A move takes from one of these.
    pub(crate) fn sources(self) -> &'static [Source] {
        match self {
            Self::Classic | Self::Misere => &[Source::A],
            Self::Wythoff => &[Source::A, Source::B, Source::BOTH],
            Self::Rows => &[Source::A, Source::B, Source::C, Source::D],
        }
    }

    pub(crate) fn last_stone_wins(self) -> bool {
        self != Self::Misere
    }
}

/// A variant, and the most that a move may take from a pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    variant: Variant,
    limit: Option<u8>,
}

impl Rules {
    pub(crate) const LIMITS: RangeInclusive<u8> = 2..=9;

    pub(crate) fn usual(variant: Variant) -> Self {
        Self { variant, limit: variant.has_one_pile().then_some(3) }
    }

    /// `None` unless the variant can have this limit.
    pub(crate) fn with_limit(self, limit: u8) -> Option<Self> {
        self.limit
            .filter(|_| Self::LIMITS.contains(&limit))
            .map(|_| Self { limit: Some(limit), ..self })
    }

    pub(crate) fn variant(self) -> Variant {
        self.variant
    }

    pub(crate) fn limit(self) -> Option<u8> {
        self.limit
    }

    /// The most that any move can take from a pile. With no limit, that is the largest pile.
    pub(crate) fn most_taken(self) -> u8 {
        self.limit.unwrap_or(self.variant.bounds().1)
    }

    /// Whether whoever must move from these piles loses against the best play.
    pub(super) fn is_lost(self, piles: [u8; MOST_PILES]) -> bool {
        let [a, b, c, d] = piles;
        // The other player can always round a turn up to one more than the limit.
        let over = || self.limit.map(|limit| a % (limit + 1));
        match self.variant {
            Variant::Classic => over() == Some(0),
            // The classic game, played for the last stone but one.
            Variant::Misere => over() == Some(1),
            // The smaller pile is the gap times the golden ratio, (1 + √5) / 2, rounded down.
            Variant::Wythoff => {
                let gap = u32::from(a.abs_diff(b));
                u32::from(a.min(b)) == (gap + (5 * gap * gap).isqrt()) / 2
            }
            // The rows' eights, fours, twos and ones all pair off.
            Variant::Rows => a ^ b ^ c ^ d == 0,
        }
    }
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
