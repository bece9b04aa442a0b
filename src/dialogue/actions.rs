//! The commands that change a visit (hints, resigning, side games, its name and class): when each
//! is allowed, and what it does.

use super::read::Action;
use super::say::{Invalid, Question, coaching, wording};
use super::session::{Change, Session};
use crate::game::{Decision, Seat};
use crate::terminal::Leave;
use crate::text::{Class, Name};
use crate::visit::{Setup, Side, Visit};

impl Action {
    /// Why it cannot be done now, if it cannot. The console is not `online`.
    fn objection_in(&self, visit: &Visit, online: bool) -> Option<Invalid> {
        let invitation = visit.duel().and_then(|(_, duel)| duel.invitation());
        let in_duel = visit.duel().is_some() && invitation.is_none();
        let game = visit.current();
        let has_acted =
            || game.resigned().is_some() || game.moves().any(|(turn, _)| turn.seat == Seat::HUMAN);
        Some(match *self {
            Self::Hint if in_duel => Invalid::HintInADuel,
            Self::Undo if !visit.is_practising() => Invalid::UndoOutsidePractice,
            Self::Undo if !has_acted() => Invalid::NothingToUndo,
            Self::Resign if invitation.is_some() || game.turn().is_none() => {
                Invalid::NothingToResign
            }
            Self::Back if visit.side.is_none() => Invalid::NoSideGame,
            Self::Invite(_) | Self::Join(_) if !online => Invalid::NoDuelsHere,
            Self::Practice(_) | Self::Invite(_) | Self::Join(_) | Self::Name(_) if in_duel => {
                Invalid::InADuel
            }
            Self::Practice(_) if invitation.is_some() => Invalid::Inviting,
            Self::Join(code) if invitation == Some(code) => Invalid::OwnInvitation,
            _ => return None,
        })
    }
}

/// The commands that the page offers now.
pub(super) fn offered(visit: &Visit, question: Question) -> Vec<&'static str> {
    let allowed = |action: Action| action.objection_in(visit, true).is_none();
    let in_duel = visit.duel_score().is_some();
    let setup = Setup::Usual(visit.preferences.variant);
    let all = [
        ("hint", allowed(Action::Hint) && matches!(question, Question::Turn(_))),
        ("undo", allowed(Action::Undo)),
        ("resign", allowed(Action::Resign)),
        ("back", allowed(Action::Back)),
        ("practice", allowed(Action::Practice(setup))),
        ("invite", allowed(Action::Invite(setup))),
        ("name", !in_duel),
        ("join", !in_duel),
    ];
    all.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect()
}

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
        self.narrator().state_of_play();
        self.save();
    }

    async fn enter_class(&mut self, class: Class, question: Question) -> Result<Change, Leave> {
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
