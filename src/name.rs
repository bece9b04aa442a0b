//! Checks a player's name, and puts it in proper case.

use std::sync::Arc;

use icu_casemap::TitlecaseMapper;
use icu_locale_core::LanguageIdentifier;
use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::GeneralCategoryGroup as Group;
use unicode_segmentation::UnicodeSegmentation;

use crate::text::{JOINERS, category, tidy};

pub(crate) const MAX_NAME: usize = 40;

/// More than any script needs for one character. A taller stack of accents covers other lines.
const MOST_CODE_POINTS_IN_A_CHARACTER: usize = 10;

const APOSTROPHES: [char; 2] = ['\'', '’'];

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
    /// What a player is called until they give a name.
    pub(crate) fn you() -> Self {
        Self("You".into())
    }

    /// From a [`tidy`] answer.
    pub(crate) fn parse(answer: &str) -> Result<Self, BadName> {
        let name = proper_case(answer);
        let unprintable = |c| Group::Other.contains(category(c)) && !JOINERS.contains(&c);
        let overloaded =
            |character: &str| character.chars().count() > MOST_CODE_POINTS_IN_A_CHARACTER;
        if !name.chars().any(is_letter) {
            Err(BadName::NoLetter)
        } else if name.graphemes(true).count() > MAX_NAME {
            Err(BadName::TooLong)
        } else if name.chars().any(unprintable) || name.graphemes(true).any(overloaded) {
            Err(BadName::Unprintable)
        } else if caseless(&name) == "NIMATRON" {
            Err(BadName::Reserved)
        } else {
            Ok(Self(name.into()))
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// Equal for two names that differ only in case, spacing or the way that they are encoded.
pub(crate) fn caseless(name: &str) -> String {
    let upper = lower_case(&tidy(name).replace(JOINERS, "")).to_uppercase();
    ComposingNormalizerBorrowed::new_nfkc().normalize(&upper).into_owned()
}

/// Unicode's lower case of the Turkish `İ` is an `i` with a second dot on it.
fn lower_case(text: &str) -> String {
    text.replace('İ', "i").to_lowercase()
}

fn proper_case(typed: &str) -> String {
    let nfc = ComposingNormalizerBorrowed::new_nfc();
    let typed = nfc.normalize(typed);
    let mut name = String::with_capacity(typed.len());
    let mut rest = &*typed;
    while !rest.is_empty() {
        let (part, after) = rest.split_at(first_part(rest));
        let title = TitlecaseMapper::new().titlecase_segment_to_string(
            part,
            &LanguageIdentifier::UNKNOWN,
            Default::default(),
        );
        name.push_str(&title.replace("i\u{307}", "i"));
        rest = after;
    }
    nfc.normalize(&name).into_owned()
}

/// The length of what takes one capital: a word, a prefix like `Mc` or `O'`, or a separator.
fn first_part(text: &str) -> usize {
    let mut characters = text.graphemes(true);
    let first = characters.next().unwrap_or_default();
    let second = characters.next().unwrap_or_default();
    let in_word = |character: &str| character.starts_with(char::is_alphanumeric);
    if !in_word(first) {
        return first.len();
    }
    let is_mc = first.eq_ignore_ascii_case("m") && second.eq_ignore_ascii_case("c");
    if is_mc || first.starts_with(is_letter) && second.starts_with(APOSTROPHES) {
        return first.len() + second.len();
    }
    let word = text.graphemes(true).take_while(|c| in_word(c) || c.starts_with(APOSTROPHES));
    word.map(str::len).sum()
}

fn is_letter(c: char) -> bool {
    Group::Letter.contains(category(c))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shown(typed: &str) -> Result<String, BadName> {
        Name::parse(&tidy(typed)).map(|name| name.as_str().to_owned())
    }

    #[test]
    fn names_are_shown_in_proper_case() {
        for (typed, expected) in [
            ("ada", "Ada"),
            ("ADA", "Ada"),
            (" aDa\u{a0}", "Ada"),
            ("mary-jane  o'brien", "Mary-Jane O'Brien"),
            ("D’ARCY", "D’Arcy"),
            ("t.s. eliot", "T.S. Eliot"),
            ("ma'ayan", "Ma'ayan"),
            ("o'neil's", "O'Neil's"),
            ("MCDONALD", "McDonald"),
            ("mack", "Mack"),
            ("ÉMILE", "Émile"),
            ("E\u{301}MILE", "Émile"),
            ("ΟΔΥΣΣΕΥΣ", "Οδυσσευς"),
            ("ǆemal", "ǅemal"),
            ("İSMAİL", "İsmail"),
            ("henry the 8TH", "Henry The 8th"),
            ("李雷", "李雷"),
            ("രാമന്\u{200d} നായര്\u{200d}", "രാമന്\u{200d} നായര്\u{200d}"),
            ("გიორგი", "გიორგი"),
            ("علی\u{200c}رضا", "علی\u{200c}رضا"),
            ("\u{feff}\u{202e}a\u{ad}d\u{2066}a\u{9b}\u{200d}", "Ada"),
        ] {
            assert_eq!(shown(typed).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn what_is_not_a_name() {
        for (typed, why) in [
            ("", BadName::NoLetter),
            ("42 !", BadName::NoLetter),
            ("\u{3164}", BadName::NoLetter),
            (&"a".repeat(41), BadName::TooLong),
            ("a\u{e000}", BadName::Unprintable),
            (&format!("a{}", "\u{316}".repeat(30)), BadName::Unprintable),
            ("nIMATRON", BadName::Reserved),
            ("nima\u{200d}tron", BadName::Reserved),
            ("ｎｉｍａｔｒｏｎ", BadName::Reserved),
        ] {
            assert_eq!(shown(typed), Err(why), "{typed:?}");
        }
    }

    #[test]
    fn length_is_counted_in_characters_as_people_see_them() {
        for character in ["a", "李", "e\u{301}", "कि"] {
            assert!(shown(&character.repeat(40)).is_ok());
        }
    }

    #[test]
    fn case_does_not_tell_names_apart() {
        for (one, other) in
            [("Strauß", "STRAUSS"), ("Işık", "IŞIK"), ("İpek", "ipek"), ("É", "e\u{301}")]
        {
            assert_eq!(caseless(one), caseless(other));
        }
        assert_ne!(caseless("Émile"), caseless("Emile"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_name_is_visible_text_that_can_be_typed_again(
            typed in r"([mcoé'’ .\-\p{Cf}\p{Cc}\p{Z}\p{Mn}]|\p{L}|(?s:.)){0,20}",
        ) {
            if let Ok(name) = shown(&typed) {
                prop_assert_eq!(&tidy(&name), &name);
                prop_assert_eq!(shown(&name), Ok(name));
            }
        }
    }
}
