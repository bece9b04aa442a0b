//! Reads a tidied line the way that its author meant it.

mod answers;
mod arrival;
mod commands;
mod moves;
mod setup;

pub(super) use answers::{is_another_protocol, yes_or_no};
pub(super) use arrival::Arrival;
pub(super) use commands::{Action, Command, Show, read_command};
pub(super) use moves::read_move;
