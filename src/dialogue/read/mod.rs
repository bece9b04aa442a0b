//! Reads a tidied line the way that its author meant it.

mod answers;
mod commands;
mod moves;
mod setup;

pub(super) use answers::{Arrival, is_another_protocol, yes_or_no};
pub(super) use commands::{Action, Command, Show, read_command};
pub(super) use moves::read_move;
