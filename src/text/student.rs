//! The one rule for when two names are taken for one student's.

use icu_properties::props::GeneralCategory;

use super::name::caseless;
use super::tidy::category;

/// Equal for two names that differ only in case, in full stops, commas and apostrophes, or in a hyphen
/// for a space. Accents and spaces count, because Hùng is not Hưng, and Li Na is not Lina.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StudentName(String);

impl StudentName {
    pub(crate) fn of(name: &str) -> Self {
        let plain = caseless(name).replace(['.', ',', '\''], "");
        let words = plain.split(|c| c == ' ' || category(c) == GeneralCategory::DashPunctuation);
        Self(Vec::from_iter(words.filter(|word| !word.is_empty())).join(" "))
    }

    /// In upper case, with one space between its words.
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn spellings_of_one_name_match_and_other_names_do_not() {
        let students: &[&[&str]] = &[
            &["Zoë", "ZOE\u{308}"],
            &["Zoe"],
            &["Zoe!"],
            &["Hùng"],
            &["Hưng"],
            &["Sean O’Brien", "Sean Obrien", "sean o'brien"],
            &["Mary-Jane", "Mary Jane", "Mary - Jane", "Mary–Jane"],
            &["Maryjane"],
            &["T.J.", "Tj"],
            &["Ann A.", "Ann A", "Ann, A"],
            &["Anna"],
            &["Emma 1"],
            &["Emma 2"],
            &["कमल"],
            &["कामल"],
        ];
        let mut seen = HashSet::new();
        for spellings in students {
            let first = StudentName::of(spellings[0]);
            assert!(spellings.iter().all(|it| StudentName::of(it) == first), "{spellings:?}");
            assert!(seen.insert(first), "{spellings:?}");
        }
    }
}
