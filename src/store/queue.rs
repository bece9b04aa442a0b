//! Where the sessions and the worker meet, and the rule for when the worker goes to the disk.

use std::collections::VecDeque;
use std::mem;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use tokio::sync::{Notify, oneshot};
use tokio::time::{Instant, timeout_at};

use super::bounds::MAX_ROWS;
use super::shared_duel::{DuelIndex, SharedDuel};
use super::tables::boards::{Contest, Row};
use super::tables::classes::RecentClass;
use super::tables::corrections::Correction;
use super::tables::key::WrongKey;
use super::tables::lessons::Scope;
use super::tables::marks::BoardSheet;
use super::tables::standing::Group;
use super::tables::visits::{Claimed, SavedVisit, Wanted};
use super::unsaved::Unsaved;
use crate::text::Name;
use crate::visit::{InvitationCode, TeacherKey};

/// Saves gather this long, because one large write costs much less than several small ones. With
/// the time for the write itself, a crash must lose less than a second.
const GATHER: Duration = Duration::from_millis(600);
/// Once this many visits are unsaved, they are written at once. More would take too long to write,
/// and too much memory until then.
const LARGE_BATCH: usize = 2500;

/// If the worker cannot answer, it drops this sender, and so the session stops waiting.
pub(super) type ReplyTo<T> = oneshot::Sender<T>;

pub(super) struct Claim {
    pub(super) wanted: Wanted,
    /// Take the visit even if it is held.
    pub(super) force: bool,
    pub(super) reply: ReplyTo<Claimed<Box<Loaded>>>,
}

/// A correction from the class board.
pub(super) struct CorrectionRequest {
    pub(super) key: TeacherKey,
    pub(super) correction: Correction,
    /// Who asks for it, for the log.
    pub(super) peer: SocketAddr,
    /// The reply is how many entries have been changed.
    pub(super) reply: ReplyTo<Result<usize, WrongKey>>,
}

/// A claimed visit, with the duel that it is in.
pub(super) struct Loaded {
    pub(super) saved: SavedVisit,
    pub(super) duel: Option<Arc<SharedDuel>>,
}

/// Each is answered after all that was saved before it has been written.
pub(super) enum Query {
    Flushed(ReplyTo<()>),
    Invitation(InvitationCode, ReplyTo<Option<Arc<SharedDuel>>>),
    /// Reads a best ten into the cache, unless it has been read since the instant. The reply is
    /// the row of the name, if it has one outside the ten.
    Best(Contest, Option<Name>, Instant, ReplyTo<Option<Row>>),
    /// Reads a standing into the cache, unless it has been read since the instant.
    Standing(Group, Instant, ReplyTo<()>),
    /// Marks are never cached, so a key that has been replaced opens nothing from then on.
    /// The number is the most entries that the sheet may have.
    Sheet(TeacherKey, Scope, usize, ReplyTo<Result<BoardSheet, WrongKey>>),
    /// Up to this many classes, those that played last.
    Classes(TeacherKey, usize, ReplyTo<Result<Vec<RecentClass>, WrongKey>>),
    /// Whether the entry with this key has been deleted.
    Deleted(i64, ReplyTo<bool>),
}

impl Query {
    pub(super) fn is_awaited(&self) -> bool {
        match self {
            Self::Invitation(_, reply) => !reply.is_closed(),
            Self::Sheet(.., reply) => !reply.is_closed(),
            Self::Classes(.., reply) => !reply.is_closed(),
            Self::Deleted(_, reply) => !reply.is_closed(),
            Self::Best(.., reply) => !reply.is_closed(),
            Self::Flushed(reply) | Self::Standing(.., reply) => !reply.is_closed(),
        }
    }
}

#[derive(Default)]
pub(super) struct Requests {
    pub(super) claims: Vec<Claim>,
    pub(super) corrections: Vec<CorrectionRequest>,
    pub(super) queries: VecDeque<Query>,
}

#[derive(Default)]
pub(super) struct Queue {
    pub(super) duels: DuelIndex,
    state: Mutex<State>,
    /// Wakes the worker to look at `due` and `closing` again.
    due_sooner: Notify,
}

#[derive(Default)]
struct State {
    unsaved: Unsaved,
    requests: Requests,
    /// When the worker must next go to the disk.
    due: Option<Instant>,
    closing: bool,
    /// The worker has gone, so nothing will be answered.
    finished: bool,
}

#[derive(Clone, Copy)]
pub(super) enum When {
    /// Within [`GATHER`].
    Soon,
    Now,
}

impl Queue {
    /// Unlike [`Self::save`], this does not ask the worker to write.
    pub(super) fn unsaved(&self) -> MappedMutexGuard<'_, Unsaved> {
        MutexGuard::map(self.state.lock(), |state| &mut state.unsaved)
    }

    pub(super) fn save(&self, when: When, put: impl FnOnce(&mut Unsaved)) {
        self.change(when, |state| put(&mut state.unsaved));
    }

    /// Requests pile up only while the disk hangs. Past the bound they are dropped unanswered.
    pub(super) fn request(&self, add: impl FnOnce(&mut Requests)) {
        self.change(When::Now, |State { requests, finished, .. }| {
            let waiting =
                requests.claims.len() + requests.corrections.len() + requests.queries.len();
            if !*finished && waiting < MAX_ROWS {
                add(requests);
            }
        });
    }

    /// From now on nothing waits to be gathered.
    pub(super) fn close(&self) {
        self.state.lock().closing = true;
        self.due_sooner.notify_one();
    }

    pub(super) fn is_closing(&self) -> bool {
        self.state.lock().closing
    }

    pub(super) async fn closing(&self) {
        while !self.is_closing() {
            self.due_sooner.notified().await;
        }
    }

    /// Ends the queue if it is closing and all is saved, and tells whether it has.
    pub(super) fn try_finish(&self) -> bool {
        let mut state = self.state.lock();
        if state.closing && state.unsaved.is_empty() {
            state.finished = true;
            state.requests = Requests::default();
        }
        state.finished
    }

    fn change(&self, when: When, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        let when = if state.unsaved.visit_count() >= LARGE_BATCH { When::Now } else { when };
        state.due = match (when, state.due) {
            (When::Soon, Some(_)) => return,
            (When::Soon, None) => Some(Instant::now() + GATHER),
            (When::Now, _) => Some(Instant::now()),
        };
        self.due_sooner.notify_one();
    }

    /// Waits until work is due, and takes the requests. Work that writes waits for `may_write` too.
    pub(super) async fn next(&self, may_write: Instant) -> Requests {
        loop {
            let due = {
                let mut state = self.state.lock();
                let writes = !state.unsaved.is_empty() || !state.requests.claims.is_empty();
                let due = state.due.map(|due| if writes { due.max(may_write) } else { due });
                if state.closing || due.is_some_and(|due| due <= Instant::now()) {
                    state.due = None;
                    return mem::take(&mut state.requests);
                }
                due
            };
            match due {
                Some(due) => drop(timeout_at(due, self.due_sooner.notified()).await),
                None => self.due_sooner.notified().await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::{sleep, timeout};

    use super::*;
    use crate::visit::{Code, Visit};

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn save(queue: &Queue, when: When) {
        let saved = SavedVisit::example(Visit::example(0)).into();
        queue.save(when, |unsaved| unsaved.put_visit(Code::random(), saved));
    }

    fn ask(queue: &Queue) {
        queue.request(|it| it.queries.push_back(Query::Flushed(oneshot::channel().0)));
    }

    /// How long the worker waits, with no write allowed for `pause`, if `later` happens at 100 ms.
    async fn wait(queue: &Queue, pause: Duration, later: impl FnOnce()) -> Duration {
        let start = Instant::now();
        let worker = async {
            queue.next(start + pause).await;
            start.elapsed()
        };
        let session = async {
            sleep(ms(100)).await;
            later();
        };
        tokio::join!(worker, session).0
    }

    #[tokio::test(start_paused = true)]
    async fn an_idle_worker_sleeps_for_good() {
        let queue = Queue::default();
        ask(&queue);
        assert_eq!(queue.next(Instant::now()).await.queries.len(), 1);
        assert!(timeout(Duration::from_hours(24), queue.next(Instant::now())).await.is_err());
    }

    #[tokio::test(start_paused = true)]
    async fn saves_gather_from_the_first_however_late_the_worker_looks() {
        let queue = Queue::default();
        save(&queue, When::Soon);
        sleep(ms(300)).await;
        assert_eq!(wait(&queue, ms(0), || save(&queue, When::Soon)).await, GATHER - ms(300));
    }

    fn crowd(queue: &Queue) {
        (0..LARGE_BATCH).for_each(|_| save(queue, When::Soon));
    }

    #[tokio::test(start_paused = true)]
    async fn a_query_an_urgent_save_or_a_crowd_ends_the_gathering() {
        for hurry in [ask, |queue: &Queue| save(queue, When::Now), crowd] {
            let queue = Queue::default();
            save(&queue, When::Soon);
            assert_eq!(wait(&queue, ms(0), || hurry(&queue)).await, ms(100));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn only_writes_keep_their_distance_and_the_last_does_not() {
        let queue = Queue::default();
        assert_eq!(wait(&queue, ms(200), || ask(&queue)).await, ms(100));
        assert_eq!(wait(&queue, ms(200), || save(&queue, When::Now)).await, ms(200));
        save(&queue, When::Soon);
        assert_eq!(wait(&queue, ms(200), || queue.close()).await, ms(100));
    }

    #[tokio::test(start_paused = true)]
    async fn requests_are_bounded() {
        let queue = Queue::default();
        (0..MAX_ROWS + 5).for_each(|_| ask(&queue));
        assert_eq!(queue.next(Instant::now()).await.queries.len(), MAX_ROWS);
    }
}
