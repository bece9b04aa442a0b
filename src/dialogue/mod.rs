//! The conversation with one player. It reads lines and gives typed replies, and so does not know
//! whether a terminal or a page is at the other end.
//!
//! Start at `play.rs`. Until `greeting.rs` has a name or a code, there is only a `Connection`.
//! From then on the connection is part of a `Session`, which also has the player.

mod actions;
mod asking;
mod classes;
mod codes;
mod commands;
mod connection;
mod duel;
mod games;
mod goodbye;
mod greeting;
mod invitations;
mod late_lines;
mod picks;
mod play;
mod read;
mod recorder;
mod resuming;
mod session;
#[cfg(test)]
mod tests;

pub(crate) use play::converse;
pub(crate) use recorder::Caller;
