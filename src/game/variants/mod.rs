//! The games that can be played, one file each.

mod classic;
mod misere;
mod rows;
mod wythoff;

use super::rules::{Rules, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    #[default]
    Classic,
    Misere,
    Wythoff,
    Rows,
}

impl Variant {
    pub(crate) const ALL: [Self; 4] = [Self::Classic, Self::Misere, Self::Wythoff, Self::Rows];

    pub(super) fn rules(self) -> &'static Rules {
        match self {
            Self::Classic => &classic::RULES,
            Self::Misere => &misere::RULES,
            Self::Wythoff => &wythoff::RULES,
            Self::Rows => &rows::RULES,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.rules().name
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|variant| variant.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn sources(self) -> &'static [Source] {
        self.rules().sources
    }

    /// Such a game starts with dice, and its moves are plain numbers.
    pub(crate) fn has_one_pile(self) -> bool {
        self.rules().piles == 1
    }
}
