//! What outlives a connection: the boards, the report, and the visits that can be resumed.
//!
//! Sessions talk to the `StoreHandle` and the `Visits`, which only ever touch memory. The `StoreWorker`'s
//! thread carries their errands to the `ScoreFile`, which is the SQLite file.

mod batch;
mod board;
mod bounds;
mod file;
mod handle;
mod line;
mod operator;
mod problem;
mod queue;
mod tables;
mod unsaved;
mod visits;
mod worker;

pub(crate) use board::{Board, Row};
pub(crate) use file::ScoreFile;
pub(crate) use handle::{ClaimError, StoreHandle};
pub(crate) use line::{Line, Recent};
pub(crate) use problem::StoreError;
pub(crate) use visits::{Lease, Visits};
