//! The dialogue over an in-memory pipe, with time paused.
