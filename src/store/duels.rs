//! Seats players in duels. A duel has no task of its own: whoever moves changes the shared value
//! under its lock, and interrupts the other player's session.

use std::sync::Arc;

use parking_lot::Mutex;

use super::handle::{LookUpError, StoreHandle};
use super::queue::{Queue, When};
use super::shared_duel::{Seated, SharedDuel};
use crate::game::{Event, Seat};
use crate::interrupt::Interrupts;
use crate::text::Name;
use crate::visit::{Duel, DuelId, Invitation, InvitationCode, Match, Stage, UnixTime};

pub(crate) struct Duels {
    queue: Arc<Queue>,
    store: Option<StoreHandle>,
    /// A guest who is inviting too locks both duels. Two friends who join each other would lock
    /// them in opposite orders and wait for ever, so joins take turns.
    joining: Mutex<()>,
}

/// An invitation that was open when it was looked up.
pub(crate) struct Found {
    pub(crate) invitation: Arc<Invitation>,
    duel: Arc<SharedDuel>,
}

impl Duels {
    pub(super) fn new(queue: Arc<Queue>, store: Option<StoreHandle>) -> Self {
        Self { queue, store, joining: Mutex::default() }
    }

    pub(crate) fn invite(
        &self,
        host: Name,
        games: Match,
        session: &Arc<Interrupts>,
    ) -> (Place, Arc<Invitation>) {
        let (duel, invitation) = self.queue.duels.open(|code| Invitation::new(code, host, games));
        let place = self.sit_down(&duel, &mut duel.lock(), Seat::Host, session);
        place.save();
        (place, invitation)
    }

    pub(crate) async fn find(&self, code: InvitationCode) -> Result<Found, LookUpError> {
        let duel = match (self.queue.duels.by_code(code), &self.store) {
            (Some(duel), _) => duel,
            (None, Some(store)) => store.invitation(code).await?,
            (None, None) => return Err(LookUpError::Unknown),
        };
        let invitation = duel.lock().open_invitation().ok_or(LookUpError::Unknown)?;
        Ok(Found { invitation, duel })
    }

    /// Begins the duel, unless the invitation has been used or withdrawn since it was found.
    ///
    /// `own` is the guest's place in an invitation of their own, which is withdrawn in the same
    /// step. If somebody has just accepted that one, this fails. So two friends who join each
    /// other end up in one duel.
    pub(crate) fn join(
        &self,
        found: &Found,
        guest: &Name,
        session: &Arc<Interrupts>,
        own: Option<&Place>,
    ) -> Option<(Place, Arc<Duel>)> {
        if own.is_some_and(|own| Arc::ptr_eq(&own.duel, &found.duel)) {
            return None;
        }
        let (place, duel) = {
            let _turn = self.joining.lock();
            let mut seated = found.duel.lock();
            let invitation = seated.open_invitation()?;
            if let Some(own) = own {
                let mut own = own.duel.lock();
                let withdrawn = Stage::Withdrawn(own.open_invitation()?);
                own.advance(Seat::Host, withdrawn);
            }
            let duel = Arc::new(invitation.accept(guest));
            seated.advance(Seat::Guest, Stage::Begun(Arc::clone(&duel)));
            (self.sit_down(&found.duel, &mut seated, Seat::Guest, session), duel)
        };
        place.save();
        Some((place, duel))
    }

    /// Gives a resumed visit its seat again. `None` if the duel has expired, or if the seat has
    /// gone to a guest whom another server let in.
    pub(crate) fn return_to(
        &self,
        duel: &Arc<SharedDuel>,
        seat: Seat,
        name: &Name,
        session: &Arc<Interrupts>,
    ) -> Option<Place> {
        let mut seated = duel.lock();
        let is_theirs = match seated.stage() {
            Stage::Open(_) => seat == Seat::Host,
            Stage::Withdrawn(_) => false,
            Stage::Begun(duel) => duel.has_seat_for(seat, name),
        };
        let is_free = !seated.is_taken(seat) && !seated.has_expired();
        (is_theirs && is_free).then(|| self.sit_down(duel, &mut seated, seat, session))
    }

    fn sit_down(
        &self,
        duel: &Arc<SharedDuel>,
        seated: &mut Seated,
        seat: Seat,
        session: &Arc<Interrupts>,
    ) -> Place {
        seated.sessions[seat] = Some(Arc::clone(session));
        seated.interrupt(seat.other());
        let id = seated.saved.state.id;
        Place { id, seat, duel: Arc::clone(duel), queue: Arc::clone(&self.queue) }
    }
}

/// One session's seat in a duel. Dropping it saves the duel as it is, to come back to.
pub(crate) struct Place {
    id: DuelId,
    seat: Seat,
    duel: Arc<SharedDuel>,
    queue: Arc<Queue>,
}

impl Place {
    pub(crate) fn id(&self) -> DuelId {
        self.id
    }

    pub(crate) fn seat(&self) -> Seat {
        self.seat
    }

    /// The duel as it is now, and whether the other seat is empty.
    pub(crate) fn look(&self) -> (Stage, bool) {
        let seated = self.duel.lock();
        (seated.stage().clone(), !seated.is_taken(self.seat.other()))
    }

    /// Replaces the invitation, unless a guest has accepted it already.
    pub(crate) fn amend(&self, invitation: Invitation) -> Option<Arc<Invitation>> {
        let invitation = Arc::new(invitation);
        let mut seated = self.duel.lock();
        seated.open_invitation()?;
        seated.advance(self.seat, Stage::Open(Arc::clone(&invitation)));
        Some(invitation)
    }

    /// If the duel allows the change, gives its events and the duel as it then is.
    pub(crate) fn change(
        &self,
        change: impl FnOnce(&mut Duel, Seat) -> Option<Vec<Event>>,
    ) -> Option<(Vec<Event>, Arc<Duel>)> {
        let mut seated = self.duel.lock();
        let Stage::Begun(before) = seated.stage() else { return None };
        let mut duel = Duel::clone(before);
        let events = change(&mut duel, self.seat)?;
        let duel = Arc::new(duel);
        seated.advance(self.seat, Stage::Begun(Arc::clone(&duel)));
        let rival_is_here = seated.is_taken(self.seat.other());
        drop(seated);

        // A move in mid-game need not be saved, unless the rival may resume on another server.
        let is_mid_game = matches!(events.last(), Some(Event::Played(..)));
        if !(is_mid_game && rival_is_here) {
            self.save();
        }
        Some((events, duel))
    }

    /// Withdraws the invitation or ends the duel. Gives what it has come to, unless it was over.
    pub(crate) fn leave(&self) -> Option<Stage> {
        let mut seated = self.duel.lock();
        let stage = match seated.stage() {
            Stage::Open(invitation) => Stage::Withdrawn(Arc::clone(invitation)),
            Stage::Begun(duel) if duel.left.is_none() => {
                Stage::Begun(Arc::new(Duel { left: Some(self.seat), ..Duel::clone(duel) }))
            }
            Stage::Begun(_) | Stage::Withdrawn(_) => return None,
        };
        seated.advance(self.seat, stage.clone());
        Some(stage)
    }

    pub(crate) fn save(&self) {
        self.duel.lock().saved.seen = UnixTime::now();
        self.queue.save(When::Soon, |unsaved| unsaved.put_duel(self.id, Arc::clone(&self.duel)));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.save();
        let mut seated = self.duel.lock();
        seated.sessions[self.seat] = None;
        seated.interrupt(self.seat.other());
    }
}

#[cfg(test)]
mod tests;
