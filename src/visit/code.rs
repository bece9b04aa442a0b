//! The secret that resumes a visit.

use std::fmt::{self, Display, Write};

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::GeneralCategory;

use crate::text::category;

/// Crockford's base 32, which leaves out the letters that are mistaken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 10;
const BITS_EACH: usize = 5;

/// 50 random bits. It has no `Debug`, to keep it out of the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Code(i64);

impl Code {
    pub(crate) fn random() -> Self {
        Self(rand::random_range(0..1 << (LENGTH * BITS_EACH)))
    }

    /// In any letter case, with any dash or none, and with O for 0 and I or L for 1.
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let typed = ComposingNormalizerBorrowed::new_nfkc().normalize(typed);
        let (mut bits, mut length) = (0, 0);
        for c in
            typed.chars().filter(|&c| c != ' ' && category(c) != GeneralCategory::DashPunctuation)
        {
            let c = match c.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                c => c,
            };
            let (value, _) = (0..).zip(ALPHABET).find(|&(_, &symbol)| c == char::from(symbol))?;
            bits = bits << BITS_EACH | value;
            length += 1;
        }
        (length == LENGTH).then_some(Self(bits))
    }

    pub(crate) fn key(self) -> i64 {
        self.0
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in (0..LENGTH).rev() {
            f.write_char(ALPHABET[(self.0 >> (place * BITS_EACH) & 31) as usize].into())?;
            if place == LENGTH / 2 {
                f.write_char('-')?;
            }
        }
        Ok(())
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
        ] {
            assert_eq!(read(typed).as_deref(), Some("K7M01-9XD1T"), "{typed}");
        }
        for typed in
            ["", "K7M01-9XD1", "K7M01-9XD1TT", "K7M01-9XD1U", "K7M01_9XD1T", &"Z".repeat(999)]
        {
            assert_eq!(read(typed), None, "{typed}");
        }
    }

    #[test]
    fn every_one_of_the_50_bits_varies_and_is_shown() {
        let codes = [(); 200].map(|()| Code::random());
        assert_eq!(codes.iter().fold(0, |seen, code| seen | code.0), (1 << 50) - 1);
        assert_eq!(codes.iter().fold(-1, |always, code| always & code.0), 0);
        assert!(codes.iter().all(|&code| Code::parse(&code.to_string()) == Some(code)));
    }
}
