//! The order of the names on a sheet, and which names are nearly the same.

use std::cmp::Ordering;

use icu_collator::CollatorBorrowed;
use icu_collator::options::{CollatorOptions, Strength};

use crate::store::Marks;
use crate::text::StudentName;

/// By name, and then by time. The number keeps two students of one name from changing places.
pub(crate) fn sort_by_name(entries: &mut [Marks]) {
    let by_name = name_order();
    let time = |marks: &Marks| (marks.started, marks.id);
    entries.sort_by(|a, b| by_name(&a.name, &b.name).then_with(|| time(a).cmp(&time(b))));
}

pub(super) fn name_order() -> impl Fn(&str, &str) -> Ordering {
    let collator = collator(Strength::Tertiary);
    move |a, b| collator.compare(a, b)
}

/// Gives a value that is equal for two names that differ only in accents or spaces.
pub(super) fn base_letters() -> impl Fn(&StudentName) -> Vec<u8> {
    let collator = collator(Strength::Primary);
    move |name| {
        let mut key = Vec::new();
        let Ok(()) = collator.write_sort_key_to(&name.as_str().replace(' ', ""), &mut key);
        key
    }
}

/// ICU's collation for no language in particular.
fn collator(strength: Strength) -> CollatorBorrowed<'static> {
    let mut options = CollatorOptions::default();
    options.strength = Some(strength);
    CollatorBorrowed::try_new(Default::default(), options)
        .expect("the data for the default collation is compiled in")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_near_if_only_accents_or_spaces_differ() {
        let letters = base_letters();
        let are_near = |(a, b)| letters(&StudentName::of(a)) == letters(&StudentName::of(b));
        for near in [("Hùng", "Hưng"), ("Đức", "Duc"), ("Li Na", "Lina"), ("Mary-Jane", "Maryjane")]
        {
            assert!(are_near(near), "{near:?}");
        }
        for far in [("Emma 1", "Emma 2"), ("Ann", "Anna"), ("कमल", "कामल")] {
            assert!(!are_near(far), "{far:?}");
        }
    }
}
