//! The teacher's reports as text, CSV or JSON, for `nimatron report` and the class board.
//!
//! `columns.rs` lists each report's columns once, and `formats.rs` writes any such list.

mod columns;
mod formats;
mod names;
mod spreadsheet;
mod term;

pub(crate) use columns::{Column, MARKS, OWN_GAMES, SIDE_GAMES};
pub(crate) use formats::{Format, Separator};
pub(crate) use names::{count_students, sort_by_name};
pub(crate) use term::write_term;
