//! A resume: what has happened meanwhile, and then where things stand.

use std::sync::Arc;

use super::greeting::Returning;
use super::session::Session;
use crate::game::Seat;
use crate::player::{Activity, Inviting};
use crate::say::{Invalid, Narration, notices};
use crate::store::{Place, Resumed, SharedDuel, Wanted};
use crate::terminal::Leave;
use crate::visit::{Code, SideGame, Stage, Told};

impl Session<'_> {
    /// After a drop, people type their name by habit, and only then their code. The visit that the
    /// name began may give way, as long as nothing would be lost with it.
    pub(super) fn may_resume(&self) -> bool {
        self.player.visit.moves() == 0 && !self.player.activity.is_duel()
    }

    /// For a code that is given after a name.
    pub(super) async fn resume(&mut self, code: Code) -> Result<(), Leave> {
        if !self.may_resume() && self.connection.code != Some(code) {
            self.refuse(Invalid::LateCode);
            return Ok(());
        }
        let resumed =
            self.connection.claim(Wanted::in_any_case(code), self.player.question()).await?;
        let Some(Resumed { lease, visit, side, duel, may_have_lost_moves }) = resumed else {
            return Ok(());
        };
        // Nobody will come back to the present visit. So a friend must not wait for it, and the
        // teacher must not see it as a second student who has done nothing.
        self.leave_duel();
        // A tag that was given long before the code was another student's, who has left this screen.
        let class = self.player.visit.class.clone().filter(|_| self.player.visit.has_just_come());
        if class.is_some() && !self.player.visit.has_marks() {
            self.player.visit.class = None;
        }
        self.change_visit(visit, lease);
        self.welcome_back(Returning { side, duel, may_have_lost_moves });
        // The tag was meant for the player, as it would have been at the name prompt.
        if let Some(class) = class {
            self.enter_class(class);
        }
        Ok(())
    }

    pub(super) fn welcome_back(
        &mut self,
        Returning { side, duel, may_have_lost_moves }: Returning,
    ) {
        self.narrate(Narration::WelcomeBack);
        if may_have_lost_moves {
            self.say(notices::moves_may_be_lost());
        }
        self.close_entry_if_due(|_| side.clone());
        self.ask_if_deleted();
        self.connection.remind_of_code();
        self.tell_unseen_end();
        let was_in_own_game = side.is_none() && self.player.visit.unseen_end.is_none();
        match side {
            None => {}
            Some(SideGame::Practice(practice)) => {
                self.player.activity = Activity::Practice(practice);
            }
            Some(SideGame::Invitation(_)) => match self.take_seat(duel, Seat::Host) {
                Some(place) => self.return_to(place, Told::default(), 0),
                None => self.say(notices::invitation_expired()),
            },
            Some(SideGame::Duel { seat, told, counted, .. }) => match self.take_seat(duel, seat) {
                Some(place) => self.return_to(place, told, counted),
                None => self.say(notices::duel_is_gone()),
            },
        }
        if self.player.activity.is_own_game() && !was_in_own_game {
            return self.return_to_own_game();
        }
        self.narrate(Narration::Score);
        self.narrate(Narration::StateOfPlay);
        self.tell_any_yes();
        self.tell_any_next_game();
        self.catch_up();
        self.save_for_class();
    }

    fn take_seat(&self, duel: Option<Arc<SharedDuel>>, seat: Seat) -> Option<Place> {
        let session = self.connection.terminal.interrupts();
        self.connection.shared.duels.return_to(&duel?, seat, &self.player.visit.name, session)
    }

    /// If the invitation or the duel has ended, the player is told so, and stays in their own game.
    fn return_to(&mut self, place: Place, told: Told, counted: u64) {
        match place.look().0 {
            Stage::Open(invitation) => {
                self.player.activity = Activity::Inviting(Box::new(Inviting { place, invitation }));
            }
            Stage::Withdrawn(_) => self.say(notices::invitation_expired()),
            Stage::Begun(duel) => {
                // The friend may have joined while the host was away, and so unknown to `open_duel`.
                self.player.visit.unseen_end = None;
                self.player.activity = Activity::duel(place, duel, counted);
                self.tell_events(told);
                if let Some(end) = self.player.activity.ended_duel() {
                    self.player.activity = Activity::OwnGame;
                    self.player.visit.unseen_end = Some(end);
                    self.tell_unseen_end();
                }
            }
        }
    }

    fn tell_unseen_end(&mut self) {
        if let Some(end) = self.player.visit.unseen_end.clone() {
            self.narrate(Narration::DuelEnd(&end));
        }
    }
}
