//! The order of the names on a sheet, and which names are taken for one pupil's.

use std::cmp::Ordering;
use std::collections::HashSet;

use icu_collator::CollatorBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use crate::store::Marks;
use crate::text::fold;

/// By name, and then by time. The id keeps two pupils of one name from changing places.
pub(crate) fn sort_by_name(lines: &mut [Marks]) {
    let by_name = name_order();
    let time = |marks: &Marks| (marks.started, marks.lines_id);
    lines.sort_by(|a, b| by_name(&a.name, &b.name).then_with(|| time(a).cmp(&time(b))));
}

/// ICU's collation for no language in particular.
pub(super) fn name_order() -> impl Fn(&str, &str) -> Ordering {
    let collator = CollatorBorrowed::try_new(Default::default(), Default::default())
        .expect("the data for the default collation is compiled in");
    move |a, b| collator.compare(a, b)
}

pub(crate) fn count_pupils(names: &[String]) -> usize {
    names.iter().map(|name| pupil_key(name)).collect::<HashSet<_>>().len()
}

/// Equal for two names that differ only in case, accents or punctuation.
///
/// A hyphen may be typed as a space or left out, so spaces do not count either. The exception is
/// the one before a final initial, because Ann A. is not Anna.
pub(super) fn pupil_key(name: &str) -> String {
    let categories = CodePointMapData::<GeneralCategory>::new();
    let is_break =
        |c: char| c == ' ' || GeneralCategoryGroup::Punctuation.contains(categories.get(c));
    let folded = fold(name);
    let words: Vec<_> = folded.split(is_break).filter(|word| !word.is_empty()).collect();
    let is_initial = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_uppercase);
    match &words[..] {
        [first @ .., last] if is_initial(last) && !first.iter().all(|word| is_initial(word)) => {
            format!("{} {last}", first.concat())
        }
        _ => words.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_match_and_other_names_do_not() {
        let pupils: &[&[&str]] = &[
            &["Zoë", "Zoe", "ZOE!"],
            &["Seán O’Brien", "Sean Obrien", "Sean O Brien"],
            &["Mary-Jane", "Mary Jane", "Maryjane"],
            &["T.J.", "T J", "Tj"],
            &["Ann A.", "Ann A", "Ann.A"],
            &["Anna"],
            &["Emma 1"],
            &["Emma 2"],
            &["कमल"],
            &["कामल"],
        ];
        let mut keys = HashSet::new();
        for spellings in pupils {
            let key = pupil_key(spellings[0]);
            assert!(spellings.iter().all(|name| pupil_key(name) == key), "{spellings:?}");
            assert!(keys.insert(key), "{spellings:?}");
        }
    }
}
