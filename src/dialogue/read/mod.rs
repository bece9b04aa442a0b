//! Reads a tidied line the way that its author meant it.

mod answers;
mod arrival;
mod commands;
mod moves;

pub(super) use answers::{is_another_protocol, yes_or_no};
pub(super) use arrival::Arrival;
#[cfg(test)]
pub(super) use commands::words;
pub(super) use commands::{Command, help, read_command};
pub(super) use moves::read_move;
