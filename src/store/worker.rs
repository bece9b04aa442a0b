//! The thread that goes to the disk, so that no session has to.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use super::LOG;
use super::file::{Access, Check, ScoreFile, StoreError};
use super::housekeeping::Housekeeping;
use super::queue::{Claim, Query, Queue, Requests, When};
use super::tables::boards::{Board, Contest};
use super::tables::report::{Players, Standing};
use super::tables::visits::Claimed;
use super::tables::{boards, duels, report, visits};
use crate::game::Variant;

/// The least time from one write to the next, whatever players ask for.
const WRITE_PAUSE: Duration = Duration::from_millis(200);
/// After a round it rests as long, within these bounds, so that others get at the file too.
const REST: (Duration, Duration) = (Duration::from_millis(20), Duration::from_millis(100));
/// Queries that a round has not reached by then wait until after the next save.
const READING_TIME: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_millis(500);
/// Looking for the end of damage reads the whole file.
const RECHECK: Duration = Duration::from_secs(2);
const OUTAGE_REMINDER: Duration = Duration::from_secs(30);
const MOST_CACHED: usize = 128;

/// What the worker lets the sessions see.
#[derive(Default)]
pub(super) struct Published {
    pub(super) status: watch::Sender<Status>,
    /// When the work that is under way began.
    pub(super) busy_since: Mutex<Option<Instant>>,
    /// Rises as rows are written. Writing the same ones again after a failure does not count.
    pub(super) progress: AtomicUsize,
    pub(super) boards: Cache<Contest, Board>,
    pub(super) standings: Cache<(Variant, Players), Arc<Standing>>,
}

#[derive(Default)]
pub(super) struct Status {
    /// Why the file cannot be used, while that is so.
    pub(super) outage: Option<String>,
    pub(super) closed: bool,
}

/// The latest answers, each with the start of the round that read it.
pub(super) struct Cache<K, V>(Mutex<HashMap<K, (Instant, V)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.0.lock().get(key).map(|(_, value)| value.clone())
    }

    pub(super) fn get_if_read_since(&self, key: &K, oldest: Instant) -> Option<V> {
        self.0.lock().get(key).filter(|(read, _)| *read >= oldest).map(|(_, value)| value.clone())
    }

    fn put(&self, key: K, read: Instant, value: V) {
        let mut cache = self.0.lock();
        cache.insert(key, (read, value));
        if cache.len() > MOST_CACHED
            && let Some((oldest, _)) = cache.iter().min_by_key(|(_, (read, _))| read)
        {
            let oldest = oldest.clone();
            cache.remove(&oldest);
        }
    }
}

struct Outage {
    /// The file is left untouched until it passes this.
    check: Option<Check>,
    next_reminder: Instant,
}

pub(super) struct StoreWorker {
    file: ScoreFile,
    queue: Arc<Queue>,
    published: Arc<Published>,
    housekeeping: Housekeeping,
    outage: Option<Outage>,
    /// The file has been there, so its absence is worth a warning.
    had_file: bool,
    may_write: Instant,
    /// The queries that are still to be answered, oldest first.
    queries: VecDeque<Query>,
    rows_written: usize,
}

impl StoreWorker {
    pub(super) fn new(file: ScoreFile, queue: Arc<Queue>, published: Arc<Published>) -> Self {
        Self {
            file,
            queue,
            published,
            housekeeping: Housekeeping::new(),
            outage: None,
            had_file: false,
            may_write: Instant::now(),
            queries: VecDeque::new(),
            rows_written: 0,
        }
    }

    pub(super) fn start(
        mut self,
        is_outage: impl Fn(&StoreError) -> bool,
    ) -> Result<(), StoreError> {
        match self.prepare(Some(Check::Quick)) {
            Err(error) if !is_outage(&error) => return Err(error),
            Err(error) => self.fail(&error, Some(Check::Quick)),
            Ok(()) => {}
        }
        let file = self.file.clone();
        // A runtime of its own for its timers, since SQLite blocks it. With the I/O driver they wait
        // for a length of time and not until a moment, and so keep working under libfaketime.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let spawned = runtime.and_then(|runtime| {
            thread::Builder::new().name("scores".into()).spawn(move || runtime.block_on(self.run()))
        });
        spawned.map(drop).map_err(|error| file.error(error.into()))
    }

    /// Saves and requests come first. Housekeeping gets one small step after each round of them,
    /// so that no load starves it, and more when there is nothing else to do.
    async fn run(mut self) {
        loop {
            let requests = match &self.outage {
                None => tokio::select! {
                    biased;
                    requests = self.queue.next(self.may_write) => Some(requests),
                    () = self.housekeeping.due() => None,
                },
                Some(Outage { check, .. }) => {
                    let retry = if *check == Some(Check::Full) { RECHECK } else { RETRY };
                    let _ = timeout(retry, self.queue.closing()).await;
                    Some(Requests::default())
                }
            };
            if self.queue.try_finish() {
                break;
            }
            let start = Instant::now();
            *self.published.busy_since.lock() = Some(start);
            let mut result = requests.map_or(Ok(()), |requests| self.round(requests, start));
            if result.is_ok() && self.housekeeping.is_due() && !self.queue.is_closing() {
                result = self.housekeeping.step(&self.file);
            }
            *self.published.busy_since.lock() = None;
            match result {
                Ok(()) => self.recover(),
                Err(error) => self.fail(&error, None),
            }
            sleep(start.elapsed().clamp(REST.0, REST.1)).await;
        }
        self.housekeeping.log();
        self.published.status.send_modify(|status| status.closed = true);
    }

    /// Creates the file if need be, and proves that it can be written and read.
    fn prepare(&mut self, check: Option<Check>) -> Result<(), StoreError> {
        if let Some(check) = check {
            self.file.check(check)?;
        }
        self.file.create()?;
        self.had_file = true;
        let now = Instant::now();
        self.file.transact(Access::Read, |db| {
            boards::contests().try_for_each(|contest| {
                boards::best(db, contest)
                    .map(|board| self.published.boards.put(contest, now, board))
            })
        })
    }

    fn round(&mut self, requests: Requests, start: Instant) -> Result<(), StoreError> {
        self.queries.extend(requests.queries);
        let gone = self.had_file && self.file.is_missing();
        if gone {
            self.had_file = false;
            warn!(target: LOG, path = %self.file.path().display(), "score file gone");
        }
        if gone || self.outage.is_some() {
            self.prepare(self.outage.as_ref().and_then(|outage| outage.check))?;
        }
        if !requests.claims.is_empty() || !self.queue.unsaved().is_empty() {
            self.write(requests.claims, start)?;
        }
        let reading = Instant::now();
        while let Some(query) = self.queries.pop_front() {
            self.answer(query, start)?;
            if reading.elapsed() > READING_TIME && !self.queries.is_empty() {
                self.queries.retain(Query::is_awaited);
                // So that another round comes at once.
                self.queue.request(|_| {});
                break;
            }
        }
        Ok(())
    }

    /// One transaction for all that is unsaved, and then for the claims.
    fn write(&mut self, claims: Vec<Claim>, start: Instant) -> Result<(), StoreError> {
        let (mut batch, mut rows) = (None, self.rows_written);
        let mut progress = || {
            rows += 1;
            self.published.progress.fetch_max(rows, Ordering::Relaxed);
        };
        let written = self.file.transact(Access::Write, |db| {
            // Taken only now that we have the lock, which may have been long in coming.
            let batch = batch.insert(self.queue.unsaved().batch());
            boards::add(db, &batch.games, &mut progress)?;
            visits::save(db, &batch.visits, &mut progress)?;
            duels::save(db, &batch.duels, &mut progress)?;
            // Whoever has stopped waiting may have taken one of those saves from memory instead.
            let claims = claims.into_iter().filter(|claim| !claim.reply.is_closed());
            let answers = claims.map(|it| Ok((visits::claim(db, it.code, it.force)?, it)));
            Ok((answers.collect::<rusqlite::Result<Vec<_>>>()?, db.total_changes() > 0))
        });
        let Some(batch) = batch else { return written.map(drop) };
        let (answers, changed) = match written {
            Ok(written) => written,
            Err(error) => {
                self.queue.unsaved().games.merge(batch.games);
                return Err(error);
            }
        };

        self.queue.unsaved().written(&batch);
        self.rows_written = rows + 1;
        self.published.progress.fetch_max(self.rows_written, Ordering::Relaxed);
        for (answer, Claim { code, reply, .. }) in answers {
            // Nobody took the visit after all, so it is not held.
            if let Err(Claimed::Yes(saved)) = reply.send(answer) {
                self.queue.save(When::Soon, |unsaved| {
                    if unsaved.visit(code).is_none() {
                        unsaved.put_visit(code, saved.into());
                    }
                });
            }
        }
        if let count @ 1.. = batch.games.unnamed {
            warn!(target: LOG, count, "games saved without their names");
        }
        if changed {
            self.may_write = start + WRITE_PAUSE;
            self.housekeeping.file_has_grown();
        }
        Ok(())
    }

    fn answer(&self, query: Query, round: Instant) -> Result<(), StoreError> {
        let (file, Published { boards, standings, .. }) = (&self.file, &*self.published);
        match query {
            Query::Flushed(reply) => _ = reply.send(()),
            Query::Duels(key, reply) => {
                _ = reply.send(file.transact(Access::Read, |db| duels::find(db, key))?);
            }
            Query::Best(contest, oldest, reply) => {
                if boards.get_if_read_since(&contest, oldest).is_none() {
                    let board = file.transact(Access::Read, |db| boards::best(db, contest))?;
                    boards.put(contest, round, board);
                }
                _ = reply.send(());
            }
            Query::Standing(key, oldest, reply) => {
                if standings.get_if_read_since(&key, oldest).is_none() {
                    let read =
                        file.transact(Access::Read, |db| report::standing(db, key.0, &key.1))?;
                    standings.put(key, round, read.into());
                }
                _ = reply.send(());
            }
        }
        Ok(())
    }

    /// An outage is logged when it begins, while it lasts and when it ends.
    fn fail(&mut self, error: &StoreError, check: Option<Check>) {
        self.queries.clear();
        let now = Instant::now();
        let outage = self.outage.get_or_insert(Outage { check, next_reminder: now });
        if error.is_damage() {
            outage.check = Some(Check::Full);
        }
        if now >= outage.next_reminder {
            warn!(target: LOG, %error, "score file unavailable");
            outage.next_reminder = now + OUTAGE_REMINDER;
            self.published.status.send_modify(|status| status.outage = Some(error.to_string()));
        }
    }

    fn recover(&mut self) {
        if self.outage.take().is_some() {
            self.published.status.send_modify(|status| status.outage = None);
            info!(target: LOG, "score file available again");
        }
    }
}
