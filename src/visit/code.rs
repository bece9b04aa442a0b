//! The secrets that people copy by hand: the code that resumes a visit, and an invitation's.
//!
//! Both are drawn so that several digits come directly before a letter, which is rare in a name.
//! So [`Form::within`] can tell them from names without looking anything up. The teacher's key
//! is two visit's codes in a row, so it can be told by its form too.

use std::fmt::{self, Display};

use icu_normalizer::ComposingNormalizerBorrowed;

/// Crockford's base 32, which leaves out the letters that are mistaken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// The symbols that we draw. We also do without 0 and 1, which are mistaken for letters.
const ISSUED: &[u8] = ALPHABET.split_at(2).1;
const BITS_EACH: usize = 5;
const CODE_LENGTH: usize = 10;
const INVITATION_LENGTH: usize = 5;
/// In bytes. It leaves room for a code in full-width characters, with a space after each.
const LONGEST_TYPED: usize = 80;

/// What a text is, to judge by its form alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Invitation(InvitationCode),
    Code(Code),
    /// A visit's code with one symbol wrong, missing or doubled. It still gives most of the
    /// code away, so it must not become a name that the log and the boards show.
    Slip,
    /// The teacher's key, with at most one slip in it.
    Key,
}

impl Form {
    /// The form of the whole of `text`, in any letter case and through any punctuation.
    fn of(text: &str) -> Option<Self> {
        Self::of_symbols(&symbols(text)?)
    }

    /// The form of the whole of `text`, or else that of a code among the words of `text`.
    pub(crate) fn within(text: &str) -> Option<Self> {
        // This comes first, or half of the key would be taken for a visit's code.
        if has_key(&symbols_by_word(text)) {
            return Some(Self::Key);
        }
        // A shorter word cannot be an invitation, or half of a visit's code.
        let may_be_part = |word: &&str| word.len() >= INVITATION_LENGTH;
        let words: Vec<_> = text.split(is_separator).filter(may_be_part).collect();
        // Either half of a code may have the form of an invitation, so pairs of words come first.
        let pairs = words.windows(2).filter_map(|pair| Self::of(&pair.concat()));
        let in_halves = || pairs.clone().find(|form| matches!(form, Self::Code(_)));
        let in_one_word = || {
            let hyphenated = text.split(' ').filter(may_be_part);
            hyphenated.chain(words.iter().copied()).find_map(Self::of)
        };
        Self::of(text).or_else(in_halves).or_else(in_one_word)
    }

    fn of_symbols(symbols: &[u8]) -> Option<Self> {
        // A pair is a digit that comes directly before a letter.
        let is_pair = |two: &&[u8]| two[0].is_ascii_digit() && !two[1].is_ascii_digit();
        let pairs = symbols.windows(2).filter(is_pair).count();
        let never_issued = symbols.iter().filter(|symbol| !ISSUED.contains(symbol)).count();
        match (symbols.len(), pairs, never_issued) {
            (5, 2, 0) => Some(Self::Invitation(InvitationCode(bits(symbols)?))),
            (10, 3.., 0) => Some(Self::Code(Code(bits(symbols)?))),
            (9, 2.., 0) | (10, 2.., 0 | 1) | (11, 3.., 0 | 1) => Some(Self::Slip),
            _ => None,
        }
    }
}

/// It resumes a visit. It has no `Debug`, to keep it out of the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Code(i64);

impl Code {
    /// There are more than 2^46 codes to draw from.
    pub(crate) fn random() -> Self {
        loop {
            if let Some(Form::Code(code)) = Form::of_symbols(&random_symbols::<CODE_LENGTH>()) {
                return code;
            }
        }
    }

    /// For text that is known to be meant as a code.
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        parse(typed, CODE_LENGTH).map(Self)
    }

    /// Whether any visit's code or the teacher's key is among the words of `text`, in any letter case.
    ///
    /// A visit's code counts only whole or in its two halves, because a tag like `YR-7A-7B-7C-8D`
    /// has the same form.
    pub(crate) fn is_among_words(text: &str) -> bool {
        let words = symbols_by_word(text);
        let is_code = |symbols: &[u8]| matches!(Form::of_symbols(symbols), Some(Form::Code(_)));
        let are_halves = |two: &[Vec<u8>]| two[0].len() == two[1].len() && is_code(&two.concat());
        words.iter().any(|word| is_code(word))
            || words.windows(2).any(are_halves)
            || has_key(&words)
    }

    /// Whether this code stands anywhere in `text`, in any letter case and through any punctuation.
    pub(crate) fn is_within(self, text: &str) -> bool {
        let symbols = all_symbols(text);
        symbols.windows(CODE_LENGTH).any(|window| bits(window) == Some(self.0))
    }

    pub(crate) fn key(self) -> i64 {
        self.0
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = shown(self.0, CODE_LENGTH);
        let (first, second) = shown.split_at(CODE_LENGTH / 2);
        write!(f, "{first}-{second}")
    }
}

/// It lets one person join a duel, and gives no access to a visit. It has no `Display` or
/// revealing `Debug`, to keep it out of the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct InvitationCode(pub(crate) i64);

impl InvitationCode {
    /// Its form leaves no room for three letters in a row, so it never spells a word.
    pub(crate) fn random() -> Self {
        loop {
            let symbols = random_symbols::<INVITATION_LENGTH>();
            if let Some(Form::Invitation(code)) = Form::of_symbols(&symbols) {
                return code;
            }
        }
    }

    /// As leniently as [`Code::parse`].
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        parse(typed, INVITATION_LENGTH).map(Self)
    }

    /// The one that `text` starts with, whatever follows it, as in `K7M2Q&from=chat`.
    pub(crate) fn at_start_of(text: &str) -> Option<Self> {
        let ends = text.match_indices(is_separator).map(|(index, _)| index).chain([text.len()]);
        ends.take(INVITATION_LENGTH + 1).find_map(|end| Self::parse(&text[..end]))
    }

    pub(crate) fn shown(self) -> String {
        shown(self.0, INVITATION_LENGTH)
    }
}

impl fmt::Debug for InvitationCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InvitationCode")
    }
}

fn random_symbols<const LENGTH: usize>() -> [u8; LENGTH] {
    [(); LENGTH].map(|()| ISSUED[rand::random_range(0..ISSUED.len())])
}

/// Whether some of `words` in a row make the teacher's key, however it has been split into them.
fn has_key(words: &[Vec<u8>]) -> bool {
    // A slip can make the key one symbol longer.
    const LONGEST_KEY: usize = 2 * CODE_LENGTH + 1;
    for first in 0..words.len() {
        let mut symbols = Vec::new();
        for word in &words[first..] {
            symbols.extend(word);
            if symbols.len() > LONGEST_KEY {
                break;
            }
            if is_key(&symbols) {
                return true;
            }
        }
    }
    // The key may also have other letters joined to it.
    words.concat().windows(2 * CODE_LENGTH).any(is_key)
}

/// Whether one end of `symbols` is a code, and the rest is a code with at most one slip.
fn is_key(symbols: &[u8]) -> bool {
    let Some(rest) = symbols.len().checked_sub(CODE_LENGTH) else { return false };
    let (start, end) = (&symbols[..CODE_LENGTH], &symbols[rest..]);
    [(start, &symbols[CODE_LENGTH..]), (end, &symbols[..rest])].into_iter().any(|(whole, other)| {
        matches!(
            (Form::of_symbols(whole), Form::of_symbols(other)),
            (Some(Form::Code(_)), Some(Form::Code(_) | Form::Slip))
        )
    })
}

/// A Japanese keyboard's hyphen key gives `ー`, which Unicode counts as a letter.
fn is_separator(c: char) -> bool {
    !c.is_alphanumeric() || c == 'ー'
}

/// `None` if `typed` is too long for a code.
fn symbols(typed: &str) -> Option<Vec<u8>> {
    (typed.len() <= LONGEST_TYPED).then(|| all_symbols(typed))
}

fn symbols_by_word(text: &str) -> Vec<Vec<u8>> {
    text.split(is_separator).filter(|word| !word.is_empty()).map(all_symbols).collect()
}

/// The letters and digits in upper case, with full-width ones as ASCII, and `?` for those of other
/// scripts.
fn all_symbols(typed: &str) -> Vec<u8> {
    let typed = ComposingNormalizerBorrowed::new_nfkc().normalize(typed);
    let symbols = typed.chars().filter(|&c| !is_separator(c));
    symbols.map(|c| if c.is_ascii() { c.to_ascii_uppercase() as u8 } else { b'?' }).collect()
}

fn parse(typed: &str, length: usize) -> Option<i64> {
    bits(&symbols(typed).filter(|symbols| symbols.len() == length)?)
}

fn bits(symbols: &[u8]) -> Option<i64> {
    symbols.iter().try_fold(0, |bits, &symbol| {
        let value = ALPHABET.iter().position(|&it| it == symbol)?;
        Some(bits << BITS_EACH | value as i64)
    })
}

fn shown(bits: i64, length: usize) -> String {
    let symbol_at = |place| char::from(ALPHABET[(bits >> (place * BITS_EACH) & 31) as usize]);
    (0..length).rev().map(symbol_at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> Option<String> {
        Code::parse(typed).map(|code| code.to_string())
    }

    #[test]
    fn a_code_is_read_as_people_copy_it() {
        for typed in [
            "K7M01-9XD1T",
            "k7m019xd1t",
            "k7m01 9xd1t",
            "K7M01–9XD1T",
            "Ｋ7M01－9XD1T",
            "K7M01_9XD1T",
            "K7M01ー9XD1T",
            "(K7M01-9XD1T).",
        ] {
            assert_eq!(read(typed).as_deref(), Some("K7M01-9XD1T"), "{typed}");
        }
        for typed in ["", "K7M01-9XD1", "K7M01-9XD1TT", "K7M01-9XD1U", &"Z".repeat(999)] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }

    #[test]
    fn an_issued_code_has_its_form_however_it_is_written() {
        for code in [(); 300].map(|()| Code::random()) {
            let shown = code.to_string();
            let spaced = shown.chars().flat_map(|c| [c, ' ']).collect::<String>();
            assert!(Form::of(&spaced) == Some(Form::Code(code)), "{spaced}");
            for typed in [shown.to_lowercase().replace('-', ""), shown.replace('-', "ー"), shown] {
                assert!(Form::of(&typed) == Some(Form::Code(code)), "{typed}");
                assert!(Code::is_among_words(&format!("ada 7b-{typed}, yes")), "{typed}");
            }
        }
    }

    #[test]
    fn a_code_with_a_slip_in_it_is_no_name_either() {
        for code in [(); 50].map(|()| Code::random()) {
            let symbols = code.to_string().replace('-', "");
            for at in 0..CODE_LENGTH {
                for instead in ["", "O", "A", "2", "Ж", &symbols[at..=at].repeat(2)] {
                    for gap in ["-", " ", "ー", ""] {
                        let mut typed = symbols.clone();
                        typed.replace_range(at..=at, instead);
                        typed.insert_str(typed.floor_char_boundary(CODE_LENGTH / 2), gap);
                        assert!(Form::of(&typed).is_some(), "{typed}");
                    }
                }
            }
        }
    }

    #[test]
    fn names_and_tags_are_no_codes() {
        for name in [
            "Sam7b",
            "Sarah-Grace",
            "player1234",
            "MARGARETHA",
            "dhyphwh193",
            "team5-12345 b",
            "Emma B 7b 2026",
            "Emma7b Sam7b",
            "l33t h4x0r",
            "李7B2QX",
        ] {
            assert!(Form::of(name).is_none(), "{name}");
        }
        for text in ["MATHS-7A-7B-7C", "YR-7A-7B-7C-8D", "Sam7b Max7b", "K7M2Q", "Emma 7a7b7c"] {
            assert!(!Code::is_among_words(text), "{text}");
        }
    }

    #[test]
    fn a_key_has_its_form_however_it_is_written_and_with_a_slip_too() {
        for key in [(); 50].map(|()| format!("{}-{}", Code::random(), Code::random())) {
            let squeezed = key.to_lowercase().replace('-', "");
            let spaced = squeezed.chars().flat_map(|c| [c, ' ']).collect();
            let slips = (0..squeezed.len()).flat_map(|at| {
                let (before, after) = (&squeezed[..at], &squeezed[at + 1..]);
                ["", "o", &squeezed[at..=at].repeat(2)].map(|it| format!("{before}{it}{after}"))
            });
            let whole = [format!("mykey{squeezed}!"), key.replace('-', " "), spaced, key];
            for typed in slips.chain(whole) {
                assert!(Form::within(&typed) == Some(Form::Key), "{typed}");
                assert!(Code::is_among_words(&typed), "{typed}");
            }
        }
    }

    #[test]
    fn no_invitation_has_three_letters_in_a_row() {
        for code in (0..8000).map(|_| InvitationCode::random()) {
            let shown = code.shown();
            assert!(shown.split(char::is_numeric).all(|letters| letters.len() < 3), "{shown}");
            assert!(Form::of(&shown.to_lowercase()) == Some(Form::Invitation(code)), "{shown}");
        }
    }

    #[test]
    fn a_code_has_more_than_46_random_bits() {
        // Every arrangement of digits and letters, and in how many ways it can be filled in.
        let codes = (0..1 << CODE_LENGTH).map(|digits: u32| {
            let symbol_at = |at| if digits >> at & 1 == 1 { b'2' } else { b'A' };
            let symbols: Vec<_> = (0..CODE_LENGTH).map(symbol_at).collect();
            let letters = CODE_LENGTH as u32 - digits.count_ones();
            let ways = 8_u64.pow(digits.count_ones()) * 22_u64.pow(letters);
            ways * u64::from(matches!(Form::of_symbols(&symbols), Some(Form::Code(_))))
        });
        assert!(codes.sum::<u64>() > 1 << 46);
        let issued = [(); 200].map(|()| Code::random().0);
        assert_eq!(issued.iter().fold(0, |seen, bits| seen | bits), (1 << 50) - 1);
        assert_eq!(issued.iter().fold(-1, |always, bits| always & bits), 0);
    }
}
