//! The conversation with one player. It does not know what kind of stream it is on.
//!
//! Start at `play.rs`. It calls on `greeting.rs`, then `ask.rs`, then `obey.rs`, never the other
//! way, and all of them act on the one `Session`.

mod answer;
mod arrival;
mod ask;
mod coaching;
mod command;
mod event;
mod greeting;
mod narrator;
mod notation;
mod obey;
mod play;
mod question;
mod recorder;
mod session;
mod shared;
mod standings;
#[cfg(test)]
mod tests;
mod variants;
mod wording;

pub(crate) use play::converse;
pub(crate) use question::NAME_PROMPT;
pub(crate) use recorder::Caller;
pub(crate) use shared::{HouseRules, Shared};
pub(crate) use standings::tally;
pub(crate) use wording::GOODBYE;
