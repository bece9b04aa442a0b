//! What people type: tidying it, and the rules for a name.

mod case;
mod name;
#[cfg(test)]
mod tests;
mod tidy;

pub(crate) use name::{BadName, MAX_NAME, Name, caseless};
pub(crate) use tidy::{digit, tidy};
