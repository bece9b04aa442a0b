//! What the server can ask of the disk. Nothing that a session asks for blocks, or waits for long.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;

use super::board::Board;
use super::bounds::MAX_ROWS;
use super::file::ScoreFile;
use super::line::Recent;
use super::problem::StoreError;
use super::queue::{Errands, Haste, News, Queue};
use super::unsaved::{Saved, Unsaved};
use super::worker::StoreWorker;
use crate::game::{Opponent, Variant};
use crate::text::Name;
use crate::visit::{Code, Outcome};

const FRESH_WAIT: Duration = Duration::from_millis(500);
/// A little longer than the store waits for a lock.
const DISK_WAIT: Duration = Duration::from_millis(2500);
/// A trip that takes this long is an outage, although nothing has failed yet.
const HUNG: Duration = Duration::from_secs(10);

pub(crate) enum ClaimError {
    Unknown,
    Busy,
}

#[derive(Clone)]
pub(crate) struct StoreHandle(Arc<Queue>);

impl StoreHandle {
    /// If the store cannot be used, `is_outage` says whether to start anyway, and keep trying.
    pub(crate) fn start(
        store: ScoreFile,
        is_outage: impl Fn(&StoreError) -> bool,
    ) -> Result<Self, StoreError> {
        let (inbox, path) = (Arc::new(Queue::default()), store.path().to_owned());
        let mut clerk = StoreWorker::new(store, Arc::clone(&inbox));
        match clerk.prepare() {
            Err(error) if !is_outage(&error) => return Err(error),
            prepared => clerk.report(prepared),
        }
        let spawned = thread::Builder::new().name("scores".into()).spawn(move || clerk.run());
        spawned.map_err(|error| StoreError { path, problem: error.into() })?;
        Ok(Self(inbox))
    }

    pub(crate) fn record(&self, name: &Name, outcome: Outcome) {
        self.0.post(Haste::Soon, |errands| errands.games.record(name, outcome));
    }

    /// The tally and best ten, and whether they are up to date. A slow disk gives the last known.
    pub(crate) async fn best(&self, variant: Variant, opponent: Opponent) -> (Board, bool) {
        let fresh = self.fetch(|errands| errands.read_boards = true).await;
        (self.0.news.borrow().boards.get(&(variant, opponent)).cloned().unwrap_or_default(), fresh)
    }

    /// The last hour's lines, at most a second old, and whether the disk allowed that.
    /// `with_latest` also waits for the games that have just ended here.
    pub(crate) async fn recent(&self, with_latest: bool) -> (Recent, bool) {
        let wanted = with_latest || self.0.news.borrow().recent_is_stale();
        let errand = |errands: &mut Errands| {
            errands.read_recent = true;
            errands.recent_with_latest |= with_latest;
        };
        let fresh = !wanted || self.fetch(errand).await;
        (self.0.news.borrow().recent.clone(), fresh)
    }

    async fn fetch(&self, errand: impl FnOnce(&mut Errands)) -> bool {
        let trip = self.0.post(Haste::Now, errand);
        let settled = self.until(|news| news.next_trip > trip || news.outage.is_some());
        let _ = timeout(FRESH_WAIT, settled).await;
        self.0.news.borrow().next_trip > trip
    }

    /// Returns when all that has been handed in so far is on disk, or the disk proves to be stuck.
    pub(crate) async fn flush(&self) {
        let trip = self.0.post(Haste::Now, |_| {});
        let _ = timeout(DISK_WAIT, self.until(|news| news.next_trip > trip || news.closed)).await;
    }

    /// Returns when everything is saved. With a stuck disk that is never, so bound the wait.
    pub(crate) async fn close(&self) {
        self.0.post(Haste::Last, |_| {});
        self.until(|news| news.closed).await;
    }

    pub(crate) fn is_saving(&self) -> bool {
        let hung = self.0.away_since.lock().is_some_and(|since| since.elapsed() > HUNG);
        !hung && self.0.news.borrow().outage.is_none()
    }

    /// Waits until the reason for an outage is no longer the `known` one, and gives it.
    pub(crate) async fn outage_after(&self, known: Option<String>) -> Option<String> {
        self.until(|news| news.outage != known).await;
        self.0.news.borrow().outage.clone()
    }

    async fn until(&self, ready: impl FnMut(&News) -> bool) {
        let _ = self.0.news.subscribe().wait_for(ready).await;
    }

    pub(super) fn shelf(&self) -> Arc<Unsaved> {
        Arc::clone(&self.0.shelf)
    }

    /// Says that there is something new on the shelf.
    pub(super) fn nudge(&self, haste: Haste) {
        self.0.post(haste, |_| {});
    }

    /// Saves the shelf, then claims the visit on disk, if it is there.
    pub(super) async fn claim(&self, code: Code) -> Result<Saved, ClaimError> {
        let (reply, answer) = oneshot::channel();
        if !self.is_saving() {
            return Err(ClaimError::Busy);
        }
        self.0.post(Haste::Now, |errands| {
            if errands.claims.len() < MAX_ROWS {
                errands.claims.push((code, reply));
            }
        });
        match timeout(DISK_WAIT, answer).await {
            Ok(Ok(found)) => found.ok_or(ClaimError::Unknown),
            _ => Err(ClaimError::Busy),
        }
    }
}
