//! The teacher's reports as text, CSV or JSON, for `nimatron report` and the class board.
//!
//! `columns.rs` lists each report's columns once, and `formats.rs` writes any such list.

mod columns;
mod formats;
mod marks_table;
mod names;
mod spreadsheet;
mod table;
mod term;

pub(crate) use columns::{Column, MARKS, OWN_GAMES, SIDE_GAMES};
pub(crate) use formats::{Format, Separator, games_table};
pub(crate) use marks_table::marks_table;
pub(crate) use names::sort_by_name;
pub(crate) use table::{Align, table};
pub(crate) use term::write_term;
