//! Where the two sessions of a duel meet. There is no third task: whoever moves does so under the
//! lock, and then interrupts the other.
//!
//! Only duels with somebody connected are here, so sessions bound them. The rest are in the store.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::game::{Event, Seat};
use crate::interrupt::{Interrupt, Interrupts};
use crate::store::{ClaimError, DuelKey, SavedDuel, SavedDuels, StoreHandle};
use crate::text::Name;
use crate::visit::{Duel, Invitation, Match, UnixTime};

/// How long an invitation outlives its host's connection.
const INVITATION_LIFE: Duration = Duration::from_hours(1);

pub(crate) struct Duels {
    connected: Mutex<Connected>,
    saved: SavedDuels,
}

#[derive(Default)]
struct Connected {
    by_id: HashMap<i64, Box<Seated>>,
    by_invitation: HashMap<Invitation, i64>,
}

struct Seated {
    duel: Duel,
    /// By seat.
    sessions: [Option<Arc<Interrupts>>; 2],
}

/// One session's seat in a duel. Dropping it leaves the duel as it is, to come back to.
pub(super) struct Place<'a> {
    duels: &'a Duels,
    id: i64,
    seat: Seat,
}

impl Duels {
    pub(crate) fn new(store: Option<StoreHandle>) -> Self {
        Self { connected: Mutex::default(), saved: SavedDuels::new(store) }
    }

    pub(super) fn invite(
        &self,
        host: Name,
        games: Match,
        session: &Arc<Interrupts>,
    ) -> (Place<'_>, Duel) {
        let mut connected = self.connected.lock();
        let mut invitation = Invitation::random();
        while connected.by_invitation.contains_key(&invitation) {
            invitation = Invitation::random();
        }
        let duel = Duel::new(host, invitation, games);
        self.save(&duel);
        (self.seat(&mut connected, duel.clone(), Seat::Host, session), duel)
    }

    pub(crate) async fn is_open(&self, invitation: Invitation) -> bool {
        self.invited(invitation).await.is_ok()
    }

    async fn invited(&self, invitation: Invitation) -> Result<Duel, ClaimError> {
        let connected = {
            let Connected { by_id, by_invitation } = &*self.connected.lock();
            by_invitation.get(&invitation).and_then(|id| by_id.get(id)).map(|it| it.duel.clone())
        };
        match connected {
            Some(duel) => Ok(duel),
            None => self
                .saved
                .find(DuelKey::Invitation(invitation.0))
                .await?
                .and_then(read)
                .ok_or(ClaimError::Unknown),
        }
    }

    /// Gives the duel as it was just before `guest` joined, and just after. If the guest is inviting
    /// too, that is withdrawn in the same step. So two who join each other end up in one duel.
    pub(super) async fn join(
        &self,
        invitation: Invitation,
        guest: &Name,
        session: &Arc<Interrupts>,
        own: Option<&Place<'_>>,
    ) -> Result<(Place<'_>, [Duel; 2]), ClaimError> {
        let found = self.invited(invitation).await?;
        // Of two who have both found it, the first to get here joins.
        let mut connected = self.connected.lock();
        let invited = self.latest(&connected, found);
        let mut duel = invited.clone();
        duel.join(guest).ok_or(ClaimError::Unknown)?;
        if let Some(own) = own {
            let withdraw = |own: &mut Duel, seat| own.invitation().and_then(|_| own.leave(seat));
            own.change_in(&mut connected, withdraw).ok_or(ClaimError::Unknown)?;
        }
        duel.version = duel.version.saturating_add(1);
        connected.by_invitation.remove(&invitation);
        self.save(&duel);
        Ok((self.seat(&mut connected, duel.clone(), Seat::Guest, session), [invited, duel]))
    }

    /// Gives a resumed visit its seat again. `known` is the visit's own copy of the duel. `None`
    /// for an invitation that has expired, or a seat that is no longer this player's.
    pub(super) async fn return_to(
        &self,
        known: &Duel,
        seat: Seat,
        session: &Arc<Interrupts>,
    ) -> Option<Place<'_>> {
        let found = self.look_up(known).await?;
        let mut connected = self.connected.lock();
        let mut duel = self.latest(&connected, found);
        // A host who came back while the disk was stuck may have brought a copy from before the join.
        if seat == Seat::Guest && duel.guest.is_none() {
            let still_open = duel.invitation()?;
            connected.by_invitation.remove(&still_open)?;
            duel = known.clone();
        }
        // Two servers that share a folder can each have let a guest in.
        let is_taken =
            connected.by_id.get(&duel.id).is_some_and(|it| it.sessions[seat as usize].is_some());
        if is_taken || seat == Seat::Guest && duel.guest != known.guest {
            return None;
        }
        Some(self.seat(&mut connected, duel, seat, session))
    }

    /// The stored copy, or failing that the `known` one. But an invitation goes with its row.
    async fn look_up(&self, known: &Duel) -> Option<Duel> {
        if self.connected.lock().by_id.contains_key(&known.id) {
            return Some(known.clone());
        }
        match self.saved.find(DuelKey::Id(known.id)).await.map(|saved| saved.and_then(read)) {
            Ok(Some(saved)) => Some(saved),
            Ok(None) if known.guest.is_none() => None,
            Ok(None) | Err(_) => Some(known.clone()),
        }
    }

    /// The duel may have moved on while `found` was being looked up.
    fn latest(&self, connected: &Connected, found: Duel) -> Duel {
        let unsaved = || {
            let saved = self.saved.unsaved(DuelKey::Id(found.id))?;
            Duel::from_stored(&saved.state).filter(|it| it.version > found.version)
        };
        connected.by_id.get(&found.id).map(|it| it.duel.clone()).or_else(unsaved).unwrap_or(found)
    }

    fn seat(
        &self,
        connected: &mut Connected,
        duel: Duel,
        seat: Seat,
        session: &Arc<Interrupts>,
    ) -> Place<'_> {
        let id = duel.id;
        if let Some(invitation) = duel.invitation() {
            connected.by_invitation.insert(invitation, id);
        }
        let mut sessions = connected.by_id.remove(&id).map(|it| it.sessions).unwrap_or_default();
        sessions[seat as usize] = Some(Arc::clone(session));
        let seated = Box::new(Seated { duel, sessions });
        seated.interrupt(seat.other());
        connected.by_id.insert(id, seated);
        Place { duels: self, id, seat }
    }

    fn save(&self, duel: &Duel) {
        let (id, version, invitation) = (duel.id, duel.version, duel.invitation().map(|it| it.0));
        let (seen, state) = (UnixTime::now(), duel.to_stored());
        let saved = SavedDuel { id, invitation, version, seen, state };
        let withdrawn = duel.guest.is_none() && duel.left.is_some();
        self.saved.save(if withdrawn { saved.expired() } else { saved });
    }
}

fn read(saved: SavedDuel) -> Option<Duel> {
    let expired = saved.invitation.is_some() && saved.seen < UnixTime::ago(INVITATION_LIFE);
    Duel::from_stored(&saved.state).filter(|_| !expired)
}

impl Seated {
    fn interrupt(&self, seat: Seat) {
        self.sessions[seat as usize].iter().for_each(|session| session.raise(Interrupt::Rival));
    }
}

impl Place<'_> {
    pub(super) fn seat(&self) -> Seat {
        self.seat
    }

    /// The duel, and whether the rival is away from it.
    pub(super) fn look(&self) -> (Duel, bool) {
        let connected = self.duels.connected.lock();
        let Seated { duel, sessions } = &*connected.by_id[&self.id];
        (duel.clone(), duel.guest.is_some() && sessions[self.seat.other() as usize].is_none())
    }

    /// If the duel allows the change, gives its events and the duel as it then is.
    pub(super) fn change(
        &self,
        change: impl FnOnce(&mut Duel, Seat) -> Option<Vec<Event>>,
    ) -> Option<(Vec<Event>, Duel)> {
        self.change_in(&mut self.duels.connected.lock(), change)
    }

    fn change_in(
        &self,
        Connected { by_id, by_invitation }: &mut Connected,
        change: impl FnOnce(&mut Duel, Seat) -> Option<Vec<Event>>,
    ) -> Option<(Vec<Event>, Duel)> {
        let seated = by_id.get_mut(&self.id)?;
        let invitation = seated.duel.invitation();
        let events = change(&mut seated.duel, self.seat)?;
        seated.duel.version = seated.duel.version.saturating_add(1);
        if let Some(withdrawn) = invitation.filter(|_| seated.duel.invitation().is_none()) {
            by_invitation.remove(&withdrawn);
        }
        // Like a visit, it is saved between games and when a connection ends, but not on each move.
        if !matches!(events.last(), Some(Event::Played(..))) {
            self.duels.save(&seated.duel);
        }
        seated.interrupt(self.seat.other());
        Some((events, seated.duel.clone()))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let Connected { by_id, by_invitation } = &mut *self.duels.connected.lock();
        let Some(seated) = by_id.get_mut(&self.id) else { return };
        self.duels.save(&seated.duel);
        seated.sessions[self.seat as usize] = None;
        seated.interrupt(self.seat.other());
        if seated.sessions.iter().all(Option::is_none) {
            seated.duel.invitation().and_then(|invitation| by_invitation.remove(&invitation));
            by_id.remove(&self.id);
        }
    }
}
