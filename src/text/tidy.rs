//! Makes typed text into what its author saw on the screen.

use std::borrow::Cow;

use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup as Group,
    IndicSyllabicCategory, JoiningType, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};

/// The zero-width non-joiner and joiner, which Persian and Indic names are spelled with.
pub(crate) const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

pub(crate) fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

pub(crate) fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

/// Drops what cannot be seen, except joiners that are spelling, and leaves one space between words.
pub(crate) fn tidy(line: &str) -> Cow<'_, str> {
    // Nearly every answer is one plain word.
    if line.bytes().all(|byte| byte.is_ascii_graphic()) {
        return line.into();
    }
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
        let mut joinable = false;
        for c in word.chars() {
            if !is_invisible(c) {
                joinable = takes_joiner(c).unwrap_or(joinable);
                tidy.push(c);
            } else if joinable && JOINERS.contains(&c) {
                tidy.push(c);
            }
        }
    }
    tidy.into()
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || !c.is_ascii()
            && (category(c) == GeneralCategory::Format
                || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c))
}

/// Whether `c` is a letter of a cursive or an Indic script. A mark leaves that to its letter.
fn takes_joiner(c: char) -> Option<bool> {
    if c.is_ascii() {
        return Some(false);
    }
    let cursive = || CodePointMapData::<JoiningType>::new().get(c) != JoiningType::NonJoining;
    let indic =
        || CodePointMapData::<IndicSyllabicCategory>::new().get(c) != IndicSyllabicCategory::Other;
    let category = category(c);
    (!Group::Mark.contains(category))
        .then(|| Group::Letter.contains(category) && (cursive() || indic()))
}

/// The value of a decimal digit of any script.
pub(crate) fn digit(c: char) -> Option<u32> {
    if c.is_ascii() {
        return c.to_digit(10);
    }
    // Unicode keeps each script's digits together, from 0 to 9.
    let run = ('\0'..=c).rev().take_while(|&c| category(c) == GeneralCategory::DecimalNumber);
    run.zip(0..).last().map(|(_, steps)| steps % 10)
}
