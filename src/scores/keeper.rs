//! The thread that stands between the sessions and the disk.

use std::sync::Arc;
use std::time::Duration;
use std::{io, mem, thread};

use parking_lot::{Condvar, Mutex};
use tokio::sync::watch;
use tokio::time::timeout;
use tracing::{error, info, warn};

use super::batch::{Batch, Outcome};
use super::{Board, Boards, Store, StoreError};
use crate::game::Opponent;

/// Games gather this long before they are saved. A crash must lose less than a second.
const GATHER: Duration = Duration::from_millis(500);
/// The pause after each visit to the disk, so that a flood of `/top` cannot hog the file.
const REST: Duration = Duration::from_millis(20);
const FRESH_WAIT: Duration = Duration::from_millis(500);
const EXIT_WAIT: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Inbox {
    games: Batch,
    /// How many times fresh boards have been asked for.
    asked: u64,
    closing: bool,
    closed: bool,
}

#[derive(Default)]
struct Published {
    boards: Boards,
    /// The boards are fresh for every request up to this one.
    answered: u64,
}

pub(crate) struct Keeper {
    inbox: Mutex<Inbox>,
    changed: Condvar,
    published: watch::Sender<Published>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum KeeperError {
    #[error("cannot keep scores in {0}")]
    Store(#[from] StoreError),
    #[error("cannot start the score keeper: {0}")]
    Thread(#[from] io::Error),
}

impl Keeper {
    /// Fails if the store is unusable, but not if it is only locked or full for now.
    pub(crate) fn start(store: Store) -> Result<Arc<Self>, KeeperError> {
        let boards = match store.prepare().and_then(|()| store.best()) {
            Ok(boards) => boards,
            Err(error) if error.may_pass() => {
                warn!(%error, "scores not saved");
                Boards::default()
            }
            Err(error) => return Err(error.into()),
        };
        let keeper = Arc::new(Self {
            inbox: Mutex::default(),
            changed: Condvar::new(),
            published: watch::Sender::new(Published { boards, answered: 0 }),
        });
        let shared = Arc::clone(&keeper);
        thread::Builder::new().name("scores".into()).spawn(move || shared.run(&store))?;
        Ok(keeper)
    }

    pub(crate) fn record(&self, outcome: Outcome) {
        let mut inbox = self.inbox.lock();
        if inbox.games.is_empty() {
            self.changed.notify_all();
        }
        inbox.games.record(outcome);
    }

    /// The tally and best ten, and whether they are up to date. A slow disk gives the last known.
    pub(crate) async fn best(&self, opponent: Opponent) -> (Board, bool) {
        let request = {
            let mut inbox = self.inbox.lock();
            inbox.asked += 1;
            inbox.asked
        };
        self.changed.notify_all();
        let mut published = self.published.subscribe();
        let answer = published.wait_for(|published| published.answered >= request);
        let fresh = timeout(FRESH_WAIT, answer).await.is_ok();
        (published.borrow().boards[opponent as usize].clone(), fresh)
    }

    /// Waits until every game is saved, or the disk proves to be stuck.
    pub(crate) fn close(&self) {
        let mut inbox = self.inbox.lock();
        inbox.closing = true;
        self.changed.notify_all();
        if self.changed.wait_while_for(&mut inbox, |inbox| !inbox.closed, EXIT_WAIT).timed_out() {
            error!("stopping with scores unsaved");
        }
    }

    fn run(&self, store: &Store) {
        let mut unsaved = Batch::default();
        let mut failing = false;
        let mut seen = 0;
        loop {
            let mut inbox = self.inbox.lock();
            let no_hurry = |inbox: &mut Inbox| inbox.asked == seen && !inbox.closing;
            if unsaved.is_empty() {
                self.changed
                    .wait_while(&mut inbox, |inbox| no_hurry(inbox) && inbox.games.is_empty());
            }
            self.changed.wait_while_for(&mut inbox, no_hurry, GATHER);
            let (games, asked, closing) = (mem::take(&mut inbox.games), inbox.asked, inbox.closing);
            drop(inbox);

            unsaved.merge(games);
            if !unsaved.is_empty() {
                failing = !save(store, &mut unsaved, failing);
            }
            if closing && !failing {
                self.inbox.lock().closed = true;
                self.changed.notify_all();
                return;
            }
            if mem::replace(&mut seen, asked) != asked
                && !failing
                && let Ok(boards) = store.best()
            {
                self.published.send_replace(Published { boards, answered: asked });
            }
            thread::sleep(REST);
        }
    }
}

/// Empties `unsaved` if it can. An outage is logged when it begins and when it ends.
fn save(store: &Store, unsaved: &mut Batch, was_failing: bool) -> bool {
    if let Err(error) = store.save(unsaved) {
        if !was_failing {
            warn!(%error, "scores not saved");
        }
        return false;
    }
    let saved = mem::take(unsaved);
    if was_failing {
        info!("scores saved again");
    }
    if saved.unnamed > 0 {
        warn!(count = saved.unnamed.cast_unsigned(), "games saved without their names");
    }
    true
}
