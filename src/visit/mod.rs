//! One player's stay, over any number of connections, as a plain value.

mod code;
mod state;
mod stored;
#[cfg(test)]
mod tests;
mod time;

pub(crate) use code::Code;
pub(crate) use state::{Outcome, Record, Visit};
pub(crate) use time::UnixTime;
