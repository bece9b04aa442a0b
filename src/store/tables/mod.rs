//! The SQL, a file for each subject. A player's text only ever travels as a parameter.

pub(super) mod boards;
pub(super) mod hidden;
pub(super) mod lines;
pub(super) mod prune;
pub(super) mod schema;
pub(super) mod visits;
