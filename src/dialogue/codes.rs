//! Looks up the codes that a connection gives: an invitation's, or a visit's.

use std::sync::Arc;

use super::connection::Connection;
use crate::game::Seat;
use crate::player::Question;
use crate::say::{Invalid, Reply, notices};
use crate::store::{Found, LookUpError, Resumed, Wanted};
use crate::terminal::Leave;
use crate::visit::{Code, InvitationCode, SideGame};

impl<'a> Connection<'a> {
    /// If no open invitation is found, the player has been told why.
    pub(super) async fn find_invitation(
        &mut self,
        code: InvitationCode,
        question: Question,
    ) -> Result<Option<Found>, Leave> {
        // This is also what keeps a client from guessing codes quickly.
        self.pay_for_name().await?;
        match self.terminal.wait_for(self.shared.duels.find(code)).await? {
            Ok(found) => return Ok(Some(found)),
            Err(LookUpError::Busy) => self.say(notices::try_again()),
            Err(LookUpError::Unknown | LookUpError::ResumedElsewhere) => {
                self.say(Reply::Invalid(Invalid::NoSuchInvitation, question));
            }
        }
        Ok(None)
    }

    /// Takes the visit that has this code. If that fails, the player has been told why.
    pub(super) async fn claim(
        &mut self,
        wanted: Wanted,
        question: Question,
    ) -> Result<Option<Resumed<'a>>, Leave> {
        let code = wanted.code;
        if self.code == Some(code) {
            self.say(Reply::Invalid(Invalid::OwnCode, question));
            return Ok(None);
        }
        self.pay_for_name().await?;
        // A claim is bounded, and must not be dropped halfway, so nothing interrupts it.
        match self.shared.visits.claim(wanted, self.terminal.interrupts()).await {
            Ok(resumed) => {
                self.code = Some(code);
                self.terminal.name_accepted();
                self.recorder.joined(&resumed.visit, true);
                return Ok(Some(resumed));
            }
            Err(LookUpError::Unknown) => self.say(Reply::Invalid(Invalid::NoSuchCode, question)),
            Err(LookUpError::ResumedElsewhere) => {
                self.say(Reply::Invalid(Invalid::ResumedElsewhere, question));
            }
            Err(LookUpError::Busy) => self.say(notices::try_again()),
        }
        Ok(None)
    }

    /// Ends the duel or the invitation of a visit whose player has handed their device to somebody
    /// else, unless the visit has been resumed since `generation`.
    ///
    /// The visit itself is put back as it was, so a student does not join today's lesson by this.
    pub(super) async fn abandon(&mut self, code: Code, generation: i64) -> Result<(), Leave> {
        if self.code == Some(code) {
            return Ok(());
        }
        self.pay_for_name().await?;
        // Another claim on that visit must not interrupt this session.
        let nobody = Arc::default();
        let wanted = Wanted { code, known_generation: Some(generation) };
        let Resumed { lease, visit, side, duel, may_have_lost_moves } =
            match self.shared.visits.claim(wanted, &nobody).await {
                Ok(resumed) => resumed,
                Err(LookUpError::Busy) => {
                    self.say(notices::try_again());
                    return Ok(());
                }
                Err(LookUpError::Unknown | LookUpError::ResumedElsewhere) => return Ok(()),
            };
        let seat = match side {
            Some(SideGame::Duel { seat, .. }) => seat,
            _ => Seat::Host,
        };
        if let Some(duel) = duel
            && let Some(place) = self.shared.duels.return_to(&duel, seat, &visit.name, &nobody)
            && let Some(stage) = place.leave()
        {
            self.recorder.left(place.id(), &stage);
        }
        // After a crash, the visit's own player has yet to be told that moves may have been lost.
        // `release` would mark the save as complete, and their resume would then say nothing.
        if may_have_lost_moves {
            lease.save(&visit, side);
        } else {
            lease.release(visit, side);
        }
        Ok(())
    }
}
