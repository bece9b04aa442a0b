//! One player's stay, as a plain value.

mod state;

pub(crate) use state::{Outcome, Record, Visit};
