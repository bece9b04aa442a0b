//! The teacher's key, which opens the marks of every class.

use subtle::ConstantTimeEq;

use super::code::Code;

/// Two visit's codes, and so more than 92 random bits. It has no `Debug` or `Display`, to keep it
/// out of the log, and no `PartialEq`, whose time could tell how much of a guess is right.
#[derive(Clone, Copy)]
pub(crate) struct TeacherKey([Code; 2]);

impl TeacherKey {
    pub(crate) fn random() -> Self {
        Self([Code::random(), Code::random()])
    }

    /// As leniently as [`Code::parse`].
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let symbols: String = typed.chars().filter(char::is_ascii_alphanumeric).collect();
        let (first, second) = symbols.split_at(symbols.len() / 2);
        Some(Self([Code::parse(first)?, Code::parse(second)?]))
    }

    pub(crate) fn is_same_as(self, other: Self) -> bool {
        self.0.map(Code::key).ct_eq(&other.0.map(Code::key)).into()
    }

    pub(crate) fn shown(self) -> String {
        let [first, second] = self.0;
        format!("{first}-{second}")
    }
}
