//! A name or a code, a number, Y or N, and first lines that are no answer at all.

use crate::dialogue::say::Invalid;
use crate::text::{Name, digit};
use crate::visit::Code;

/// Enough for any zeros in front that a person would type.
const MOST_DIGITS: usize = 9;

/// An answer at the name prompt. A code must never become a name, which the log and the boards show.
pub(crate) enum Arrival {
    Name(Name),
    Code(Code),
}

impl Arrival {
    /// `own` is this connection's code, which is no visit's yet. The console has no codes.
    pub(crate) fn read(text: &str, own: Option<Code>) -> Result<Self, Invalid> {
        let found = || own.and(Code::find(text)).map(|code| code.ok_or(Invalid::NoSuchCode));
        match offered_code(text).or_else(found).transpose()? {
            Some(code) if Some(code) == own => Err(Invalid::NoSuchCode),
            Some(code) => Ok(Self::Code(code)),
            None => Name::parse(text).map(Self::Name).map_err(Invalid::Name),
        }
    }
}

/// `None` unless the line asks to resume. Without the slash, it takes a well-formed code to do that.
pub(super) fn offered_code(line: &str) -> Option<Result<Code, Invalid>> {
    let (word, code) = line.split_once(' ')?;
    if word.eq_ignore_ascii_case("/resume") {
        return Some(Code::parse(code).ok_or(Invalid::NoSuchCode));
    }
    Code::parse(code).filter(|_| word.eq_ignore_ascii_case("resume")).map(Ok)
}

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

pub(crate) fn yes_or_no(answer: &str) -> Result<bool, Invalid> {
    match answer {
        "y" | "Y" => Ok(true),
        "n" | "N" => Ok(false),
        _ => Err(Invalid::NotYesOrNo),
    }
}

/// Whether a connection's first whole line comes from a browser or from `ssh`.
pub(crate) fn is_another_protocol(line: &str) -> bool {
    let is_version = |word: &str, prefix: &str| {
        word.split_at_checked(prefix.len()).is_some_and(|(start, version)| {
            start.eq_ignore_ascii_case(prefix)
                && matches!(version.as_bytes(), [b'0'..=b'9', b'.', b'0'..=b'9', ..])
        })
    };
    match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        [_, _, version] if is_version(version, "HTTP/") => true,
        // The request itself was over the limit on a line.
        ["Host:", host] => host.contains(['.', ':']),
        _ => is_version(line, "SSH-"),
    }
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

    #[test]
    fn only_y_and_n_answer_the_replay_question() {
        let read = |typed| yes_or_no(&tidy(typed)).ok();
        assert_eq!([" y", "\u{feff}Y"].map(read), [Some(true); 2]);
        assert_eq!(["n", "N\u{a0}"].map(read), [Some(false); 2]);
        assert_eq!(["", "yes", "no", "yn", "ｙ", "1"].map(read), [None; 6]);
    }
}
