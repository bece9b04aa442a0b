//! One player's side of a duel: inviting, joining, moving, and catching up with the rival.
//!
//! The visit holds the duel as far as its player has been told of it. Catching up compares that
//! copy with the shared one, and narrates the difference. So nothing queues for a slow reader, and
//! a rival's move, a resume and a restart are all the same case.

mod registry;

use std::mem;

pub(super) use registry::Duels;
use registry::Place;

use super::say::{Invalid, Question, wording};
use super::session::{Change, Session};
use crate::game::{Decision, Event, Seat};
use crate::store::ClaimError;
use crate::terminal::Leave;
use crate::visit::{Duel, Invitation, Setup, Side, UnixTime};

/// A rival who drops and returns without end gets this many lines for it, until the game moves on.
const MOST_NOTICES: u8 = 10;

pub(super) struct Rival<'a> {
    place: Place<'a>,
    /// As the player was last told.
    away: bool,
    notices: u8,
}

impl<'a> Session<'a> {
    pub(super) async fn invite(&mut self, setup: Setup) -> Result<(), Leave> {
        self.connection.terminal.pay_for_name(wording::slowed).await?;
        let games = self.visit.side_match(setup);
        if self.rival.is_none() {
            let (duels, host) = (&self.connection.shared.duels, self.visit.name.clone());
            let (place, duel) = duels.invite(host, games, self.connection.terminal.interrupts());
            self.sit_down(place, duel);
        } else if !self.amend_invitation(|duel| duel.games = games) {
            // Somebody has just joined, which is the next thing that the player hears.
            return Ok(());
        }
        self.narrator().state_of_play();
        self.connection.recorder.decision(&self.visit, "invited");
        self.save();
        Ok(())
    }

    /// Tells whether it was still open. Its code stays, since the friend may have it already.
    pub(super) fn amend_invitation(&mut self, change: impl FnOnce(&mut Duel)) -> bool {
        let Some(rival) = &self.rival else { return false };
        let Some((_, duel)) = rival.place.change(|duel, _| duel.amend(change)) else {
            return false;
        };
        self.visit.side = Some(Box::new(Side::Duel { seat: Seat::Host, duel }));
        true
    }

    pub(super) async fn join(
        &mut self,
        invitation: Invitation,
        question: Question,
    ) -> Result<Change, Leave> {
        let (duels, terminal) = (&self.connection.shared.duels, &mut *self.connection.terminal);
        terminal.pay_for_name(wording::slowed).await?;
        let interrupts = terminal.interrupts().clone();
        let own = self.rival.as_ref().map(|rival| &rival.place);
        match terminal.wait_for(duels.join(invitation, &self.visit.name, &interrupts, own)).await? {
            Ok((place, [invited, joined])) => {
                if let Some((_, withdrawn)) = self.visit.duel() {
                    self.connection.recorder.duel_ended(withdrawn);
                }
                let events = joined.games.game.events().collect();
                self.sit_down(place, invited);
                self.narrate_up_to(joined);
                self.connection.recorder.duel_began(&self.visit);
                self.record(events);
                self.save();
                self.catch_up();
                return Ok(Change::Game);
            }
            // Perhaps the friend has just joined this player instead.
            Err(_) if self.catch_up() == Change::Game => return Ok(Change::Game),
            Err(ClaimError::Unknown) => self.connection.object(Invalid::NoSuchInvitation, question),
            Err(ClaimError::Busy) => wording::try_again(self.screen()),
        }
        Ok(Change::Text)
    }

    fn sit_down(&mut self, place: Place<'a>, duel: Duel) {
        self.visit.side = Some(Box::new(Side::Duel { seat: place.seat(), duel }));
        self.rival = Some(Box::new(Rival { place, away: false, notices: 0 }));
    }

    /// After a resume: what has happened meanwhile, and then where things stand.
    pub(super) async fn return_to_duel(&mut self) -> Result<(), Leave> {
        let (duels, terminal) = (&self.connection.shared.duels, &mut *self.connection.terminal);
        let (Some((seat, known)), interrupts) = (self.visit.duel(), terminal.interrupts().clone())
        else {
            return Ok(());
        };
        let Some(place) = terminal.wait_for(duels.return_to(known, seat, &interrupts)).await?
        else {
            let has_begun = known.guest.is_some();
            self.screen().line(if has_begun {
                "The duel is over."
            } else {
                "The invitation has expired."
            });
            self.return_to_ordinary_game();
            return Ok(());
        };
        let (latest, _) = place.look();
        self.rival = Some(Box::new(Rival { place, away: false, notices: 0 }));
        self.narrate_up_to(latest);
        if self.rival.is_some() {
            self.narrator().score();
            self.narrator().state_of_play();
            self.catch_up();
        }
        Ok(())
    }

    pub(super) fn play_in_duel(&mut self, decision: Decision) {
        self.visit.last_move = UnixTime::now();
        self.change_duel(|duel, seat| duel.decide(seat, decision));
        self.save_for_class();
    }

    /// Whoever causes an event logs it. The change fails only if the rival has just ended the game.
    pub(super) fn change_duel(
        &mut self,
        change: impl FnOnce(&mut Duel, Seat) -> Option<Vec<Event>>,
    ) {
        let Some((events, latest)) = self.rival.as_ref().and_then(|it| it.place.change(change))
        else {
            self.catch_up();
            return;
        };
        self.narrate_up_to(latest);
        self.record(events);
    }

    fn record(&mut self, events: Vec<Event>) {
        events.into_iter().for_each(|event| self.connection.recorder.event(&self.visit, event));
    }

    /// Ends the duel or withdraws the invitation, if there is one.
    pub(super) fn leave_duel(&mut self) {
        let Some(rival) = self.rival.take() else { return };
        if let Some((_, duel)) = rival.place.change(Duel::leave) {
            self.connection.recorder.duel_ended(&duel);
        }
        self.visit.side = None;
    }

    pub(super) fn rival_is_away(&self) -> bool {
        self.rival.as_ref().is_some_and(|rival| rival.away)
    }

    /// Tells the player all that the rival has done since the last time.
    pub(super) fn catch_up(&mut self) -> Change {
        let Some(rival) = &self.rival else { return Change::None };
        let (latest, away) = rival.place.look();
        self.narrate_up_to(latest).max(self.tell_presence(away))
    }

    fn narrate_up_to(&mut self, latest: Duel) -> Change {
        let Some(Side::Duel { seat, duel }) = self.visit.side.as_deref_mut() else {
            return Change::None;
        };
        let (seat, told) = (*seat, mem::replace(duel, latest));
        let (known, left) = (duel.events_in(&told), duel.left);
        let news: Vec<_> = match duel.guest {
            Some(_) => duel.games.game.events().skip(known.unwrap_or(0)).collect(),
            None => Vec::new(),
        };
        let mut narrator = self.narrator();
        if known.is_none() && !news.is_empty() {
            narrator.heading();
        }
        news.iter().for_each(|&event| narrator.event(event));
        if let Some(Event::Won(_)) = news.last() {
            narrator.score();
        }
        if left == Some(seat.other()) {
            narrator.of_rival("has left the duel");
        }
        if left.is_some() {
            self.return_to_ordinary_game();
        } else if news.is_empty() {
            return Change::None;
        } else if let Some(rival) = &mut self.rival {
            rival.notices = 0;
            // The time that the rival took is not this player's idleness.
            self.connection.terminal.renew_idle_timeout();
        }
        Change::Game
    }

    fn tell_presence(&mut self, away: bool) -> Change {
        let Some(rival) = self.rival.as_mut().filter(|rival| rival.away != away) else {
            return Change::None;
        };
        (rival.away, rival.notices) = (away, rival.notices.saturating_add(1));
        let notices = rival.notices;
        let notice = match notices {
            ..MOST_NOTICES if away => "is away",
            ..MOST_NOTICES => "is back",
            MOST_NOTICES => "keeps coming and going. From now on, ask /pile",
            // A new view fills no screen, and only one that is unsent takes memory.
            _ if self.screen().is_page() && self.screen().is_sent() => return Change::Text,
            _ => return Change::None,
        };
        self.narrator().of_rival(notice);
        Change::Text
    }
}
