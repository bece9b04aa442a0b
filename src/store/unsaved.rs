//! All that is not on disk yet, in bounded memory. With no disk, or a stuck one, it stays here.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::bounds::{Entry, MAX_ROWS, VISIT_LIFE, least_valuable};
use super::duels::{DuelKey, SavedDuel};
use super::tables::boards::Games;
use super::tables::visits::SavedVisit;
use crate::visit::Code;

/// How many go at once when memory is full, so that the search for them is rare.
const ROOM: usize = MAX_ROWS / 10;

#[derive(Default)]
pub(super) struct Unsaved {
    pub(super) games: Games,
    visits: HashMap<Code, Arc<SavedVisit>>,
    duels: HashMap<i64, Arc<SavedDuel>>,
    /// The invitation and the id of each of `duels` that is open.
    invitations: BTreeSet<(i64, i64)>,
}

/// What one transaction writes.
pub(super) struct Batch {
    pub(super) games: Games,
    pub(super) visits: Vec<(Code, Arc<SavedVisit>)>,
    pub(super) duels: Vec<Arc<SavedDuel>>,
}

impl Unsaved {
    pub(super) fn is_empty(&self) -> bool {
        self.games.is_empty() && self.visits.is_empty() && self.duels.is_empty()
    }

    pub(super) fn visit_count(&self) -> usize {
        self.visits.len()
    }

    pub(super) fn visit(&self, code: Code) -> Option<Arc<SavedVisit>> {
        self.visits.get(&code).cloned()
    }

    pub(super) fn put_visit(&mut self, code: Code, saved: Arc<SavedVisit>) {
        self.visits.insert(code, saved);
        if self.visits.len() > MAX_ROWS {
            let entries = self.visits.iter();
            let entries =
                entries.map(|(&key, it)| Entry { key, worth: it.visit.moves(), time: it.seen });
            for entry in least_valuable(entries.collect(), ROOM, VISIT_LIFE) {
                self.visits.remove(&entry.key);
            }
        }
    }

    /// Several duels may have drawn the same invitation.
    pub(super) fn duels(&self, key: DuelKey) -> Vec<Arc<SavedDuel>> {
        let duel = |id| self.duels.get(id).cloned();
        match key {
            DuelKey::Id(ref id) => duel(id).into_iter().collect(),
            DuelKey::Invitation(code) => {
                let open = self.invitations.range((code, i64::MIN)..=(code, i64::MAX));
                open.filter_map(|(_, id)| duel(id)).collect()
            }
        }
    }

    pub(super) fn put_duel(&mut self, duel: Arc<SavedDuel>) {
        if self.duels.get(&duel.id).is_some_and(|known| known.version > duel.version) {
            return;
        }
        self.remove_duel(duel.id);
        self.invitations.extend(duel.invitation.map(|code| (code, duel.id)));
        self.duels.insert(duel.id, duel);
        if self.duels.len() > MAX_ROWS {
            let entries = self.duels.values();
            let entries = entries.map(|it| Entry { key: it.id, worth: it.worth(), time: it.seen });
            for entry in least_valuable(entries.collect(), ROOM, VISIT_LIFE) {
                self.remove_duel(entry.key);
            }
        }
    }

    fn remove_duel(&mut self, id: i64) {
        if let Some(code) = self.duels.remove(&id).and_then(|duel| duel.invitation) {
            self.invitations.remove(&(code, id));
        }
    }

    /// Visits and duels stay here too while they are written, to be found if that hangs.
    pub(super) fn batch(&mut self) -> Batch {
        Batch {
            games: std::mem::take(&mut self.games),
            visits: self.visits.iter().map(|(&code, saved)| (code, Arc::clone(saved))).collect(),
            duels: self.duels.values().cloned().collect(),
        }
    }

    /// Forgets what is now on disk, but not what has been saved again since.
    pub(super) fn written(&mut self, batch: &Batch) {
        for (code, saved) in &batch.visits {
            if self.visits.get(code).is_some_and(|latest| Arc::ptr_eq(latest, saved)) {
                self.visits.remove(code);
            }
        }
        for duel in &batch.duels {
            if self.duels.get(&duel.id).is_some_and(|latest| Arc::ptr_eq(latest, duel)) {
                self.remove_duel(duel.id);
            }
        }
        // A crowd or an outage should leave no memory taken.
        self.visits.shrink_to_fit();
        self.duels.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::visit::{UnixTime, Visit};

    fn visit(hours_old: u64, moves: u32) -> Arc<SavedVisit> {
        let seen = UnixTime::ago(Duration::from_hours(hours_old));
        Arc::new(SavedVisit { generation: 0, held: false, seen, visit: Visit::example(moves) })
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
    fn a_flood_of_invitations_pushes_out_no_duel() {
        let mut unsaved = Unsaved::default();
        let seen = UnixTime::ago(Duration::from_hours(23));
        unsaved.put_duel(SavedDuel { seen, ..SavedDuel::example(-1, None, 0) }.into());
        for id in 0..MAX_ROWS as i64 + 5 {
            unsaved.put_duel(SavedDuel::example(id, Some(id), 9).into());
        }
        assert!(unsaved.duels.len() <= MAX_ROWS);
        assert_eq!(unsaved.invitations.len(), unsaved.duels.len() - 1);
        assert_eq!(unsaved.duels(DuelKey::Id(-1)).len(), 1);
    }

    #[test]
    fn what_is_saved_again_during_a_write_stays_unsaved() {
        let (mut unsaved, [once, twice]) = (Unsaved::default(), [(); 2].map(|()| Code::random()));
        unsaved.put_visit(once, visit(0, 1));
        unsaved.put_visit(twice, visit(0, 1));
        unsaved.put_duel(SavedDuel::example(1, Some(7), 1).into());
        let batch = unsaved.batch();
        unsaved.put_visit(twice, visit(0, 2));
        unsaved.put_duel(SavedDuel::example(1, None, 2).into());
        assert!(unsaved.visit(once).is_some());
        unsaved.written(&batch);

        let rest = unsaved.batch();
        assert!(matches!(&rest.visits[..], [(_, saved)] if saved.visit.moves() == 2));
        assert!(matches!(&rest.duels[..], [duel] if duel.version == 2));
        unsaved.written(&rest);
        assert!(unsaved.is_empty());
    }
}
