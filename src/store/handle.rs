//! What the server can ask of the store. Nothing here blocks, and a session's every wait is short.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout};

use super::error::StoreError;
use super::file::ScoreFile;
use super::published::Published;
use super::queue::{Claim, CorrectionRequest, Loaded, Query, Queue, ReplyTo, Requests};
use super::shared_duel::SharedDuel;
use super::tables::boards::{Board, Contest};
use super::tables::classes::RecentClass;
use super::tables::corrections::Correction;
use super::tables::key::WrongKey;
use super::tables::lessons::Scope;
use super::tables::marks::BoardSheet;
use super::tables::standing::{Group, Standing};
use super::tables::visits::{Claimed, Wanted};
use super::worker::StoreWorker;
use crate::game::Variant;
use crate::text::{Class, Name};
use crate::visit::{InvitationCode, TeacherKey};

/// How long `/top`, `/recent` or the class board waits for fresh figures, before it shows the
/// cached ones.
const FRESH_WAIT: Duration = Duration::from_millis(500);
/// A little longer than the worker waits for a lock.
const DISK_WAIT: Duration = Duration::from_millis(2500);
/// A sheet has no limit on its entries. This is as long as a web request can afford to wait for one.
const SHEET_WAIT: Duration = Duration::from_secs(8);
/// However many people watch a class board, the disk is read for it only this often.
const BOARD_AGE: Duration = Duration::from_secs(1);
/// How long a claim waits for another server to save the visit, and how often it looks.
const OTHER_SERVER_WAIT: Duration = Duration::from_secs(1);
const OTHER_SERVER_POLL: Duration = Duration::from_millis(100);
/// A transaction that takes this long is an outage, although nothing has failed yet.
const HUNG: Duration = Duration::from_secs(10);

/// Why a visit or an invitation was not found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LookUpError {
    Unknown,
    /// The disk did not answer in time. What was asked for may well exist, so try again.
    Busy,
    /// Only for a visit that is [`Wanted`] at a known generation.
    ResumedElsewhere,
}

#[derive(Clone)]
pub(crate) struct StoreHandle {
    pub(super) queue: Arc<Queue>,
    published: Arc<Published>,
}

impl StoreHandle {
    /// If the file cannot be used, `is_outage` says whether to start anyway, and keep trying.
    pub(crate) fn start(
        file: ScoreFile,
        is_outage: impl Fn(&StoreError) -> bool,
    ) -> Result<Self, StoreError> {
        let (handle, worker) = Self::with_worker(file);
        worker.start(is_outage)?;
        Ok(handle)
    }

    pub(super) fn with_worker(file: ScoreFile) -> (Self, StoreWorker) {
        let handle = Self { queue: Arc::default(), published: Arc::default() };
        let worker = StoreWorker::new(
            file.for_a_server(),
            Arc::clone(&handle.queue),
            Arc::clone(&handle.published),
        );
        (handle, worker)
    }

    /// The tally and best ten, and whether they are up to date. A slow disk gives the last known.
    /// If `reader` has a row further down the board, that row follows the ten.
    pub(crate) async fn best(&self, contest: Contest, reader: Option<&Name>) -> (Board, bool) {
        let now = Instant::now();
        let query = |reply| Query::Best(contest, reader.cloned(), now, reply);
        let answer = self.ask(FRESH_WAIT, query).await;
        let is_fresh = answer.is_some();
        let mut board = self.published.boards.get(&contest).unwrap_or_default();
        board.players.extend(answer.flatten());
        (board, is_fresh)
    }

    /// The standing of a class, or else of the last hour. With it comes whether it includes the games
    /// that have just ended here, which it does not if the disk was too slow.
    pub(crate) async fn recent(
        &self,
        variant: Variant,
        class: Option<&Class>,
    ) -> (Arc<Standing>, bool) {
        self.read_standing((variant, class.cloned()), Instant::now()).await.unwrap_or_default()
    }

    /// A standing, and whether it is at most a second old. A slow disk gives the last known
    /// standing, or `None` if none is known.
    pub(crate) async fn standing(&self, group: Group) -> Option<(Arc<Standing>, bool)> {
        let now = Instant::now();
        let oldest = now.checked_sub(BOARD_AGE).unwrap_or(now);
        match self.published.standings.get_if_read_since(&group, oldest) {
            Some(standing) => Some((standing, true)),
            None => self.read_standing(group, oldest).await,
        }
    }

    async fn read_standing(&self, group: Group, oldest: Instant) -> Option<(Arc<Standing>, bool)> {
        let read =
            self.ask(FRESH_WAIT, |reply| Query::Standing(group.clone(), oldest, reply)).await;
        Some((self.published.standings.get(&group)?, read.is_some()))
    }

    /// Up to `most` entries, with every move made so far, if `key` is the teacher's. `None` if the
    /// file cannot be read, and so the key cannot be checked.
    pub(crate) async fn sheet(
        &self,
        key: TeacherKey,
        scope: Scope,
        most: usize,
    ) -> Option<Result<BoardSheet, WrongKey>> {
        self.ask(SHEET_WAIT, |reply| Query::Sheet(key, scope, most, reply)).await
    }

    /// Up to `most` classes, those that played last. The key is checked as for [`Self::sheet`].
    pub(crate) async fn classes(
        &self,
        key: TeacherKey,
        most: usize,
    ) -> Option<Result<Vec<RecentClass>, WrongKey>> {
        self.ask(SHEET_WAIT, |reply| Query::Classes(key, most, reply)).await
    }

    /// Gives how many entries have been changed, once that is on disk. `None` if the file cannot be
    /// written.
    pub(crate) async fn correct(
        &self,
        key: TeacherKey,
        correction: Correction,
        peer: SocketAddr,
    ) -> Option<Result<usize, WrongKey>> {
        let add = |requests: &mut Requests, reply| {
            requests.corrections.push(CorrectionRequest { key, correction, peer, reply });
        };
        self.request(SHEET_WAIT, add).await
    }

    /// Nobody waits for this answer. If the disk cannot give it, the channel closes.
    pub(crate) fn ask_if_deleted(&self, entry_key: i64) -> oneshot::Receiver<bool> {
        let (reply, answer) = oneshot::channel();
        self.queue.request(|requests| requests.queries.push_back(Query::Deleted(entry_key, reply)));
        answer
    }

    /// Returns when all that has been saved so far is on disk, or the disk proves to be stuck.
    pub(crate) async fn flush(&self) {
        self.ask(DISK_WAIT, Query::Flushed).await;
    }

    /// Returns when everything is on disk. That may be never, so race it with [`Self::stalled`].
    pub(crate) async fn close(&self) {
        self.queue.close();
        let _ = self.published.status.subscribe().wait_for(|status| status.closed).await;
    }

    /// Returns once the disk has taken nothing for as long as `patience`.
    pub(crate) async fn stalled(&self, patience: Duration) {
        loop {
            let before = self.published.progress.load(Ordering::Relaxed);
            sleep(patience).await;
            if self.published.progress.load(Ordering::Relaxed) == before {
                return;
            }
        }
    }

    pub(crate) fn is_saving(&self) -> bool {
        let hung = self.published.busy_since.lock().is_some_and(|since| since.elapsed() > HUNG);
        !hung && self.published.status.borrow().outage.is_none()
    }

    /// Waits until the reason for an outage is no longer the `known` one, and gives it.
    pub(crate) async fn outage_after(&self, known: Option<String>) -> Option<String> {
        let _ = self.published.status.subscribe().wait_for(|status| status.outage != known).await;
        self.published.status.borrow().outage.clone()
    }

    /// Takes a visit from the disk. If the file marks the visit as held, or has no such visit, the
    /// player may have just left another server. So this waits up to a second for that server's
    /// save.
    pub(super) async fn claim(&self, wanted: Wanted) -> Result<Loaded, LookUpError> {
        let deadline = Instant::now() + OTHER_SERVER_WAIT;
        loop {
            let force = Instant::now() >= deadline;
            let claim = |requests: &mut Requests, reply| {
                requests.claims.push(Claim { wanted, force, reply });
            };
            match self.request(DISK_WAIT, claim).await.ok_or(LookUpError::Busy)? {
                Claimed::Yes(loaded) => return Ok(*loaded),
                Claimed::Elsewhere => return Err(LookUpError::ResumedElsewhere),
                Claimed::NotYet if !force => sleep(OTHER_SERVER_POLL).await,
                Claimed::NotYet | Claimed::Never => return Err(LookUpError::Unknown),
            }
        }
    }

    /// The duel whose row has this invitation as open.
    pub(super) async fn invitation(
        &self,
        code: InvitationCode,
    ) -> Result<Arc<SharedDuel>, LookUpError> {
        let answer = self.ask(DISK_WAIT, |reply| Query::Invitation(code, reply)).await;
        answer.ok_or(LookUpError::Busy)?.ok_or(LookUpError::Unknown)
    }

    async fn ask<T>(&self, wait: Duration, query: impl FnOnce(ReplyTo<T>) -> Query) -> Option<T> {
        self.request(wait, |requests, reply| requests.queries.push_back(query(reply))).await
    }

    /// `None` during an outage, or if the worker has not answered within `wait`.
    async fn request<T>(
        &self,
        wait: Duration,
        add: impl FnOnce(&mut Requests, ReplyTo<T>),
    ) -> Option<T> {
        if !self.is_saving() {
            return None;
        }
        let (reply, answer) = oneshot::channel();
        self.queue.request(|requests| add(requests, reply));
        timeout(wait, answer).await.ok()?.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_slow_disk_is_not_a_stalled_one() {
        let store = StoreHandle { queue: Arc::default(), published: Arc::default() };
        let start = Instant::now();
        let slow_disk = async {
            for _ in 0..20 {
                sleep(Duration::from_millis(890)).await;
                store.published.progress.fetch_add(1, Ordering::Relaxed);
            }
        };
        let given_up = async {
            store.stalled(Duration::from_secs(1)).await;
            start.elapsed()
        };
        assert_eq!(tokio::join!(given_up, slow_disk).0, Duration::from_secs(19));
    }
}
