//! All that is not on disk yet, in bounded memory. With no disk, or a stuck one, it stays here.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::Arc;

use super::bounds::{MAX_ROWS, Prunable, REPORT_LIFE, VISIT_LIFE, least_valuable};
use super::shared_duel::SharedDuel;
use super::tables::boards::Games;
use super::tables::visits::{ClosedEntry, SavedVisit};
use crate::visit::{Code, DuelId};

/// How many go at once when memory is full, so that the search for them is rare.
const ROOM: usize = MAX_ROWS / 10;

#[derive(Default)]
pub(super) struct Unsaved {
    pub(super) games: Games,
    visits: HashMap<Code, Arc<SavedVisit>>,
    closed: Vec<ClosedEntry>,
    duels: HashMap<DuelId, Arc<SharedDuel>>,
}

/// What one transaction writes.
pub(super) struct Batch {
    pub(super) games: Games,
    pub(super) closed: Vec<ClosedEntry>,
    pub(super) visits: Vec<(Code, Arc<SavedVisit>)>,
    pub(super) duels: HashMap<DuelId, Arc<SharedDuel>>,
}

impl Unsaved {
    pub(super) fn is_empty(&self) -> bool {
        self.games.is_empty()
            && self.visits.is_empty()
            && self.closed.is_empty()
            && self.duels.is_empty()
    }

    pub(super) fn visit_count(&self) -> usize {
        self.visits.len() + self.closed.len()
    }

    pub(super) fn visit(&self, code: Code) -> Option<Arc<SavedVisit>> {
        self.visits.get(&code).cloned()
    }

    pub(super) fn put_visit(&mut self, code: Code, saved: Arc<SavedVisit>) {
        self.visits.insert(code, saved);
        if self.visits.len() > MAX_ROWS {
            let rows = self.visits.iter().map(|(&key, saved)| {
                // A student's save holds marks, which no flood of other players may push out.
                let for_a_student = if saved.visit.class.is_some() { u32::MAX } else { 0 };
                let worth = saved.visit.moves() + i64::from(for_a_student);
                Prunable { key, worth, time: saved.seen }
            });
            for row in least_valuable(rows.collect(), ROOM, VISIT_LIFE) {
                self.visits.remove(&row.key);
            }
        }
    }

    pub(super) fn put_closed(&mut self, closed: ClosedEntry) {
        self.closed.push(closed);
        if self.closed.len() > MAX_ROWS {
            let rows = self.closed.iter().map(|ClosedEntry { entry, .. }| Prunable {
                key: entry.key,
                worth: entry.moves,
                time: entry.last_move.unwrap_or(entry.began),
            });
            let least = least_valuable(rows.collect(), ROOM, REPORT_LIFE);
            let dropped: HashSet<_> = least.into_iter().map(|row| row.key).collect();
            self.closed.retain(|closed| !dropped.contains(&closed.entry.key));
        }
    }

    pub(super) fn put_duel(&mut self, id: DuelId, duel: Arc<SharedDuel>) {
        self.duels.insert(id, duel);
        if self.duels.len() > MAX_ROWS {
            let rows = self.duels.values().map(|duel| duel.lock().saved.prunable());
            for row in least_valuable(rows.collect(), ROOM, VISIT_LIFE) {
                self.duels.remove(&row.key);
            }
        }
    }

    /// Visits also stay here while they are written, so that a resume finds them if the write hangs.
    pub(super) fn batch(&mut self) -> Batch {
        Batch {
            games: mem::take(&mut self.games),
            closed: mem::take(&mut self.closed),
            visits: self.visits.iter().map(|(&code, saved)| (code, Arc::clone(saved))).collect(),
            duels: mem::take(&mut self.duels),
        }
    }

    /// Forgets the visits that are now on disk, but not those that have been saved again since.
    pub(super) fn written(&mut self, batch: &Batch) {
        for (code, saved) in &batch.visits {
            if self.visits.get(code).is_some_and(|latest| Arc::ptr_eq(latest, saved)) {
                self.visits.remove(code);
            }
        }
        // A crowd or an outage should leave no memory taken.
        self.visits.shrink_to_fit();
    }

    /// Takes back a batch that could not be written.
    pub(super) fn not_written(&mut self, batch: Batch) {
        self.games.merge(batch.games);
        batch.closed.into_iter().for_each(|closed| self.put_closed(closed));
        batch.duels.into_iter().for_each(|(id, duel)| self.put_duel(id, duel));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::game::Seat;
    use crate::store::shared_duel::DuelIndex;
    use crate::text::{Class, Name};
    use crate::visit::{Invitation, Stage, UnixTime, Visit};

    fn visit(hours_old: u64, moves: u32) -> Arc<SavedVisit> {
        let seen = UnixTime::ago(Duration::from_hours(hours_old));
        Arc::new(SavedVisit { seen, ..SavedVisit::example(Visit::example(moves)) })
    }

    #[test]
    fn a_flood_pushes_out_neither_a_player_nor_a_newcomer() {
        let mut unsaved = Unsaved::default();
        let [expired, player, newcomer] = [(); 3].map(|()| Code::random());
        unsaved.put_visit(expired, visit(25, 99));
        unsaved.put_visit(player, visit(23, 2));
        unsaved.put_visit(newcomer, visit(0, 0));
        let flood = visit(1, 1);
        (0..MAX_ROWS + 5).for_each(|_| unsaved.put_visit(Code::random(), Arc::clone(&flood)));
        assert!(unsaved.visits.len() <= MAX_ROWS);
        let kept = [expired, player, newcomer].map(|code| unsaved.visit(code).is_some());
        assert_eq!(kept, [false, true, true]);
    }

    #[test]
    fn a_flood_of_busier_players_pushes_out_no_student() {
        let mut unsaved = Unsaved::default();
        let code = Code::random();
        let mut student = Arc::unwrap_or_clone(visit(2, 0));
        student.visit.class = Class::parse("7b");
        unsaved.put_visit(code, student.into());
        let flood = visit(1, 99);
        (0..MAX_ROWS + 5).for_each(|_| unsaved.put_visit(Code::random(), Arc::clone(&flood)));
        assert!(unsaved.visit(code).is_some());
    }

    #[test]
    fn closed_entries_outlast_a_failed_write_and_are_bounded() {
        let mut unsaved = Unsaved::default();
        let closed = |moves| {
            let entry = Visit::example(moves).open_entry().unwrap();
            ClosedEntry { code: Code::random(), generation: 0, entry }
        };
        unsaved.put_closed(closed(3));
        let failed = unsaved.batch();
        unsaved.not_written(failed);
        (0..MAX_ROWS + 5).for_each(|_| unsaved.put_closed(closed(1)));
        assert!(unsaved.closed.len() <= MAX_ROWS);
        assert_eq!(unsaved.closed[0].entry.moves, 3);
    }

    #[test]
    fn a_flood_of_invitations_pushes_out_no_duel() {
        let (mut unsaved, index) = (Unsaved::default(), DuelIndex::default());
        let mut invite = || {
            let (duel, invitation) = index.open(Invitation::example);
            let id = duel.lock().saved.state.id;
            unsaved.put_duel(id, Arc::clone(&duel));
            (id, duel, invitation)
        };
        let (id, duel, invitation) = invite();
        let begun = invitation.accept(&Name::parse("bob").unwrap());
        duel.lock().advance(Seat::Guest, Stage::Begun(begun.into()));
        duel.lock().saved.seen = UnixTime::ago(Duration::from_hours(23));
        (0..MAX_ROWS + 5).for_each(|_| drop(invite()));
        assert!(unsaved.duels.len() <= MAX_ROWS && unsaved.duels.contains_key(&id));
    }

    #[test]
    fn what_is_saved_again_during_a_write_stays_unsaved() {
        let (mut unsaved, [once, twice]) = (Unsaved::default(), [(); 2].map(|()| Code::random()));
        let (duel, _) = DuelIndex::default().open(Invitation::example);
        unsaved.put_visit(once, visit(0, 1));
        unsaved.put_visit(twice, visit(0, 1));
        unsaved.put_duel(1, Arc::clone(&duel));
        let batch = unsaved.batch();
        unsaved.put_visit(twice, visit(0, 2));
        unsaved.put_duel(1, duel);
        assert!(unsaved.visit(once).is_some());
        unsaved.written(&batch);

        let rest = unsaved.batch();
        assert!(matches!(&rest.visits[..], [(_, saved)] if saved.visit.moves() == 2));
        assert_eq!(rest.duels.len(), 1);
        unsaved.written(&rest);
        assert!(unsaved.is_empty());
    }
}
