//! Nimatron plays Taking Stones with many people at once, over `telnet` and in browsers.
//!
//! The product is the `nimatron` program, and [`run`] is the whole of this library's interface.
//! `docs/architecture.md` is the map of what lies behind it.

mod cli;
mod clock;
mod dialogue;
mod game;
mod leave;
mod name;
mod scores;
mod server;
mod shutdown;
mod telemetry;
mod terminal;
mod text;
mod throttle;
mod visit;
mod warnings;

pub use cli::run;
