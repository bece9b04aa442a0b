//! How a duel comes about: inviting, changing the invitation, and joining.

use super::session::Session;
use crate::player::{Ability, Activity, Forbidden, Inviting};
use crate::say::{Invalid, Narration, Prefix, notices};
use crate::store::Found;
use crate::terminal::Leave;
use crate::visit::{Invitation, InvitationCode, Setup};

impl Session<'_> {
    /// A second `/invite` changes the game, but keeps the code, which the friend may have already.
    /// Between two games of a duel, it changes the next game.
    pub(super) async fn invite(&mut self, setup: Setup) -> Result<(), Leave> {
        self.connection.pay_for_name().await?;
        if self.player.activity.is_duel() {
            self.propose_in_duel(setup);
            return Ok(());
        }
        let games = self.player.visit.side_match(setup);
        let host = self.player.visit.name.clone();
        if let Activity::Inviting(_) = self.player.activity {
            if !self.amend_invitation(|open| Invitation::new(open.code, host, games)) {
                return Ok(());
            }
        } else {
            let session = self.connection.terminal.interrupts();
            let (place, invitation) = self.connection.shared.duels.invite(host, games, session);
            self.begin_side_game(Activity::Inviting(Box::new(Inviting { place, invitation })));
        }
        self.narrate(Narration::StateOfPlay);
        self.connection.recorder.decision(&self.player, "invited");
        self.save();
        Ok(())
    }

    /// Changes the player's invitation, if there is one. False if the friend has just accepted it,
    /// in which case the player has now been told so.
    pub(super) fn amend_invitation(
        &mut self,
        change: impl FnOnce(&Invitation) -> Invitation,
    ) -> bool {
        let Activity::Inviting(inviting) = &mut self.player.activity else { return true };
        if let Some(amended) = inviting.place.amend(change(&inviting.invitation)) {
            inviting.invitation = amended;
            return true;
        }
        self.catch_up();
        self.refuse(Invalid::Forbidden(Forbidden::DuringADuel));
        false
    }

    /// Whether a practice game or another duel may take the place of the player's side game.
    pub(super) fn may_switch_to(
        &self,
        side_game: Ability,
        prefix: Option<Prefix>,
    ) -> Result<(), Invalid> {
        match prefix {
            Some(Prefix::Leaving) => Ok(()),
            // A link is refused between two games too, so that the page asks the player first.
            Some(Prefix::FromLink) if self.player.activity.is_duel() => {
                Err(Invalid::Forbidden(Forbidden::DuringADuelsGame))
            }
            _ => self.player.may(side_game).map_err(Invalid::Forbidden),
        }
    }

    pub(super) async fn join(
        &mut self,
        code: InvitationCode,
        prefix: Option<Prefix>,
    ) -> Result<(), Leave> {
        match &self.player.activity {
            Activity::Inviting(inviting) if inviting.invitation.code == code => {
                self.refuse(Invalid::OwnInvitation);
            }
            Activity::Duel(seat) if seat.duel.code == code => {
                self.narrate(Narration::Score);
                self.connection.say_where_things_stand(&self.player);
            }
            _ => {
                let question = self.player.question();
                if let Some(found) = self.connection.find_invitation(code, question).await? {
                    self.accept(&found, prefix);
                }
            }
        }
        Ok(())
    }

    fn accept(&mut self, found: &Found, prefix: Option<Prefix>) {
        if let Err(invalid) = self.may_switch_to(Ability::Join, prefix) {
            return self.refuse(invalid);
        }
        let name = &self.player.visit.name;
        let session = self.connection.terminal.interrupts();
        let was_in_duel = self.player.activity.is_duel();
        let own_invitation = self.player.activity.place().filter(|_| !was_in_duel);
        let joined = self.connection.shared.duels.join(found, name, session, own_invitation);
        let Some((place, duel)) = joined else {
            // If the friend has just joined this player instead, the two have their duel.
            self.catch_up();
            if was_in_duel || !self.player.activity.is_duel() {
                self.refuse(Invalid::NoSuchInvitation);
            }
            return;
        };
        if let Some(withdrawn) = own_invitation {
            self.connection.recorder.withdrawn(withdrawn.id());
            self.say(notices::invitation_withdrawn());
        }
        if was_in_duel {
            self.leave_duel_with_its_score();
        }
        self.begin_side_game(Activity::duel(place, duel.clone(), 0));
        self.open_duel();
        self.connection.recorder.duel_began(&self.player);
        for event in duel.games.game.events() {
            self.connection.recorder.event(&self.player, event);
        }
        self.catch_up();
    }
}
