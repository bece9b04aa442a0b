//! Reduces a name to its plain letters, so that a hidden word cannot be dressed up and shown.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::props::{GeneralCategoryGroup as Group, Script};

use super::name::LIKE_AN_APOSTROPHE;
use super::tidy::{JOINERS, category, script};

/// Small capitals and letters with a stroke, which Unicode does not take apart, in upper case.
const STYLED: &str = "ᴀʙᴄᴅᴇꜰɢʜꞮᴊᴋʟᴍɴᴏᴘꞯƦꜱᴛᴜᴠᴡʏᴢȺɃȻĐɆǤĦƗɈŁØⱣɌŦɄɎƵ";
const PLAIN: &str = "ABCDEFGHIJKLMNOPQRSTUVWYZABCDEGHIJLOPRTUYZ";
/// Where the alphabets in brackets, circles, squares and flags begin.
const ENCLOSED: [char; 5] = ['⒜', '🄐', '🅐', '🅰', '🇦'];

/// Upper case, without styles and accents. Scripts that spell with marks keep theirs.
pub(crate) fn fold(tidy: &str) -> String {
    if tidy.is_ascii() {
        return tidy.replace('`', "'").to_ascii_uppercase();
    }
    let letters = tidy.chars().filter(|c| !JOINERS.contains(c)).map(before_decomposing);
    let mut folded = String::with_capacity(tidy.len());
    let mut marks_are_accents = true;
    for c in DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(letters) {
        if c.is_ascii() {
            marks_are_accents = true;
            folded.push(c.to_ascii_uppercase());
        } else if !Group::Mark.contains(category(c)) {
            let script = script(c);
            marks_are_accents =
                [Script::Latin, Script::Greek, Script::Cyrillic, Script::Common].contains(&script);
            let upper = c.to_lowercase().flat_map(char::to_uppercase);
            folded.extend(upper.map(|c| if script == Script::Latin { unstyled(c) } else { c }));
        } else if !marks_are_accents && !('\u{300}'..='\u{36f}').contains(&c) {
            folded.push(c);
        }
    }
    // Whole again, or a Korean or Japanese syllable would be found in the start of another.
    ComposingNormalizerBorrowed::new_nfc().normalize(&folded).into_owned()
}

fn before_decomposing(c: char) -> char {
    let letter = |&first: &char| ('A'..='Z').nth((c as usize).checked_sub(first as usize)?);
    if LIKE_AN_APOSTROPHE.contains(&c) {
        '\''
    } else {
        ENCLOSED.iter().find_map(letter).unwrap_or(c)
    }
}

fn unstyled(upper: char) -> char {
    STYLED.chars().zip(PLAIN.chars()).find(|&(it, _)| it == upper).map_or(upper, |(_, plain)| plain)
}

/// Whether `word` is in `text` with no more letters, or no more digits, joined to either end.
pub(crate) fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() || Group::Mark.contains(category(c));
    let joined = |one: Option<char>, other: Option<char>| {
        one.zip(other)
            .is_some_and(|(a, b)| is_letter(a) && is_letter(b) || a.is_numeric() && b.is_numeric())
    };
    text.char_indices().any(|(start, _)| {
        text[start..].strip_prefix(word).is_some_and(|after| {
            !joined(text[..start].chars().next_back(), word.chars().next())
                && !joined(word.chars().next_back(), after.chars().next())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn styles_and_accents_do_not_count() {
        assert_eq!(STYLED.chars().count(), PLAIN.len());
        for name in [
            "Poop",
            "𝐩𝐨𝐨𝐩",
            "𝓹𝓸𝓸𝓹",
            "Pöop",
            "Po\u{308}op",
            "Ｐｏｏｐ",
            "ⓟⓞⓞⓟ",
            "🅟🅞🅞🅟",
            "🅿🅾🅾🅿",
            "⒫⒪⒪⒫",
            "ᴘᴏᴏᴘ",
            "ᵖᵒᵒᵖ",
            "PøØp",
            "Pǿop",
            "P\u{336}o\u{336}o\u{336}p\u{336}",
            "P\u{20dd}o\u{489}op",
        ] {
            assert_eq!(fold(name), "POOP", "{name}");
        }
        for (one, other) in [
            ("Strauß", "STRAUSS"),
            ("İzel", "ızel"),
            ("O´Neil", "o`neil"),
            ("Ёж", "еж"),
            ("Νίκος", "ΝΙΚΟΣ"),
        ] {
            assert_eq!(fold(one), fold(other));
        }
        assert_eq!(fold(&STYLED.to_lowercase()), PLAIN);
    }

    #[test]
    fn scripts_that_spell_with_marks_keep_them() {
        for (name, text) in [
            ("कमल", "कामल"),
            ("कीमत", "कमत"),
            ("ดี", "ดู"),
            ("반", "바"),
            ("バカ", "ハカ"),
            ("كَتب", "كتب"),
        ] {
            assert!(!fold(name).contains(&fold(text)), "{name}");
        }
    }

    #[test]
    fn a_word_ends_where_letters_or_digits_do() {
        let found = ["ASS", "BIG-ASS", "ASS99", "CASS ASS", "CASSANDRA", "HASSAN", "ASSAM", "BASS"];
        assert_eq!(
            found.map(|name| has_word(name, "ASS")),
            [true, true, true, true, false, false, false, false]
        );
        assert_eq!(["BOB69", "BOB1969"].map(|name| has_word(name, "69")), [true, false]);
        assert!(!has_word("कमी", "कम"));
    }
}
