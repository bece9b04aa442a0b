//! A player's name: what is allowed, and how it is shown.

use std::sync::Arc;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::GeneralCategoryGroup as Group;
use unicode_segmentation::UnicodeSegmentation;

use super::case::proper_case;

use super::tidy::{JOINERS, category, tidy};

/// In characters as people see them.
pub(crate) const MAX_NAME: usize = 40;
pub(crate) const MAX_NAME_BYTES: usize = 256;
const SECOND: &str = " (2)";

/// More than any script needs for one character. A taller stack of accents covers other lines.
const MOST_CODE_POINTS_IN_A_CHARACTER: usize = 10;

/// All that keyboards give for an apostrophe.
pub(super) const LIKE_AN_APOSTROPHE: [char; 9] = ['’', '‘', '‛', 'ʼ', 'ʻ', '`', '´', '′', '＇'];

/// Printable text in proper case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name(Arc<str>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BadName {
    NoLetter,
    TooLong,
    Unprintable,
    Reserved,
}

impl Name {
    /// From a [`tidy`] answer.
    pub(crate) fn parse(answer: &str) -> Result<Self, BadName> {
        let nfc = ComposingNormalizerBorrowed::new_nfc();
        let too_long =
            |name: &str| name.len() > MAX_NAME_BYTES || name.graphemes(true).count() > MAX_NAME;
        let typed = nfc.normalize(answer);
        // Casing is the costly part.
        if too_long(&typed) {
            return Err(BadName::TooLong);
        }
        let name = nfc.normalize(&proper_case(&typed)).into_owned();
        let unprintable = |c| Group::Other.contains(category(c)) && !JOINERS.contains(&c);
        let overloaded =
            |character: &str| character.chars().count() > MOST_CODE_POINTS_IN_A_CHARACTER;
        if !name.chars().any(|c| Group::Letter.contains(category(c))) {
            Err(BadName::NoLetter)
        } else if too_long(&name) {
            Err(BadName::TooLong)
        } else if name.chars().any(unprintable) || name.graphemes(true).any(overloaded) {
            Err(BadName::Unprintable)
        } else if is_reserved(&name) {
            Err(BadName::Reserved)
        } else {
            Ok(Self(name.into()))
        }
    }

    /// For the second of two who have the same name.
    pub(crate) fn second(&self) -> Self {
        Self(format!("{}{SECOND}", self.0).into())
    }

    /// A name as [`Self::as_str`] gave it, checked again.
    pub(crate) fn restore(shown: &str) -> Option<Self> {
        let parse = |text| Self::parse(&tidy(text)).ok();
        // What follows a name can change its case, or make it too long.
        let second = shown.strip_suffix(SECOND).and_then(parse).map(|first| first.second());
        second.filter(|it| it.as_str() == shown).or_else(|| parse(shown))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether a fixed line about this player could be read as one about Nimatron.
fn is_reserved(name: &str) -> bool {
    let ends_a_name =
        |c| c != '\'' && !matches!(c, '-' | '‐') && Group::Punctuation.contains(category(c));
    caseless(name)
        .strip_prefix("NIMATRON")
        .is_some_and(|rest| rest.chars().next().is_none_or(ends_a_name))
}

/// Equal for two names that differ only in case, spacing, apostrophes or encoding.
pub(crate) fn caseless(name: &str) -> String {
    if name.is_ascii() {
        return tidy(name).replace('`', "'").to_ascii_uppercase();
    }
    let plain = tidy(name).replace(JOINERS, "").replace(LIKE_AN_APOSTROPHE, "'");
    // Unicode's lower case of the Turkish `İ` is an `i` with a second dot on it.
    let upper = plain.replace('İ', "i").to_lowercase().to_uppercase();
    ComposingNormalizerBorrowed::new_nfkc().normalize(&upper).into_owned()
}
