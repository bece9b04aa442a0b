//! After a resume: what has happened meanwhile, and then where things stand.

use std::sync::Arc;

use super::greeting::Returning;
use super::session::Session;
use crate::game::Seat;
use crate::player::{Activity, Inviting};
use crate::say::{Narration, Reply, notices};
use crate::store::SharedDuel;
use crate::visit::{SideGame, Stage, Told, UnixTime};

impl Session<'_> {
    pub(super) fn welcome_back(&mut self, Returning { side, duel }: Returning) {
        if self.player.visit.resuming_closes_lines() {
            self.player.visit.close_lines(UnixTime::now());
        }
        self.narrate(Narration::WelcomeBack);
        self.connection.remind_of_code();
        let goes_on = match side {
            None => true,
            Some(SideGame::Practice(practice)) => {
                self.player.activity = Activity::Practice(practice);
                true
            }
            Some(SideGame::Invitation(_)) => {
                self.return_to(duel, Seat::Host, Told::default(), notices::invitation_expired())
            }
            Some(SideGame::Duel { seat, told, .. }) => {
                self.return_to(duel, seat, told, notices::duel_is_gone())
            }
        };
        if goes_on {
            self.narrate(Narration::Score);
            self.narrate(Narration::StateOfPlay);
            self.tell_any_yes();
            self.catch_up();
        }
        self.save_for_class();
    }

    /// Takes the seat again, and tells whether the duel or the invitation goes on. If not, the
    /// player has been told so, and is in their own game.
    fn return_to(
        &mut self,
        duel: Option<Arc<SharedDuel>>,
        seat: Seat,
        told: Told,
        if_gone: Reply,
    ) -> bool {
        let duels = &self.connection.shared.duels;
        let session = self.connection.terminal.interrupts();
        let name = &self.player.visit.name;
        let place = duel.and_then(|duel| duels.return_to(&duel, seat, name, session));
        match place.map(|place| (place.look().0, place)) {
            Some((Stage::Open(invitation), place)) => {
                self.player.activity = Activity::Inviting(Box::new(Inviting { place, invitation }));
            }
            Some((Stage::Begun(duel), place)) => {
                self.player.activity = Activity::duel(place, duel);
                self.tell_news(told);
            }
            Some((Stage::Withdrawn(_), _)) | None => {
                self.say(if_gone);
                self.return_to_own_game();
            }
        }
        !self.player.activity.is_own_game()
    }
}
