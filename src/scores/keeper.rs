//! The thread that stands between the sessions and the disk.

use std::sync::Arc;
use std::time::Duration;
use std::{io, mem, thread};

use parking_lot::{Condvar, Mutex};
use tokio::sync::watch;
use tokio::time::timeout;
use tracing::{info, warn};

use super::batch::Batch;
use super::board::{Board, Boards};
use super::store::{Store, StoreError};
use crate::game::{Opponent, Variant};
use crate::name::Name;
use crate::visit::Outcome;

/// Games gather this long before they are saved. A crash must lose less than a second.
const GATHER: Duration = Duration::from_millis(500);
/// The pause after each visit to the disk, so that a flood of `/top` cannot hog the file.
const REST: Duration = Duration::from_millis(20);
const FRESH_WAIT: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Inbox {
    games: Batch,
    /// How many times fresh boards have been asked for.
    asked: u64,
    closing: bool,
}

#[derive(Default)]
struct Published {
    boards: Boards,
    /// The boards are fresh for every request up to this one.
    answered: u64,
    /// The latest visit to the disk failed.
    failing: bool,
    closed: bool,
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
        let keeper = Arc::new(Self {
            inbox: Mutex::default(),
            changed: Condvar::new(),
            published: watch::Sender::default(),
        });
        match store.prepare() {
            Ok(boards) => keeper.published.send_modify(|published| published.boards = boards),
            Err(error) if error.may_pass() => keeper.report(Err(error)),
            Err(error) => return Err(error.into()),
        }
        let shared = Arc::clone(&keeper);
        thread::Builder::new().name("scores".into()).spawn(move || shared.run(&store))?;
        Ok(keeper)
    }

    pub(crate) fn record(&self, name: &Name, outcome: Outcome) {
        let mut inbox = self.inbox.lock();
        if inbox.games.is_empty() {
            self.changed.notify_all();
        }
        inbox.games.record(name, outcome);
    }

    /// The tally and best ten, and whether they are up to date. A slow disk gives the last known.
    pub(crate) async fn best(&self, variant: Variant, opponent: Opponent) -> (Board, bool) {
        let request = {
            let mut inbox = self.inbox.lock();
            inbox.asked += 1;
            inbox.asked
        };
        self.changed.notify_all();
        let mut published = self.published.subscribe();
        let settled = |published: &Published| published.answered >= request || published.failing;
        let _ = timeout(FRESH_WAIT, published.wait_for(settled)).await;
        let latest = published.borrow();
        (
            latest.boards.get(&(variant, opponent)).cloned().unwrap_or_default(),
            latest.answered >= request,
        )
    }

    /// Returns when every game is saved. With a stuck disk that is never, so bound the wait.
    pub(crate) async fn close(&self) {
        self.inbox.lock().closing = true;
        self.changed.notify_all();
        let _ = self.published.subscribe().wait_for(|published| published.closed).await;
    }

    fn run(&self, store: &Store) {
        let mut unsaved = Batch::default();
        let mut prepared = !self.published.borrow().failing;
        loop {
            let (games, asked, closing) = self.next_work();
            unsaved.merge(games);
            if !(closing && unsaved.is_empty()) {
                self.report(self.visit(store, &mut prepared, &mut unsaved, asked));
            }
            if closing && unsaved.is_empty() {
                return self.published.send_modify(|published| published.closed = true);
            }
            thread::sleep(REST);
        }
    }

    /// Sleeps until there is a reason to visit the disk, then empties the inbox.
    fn next_work(&self) -> (Batch, u64, bool) {
        let (answered, failing) = {
            let published = self.published.borrow();
            (published.answered, published.failing)
        };
        let no_hurry = |inbox: &mut Inbox| !inbox.closing && (failing || inbox.asked == answered);
        let mut inbox = self.inbox.lock();
        if !failing {
            self.changed.wait_while(&mut inbox, |inbox| no_hurry(inbox) && inbox.games.is_empty());
        }
        self.changed.wait_while_for(&mut inbox, no_hurry, GATHER);
        (mem::take(&mut inbox.games), inbox.asked, inbox.closing)
    }

    fn visit(
        &self,
        store: &Store,
        prepared: &mut bool,
        unsaved: &mut Batch,
        asked: u64,
    ) -> Result<(), StoreError> {
        if !*prepared {
            store.prepare()?;
            *prepared = true;
        }
        if !unsaved.is_empty() {
            store.save(unsaved)?;
            if let count @ 1.. = mem::take(unsaved).unnamed {
                warn!(count, "games saved without their names");
            }
        }
        if asked > self.published.borrow().answered {
            let boards = store.best()?;
            self.published.send_modify(|it| (it.boards, it.answered) = (boards, asked));
        }
        Ok(())
    }

    /// An outage is logged when it begins and when it ends.
    fn report(&self, visit: Result<(), StoreError>) {
        let was_failing = self.published.borrow().failing;
        match &visit {
            Err(error) if !was_failing => warn!(%error, "score file unavailable"),
            Ok(()) if was_failing => info!("score file available again"),
            _ => return,
        }
        self.published.send_modify(|published| published.failing = visit.is_err());
    }
}
