//! The order of the names on a sheet, and which names are taken for one student's.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use icu_collator::CollatorBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use crate::store::Marks;
use crate::text::fold;

/// By name, and then by time. The id keeps two students of one name from changing places.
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

pub(crate) fn count_students(names: &[String]) -> usize {
    student_keys(names.iter().map(String::as_str)).iter().collect::<HashSet<_>>().len()
}

/// A name's letters, and the places of the spaces that tell it from another name with those letters.
pub(super) type StudentKey = (String, Vec<usize>);

/// A key for each of a class's names. Names that differ only in case, accents or punctuation get
/// the same key.
///
/// Punctuation may be left out or typed as a space, so Mary-Jane matches both Maryjane and Mary Jane.
/// But Li Na is not Lina. So a space counts only if another spelling has nothing at all in its place.
pub(super) fn student_keys<'a>(names: impl Iterator<Item = &'a str>) -> Vec<StudentKey> {
    let spellings: Vec<_> = names.map(Spelling::of).collect();
    let mut shared_gaps: HashMap<&str, Vec<usize>> = HashMap::new();
    for Spelling { letters, gaps, .. } in &spellings {
        shared_gaps.entry(letters).or_insert_with(|| gaps.clone()).retain(|gap| gaps.contains(gap));
    }
    let key = |Spelling { letters, spaces, .. }: &Spelling| {
        let counts = |space: &usize| !shared_gaps[letters.as_str()].contains(space);
        (letters.clone(), spaces.iter().copied().filter(counts).collect())
    };
    spellings.iter().map(key).collect()
}

/// Each place is an offset into `letters`.
#[derive(Default)]
struct Spelling {
    /// The name without case, accents, spaces or punctuation.
    letters: String,
    /// The places that had a space or punctuation.
    gaps: Vec<usize>,
    /// The places that had a space.
    spaces: Vec<usize>,
}

impl Spelling {
    fn of(name: &str) -> Self {
        let categories = CodePointMapData::<GeneralCategory>::new();
        let mut spelling = Self::default();
        for c in fold(name).chars() {
            if c == ' ' || GeneralCategoryGroup::Punctuation.contains(categories.get(c)) {
                spelling.gaps.push(spelling.letters.len());
                spelling.spaces.extend((c == ' ').then_some(spelling.letters.len()));
            } else {
                spelling.letters.push(c);
            }
        }
        // A space before a final "!", or two around a dash, tell no names apart.
        spelling.spaces.retain(|space| (1..spelling.letters.len()).contains(space));
        spelling.spaces.dedup();
        spelling
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_match_and_other_names_do_not() {
        let students: &[&[&str]] = &[
            &["Zoë", "Zoe", "ZOE !"],
            &["Seán O’Brien", "Sean Obrien"],
            &["Mary-Jane", "Mary Jane", "Mary - Jane"],
            &["Jo-Ann", "Joann"],
            &["T.J.", "Tj"],
            &["Ann A.", "Ann A"],
            &["Anna"],
            &["Li Na"],
            &["Lina"],
            &["Emma 1"],
            &["Emma 2"],
            &["कमल"],
            &["कामल"],
        ];
        let mut keys = student_keys(students.concat().into_iter()).into_iter();
        let mut seen = HashSet::new();
        for spellings in students {
            let own: Vec<_> = keys.by_ref().take(spellings.len()).collect();
            assert!(own.iter().all(|key| *key == own[0]), "{spellings:?}");
            assert!(seen.insert(own[0].clone()), "{spellings:?}");
        }
    }
}
