//! What outlives a session: each opponent's tally, and a row for each name.

mod batch;
mod board;
mod keeper;
mod queries;
mod store;

pub(crate) use board::{Board, Row};
pub(crate) use keeper::{Keeper, KeeperError};
pub(crate) use store::{Store, StoreError};
