//! The secrets that people copy by hand: the code that resumes a visit, and an invitation's.

use std::fmt::{self, Display};

use icu_normalizer::ComposingNormalizerBorrowed;

/// Crockford's base 32, which leaves out the letters that are mistaken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 10;
const INVITATION_LENGTH: usize = 5;
const BITS_EACH: usize = 5;

/// A code that we issue has this many digits that come directly before a letter. No name does.
const LEAST_PAIRS: usize = 3;

/// It has no `Debug`, to keep it out of the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Code(i64);

impl Code {
    /// One of more than 2^46 that are unmistakable.
    pub(crate) fn random() -> Self {
        Self(draw::<LENGTH>(LEAST_PAIRS))
    }

    /// In any letter case, through any punctuation, and with O for 0 and I or L for 1.
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        Self::of(&words(typed).concat())
    }

    /// Whether `text` holds all the symbols of one that we may have issued.
    pub(crate) fn is_in(text: &str) -> bool {
        words(text).concat().windows(LENGTH).any(is_unmistakable)
    }

    /// `None` if `text` can be a name. Otherwise the code in it, if that has clear ends.
    pub(crate) fn find(text: &str) -> Option<Option<Self>> {
        let words = words(text);
        if Self::is_in(text) {
            return Some(
                spans(&words, LENGTH)
                    .rfind(|span| is_unmistakable(span))
                    .and_then(|span| Self::of(&span)),
            );
        }
        if words.len() <= 2 && is_one_slip_away(&words.concat()) {
            return Some(None);
        }
        // Older servers issued any ten symbols. Typed just as shown, most of those are no name either.
        let as_shown = |code: &Self| code.to_string().eq_ignore_ascii_case(text);
        let has_digits =
            text.trim_end_matches(|c: char| c.is_ascii_digit()).contains(char::is_numeric);
        Self::parse(text).filter(|code| as_shown(code) && has_digits).map(Some)
    }

    fn of(symbols: &[u8]) -> Option<Self> {
        bits(symbols).filter(|_| symbols.len() == LENGTH).map(Self)
    }

    pub(crate) fn key(self) -> i64 {
        self.0
    }
}

/// It lets one person join a duel, and gives no access to a visit. It has no `Display` or
/// revealing `Debug`, to keep it out of the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Invitation(pub(crate) i64);

impl Invitation {
    pub(crate) fn random() -> Self {
        Self(draw::<INVITATION_LENGTH>(1))
    }

    /// As leniently as [`Code::parse`].
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let symbols = words(typed).concat();
        bits(&symbols).filter(|_| symbols.len() == INVITATION_LENGTH).map(Self)
    }

    /// The last thing in `text` that has the form of those that we issue. It may be part of a name.
    pub(crate) fn find(text: &str) -> Option<Self> {
        Self::among(&words(text))
    }

    /// The same, but only as all that follows the word `join`, as in a link or a pasted line.
    pub(crate) fn after_join(text: &str) -> Option<Self> {
        let words = words(text);
        let rest = &words[words.iter().rposition(|word| word == b"JOIN")? + 1..];
        Self::among(&[rest.concat()])
    }

    fn among(words: &[Vec<u8>]) -> Option<Self> {
        bits(&spans(words, INVITATION_LENGTH).rfind(|span| has_issued_form(span, 1))?).map(Self)
    }

    pub(crate) fn shown(self) -> String {
        symbols(self.0, INVITATION_LENGTH).collect()
    }
}

impl fmt::Debug for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Invitation")
    }
}

fn draw<const N: usize>(least_pairs: usize) -> i64 {
    loop {
        let symbols = [(); N].map(|()| ALPHABET[rand::random_range(0..ALPHABET.len())]);
        if let Some(bits) = bits(&symbols).filter(|_| has_issued_form(&symbols, least_pairs)) {
            return bits;
        }
    }
}

/// It has no 0 or 1, which look like letters.
fn has_issued_form(symbols: &[u8], least_pairs: usize) -> bool {
    symbols.iter().all(|symbol| ALPHABET[2..].contains(symbol)) && pairs(symbols) >= least_pairs
}

/// How many digits come directly before a letter.
fn pairs(symbols: &[u8]) -> usize {
    symbols.windows(2).filter(|pair| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit()).count()
}

fn is_unmistakable(symbols: &[u8]) -> bool {
    symbols.len() == LENGTH && has_issued_form(symbols, LEAST_PAIRS)
}

/// With one symbol wrong, missing or doubled, a code would still give most of itself away.
fn is_one_slip_away(symbols: &[u8]) -> bool {
    let wrong = symbols.iter().filter(|symbol| !ALPHABET[2..].contains(symbol)).count();
    let least_pairs = if symbols.len() > LENGTH { LEAST_PAIRS } else { LEAST_PAIRS - 1 };
    symbols.len().abs_diff(LENGTH) + wrong <= 1 && pairs(symbols) >= least_pairs
}

fn symbols(bits: i64, length: usize) -> impl Iterator<Item = char> {
    (0..length).rev().map(move |place| ALPHABET[(bits >> (place * BITS_EACH) & 31) as usize].into())
}

/// The runs of ASCII letters and digits, in upper case. Full-width ones count.
fn words(typed: &str) -> Vec<Vec<u8>> {
    let typed = ComposingNormalizerBorrowed::new_nfkc().normalize(typed).to_ascii_uppercase();
    let words = typed.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(Vec::from).collect()
}

/// Each run of whole words that has `length` symbols.
fn spans(words: &[Vec<u8>], length: usize) -> impl DoubleEndedIterator<Item = Vec<u8>> {
    (0..words.len()).filter_map(move |start| {
        let mut span = Vec::new();
        words[start..].iter().find(|word| {
            span.extend_from_slice(word);
            span.len() >= length
        });
        (span.len() == length).then_some(span)
    })
}

fn bits(symbols: &[u8]) -> Option<i64> {
    symbols.iter().try_fold(0, |bits, symbol| {
        let symbol = match symbol {
            b'O' => &b'0',
            b'I' | b'L' => &b'1',
            symbol => symbol,
        };
        Some(bits << BITS_EACH | (0..).zip(ALPHABET).find(|(_, it)| *it == symbol)?.0)
    })
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: String = symbols(self.0, LENGTH).collect();
        let (first, second) = shown.split_at(LENGTH / 2);
        write!(f, "{first}-{second}")
    }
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
            "K7MOI-9XDLT",
            "k7mol 9xdit",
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
    fn an_issued_code_is_found_however_it_is_written_and_is_never_a_name() {
        for code in [(); 300].map(|()| Code::random()) {
            let shown = code.to_string();
            let spaced = shown.chars().flat_map(|c| [c, ' ']).collect::<String>();
            for typed in [
                shown.to_lowercase().replace('-', ""),
                shown.replace('-', "ー"),
                format!("To continue later, reconnect and type: /resume {shown}"),
                format!("code: {shown}, please"),
                spaced,
            ] {
                assert!(Code::find(&typed) == Some(Some(code)), "{typed}");
            }
            assert!(Code::find(&format!("resume{shown}x")).is_some());
        }
    }

    #[test]
    fn a_code_with_a_slip_in_it_is_no_name_either() {
        for code in [(); 50].map(|()| Code::random()) {
            let symbols = code.to_string().replace('-', "");
            for (at, gap) in (0..LENGTH).flat_map(|at| ["-", " ", "ー", ""].map(|gap| (at, gap))) {
                for instead in ["", "O", "A", "2", &symbols[at..=at].repeat(2)] {
                    let mut typed = symbols.clone();
                    typed.replace_range(at..=at, instead);
                    typed.insert_str(LENGTH / 2, gap);
                    assert!(Code::find(&typed).is_some(), "{typed}");
                }
            }
        }
    }

    #[test]
    fn names_hold_no_code() {
        for name in [
            "Sarah-Grace",
            "player1234",
            "MARGARETHA",
            "dhyphwh193",
            "team5-12345 b",
            "Emma B 7b 2026",
            "Emma7b Sam7b",
            "l33t h4x0r",
        ] {
            assert!(Code::find(name).is_none(), "{name}");
        }
    }

    #[test]
    fn a_code_has_more_than_46_random_bits() {
        // Every arrangement of digits and letters, and in how many ways it can be filled in.
        let codes = (0..1 << LENGTH).map(|digits: u32| {
            let symbols: Vec<_> =
                (0..LENGTH).map(|at| if digits >> at & 1 == 1 { b'2' } else { b'A' }).collect();
            let ways =
                8_u64.pow(digits.count_ones()) * 22_u64.pow(LENGTH as u32 - digits.count_ones());
            ways * u64::from(is_unmistakable(&symbols))
        });
        assert!(codes.sum::<u64>() > 1 << 46);
        let issued = [(); 200].map(|()| Code::random().0);
        assert_eq!(issued.iter().fold(0, |seen, bits| seen | bits), (1 << 50) - 1);
        assert_eq!(issued.iter().fold(-1, |always, bits| always & bits), 0);
    }
}
