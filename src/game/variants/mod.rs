//! The games that can be played, one file each.

mod classic;

use super::rules::Rules;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    #[default]
    Classic,
}

impl Variant {
    pub(super) fn rules(self) -> &'static Rules {
        match self {
            Self::Classic => &classic::RULES,
        }
    }
}
