//! A visit outlives its connection and its server.

mod codes;
mod property;
mod restarts;
mod secrets;

pub use property::{Break, cases, say};
