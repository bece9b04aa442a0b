//! The one value in memory for each duel, and the index that finds it.
//!
//! Whoever needs a duel holds an `Arc` of it: a seated session, a look-up that is under way, or the
//! list of what is unsaved. The duel stays in memory while any of them holds it, so this server
//! never has a second copy. A row from the disk is merged into the duel, and never replaces a later
//! state.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::bounds::{Prunable, VISIT_LIFE};
use crate::game::{BySeat, Seat};
use crate::interrupt::{Interrupt, Interrupts};
use crate::visit::{DuelId, DuelState, Invitation, InvitationCode, Stage, UnixTime};

/// How long an invitation outlives its host's connection.
const INVITATION_LIFE: Duration = Duration::from_hours(1);
const FIRST_SWEEP: usize = 64;

/// What a duel's row holds.
#[derive(Clone)]
pub(super) struct SavedDuel {
    pub(super) state: DuelState,
    /// When a player was last known to be in it.
    pub(super) seen: UnixTime,
}

impl SavedDuel {
    /// Pruning takes invitations first, and then the duels in which least has happened.
    pub(super) fn prunable(&self) -> Prunable<DuelId> {
        let (worth, time) = match self.state.stage {
            Stage::Begun(_) => (self.state.version, self.seen),
            // Pruning deletes the lowest `worth` first, and `version` counts a duel's changes from
            // 0. So -1 puts an invitation before every duel that has begun.
            Stage::Open(_) => (-1, self.seen),
            // Nobody can come back to it, so it counts as long expired.
            Stage::Withdrawn(_) => (-1, UnixTime::default()),
        };
        Prunable { key: self.state.id, worth, time }
    }
}

pub(crate) struct SharedDuel(Mutex<Seated>);

/// A duel, and the sessions of this server that are in it.
pub(super) struct Seated {
    pub(super) saved: SavedDuel,
    pub(super) sessions: BySeat<Option<Arc<Interrupts>>>,
}

impl SharedDuel {
    fn new(saved: SavedDuel) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Seated { saved, sessions: [None, None] })))
    }

    /// Do not save anything while holding this lock. When the list of unsaved duels is full, a save
    /// locks each duel to choose which ones to drop, and so would deadlock.
    pub(super) fn lock(&self) -> MutexGuard<'_, Seated> {
        self.0.lock()
    }

    /// Takes the row's state unless ours is ahead of it. The row wins a tie, so that two servers
    /// come to the same answer.
    pub(super) fn merge(&self, row: SavedDuel) {
        let mut seated = self.lock();
        let ours = &mut seated.saved;
        ours.seen = ours.seen.max(row.seen);
        if !ours.state.is_ahead_of(&row.state) && ours.state != row.state {
            ours.state = row.state;
            Seat::BOTH.into_iter().for_each(|seat| seated.interrupt(seat));
        }
    }
}

impl Seated {
    pub(super) fn stage(&self) -> &Stage {
        &self.saved.state.stage
    }

    /// Changes the duel on behalf of `seat`, and has the other seat's session look at it.
    pub(super) fn advance(&mut self, seat: Seat, stage: Stage) {
        let state = &mut self.saved.state;
        state.stage = stage;
        state.version = state.version.saturating_add(1);
        self.interrupt(seat.other());
    }

    pub(super) fn interrupt(&self, seat: Seat) {
        if let Some(session) = &self.sessions[seat] {
            session.raise(Interrupt::Rival);
        }
    }

    pub(super) fn is_taken(&self, seat: Seat) -> bool {
        self.sessions[seat].is_some()
    }

    pub(super) fn has_expired(&self) -> bool {
        let is_open = matches!(self.stage(), Stage::Open(_));
        let life = if is_open { INVITATION_LIFE } else { VISIT_LIFE };
        self.sessions.iter().all(Option::is_none) && self.saved.seen < UnixTime::ago(life)
    }

    /// The invitation, if somebody can still accept it.
    pub(super) fn open_invitation(&self) -> Option<Arc<Invitation>> {
        match self.stage() {
            Stage::Open(invitation) if !self.has_expired() => Some(Arc::clone(invitation)),
            _ => None,
        }
    }
}

/// Finds the duels that are in memory. It keeps none of them alive.
#[derive(Default)]
pub(super) struct DuelIndex(Mutex<Index>);

#[derive(Default)]
struct Index {
    by_id: HashMap<DuelId, Weak<SharedDuel>>,
    /// An entry stays after its invitation has been used or withdrawn, so check the duel's stage.
    by_code: HashMap<InvitationCode, Weak<SharedDuel>>,
    /// At this size, the entries of duels that have left memory are swept out. It is twice the size
    /// after the last sweep, so the cost for each duel is constant.
    sweep_at: usize,
}

impl DuelIndex {
    pub(super) fn by_id(&self, id: DuelId) -> Option<Arc<SharedDuel>> {
        self.0.lock().by_id.get(&id)?.upgrade()
    }

    pub(super) fn by_code(&self, code: InvitationCode) -> Option<Arc<SharedDuel>> {
        self.0.lock().by_code.get(&code)?.upgrade()
    }

    /// A new duel, whose invitation has a code that no other duel in memory has.
    pub(super) fn open(
        &self,
        invitation: impl FnOnce(InvitationCode) -> Invitation,
    ) -> (Arc<SharedDuel>, Arc<Invitation>) {
        let mut index = self.0.lock();
        let mut code = InvitationCode::random();
        while index.has_code(code) {
            code = InvitationCode::random();
        }
        let invitation = Arc::new(invitation(code));
        let stage = Stage::Open(Arc::clone(&invitation));
        let state = DuelState { id: rand::random(), version: 0, stage };
        (index.add(SavedDuel { state, seen: UnixTime::now() }), invitation)
    }

    /// The duel that `row` belongs to, with the row merged into it.
    ///
    /// Only the store's worker calls this, straight after reading the row. This server cannot have
    /// written in between, so a duel that is not in memory has nothing newer than the row.
    pub(super) fn load(&self, row: SavedDuel) -> Arc<SharedDuel> {
        let mut index = self.0.lock();
        let Some(duel) = index.by_id.get(&row.state.id).and_then(Weak::upgrade) else {
            return index.add(row);
        };
        drop(index);
        duel.merge(row);
        duel
    }
}

impl Index {
    fn has_code(&self, code: InvitationCode) -> bool {
        self.by_code.get(&code).is_some_and(|duel| duel.strong_count() > 0)
    }

    fn add(&mut self, saved: SavedDuel) -> Arc<SharedDuel> {
        if self.by_id.len().max(self.by_code.len()) >= self.sweep_at {
            self.by_id.retain(|_, duel| duel.strong_count() > 0);
            self.by_code.retain(|_, duel| duel.strong_count() > 0);
            self.sweep_at = (2 * self.by_id.len()).max(FIRST_SWEEP);
        }
        let duel = SharedDuel::new(saved.clone());
        self.by_id.insert(saved.state.id, Arc::downgrade(&duel));
        // An invitation from the disk may by chance have the same code as one in memory. The code
        // then keeps leading to the duel that was in memory first.
        if let Stage::Open(invitation) = &saved.state.stage
            && !self.has_code(invitation.code)
        {
            self.by_code.insert(invitation.code, Arc::downgrade(&duel));
        }
        duel
    }
}

#[cfg(test)]
impl DuelIndex {
    pub(super) fn size(&self) -> usize {
        let index = self.0.lock();
        index.by_id.len().max(index.by_code.len())
    }
}
