//! Carries out the commands that change a visit: hints, resigning, side games, its name and class.

use super::read::Action;
use super::say::{Invalid, Question, coaching, wording};
use super::session::{Change, Session};
use crate::game::Decision;
use crate::terminal::Leave;
use crate::text::{Class, Name};
use crate::visit::{Invitation, Setup, Side};

impl Session<'_> {
    pub(super) async fn act(
        &mut self,
        action: Action,
        question: Question,
    ) -> Result<Change, Leave> {
        if let Some(invalid) = action.objection_in(&self.visit, self.connection.code.is_some()) {
            return Ok(self.refuse(invalid, question));
        }
        match action {
            Action::Hint => return Ok(self.hint(question)),
            Action::Class(class) => return self.enter_class(class, question).await,
            Action::Name(name) => return self.rename(name, question).await,
            Action::Join(invitation) => return self.join(invitation, question).await,
            Action::Invite(setup) => self.invite(setup).await?,
            Action::Practice(setup) => self.practise(setup),
            Action::Resign => self.play(Decision::Resign),
            Action::Undo => self.undo(),
            Action::Back => self.leave_side_game(),
        }
        Ok(Change::Game)
    }

    fn refuse(&mut self, invalid: Invalid, question: Question) -> Change {
        self.connection.object(invalid, question);
        Change::Text
    }

    fn hint(&mut self, question: Question) -> Change {
        let (Question::Turn(position), Some(opponent)) = (question, self.visit.nimatron()) else {
            coaching::no_hint(self.screen());
            return Change::Text;
        };
        let again = self.visit.hint();
        coaching::hint(self.screen(), position, opponent, again);
        self.connection.recorder.decision(&self.visit, "hint");
        self.save_for_class();
        Change::Text
    }

    fn practise(&mut self, setup: Setup) {
        let games = self.visit.side_match(setup);
        self.visit.side = Some(Box::new(Side::Practice { games, hinted_turn: false }));
        self.open_game();
    }

    fn undo(&mut self) {
        self.visit.undo();
        self.connection.recorder.decision(&self.visit, "undo");
        self.screen().line("Taken back.");
        let position = self.visit.current().position();
        self.narrator().stones_left(position);
    }

    /// For `/back` and N.
    pub(super) fn leave_side_game(&mut self) {
        self.leave_duel();
        self.return_to_ordinary_game();
    }

    pub(super) fn return_to_ordinary_game(&mut self) {
        (self.visit.side, self.rival) = (None, None);
        self.screen().line("Back to your game.");
        self.narrator().table();
        self.save();
    }

    async fn enter_class(&mut self, class: Class, question: Question) -> Result<Change, Leave> {
        if Invitation::find(class.as_str()).is_some() {
            self.connection.terminal.pay_for_name(wording::slowed).await?;
        }
        if self.connection.invitation_in(class.as_str()).await?.is_some() {
            return Ok(self.refuse(Invalid::LooksLikeACode, question));
        }
        self.visit.class = Some(class);
        wording::class(self.connection.screen(), self.visit.class.as_ref());
        self.connection.recorder.entered_class(&self.visit);
        self.save();
        Ok(Change::Text)
    }

    async fn rename(&mut self, name: Name, question: Question) -> Result<Change, Leave> {
        self.connection.terminal.pay_for_name(wording::slowed).await?;
        if self.connection.invitation_in(name.as_str()).await?.is_some() {
            return Ok(self.refuse(Invalid::LooksLikeACode, question));
        }
        if self.rival.is_some() && !self.amend_invitation(|duel| duel.host = name.clone()) {
            return Ok(self.refuse(Invalid::InADuel, question));
        }
        let was = std::mem::replace(&mut self.visit.name, name);
        self.narrator().renamed();
        self.screen().reply_to("other");
        self.connection.recorder.renamed(&self.visit, &was);
        self.save();
        Ok(Change::Text)
    }
}
