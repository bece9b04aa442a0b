//! Nimatron plays Taking Stones with many people at once, over `telnet` and `nc`.
//!
//! The product is the `nimatron` program, and [`run`] is the whole of this library's interface.
//! `docs/architecture.md` is the map of what lies behind it.

mod cli;
mod dialogue;
mod game;
mod scores;
mod server;
mod telemetry;
mod terminal;

pub use cli::run;
