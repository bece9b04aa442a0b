//! What outlives a connection: visits, duels, the boards and the report.
//!
//! Sessions use [`StoreHandle`], [`Visits`] and [`SavedDuels`], which touch only memory: they put
//! what is to be saved, and what they want to know, in one queue. A worker thread takes both to
//! the [`ScoreFile`], and prunes it in between.

mod bounds;
mod duels;
mod file;
mod handle;
mod housekeeping;
mod operator;
mod queue;
mod tables;
mod unsaved;
mod visits;
mod worker;

pub(crate) use duels::{DuelKey, SavedDuel, SavedDuels};
pub(crate) use file::{ScoreFile, StoreError};
pub(crate) use handle::{ClaimError, StoreHandle};
pub(crate) use tables::boards::{Board, Row};
pub(crate) use tables::hidden::Hidden;
pub(crate) use tables::report::{GOAL, Players, ReportRow, Standing};
pub(crate) use visits::{Lease, Visits};

/// What `RUST_LOG` calls this module.
const LOG: &str = "nimatron::scores";
