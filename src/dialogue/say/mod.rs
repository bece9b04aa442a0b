//! All that is said. The server's own text is ASCII, and fits 79 columns.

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
