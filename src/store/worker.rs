//! The thread that goes to the disk, so that no session has to.
//!
//! It works in *rounds*. A round uses one transaction to write all that is unsaved and to carry out
//! *claims* (a claim is a `/resume` taking over a visit). Then it makes the teacher's corrections,
//! and answers queries. If the file cannot be used, that is an *outage*: the saves stay in memory,
//! and the worker keeps trying.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use rusqlite::Connection;
use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use super::error::{Problem, StoreError};
use super::file::{Access, Check, ScoreFile};
use super::housekeeping::Housekeeping;
use super::published::Published;
use super::queue::{Claim, Loaded, Query, Queue, Requests, When};
use super::shared_duel::SharedDuel;
use super::tables::ranks::Ranks;
use super::tables::visits::{Claimed, Wanted};
use super::tables::{boards, classes, duels, entries, key, marks, standing, visits};
use super::{LOG, correcting};
use crate::text::Name;
use crate::visit::{DuelId, SideGame};

/// The least time from one write to the next, whatever players ask for.
const WRITE_PAUSE: Duration = Duration::from_millis(200);
/// After a round the worker rests for as long as the round took, but within these two bounds.
/// That lets another server, or the operator's commands, get at the file too.
const SHORTEST_REST: Duration = Duration::from_millis(20);
const LONGEST_REST: Duration = Duration::from_millis(100);
/// A round answers queries for this long. Any that remain wait for the next round.
const READING_TIME: Duration = Duration::from_millis(100);
/// How often the file is tried during an outage.
const RETRY: Duration = Duration::from_millis(500);
/// A damaged file is tried less often, because each try reads all of it.
const RECHECK: Duration = Duration::from_secs(2);
/// A failed migration is tried less often still, because each try may fill the disk.
const REMIGRATE: Duration = Duration::from_secs(10);
const OUTAGE_REMINDER: Duration = Duration::from_secs(30);

struct Outage {
    /// Nothing is written to the file until it has passed this check.
    check: Option<Check>,
    /// How long to wait before the next try.
    retry: Duration,
    next_reminder: Instant,
}

pub(super) struct StoreWorker {
    file: ScoreFile,
    queue: Arc<Queue>,
    published: Arc<Published>,
    housekeeping: Housekeeping,
    ranks: Ranks,
    outage: Option<Outage>,
    /// The file was there at the last look, so its absence is worth a warning.
    had_file: bool,
    /// The earliest time for the next write.
    may_write: Instant,
    /// The queries that are still to be answered, oldest first.
    queries: VecDeque<Query>,
    /// Rows written by successful transactions, plus one for each commit. A stopping server watches
    /// this count to tell a slow disk from a stuck one.
    rows_written: usize,
}

impl StoreWorker {
    pub(super) fn new(file: ScoreFile, queue: Arc<Queue>, published: Arc<Published>) -> Self {
        Self {
            file,
            queue,
            published,
            housekeeping: Housekeeping::new(),
            ranks: Ranks::default(),
            outage: None,
            had_file: false,
            may_write: Instant::now(),
            queries: VecDeque::new(),
            rows_written: 0,
        }
    }

    /// Tries the file once, and then starts the thread.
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
        // SQLite blocks the thread, so the worker has a runtime of its own for its timers. It needs
        // no I/O driver, but with one the timers keep working under a faked clock (libfaketime).
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let spawned = runtime.and_then(|runtime| {
            thread::Builder::new().name("scores".into()).spawn(move || runtime.block_on(self.run()))
        });
        spawned.map(drop).map_err(|error| file.error(error.into()))
    }

    /// Saves and requests come first. Housekeeping gets one small step after each round of them,
    /// so that no load starves it, and more when there is nothing else to do.
    pub(super) async fn run(mut self) {
        loop {
            let requests = match &self.outage {
                None => tokio::select! {
                    biased;
                    requests = self.queue.next(self.may_write) => Some(requests),
                    () = self.housekeeping.due() => None,
                },
                Some(Outage { retry, .. }) => {
                    let _ = timeout(*retry, self.queue.closing()).await;
                    // During an outage, an empty round tests the file.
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
            sleep(start.elapsed().clamp(SHORTEST_REST, LONGEST_REST)).await;
        }
        self.housekeeping.log();
        self.published.status.send_modify(|status| status.closed = true);
    }

    /// Creates the file if need be, and proves that it can be written and read. It also caches the
    /// best ten of each contest, which is a variant and an opponent.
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
        if !requests.corrections.is_empty() {
            correcting::carry_out(&self.file, requests.corrections, &self.published)?;
        }
        if self.queries.is_empty() {
            return Ok(());
        }
        // Opening the file costs more than most queries do, so they share one transaction.
        self.file.clone().transact(Access::Read, |db| {
            let reading = Instant::now();
            while let Some(query) = self.queries.pop_front() {
                self.answer(db, query, start)?;
                if reading.elapsed() > READING_TIME && !self.queries.is_empty() {
                    self.queries.retain(Query::is_awaited);
                    // An empty request brings the next round at once.
                    self.queue.request(|_| {});
                    break;
                }
            }
            Ok(())
        })
    }

    /// One transaction for all that is unsaved, and then for the claims.
    fn write(&mut self, claims: Vec<Claim>, start: Instant) -> Result<(), StoreError> {
        let mut batch = None;
        let mut rows = self.rows_written;
        // A server that is stopping waits for as long as this counter rises. `fetch_max` keeps a
        // write that fails and is tried again from looking like progress.
        let mut progress = || {
            rows += 1;
            self.published.progress.fetch_max(rows, Ordering::Relaxed);
        };
        let written = self.file.transact(Access::Write, |db| {
            // The file's lock may have been long in coming, so the batch is taken only now.
            let batch = batch.insert(self.queue.unsaved().batch());
            boards::add(db, &batch.games, &mut progress)?;
            visits::save_closed(db, &batch.closed, &mut progress)?;
            visits::save(db, &batch.visits, &mut progress)?;
            duels::save(db, &batch.duels, &mut progress)?;
            let mut answers = Vec::new();
            // A session that has stopped waiting may have taken its visit from memory instead.
            // Raising the generation now would make the disk ignore that session's saves.
            for claim in claims.into_iter().filter(|claim| !claim.reply.is_closed()) {
                answers.push((self.claim(db, &claim)?, claim));
            }
            Ok((answers, db.total_changes() > 0))
        });
        // With no batch, the transaction never began, and there is nothing to put back.
        let Some(batch) = batch else { return written.map(drop) };
        let (answers, changed) = match written {
            Ok(written) => written,
            Err(error) => {
                self.queue.unsaved().not_written(batch);
                return Err(error);
            }
        };

        self.queue.unsaved().written(&batch);
        // The commit counts as progress too.
        self.rows_written = rows + 1;
        self.published.progress.fetch_max(self.rows_written, Ordering::Relaxed);
        for (answer, Claim { wanted: Wanted { code, .. }, reply, .. }) in answers {
            // The claim has marked the row as held. If the session has just stopped waiting, nobody
            // will release the visit, and its next resume would look like one after a crash. Saving
            // the visit as it was clears the mark. So does a newer save, if one is queued.
            if let Err(Claimed::Yes(loaded)) = reply.send(answer) {
                self.queue.save(When::Soon, |unsaved| {
                    if unsaved.visit(code).is_none() {
                        unsaved.put_visit(code, loaded.saved.into());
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

    /// A visit and its duel are read in one transaction, so a resume gets both or neither.
    fn claim(&self, db: &Connection, claim: &Claim) -> rusqlite::Result<Claimed<Box<Loaded>>> {
        let saved = match visits::claim(db, claim.wanted, claim.force)? {
            Claimed::Yes(saved) => saved,
            Claimed::NotYet => return Ok(Claimed::NotYet),
            Claimed::Never => return Ok(Claimed::Never),
            Claimed::Elsewhere => return Ok(Claimed::Elsewhere),
        };
        // The player may have left a duel on another server, while the rival waits on this one.
        // Loading the row merges it into our copy, which tells the rival that the duel has ended.
        if let Some(id) = saved.visit.left_duel.filter(|&id| self.queue.duels.by_id(id).is_some()) {
            self.load_duel(db, id)?;
        }
        let duel = match saved.side.as_ref().and_then(SideGame::duel_id) {
            Some(id) => self.load_duel(db, id)?,
            None => None,
        };
        Ok(Claimed::Yes(Box::new(Loaded { saved, duel })))
    }

    fn load_duel(&self, db: &Connection, id: DuelId) -> rusqlite::Result<Option<Arc<SharedDuel>>> {
        Ok(match duels::by_id(db, id)? {
            Some(row) => Some(self.queue.duels.load(row)),
            None => self.queue.duels.by_id(id),
        })
    }

    fn answer(&mut self, db: &Connection, query: Query, round: Instant) -> rusqlite::Result<()> {
        let Published { boards, standings, .. } = &*self.published;
        match query {
            Query::Flushed(reply) => _ = reply.send(()),
            Query::Invitation(code, reply) => {
                _ = reply.send(duels::by_code(db, code)?.map(|row| self.queue.duels.load(row)));
            }
            Query::Best(contest, reader, oldest, reply) => {
                let board =
                    boards.get_or_read(contest, oldest, round, || boards::best(db, contest))?;
                let is_listed =
                    |name: &Name| board.players.iter().any(|it| it.name == name.as_str());
                let own_row = match reader.filter(|name| !is_listed(name)) {
                    Some(name) => self.ranks.row(db, contest, name.as_str())?,
                    None => None,
                };
                _ = reply.send(own_row);
            }
            // The answer goes into the cache, and the reply only wakes the session.
            Query::Standing(group, oldest, reply) => {
                let read = || standing::standing(db, &group).map(Arc::new);
                standings.get_or_read(group.clone(), oldest, round, read)?;
                _ = reply.send(());
            }
            Query::Sheet(given, scope, most, reply) => {
                _ = reply.send(key::unlock(db, given, || marks::board_sheet(db, &scope, most))?);
            }
            Query::Classes(given, most, reply) => {
                _ = reply.send(key::unlock(db, given, || classes::recent(db, most))?);
            }
            Query::Deleted(entry_key, reply) => _ = reply.send(entries::is_deleted(db, entry_key)?),
        }
        Ok(())
    }

    /// An outage is logged when it begins, while it lasts and when it ends.
    fn fail(&mut self, error: &StoreError, check: Option<Check>) {
        // Dropping a query closes its reply channel, so its session stops waiting.
        self.queries.clear();
        let now = Instant::now();
        let outage = self.outage.get_or_insert(Outage { check, retry: RETRY, next_reminder: now });
        match error.problem {
            Problem::Damaged => {
                outage.check = Some(Check::Full);
                outage.retry = RECHECK;
            }
            Problem::Migrating(_) => outage.retry = REMIGRATE,
            _ => {}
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

#[cfg(test)]
mod tests;
