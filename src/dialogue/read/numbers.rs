//! A number, as people type it.

use crate::text::digit;

/// Enough for any zeros in front that a person would type.
const MOST_DIGITS: usize = 9;

/// A whole number in any script's digits, from a tidied answer.
pub(super) fn number(answer: &str) -> Option<u8> {
    let digits = answer.strip_prefix(['+', '＋']).unwrap_or(answer);
    let mut value = None;
    for (index, c) in digits.chars().enumerate() {
        if index == MOST_DIGITS {
            return None;
        }
        value = Some(value.unwrap_or(0) * 10 + digit(c)?);
    }
    value?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tidy;

    #[test]
    fn ways_to_type_two() {
        let spaced =
            ["  2 ", "\u{a0}2\u{3000}", "\u{feff}2", "\u{200e}2\u{200b}", "\u{200d} 2\u{200c}"];
        for typed in ["2", "02", "+2", "２", "＋０２", "٢", "۰۲", "२", "๒", "𝟚", "0\u{200d}2"]
            .iter()
            .chain(&spaced)
        {
            assert_eq!(number(&tidy(typed)), Some(2), "{typed:?}");
        }
    }

    #[test]
    fn what_is_not_a_number() {
        let (nines, zeros) = ("9".repeat(30), format!("{:030}", 2));
        for typed in [
            "", "+", "++2", "-1", "2.5", "two", "1 2", "+ 2", "²", "②", "Ⅱ", "二", "258", &nines,
            &zeros,
        ] {
            assert_eq!(number(&tidy(typed)), None, "{typed:?}");
        }
    }
}
