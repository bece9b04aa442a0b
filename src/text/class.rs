//! The tag that puts a visit in a class.

use std::sync::Arc;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup as Group};

use super::tidy::{category, tidy};

pub(crate) const MAX_TAG: usize = 20;

/// Letters, digits and hyphens, in upper case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class(Arc<str>);

impl Class {
    pub(crate) const RULE: &str = "a tag is up to 20 letters, digits and hyphens";

    /// In any case, with any keyboard's dash, and in full-width characters too.
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let nfkc = ComposingNormalizerBorrowed::new_nfkc();
        let upper = nfkc.normalize(&tidy(typed)).to_lowercase().to_uppercase();
        let tag = nfkc
            .normalize(&upper)
            .replace(|c| category(c) == GeneralCategory::DashPunctuation, "-");
        let allowed =
            |c: char| c == '-' || c.is_alphanumeric() || Group::Mark.contains(category(c));
        let fits = tag.chars().count() <= MAX_TAG && tag.contains(char::is_alphanumeric);
        (fits && tag.chars().all(allowed)).then(|| Self(tag.into()))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_the_same_however_it_is_typed() {
        let read = |typed: &str| Class::parse(typed).map(|class| class.as_str().to_owned());
        for typed in ["7b-ä", " 7B-Ä ", "７ｂ－ä", "7b–a\u{308}", "\u{feff}7b-ä"] {
            assert_eq!(read(typed).as_deref(), Some("7B-Ä"), "{typed}");
        }
        assert!(read(&"x".repeat(20)).is_some());
        for typed in ["", "-", "7 b", "7_b", "=1+1", "a;b", &"x".repeat(21)] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }
}
