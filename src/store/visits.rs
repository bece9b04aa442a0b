//! Hands each visit to one connection at a time, and takes it back.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::handle::{ClaimError, StoreHandle};
use super::queue::Haste;
use super::unsaved::{Saved, Unsaved};
use crate::interrupt::{Interrupt, Interrupts};
use crate::visit::UnixTime;
use crate::visit::{Code, Visit};

/// A holder lets go at once, unless it is waiting for the disk itself.
const HANDOVER_WAIT: Duration = Duration::from_secs(10);

/// A claimant gives this to the holder, who drops it once the visit is put away.
type Baton = oneshot::Sender<()>;

struct Holder {
    evict: oneshot::Sender<Baton>,
    interrupts: Arc<Interrupts>,
    /// When the visit began. A claimant does not know that yet.
    began: Option<UnixTime>,
}

pub(crate) struct Visits {
    holders: Mutex<HashMap<Code, Holder>>,
    shelf: Arc<Unsaved>,
    keeper: Option<StoreHandle>,
}

impl Visits {
    pub(crate) fn new(keeper: Option<StoreHandle>) -> Self {
        let shelf = keeper.as_ref().map(StoreHandle::shelf).unwrap_or_default();
        Self { holders: Mutex::default(), shelf, keeper }
    }

    /// For a visit that has just begun.
    pub(crate) fn begin(&self, code: Code, visit: &Visit, session: &Arc<Interrupts>) -> Lease<'_> {
        self.replace_holder(code, Some(visit.began), session).0
    }

    /// The latest claim wins: whoever holds the visit here is made to put it away first.
    pub(crate) async fn claim(
        &self,
        code: Code,
        session: &Arc<Interrupts>,
    ) -> Result<(Lease<'_>, Visit), ClaimError> {
        let (mut hold, previous) = self.replace_holder(code, None, session);
        if let Some(previous) = previous {
            let (baton, dropped) = oneshot::channel();
            drop(previous.evict.send(baton));
            previous.interrupts.raise(Interrupt::Claimed);
            let _ = timeout(HANDOVER_WAIT, dropped).await.map_err(|_| ClaimError::Busy)?;
        }
        // The disk comes first, because another server may have had the visit since.
        let unsaved = self.shelf.get(code);
        let on_disk = match &self.keeper {
            Some(keeper) => keeper.claim(code).await,
            None => Err(ClaimError::Unknown),
        };
        let from_disk = on_disk.is_ok();
        let Saved { generation, held, mut visit, .. } = match (on_disk, unsaved) {
            (Err(_), Some(unsaved)) => {
                Arc::unwrap_or_clone(unsaved).claimed().ok_or(ClaimError::Unknown)?
            }
            (found, _) => found?,
        };
        if held {
            visit.end_streaks();
        }
        hold.generation = generation;
        self.holders.lock().entry(code).and_modify(|holder| holder.began = Some(visit.began));
        if !from_disk {
            // So that the disk learns of this claim when it is back.
            hold.save(&visit);
        }
        Ok((hold, visit))
    }

    /// How many people are connected here, on visits that began at or after `since`.
    pub(crate) fn playing(&self, since: UnixTime) -> usize {
        self.holders.lock().values().filter(|holder| holder.began >= Some(since)).count()
    }

    fn replace_holder(
        &self,
        code: Code,
        began: Option<UnixTime>,
        session: &Arc<Interrupts>,
    ) -> (Lease<'_>, Option<Holder>) {
        let (evict, evicted) = oneshot::channel();
        let previous = self
            .holders
            .lock()
            .insert(code, Holder { evict, interrupts: Arc::clone(session), began });
        (Lease { visits: self, code, generation: 0, evicted }, previous)
    }
}

/// One connection's right to a visit.
pub(crate) struct Lease<'a> {
    visits: &'a Visits,
    code: Code,
    generation: i64,
    evicted: oneshot::Receiver<Baton>,
}

impl Lease<'_> {
    /// For a visit that goes on.
    pub(crate) fn save(&self, visit: &Visit) {
        self.shelve(visit.clone(), true);
    }

    pub(crate) fn release(self, visit: Visit) {
        self.shelve(visit, false);
    }

    fn shelve(&self, visit: Visit, held: bool) {
        let saved = Saved { generation: self.generation, held, seen: UnixTime::now(), visit };
        self.visits.shelf.put(self.code, saved);
        if let Some(keeper) = &self.visits.keeper {
            // A player who has been cut off may be on the way to another server.
            keeper.nudge(if held { Haste::Soon } else { Haste::Now });
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        // The entry is ours if it now has nobody to evict. Otherwise it is a later claimant's.
        self.evicted.close();
        if let Entry::Occupied(holder) = self.visits.holders.lock().entry(self.code)
            && holder.get().evict.is_closed()
        {
            holder.remove();
        }
    }
}
