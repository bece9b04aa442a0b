//! What is said, but for a command's one-line reply. The server's own text is ASCII.

pub(super) mod coaching;
pub(super) mod help;
mod narrator;
mod question;
pub(super) mod standings;
pub(super) mod variants;
mod view;
pub(super) mod wording;

pub(super) use narrator::{Narrator, SOURCES, names, said};
pub(crate) use question::NAME_PROMPT;
pub(super) use question::{Invalid, Question};
pub(crate) use standings::tally;
pub(super) use view::View;
pub(crate) use wording::refuse;

/// Every line fits this many, unless a name in it is long.
pub(super) const COLUMNS: usize = 79;
