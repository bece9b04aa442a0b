//! What an answer at the name prompt means. A code must never become a name, which the log and the
//! boards would show.

use super::commands::offered_code;
use crate::dialogue::say::Invalid;
use crate::text::Name;
use crate::visit::Code;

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
