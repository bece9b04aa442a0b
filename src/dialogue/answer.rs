//! Reads an answer the way that its author meant it.

use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup as Group,
};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Enough for any zeros in front that a person would type.
const MOST_DIGITS: usize = 9;

/// The zero-width non-joiner and joiner, which Persian and Indic names are spelled with.
pub(super) const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

pub(super) fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// Drops what cannot be seen, except the joiners in a word, and leaves one space between words.
pub(super) fn tidy(line: &str) -> String {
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

/// A whole number in plain or full-width digits, from a [`tidy`] answer.
pub(super) fn number(answer: &str) -> Option<u8> {
    let digits = answer.strip_prefix(['+', '＋']).unwrap_or(answer);
    let mut value = None;
    for (index, c) in digits.chars().filter(|c| !JOINERS.contains(c)).enumerate() {
        let digit = match c {
            '０'..='９' => u32::from(c) - u32::from('０'),
            _ => c.to_digit(10)?,
        };
        if index == MOST_DIGITS {
            return None;
        }
        value = Some(value.unwrap_or(0) * 10 + digit);
    }
    value?.try_into().ok()
}

pub(super) fn yes_or_no(answer: &str) -> Option<bool> {
    match answer {
        "y" | "Y" => Some(true),
        "n" | "N" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ways_to_type_two() {
        let spaced =
            ["  2 ", "\u{a0}2\u{3000}", "\u{feff}2", "\u{200e}2\u{200b}", "\u{200d} 2\u{200c}"];
        for typed in ["2", "02", "+2", "２", "＋０２", "0\u{200d}2"].iter().chain(&spaced) {
            assert_eq!(number(&tidy(typed)), Some(2), "{typed:?}");
        }
    }

    #[test]
    fn what_is_not_a_number() {
        let (nines, zeros) = ("9".repeat(30), format!("{:030}", 2));
        for typed in ["", "+", "++2", "-1", "2.5", "two", "1 2", "+ 2", "²", "258", &nines, &zeros]
        {
            assert_eq!(number(&tidy(typed)), None, "{typed:?}");
        }
    }

    #[test]
    fn only_y_and_n_answer_the_replay_question() {
        let read = |typed| yes_or_no(&tidy(typed));
        assert_eq!([" y", "\u{feff}Y"].map(read), [Some(true); 2]);
        assert_eq!(["n", "N\u{a0}"].map(read), [Some(false); 2]);
        assert_eq!(["", "yes", "no", "yn", "ｙ", "1"].map(read), [None; 6]);
    }
}
