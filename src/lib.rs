//! Nimatron plays Taking Stones with many people at once, over `telnet` and in browsers.
//!
//! The product is the `nimatron` program, and [`run`] is the whole of this library's interface.
//! `docs/architecture.md` is the map of what lies behind it.

mod cli;
mod dialogue;
mod game;
mod interrupt;
mod limits;
mod player;
mod report;
mod say;
mod server;
mod shared;
mod store;
mod telemetry;
mod terminal;
mod text;
mod visit;
mod web;

pub use cli::run;
