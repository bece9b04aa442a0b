//! Nimatron plays Taking Stones with many people at once, over `telnet` and `nc`.

mod game;
mod terminal;
