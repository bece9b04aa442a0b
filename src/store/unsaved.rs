//! The visits that are not on disk yet. With no disk, or a stuck one, this is where they stay.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::bounds::{MAX_ROWS, RECENT_ROWS};
use crate::visit::UnixTime;
use crate::visit::{Code, Visit};

/// How long after it was last seen a visit can be resumed.
pub(super) const VISIT_LIFE: Duration = Duration::from_hours(24);

#[derive(Clone)]
pub(crate) struct Saved {
    /// Each claim raises it.
    pub(super) generation: i64,
    /// The connection went on after this save, so it may be behind.
    pub(super) held: bool,
    pub(super) seen: UnixTime,
    pub(super) visit: Visit,
}

impl Saved {
    /// With the next generation, unless it has expired.
    pub(super) fn claimed(self) -> Option<Self> {
        let generation = self.generation.saturating_add(1);
        (self.seen >= UnixTime::ago(VISIT_LIFE)).then_some(Self { generation, ..self })
    }
}

#[derive(Default)]
pub(super) struct Unsaved(Mutex<HashMap<Code, Arc<Saved>>>);

impl Unsaved {
    pub(super) fn put(&self, code: Code, saved: Saved) {
        let mut visits = self.0.lock();
        visits.insert(code, Arc::new(saved));
        if visits.len() > MAX_ROWS {
            make_room(&mut visits);
        }
    }

    /// Undoes a claim that nobody took up, unless there has been a save since.
    pub(super) fn put_back(&self, code: Code, saved: Saved) {
        self.0.lock().entry(code).or_insert_with(|| Arc::new(saved));
    }

    pub(super) fn get(&self, code: Code) -> Option<Arc<Saved>> {
        self.0.lock().get(&code).cloned()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    /// They stay here while they are being written, so that they can be claimed if that hangs.
    pub(super) fn all(&self) -> Vec<(Code, Arc<Saved>)> {
        self.0.lock().iter().map(|(&code, saved)| (code, Arc::clone(saved))).collect()
    }

    pub(super) fn forget(&self, written: &[(Code, Arc<Saved>)]) {
        let mut visits = self.0.lock();
        for (code, saved) in written {
            if let Entry::Occupied(entry) = visits.entry(*code)
                && Arc::ptr_eq(entry.get(), saved)
            {
                entry.remove();
            }
        }
    }
}

/// Drops a tenth, by the same rule as the disk.
fn make_room(visits: &mut HashMap<Code, Arc<Saved>>) {
    let expiry = UnixTime::ago(VISIT_LIFE);
    let rank = |(&code, saved): (&Code, &Arc<Saved>)| (saved.seen, saved.visit.moves(), code);
    let mut ranked: Vec<_> = visits.iter().map(rank).collect();
    let (older, ..) =
        ranked.select_nth_unstable_by_key(visits.len() - RECENT_ROWS, |&(seen, ..)| seen);
    let worth = |&(seen, moves, _): &(UnixTime, i64, Code)| (seen >= expiry, moves, seen);
    for (.., code) in older.select_nth_unstable_by_key(MAX_ROWS / 10, worth).0 {
        visits.remove(code);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(age: Duration, moves: u32) -> Saved {
        let visit = Visit::example(moves);
        Saved { generation: 0, held: false, seen: UnixTime::ago(age), visit }
    }

    #[test]
    fn a_flood_pushes_out_neither_a_player_nor_a_newcomer() {
        let (shelf, hours) = (Unsaved::default(), Duration::from_hours);
        let [expired, player, newcomer] = [(); 3].map(|()| Code::random());
        shelf.put(expired, saved(hours(25), 99));
        shelf.put(player, saved(hours(23), 2));
        shelf.put(newcomer, saved(hours(0), 0));
        (0..MAX_ROWS + 5).for_each(|_| shelf.put(Code::random(), saved(hours(1), 1)));
        assert!(shelf.all().len() <= MAX_ROWS);
        assert_eq!(
            [expired, player, newcomer].map(|code| shelf.get(code).is_some()),
            [false, true, true]
        );
    }

    #[test]
    fn a_visit_lasts_24_hours() {
        let claimable = |minutes| saved(Duration::from_mins(minutes), 0).claimed().is_some();
        assert_eq!([1439, 1441].map(claimable), [true, false]);
    }
}
