//! Where the sessions and the clerk meet: errands go in, and news comes out.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tokio::sync::{oneshot, watch};

use super::batch::Batch;
use super::board::Boards;
use super::line::Recent;
use super::unsaved::{Saved, Unsaved};
use crate::visit::Code;

/// Games gather this long before they are saved. A crash must lose less than a second.
const GATHER: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Haste {
    #[default]
    Idle,
    /// Within [`GATHER`].
    Soon,
    Now,
    /// The server is about to exit.
    Last,
}

pub(super) type Claim = (Code, oneshot::Sender<Option<Saved>>);

/// What the clerk's next trip to the disk is for, besides the visits on the shelf.
#[derive(Default)]
pub(super) struct Errands {
    pub(super) trip: u64,
    pub(super) haste: Haste,
    pub(super) games: Batch,
    pub(super) claims: Vec<Claim>,
    pub(super) read_boards: bool,
    pub(super) read_recent: bool,
    /// A player wants to see their own latest game among the recent lines.
    pub(super) recent_with_latest: bool,
}

#[derive(Default)]
pub(super) struct News {
    /// Every errand of the trips before this one is done.
    pub(super) next_trip: u64,
    pub(super) boards: Boards,
    pub(super) recent: Recent,
    pub(super) recent_read_at: Option<Instant>,
    /// Why the latest trip failed, if it did.
    pub(super) outage: Option<String>,
    pub(super) closed: bool,
}

impl News {
    /// However many people watch the class board, the disk is read for it only once a second.
    pub(super) fn recent_is_stale(&self) -> bool {
        self.recent_read_at.is_none_or(|time| time.elapsed() >= Duration::from_secs(1))
    }
}

#[derive(Default)]
pub(super) struct Queue {
    errands: Mutex<Errands>,
    posted: Condvar,
    pub(super) shelf: Arc<Unsaved>,
    pub(super) news: watch::Sender<News>,
    /// When the trip that is under way began.
    pub(super) away_since: Mutex<Option<Instant>>,
}

impl Queue {
    /// Tells which trip will carry the errand.
    pub(super) fn post(&self, haste: Haste, add: impl FnOnce(&mut Errands)) -> u64 {
        let mut errands = self.errands.lock();
        add(&mut errands);
        if haste > errands.haste {
            errands.haste = haste;
            self.posted.notify_all();
        }
        errands.trip
    }

    /// Sleeps until a trip is due, and takes its errands. One that writes waits for `may_write`.
    pub(super) fn collect(&self, retrying: bool, may_write: Instant) -> Errands {
        let mut errands = self.errands.lock();
        if retrying {
            self.posted.wait_while_for(&mut errands, |it| it.haste < Haste::Last, GATHER);
        } else {
            self.posted.wait_while(&mut errands, |it| it.haste == Haste::Idle);
            self.posted.wait_while_for(&mut errands, |it| it.haste < Haste::Now, GATHER);
        }
        if !errands.games.is_empty() || !errands.claims.is_empty() || !self.shelf.is_empty() {
            self.posted.wait_while_until(&mut errands, |it| it.haste < Haste::Last, may_write);
        }
        let haste = if errands.haste == Haste::Last { Haste::Last } else { Haste::Idle };
        let next = Errands { trip: errands.trip + 1, haste, ..Errands::default() };
        mem::replace(&mut errands, next)
    }
}
