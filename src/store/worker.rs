//! The thread that goes to the disk, so that no session has to.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{mem, thread};

use rusqlite::Connection;
use tracing::{info, warn};

use super::batch::Batch;
use super::file::ScoreFile;
use super::problem::StoreError;
use super::queue::{Claim, Errands, Haste, Queue};
use super::tables::{boards, lines, schema, visits};

/// The least time from one write to the next, whatever players ask for.
const WRITE_PAUSE: Duration = Duration::from_millis(200);
/// After a trip it rests as long, and at least this, so that a flood of `/top` cannot hog the file.
const REST: Duration = Duration::from_millis(20);
const EXPIRY_PERIOD: Duration = Duration::from_mins(10);
const OUTAGE_REMINDER: Duration = Duration::from_secs(30);
const PRUNING_REMINDER: Duration = Duration::from_mins(1);

pub(super) struct StoreWorker {
    store: ScoreFile,
    inbox: Arc<Queue>,
    unsaved: Batch,
    /// The file has been read through and found sound.
    checked: bool,
    /// When an outage is next to be logged, while there is one.
    outage: Option<Instant>,
    wrote_since_recent: bool,
    next_write: Instant,
    next_expiry: Instant,
    /// Rows that the log has not heard about yet, and when it may.
    pruned: (usize, Instant),
}

impl StoreWorker {
    pub(super) fn new(store: ScoreFile, inbox: Arc<Queue>) -> Self {
        let now = Instant::now();
        Self {
            store,
            inbox,
            unsaved: Batch::default(),
            checked: false,
            outage: None,
            wrote_since_recent: false,
            next_write: now,
            next_expiry: now,
            pruned: (0, now),
        }
    }

    /// Creates the file if need be, and proves that it is sound and can be written.
    pub(super) fn prepare(&mut self) -> Result<(), StoreError> {
        if !self.checked {
            self.store.check()?;
            self.checked = true;
        }
        self.store.write(schema::stamp)?;
        self.read_boards()
    }

    pub(super) fn run(mut self) {
        loop {
            let mut errands = self.inbox.collect(self.outage.is_some(), self.next_write);
            self.unsaved.merge(mem::take(&mut errands.games));
            if errands.haste == Haste::Last && self.has_saved_all() {
                self.log_pruning();
                return self.inbox.news.send_modify(|news| news.closed = true);
            }
            let start = Instant::now();
            *self.inbox.away_since.lock() = Some(start);
            let result = self.trip(errands);
            *self.inbox.away_since.lock() = None;
            self.report(result);
            thread::sleep(start.elapsed().clamp(REST, WRITE_PAUSE));
        }
    }

    fn has_saved_all(&self) -> bool {
        self.unsaved.is_empty() && self.inbox.shelf.is_empty()
    }

    fn trip(&mut self, errands: Errands) -> Result<(), StoreError> {
        if self.outage.is_some() {
            self.prepare()?;
        }
        if !self.has_saved_all() || !errands.claims.is_empty() {
            self.write(errands.claims)?;
        }
        if errands.read_boards {
            self.read_boards()?;
        }
        let behind = errands.recent_with_latest && self.wrote_since_recent;
        if behind || errands.read_recent && self.inbox.news.borrow().recent_is_stale() {
            self.read_recent()?;
        }
        self.inbox.news.send_modify(|news| news.next_trip = errands.trip + 1);
        Ok(())
    }

    fn write(&mut self, claims: Vec<Claim>) -> Result<(), StoreError> {
        let (now, shelf) = (Instant::now(), &self.inbox.shelf);
        self.next_write = now + WRITE_PAUSE;
        let expire = now >= self.next_expiry;
        let (saves, answers, pruned) = self.store.write(|db| {
            let saves = shelf.all();
            boards::add(db, &self.unsaved)?;
            visits::save(db, &saves)?;
            // Only now, because whoever has stopped waiting may have taken one of those saves instead.
            let claims = claims.into_iter().filter(|(_, reply)| !reply.is_closed());
            let answers = claims.map(|(code, reply)| Ok((code, reply, visits::claim(db, code)?)));
            let answers = answers.collect::<rusqlite::Result<Vec<_>>>()?;
            Ok((saves, answers, keep_bounds(db, expire)?))
        })?;

        shelf.forget(&saves);
        self.wrote_since_recent |= !saves.is_empty();
        for (code, reply, found) in answers {
            if let Err(Some(unclaimed)) = reply.send(found) {
                shelf.put_back(code, unclaimed);
                self.inbox.post(Haste::Soon, |_| {});
            }
        }
        if let count @ 1.. = mem::take(&mut self.unsaved).unnamed {
            warn!(target: "nimatron::scores", count, "games saved without their names");
        }
        if expire {
            self.next_expiry = now + EXPIRY_PERIOD;
        }
        self.pruned.0 += pruned;
        if now >= self.pruned.1 {
            self.log_pruning();
        }
        Ok(())
    }

    fn read_boards(&self) -> Result<(), StoreError> {
        let boards = self.store.read(boards::best)?;
        self.inbox.news.send_modify(|news| news.boards = boards);
        Ok(())
    }

    fn read_recent(&mut self) -> Result<(), StoreError> {
        let (now, recent) = (Instant::now(), self.store.read(lines::recent)?);
        self.wrote_since_recent = false;
        self.inbox
            .news
            .send_modify(|news| (news.recent, news.recent_read_at) = (recent, Some(now)));
        Ok(())
    }

    fn log_pruning(&mut self) {
        if let (count @ 1.., _) = self.pruned {
            warn!(target: "nimatron::scores", count, "score file pruned");
            self.pruned = (0, Instant::now() + PRUNING_REMINDER);
        }
    }

    /// An outage is logged when it begins, while it lasts and when it ends.
    pub(super) fn report(&mut self, trip: Result<(), StoreError>) {
        let now = Instant::now();
        match (&trip, self.outage) {
            (Ok(()), None) => return,
            (Ok(()), Some(_)) => {
                info!(target: "nimatron::scores", "score file available again");
                self.outage = None;
            }
            (Err(_), Some(reminder)) if now < reminder => return,
            (Err(error), _) => {
                warn!(target: "nimatron::scores", %error, "score file unavailable");
                self.outage = Some(now + OUTAGE_REMINDER);
            }
        }
        self.inbox.news.send_modify(|news| news.outage = trip.err().map(|error| error.to_string()));
    }
}

/// Keeps every table within its bounds. Tells how many rows had to go before their time.
fn keep_bounds(db: &Connection, expire: bool) -> rusqlite::Result<usize> {
    if expire {
        visits::expire(db)?;
        lines::expire(db)?;
    }
    Ok(boards::prune(db)? + visits::prune(db)? + lines::prune(db)?)
}
