//! Hands each visit to one session at a time.
//!
//! A claim waits for its turn among the claims on that code, interrupts the holder, waits for its
//! lease to be dropped, and then loads the visit. Between servers, each claim raises a generation
//! on disk, and a save from an older generation is ignored.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::handle::{ClaimError, StoreHandle};
use super::queue::{Queue, When};
use super::tables::visits::SavedVisit;
use crate::interrupt::{Interrupt, Interrupts};
use crate::text::Class;
use crate::visit::{Code, UnixTime, Visit};

/// A holder lets go at once, and an earlier claim soon ends. This bounds the waits all the same.
const HANDOVER_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Visits {
    holders: Mutex<Holders>,
    /// The codes that are being claimed. Each claimant has a clone, and they lock it in turn.
    claims: Mutex<HashMap<Code, Arc<tokio::sync::Mutex<()>>>>,
    queue: Arc<Queue>,
    store: Option<StoreHandle>,
}

#[derive(Default)]
struct Holders {
    by_code: HashMap<Code, Holder>,
    /// The ids of the visits that are held, for each class that has any.
    by_class: HashMap<Class, HashSet<i64>>,
}

struct Holder {
    session: Arc<Interrupts>,
    /// The visit's class and id. Boxed, since most have none.
    member: Option<Box<(Class, i64)>>,
    /// Dropping this tells a claimant that the visit is free.
    claimant: Option<oneshot::Sender<()>>,
}

impl Visits {
    pub(crate) fn new(store: Option<StoreHandle>) -> Self {
        let queue = store.as_ref().map(|it| Arc::clone(&it.queue)).unwrap_or_default();
        Self { holders: Mutex::default(), claims: Mutex::default(), queue, store }
    }

    /// Holds and saves a visit that has just begun, under a new code.
    pub(crate) fn begin(&self, code: Code, visit: &Visit, session: &Arc<Interrupts>) -> Lease<'_> {
        let lease = self.holders.lock().hold(self, code, 0, session);
        lease.save(visit);
        lease
    }

    /// The latest claim wins. One that is overtaken before its turn comes is `Busy`.
    pub(crate) async fn claim(
        &self,
        code: Code,
        session: &Arc<Interrupts>,
    ) -> Result<(Lease<'_>, Visit), ClaimError> {
        let claimant = Claimant::new(self, code);
        let _turn = timeout(HANDOVER_WAIT, claimant.turn.lock()).await.or(Err(ClaimError::Busy))?;
        if claimant.is_overtaken() {
            return Err(ClaimError::Busy);
        }
        loop {
            let freed = self.holders.lock().interrupt(code);
            if let Some(freed) = freed {
                let _ = timeout(HANDOVER_WAIT, freed).await.or(Err(ClaimError::Busy))?;
            }
            let (SavedVisit { generation, held, mut visit, .. }, on_disk) = self.load(code).await?;
            let mut holders = self.holders.lock();
            // The introduction shows a code, so its visit can begin while it is being claimed.
            if holders.by_code.contains_key(&code) {
                continue;
            }
            let lease = holders.hold(self, code, generation, session);
            holders.enrol(code, &visit);
            drop(holders);
            if held {
                visit.end_streaks();
            }
            if !on_disk {
                // So that the disk learns of this claim when it is back.
                lease.save(&visit);
            }
            return Ok((lease, visit));
        }
    }

    /// The latest save with its next generation, and whether the disk gave it.
    async fn load(&self, code: Code) -> Result<(SavedVisit, bool), ClaimError> {
        let unsaved = self.queue.unsaved().visit(code);
        // The disk comes first, because another server may have had the visit since.
        let error = match &self.store {
            Some(store) => match store.claim(code).await {
                Ok(saved) => return Ok((saved, true)),
                Err(error) => error,
            },
            None => ClaimError::Unknown,
        };
        let saved = Arc::unwrap_or_clone(unsaved.ok_or(error)?);
        Ok((saved.claimed().ok_or(ClaimError::Unknown)?, false))
    }

    /// How many people are connected here: in a class, or in all.
    pub(crate) fn playing(&self, class: Option<&Class>) -> usize {
        let holders = self.holders.lock();
        match class {
            Some(class) => holders.by_class.get(class).map_or(0, HashSet::len),
            None => holders.by_code.len(),
        }
    }

    /// Whether the visit with this id is connected here, in this class.
    pub(crate) fn is_here(&self, class: &Class, visit: i64) -> bool {
        self.holders.lock().by_class.get(class).is_some_and(|here| here.contains(&visit))
    }
}

impl Holders {
    fn hold<'a>(
        &mut self,
        visits: &'a Visits,
        code: Code,
        generation: i64,
        session: &Arc<Interrupts>,
    ) -> Lease<'a> {
        let holder = Holder { session: Arc::clone(session), member: None, claimant: None };
        self.by_code.insert(code, holder);
        Lease { visits, code, generation }
    }

    /// Tells the holder, if there is one, to let go. The receiver wakes when it has.
    fn interrupt(&mut self, code: Code) -> Option<oneshot::Receiver<()>> {
        let (holder, (claimant, freed)) = (self.by_code.get_mut(&code)?, oneshot::channel());
        holder.claimant = Some(claimant);
        holder.session.raise(Interrupt::Claimed);
        Some(freed)
    }

    /// Counts a held visit in the class that it is now in.
    fn enrol(&mut self, code: Code, visit: &Visit) {
        let (Some(class), Some(holder)) = (&visit.class, self.by_code.get_mut(&code)) else {
            return;
        };
        if holder.member.as_ref().is_none_or(|member| member.0 != *class) {
            let before = holder.member.replace(Box::new((class.clone(), visit.id)));
            self.leave_class(before);
            self.by_class.entry(class.clone()).or_default().insert(visit.id);
        }
    }

    fn leave_class(&mut self, member: Option<Box<(Class, i64)>>) {
        if let Some((class, id)) = member.as_deref()
            && let Some(here) = self.by_class.get_mut(class)
            && here.remove(id)
            && here.is_empty()
        {
            self.by_class.remove(class);
        }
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
        Self { visits, code, turn: Arc::clone(visits.claims.lock().entry(code).or_default()) }
    }

    /// Whether anyone has a clone, besides the map and us.
    fn is_overtaken(&self) -> bool {
        Arc::strong_count(&self.turn) > 2
    }
}

impl Drop for Claimant<'_> {
    fn drop(&mut self) {
        let mut claims = self.visits.claims.lock();
        if !self.is_overtaken() {
            claims.remove(&self.code);
        }
        // Under the lock, so that of two who leave at once the second sees that it is the last.
        drop(std::mem::take(&mut self.turn));
    }
}

/// One session's right to a visit.
pub(crate) struct Lease<'a> {
    visits: &'a Visits,
    code: Code,
    generation: i64,
}

impl Lease<'_> {
    /// For a visit that goes on.
    pub(crate) fn save(&self, visit: &Visit) {
        if visit.class.is_some() {
            self.visits.holders.lock().enrol(self.code, visit);
        }
        self.put(visit.clone(), true, When::Soon);
    }

    /// Saves at once, since a player who has been cut off may be on the way to another server.
    pub(crate) fn release(self, visit: Visit) {
        self.put(visit, false, When::Now);
    }

    fn put(&self, visit: Visit, held: bool, when: When) {
        let saved = SavedVisit { generation: self.generation, held, seen: UnixTime::now(), visit };
        self.visits.queue.save_visit(when, self.code, saved);
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut holders = self.visits.holders.lock();
        let member = holders.by_code.remove(&self.code).and_then(|holder| holder.member);
        holders.leave_class(member);
    }
}

#[cfg(test)]
mod tests;
