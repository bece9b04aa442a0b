//! What an answer at the name prompt means. A code must not become a name, which the log and the
//! boards would show. But many names can be read as codes, and they must keep working.

use std::iter;

use super::command::offered_code;
use super::question::Invalid;
use crate::text::Name;
use crate::visit::Code;

pub(super) enum Arrival {
    Name(Name),
    Code(Code),
    /// Like `k7m2q9xd4t`. It is a name once the disk has said that there is no such code.
    LikelyCode(Code, Name),
    /// Like `Sarah-Grace`. It is a name unless the code is found.
    LikelyName(Code, Name),
}

impl Arrival {
    /// `own` is this connection's code, which is no visit's yet. The console has no codes.
    pub(super) fn read(text: &str, own: Option<Code>) -> Result<Self, Invalid> {
        if let Some(code) = offered_code(text) {
            return code.map(Self::Code);
        }
        let name = Name::parse(text).map_err(Invalid::Name);
        let Some(own) = own else { return name.map(Self::Name) };
        let pieces = iter::once(text).chain(text.split(' '));
        let mut pieces = pieces.map(|piece| piece.trim_matches(|c: char| !c.is_alphanumeric()));
        let found = pieces.find_map(|piece| {
            let code = Code::parse(piece)?;
            let shown = code.to_string();
            let as_shown = shown.eq_ignore_ascii_case(piece);
            // `player1234` has its digits at the end, as only one code in 23 does.
            let mixed = piece.trim_end_matches(|c: char| c.is_numeric()).contains(char::is_numeric);
            (as_shown || mixed || shown.replace('-', "") == piece)
                .then_some((code, as_shown, mixed))
        });
        match (found, name) {
            (None, name) => name.map(Self::Name),
            (Some((code, ..)), _) if code == own => Err(Invalid::NoSuchCode),
            (Some((code, false, true)), Ok(name)) => Ok(Self::LikelyCode(code, name)),
            (Some((code, _, false)), Ok(name)) => Ok(Self::LikelyName(code, name)),
            (Some((code, ..)), _) => Ok(Self::Code(code)),
        }
    }

    pub(super) fn code(&self) -> Option<Code> {
        match *self {
            Self::Name(_) => None,
            Self::Code(code) | Self::LikelyCode(code, _) | Self::LikelyName(code, _) => Some(code),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_codes_are_told_apart() {
        let kind = |text| match Arrival::read(text, Some(Code::random())).unwrap() {
            Arrival::Name(_) => "name",
            Arrival::Code(_) => "code",
            Arrival::LikelyCode(..) => "likely code",
            Arrival::LikelyName(..) => "likely name",
        };
        for (expected, texts) in [
            ("name", &["ada", "Margaretha", "player1234", "player 1234", "resume writer"][..]),
            ("code", &["7TQDF-6QCW0", "7tqdf-6qcw0", "resume 7TQDF-6QCW0.", "12345-67890"]),
            ("likely code", &["7tqdf6qcw0", "7TQDF 6QCW0", "7tqdf-6qcwo", "code: 7TQDF6QCW0!"]),
            ("likely name", &["Sarah-Grace", "MARGARETHA"]),
        ] {
            texts.iter().for_each(|text| assert_eq!(kind(text), expected, "{text}"));
        }
    }
}
