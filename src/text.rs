//! Makes typed text into what its author saw on the screen.

use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup as Group,
};
use icu_properties::{CodePointMapData, CodePointSetData};

/// The zero-width non-joiner and joiner, which Persian and Indic names are spelled with.
pub(crate) const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

pub(crate) fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// Drops what cannot be seen, except the joiners in a word, and leaves one space between words.
pub(crate) fn tidy(line: &str) -> String {
    let mut tidy = String::with_capacity(line.len());
    for word in line.split_whitespace() {
        let visible = word.trim_matches(is_invisible);
        if !tidy.is_empty() && !visible.is_empty() {
            tidy.push(' ');
        }
        // A joiner can end a word too, but only after a mark, as Malayalam's final consonants do.
        let ends_in_mark =
            visible.ends_with(|c: char| !c.is_ascii() && Group::Mark.contains(category(c)));
        let word = if ends_in_mark { word.trim_start_matches(is_invisible) } else { visible };
        tidy.extend(word.chars().filter(|&c| !is_invisible(c) || JOINERS.contains(&c)));
    }
    tidy
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || !c.is_ascii()
            && (category(c) == GeneralCategory::Format
                || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c))
}
