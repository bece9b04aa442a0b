//! Hands each visit to one session at a time.
//!
//! The session that plays a visit holds its *lease*. A *claim* is a `/resume`: it waits for its turn
//! among the claims on that code, interrupts the holder, waits for the lease to be dropped, and then
//! loads the visit. Each claim also raises the visit's *generation* on disk. If another server still
//! holds the visit, its saves are of an older generation, and are ignored.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::timeout;

use super::handle::{LookUpError, StoreHandle};
use super::holders::Holders;
use super::queue::{Loaded, Queue, When};
use super::shared_duel::SharedDuel;
use super::tables::visits::{ClosedEntry, SavedVisit, Wanted};
use super::unsaved::Unsaved;
use crate::interrupt::Interrupts;
use crate::text::{Class, Name, StudentName};
use crate::visit::{Code, Doing, Entry, Outcome, SideGame, UnixTime, Visit};

/// A holder lets go at once, and an earlier claim soon ends. This bounds the waits all the same.
const HANDOVER_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Visits {
    holders: Mutex<Holders>,
    /// The codes that are being claimed.
    claims: Mutex<HashMap<Code, Claims>>,
    queue: Arc<Queue>,
    store: Option<StoreHandle>,
}

/// The claims on one code.
#[derive(Default)]
struct Claims {
    count: usize,
    /// They lock this one after another, in the order in which they came.
    turn: Arc<tokio::sync::Mutex<()>>,
}

/// What a claim brings.
pub(crate) struct Resumed<'a> {
    pub(crate) lease: Lease<'a>,
    pub(crate) visit: Visit,
    pub(crate) side: Option<SideGame>,
    /// The duel that `side` names, if it still exists.
    pub(crate) duel: Option<Arc<SharedDuel>>,
    /// Play went on after the save that has been loaded, as when the server was killed.
    pub(crate) may_have_lost_moves: bool,
}

impl Visits {
    pub(super) fn new(queue: Arc<Queue>, store: Option<StoreHandle>) -> Self {
        Self { holders: Mutex::default(), claims: Mutex::default(), queue, store }
    }

    /// Holds and saves a visit that has just begun, under a new code.
    pub(crate) fn begin(&self, code: Code, visit: &Visit, session: &Arc<Interrupts>) -> Lease<'_> {
        self.holders.lock().hold(code, 0, session);
        let lease = Lease { visits: self, code, generation: 0 };
        lease.save(visit, None);
        lease
    }

    /// The latest claim wins. If another is waiting behind this one, this one is `Busy`.
    pub(crate) async fn claim(
        &self,
        wanted: Wanted,
        session: &Arc<Interrupts>,
    ) -> Result<Resumed<'_>, LookUpError> {
        let code = wanted.code;
        let claimant = Claimant::new(self, code);
        let _turn =
            timeout(HANDOVER_WAIT, claimant.turn.lock()).await.or(Err(LookUpError::Busy))?;
        if claimant.is_overtaken() {
            return Err(LookUpError::Busy);
        }
        loop {
            if self.holders.lock().generation(code).is_some_and(|held| wanted.is_behind(held)) {
                return Err(LookUpError::ResumedElsewhere);
            }
            let freed = self.holders.lock().interrupt(code);
            if let Some(freed) = freed {
                let _ = timeout(HANDOVER_WAIT, freed).await.or(Err(LookUpError::Busy))?;
            }
            let (Loaded { saved, duel }, from_disk) = self.load(wanted).await?;
            let SavedVisit { generation, held, mut visit, side, .. } = saved;
            let mut holders = self.holders.lock();
            // The introduction shows a code before there is a name. So the visit may have begun
            // just now, while we were waiting for the disk to have it.
            if holders.generation(code).is_some() {
                continue;
            }
            holders.hold(code, generation, session);
            holders.enrol(code, &visit, side.as_ref());
            drop(holders);

            let lease = Lease { visits: self, code, generation };
            // Play went on after this save, so it may be from before a lost game or a missed chance.
            if held {
                visit.end_streaks();
                visit.end_runs();
            }
            // The disk must learn of the new generation when it is back.
            if !from_disk {
                lease.save(&visit, side.clone());
            }
            return Ok(Resumed { lease, visit, side, duel, may_have_lost_moves: held });
        }
    }

    /// The latest save with its next generation, and whether it came from the disk.
    async fn load(&self, wanted: Wanted) -> Result<(Loaded, bool), LookUpError> {
        let unsaved = self.queue.unsaved().visit(wanted.code);
        // The disk comes first, because another server may have had the visit since.
        let error = match &self.store {
            Some(store) => match store.claim(wanted).await {
                Ok(loaded) => return Ok((loaded, true)),
                Err(LookUpError::ResumedElsewhere) => return Err(LookUpError::ResumedElsewhere),
                Err(error) => error,
            },
            None => LookUpError::Unknown,
        };
        let saved = Arc::unwrap_or_clone(unsaved.ok_or(error)?);
        if wanted.is_behind(saved.generation) {
            return Err(LookUpError::ResumedElsewhere);
        }
        let saved = saved.claimed().ok_or(LookUpError::Unknown)?;
        let duel_id = saved.side.as_ref().and_then(SideGame::duel_id);
        let duel = duel_id.and_then(|id| self.queue.duels.by_id(id));
        // The duel is on a disk that does not answer. Going on without it would end it.
        if duel_id.is_some() && duel.is_none() && error == LookUpError::Busy {
            return Err(error);
        }
        Ok((Loaded { saved, duel }, false))
    }

    /// How many people are connected here: in a class, or in none.
    pub(crate) fn playing(&self, class: Option<&Class>) -> usize {
        let holders = self.holders.lock();
        match class {
            Some(class) => holders.in_class(class).len(),
            None => holders.in_no_class(),
        }
    }

    /// What each student of `class` who is connected here is doing.
    pub(crate) fn doings(&self, class: &Class) -> Vec<Doing> {
        self.holders.lock().in_class(class).collect()
    }

    /// The same for every class, by the keys of the students' entries. The teacher may have moved an
    /// entry to another class than the one that its student is playing in.
    pub(crate) fn doings_by_entry(&self) -> HashMap<i64, Doing> {
        self.holders.lock().by_entry()
    }

    /// How many students of `class` who are connected here would share a row of the term's sheet.
    pub(crate) fn students_called(&self, name: &Name, class: &Class) -> usize {
        let name = StudentName::of(name.as_str());
        self.holders.lock().students_called(&name, class)
    }
}

/// A place among the claims on one code. It is given up when dropped, so a claim can be cancelled.
struct Claimant<'a> {
    visits: &'a Visits,
    code: Code,
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl<'a> Claimant<'a> {
    fn new(visits: &'a Visits, code: Code) -> Self {
        let mut all = visits.claims.lock();
        let claims = all.entry(code).or_default();
        claims.count += 1;
        Self { visits, code, turn: Arc::clone(&claims.turn) }
    }

    fn is_overtaken(&self) -> bool {
        self.visits.claims.lock().get(&self.code).is_some_and(|claims| claims.count > 1)
    }
}

impl Drop for Claimant<'_> {
    fn drop(&mut self) {
        let mut all = self.visits.claims.lock();
        let Some(claims) = all.get_mut(&self.code) else { return };
        claims.count -= 1;
        if claims.count == 0 {
            all.remove(&self.code);
        }
    }
}

/// One session's right to a visit.
pub(crate) struct Lease<'a> {
    visits: &'a Visits,
    code: Code,
    generation: i64,
}

impl Lease<'_> {
    /// How often the visit has been resumed.
    pub(crate) fn generation(&self) -> i64 {
        self.generation
    }

    /// For a visit that goes on.
    pub(crate) fn save(&self, visit: &Visit, side: Option<SideGame>) {
        self.save_with(visit, side, |_| {});
    }

    /// For a visit whose own game has just ended.
    pub(crate) fn save_with_outcome(&self, visit: &Visit, outcome: Outcome) {
        self.save_with(visit, None, |unsaved| unsaved.games.record(&visit.name, outcome));
    }

    /// For a visit whose class or entry has just changed. `closed` is the entry that it has closed.
    pub(crate) fn save_with_closed(
        &self,
        visit: &Visit,
        side: Option<SideGame>,
        closed: Option<Entry>,
    ) {
        // The student may have been left with no class, and a plain save would not notice that.
        self.enrol(visit, side.as_ref());
        self.save_with(visit, side, |unsaved| {
            if let Some(entry) = closed {
                unsaved.put_closed(ClosedEntry {
                    code: self.code,
                    generation: self.generation,
                    entry,
                });
            }
        });
    }

    /// Queues the visit and whatever `also` adds in one step, so that a crash keeps both or neither.
    fn save_with(&self, visit: &Visit, side: Option<SideGame>, also: impl FnOnce(&mut Unsaved)) {
        if visit.class.is_some() {
            self.enrol(visit, side.as_ref());
        }
        let saved = Arc::new(self.saved(visit.clone(), side));
        self.visits.queue.save(When::Soon, |unsaved| {
            unsaved.put_visit(self.code, saved);
            // With no disk, only the visit is of any use.
            if self.visits.store.is_some() {
                also(unsaved);
            }
        });
    }

    fn enrol(&self, visit: &Visit, side: Option<&SideGame>) {
        self.visits.holders.lock().enrol(self.code, visit, side);
    }

    /// Saves at once, since a player who has been cut off may be on the way to another server.
    pub(crate) fn release(self, visit: Visit, side: Option<SideGame>) {
        let saved = Arc::new(SavedVisit { held: false, ..self.saved(visit, side) });
        self.visits.queue.save(When::Now, |unsaved| unsaved.put_visit(self.code, saved));
    }

    /// Call this when the session has released another visit in exchange for this one.
    pub(crate) fn forget_other_claims(&self) {
        self.visits.holders.lock().forget_other_claims(self.code);
    }

    fn saved(&self, visit: Visit, side: Option<SideGame>) -> SavedVisit {
        SavedVisit { generation: self.generation, held: true, seen: UnixTime::now(), visit, side }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.visits.holders.lock().let_go(self.code);
    }
}

#[cfg(test)]
mod tests;
