//! What outlives a connection: visits, duels, the boards and the report.
//!
//! Sessions use [`StoreHandle`], [`Visits`] and [`Duels`], which touch only memory. They put what
//! is to be saved, and what they want to know, in one queue. A worker thread takes both to the
//! [`ScoreFile`], and prunes that file in between. The commands use an [`Operator`] instead.

mod bounds;
mod command_file;
mod correcting;
mod duels;
mod error;
mod file;
mod handle;
mod holders;
mod housekeeping;
mod migrations;
mod operator;
mod published;
mod queue;
mod shared_duel;
mod tables;
mod unsaved;
mod visits;
mod worker;

use std::sync::Arc;

pub(crate) use duels::{Duels, Found, Place};
pub(crate) use error::StoreError;
pub(crate) use file::ScoreFile;
pub(crate) use handle::{LookUpError, StoreHandle};
pub(crate) use operator::{ClassSummary, Operator};
pub(crate) use shared_duel::SharedDuel;
pub(crate) use tables::boards::{Board, Row};
pub(crate) use tables::corrections::{Change, Correction, Selection};
pub(crate) use tables::hidden::{Filter, Hidden};
pub(crate) use tables::key::WrongKey;
pub(crate) use tables::lessons::{Lesson, Pick, Scope};
pub(crate) use tables::marks::{BoardSheet, Marks, Sheet, Totals};
pub(crate) use tables::report::ReportRow;
pub(crate) use tables::standing::{GOAL, Standing};
pub(crate) use tables::visits::Wanted;
pub(crate) use visits::{Lease, Resumed, Visits};

/// What `RUST_LOG` calls this module.
const LOG: &str = "nimatron::scores";

/// With no store, both use a queue that no worker empties, and so last until the server stops.
pub(crate) fn visits_and_duels(store: Option<StoreHandle>) -> (Visits, Duels) {
    let queue = store.as_ref().map(|store| Arc::clone(&store.queue)).unwrap_or_default();
    (Visits::new(Arc::clone(&queue), store.clone()), Duels::new(queue, store))
}
