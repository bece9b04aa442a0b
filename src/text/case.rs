//! Puts a name in proper case, whatever case it was typed in.

use icu_casemap::TitlecaseMapper;
use icu_casemap::options::{LeadingAdjustment, TitlecaseOptions};
use icu_locale_core::LanguageIdentifier;
use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_properties::props::Script;
use unicode_segmentation::UnicodeSegmentation;

use super::tidy::script;

const APOSTROPHES: [char; 3] = ['\'', '’', '‘'];
const MIDDLE_DOT: char = '·';
/// Without their accents.
const LATIN_VOWELS: &str = "aeiouæøœıəɛɔ";

pub(super) fn proper_case(typed: &str) -> String {
    let is_numeral =
        |word: &str| ["ii", "iii", "iv"].iter().any(|it| word.eq_ignore_ascii_case(it));
    if let Some((words, last)) = typed.rsplit_once(' ')
        && is_numeral(last)
    {
        return format!("{} {}", capitalize(words), last.to_ascii_uppercase());
    }
    capitalize(typed)
}

fn capitalize(mut rest: &str) -> String {
    let mut name = String::with_capacity(rest.len());
    while !rest.is_empty() {
        let (part, after) = rest.split_at(first_part(rest));
        let mut options = TitlecaseOptions::default();
        // Past an ʻokina, but not past the digit of `8th`.
        if !part.starts_with(char::is_numeric) {
            options.leading_adjustment = Some(LeadingAdjustment::ToCased);
        }
        let title = TitlecaseMapper::new().titlecase_segment_to_string(
            part,
            &LanguageIdentifier::UNKNOWN,
            options,
        );
        name.push_str(&title.replace("i\u{307}", "i"));
        rest = after;
    }
    name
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
    let is_prefix = || first.eq_ignore_ascii_case("o") || is_latin_consonant(first);
    if is_mc || second.starts_with(APOSTROPHES) && is_prefix() {
        return first.len() + second.len();
    }
    let inside = |c: &&str| in_word(c) || c.starts_with(APOSTROPHES) || c.starts_with(MIDDLE_DOT);
    text.graphemes(true).take_while(inside).map(str::len).sum()
}

fn is_latin_consonant(character: &str) -> bool {
    let lower = character.to_lowercase();
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize(&lower);
    decomposed
        .starts_with(|letter| script(letter) == Script::Latin && !LATIN_VOWELS.contains(letter))
}
