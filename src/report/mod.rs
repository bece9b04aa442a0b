//! The teacher's reports as text, CSV or JSON, for `nimatron report` and the class board.
//!
//! `columns.rs` lists each report's columns once, and `formats.rs` writes any such list.

mod columns;
mod formats;

pub(crate) use columns::{Column, MARKS, OWN_GAMES, SIDE_GAMES};
pub(crate) use formats::{Format, Separator};
