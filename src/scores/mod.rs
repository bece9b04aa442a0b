//! What outlives a connection: the boards, the report, and the visits that can be resumed.
//!
//! Sessions talk to the `Keeper` and the `Cloakroom`, which only ever touch memory. The `Clerk`'s
//! thread carries their errands to the `Store`, which is the SQLite file.

mod batch;
mod board;
mod bounds;
mod clerk;
mod cloakroom;
mod inbox;
mod keeper;
mod line;
mod operator;
mod problem;
mod shelf;
mod store;
mod tables;

pub(crate) use board::{Board, Row};
pub(crate) use cloakroom::{Cloakroom, Hold};
pub(crate) use keeper::{ClaimError, Keeper};
pub(crate) use line::{Line, Recent};
pub(crate) use problem::StoreError;
pub(crate) use store::Store;
