//! Reads a tidied line the way that its author meant it.

mod answers;
mod commands;
mod login;
mod moves;
mod numbers;
mod pasted;
mod setup;

pub(super) use answers::{Answer, is_another_protocol, read_answer};
pub(super) use commands::{Action, Command, Setting, Show, read_command};
pub(super) use setup::Defaults;
