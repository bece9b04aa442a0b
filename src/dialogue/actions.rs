//! The commands that change a visit: hints, resigning, side games and its name.

use std::mem;

use super::read::Action;
use super::session::Session;
use crate::game::Decision;
use crate::player::{Ability, Activity, Question};
use crate::say::{Invalid, Narration, Prefix, Reply, coaching, notices};
use crate::terminal::Leave;
use crate::text::Name;
use crate::visit::{Mode, Practice, Setup};

impl Session<'_> {
    pub(super) async fn act(
        &mut self,
        action: Action,
        prefix: Option<Prefix>,
    ) -> Result<(), Leave> {
        if let Err(invalid) = self.check(&action, prefix) {
            self.refuse(invalid);
            return Ok(());
        }
        match action {
            Action::Hint => self.hint(),
            Action::Resign => self.play(Decision::Resign),
            Action::Practice(setup)
                if prefix == Some(Prefix::FromLink)
                    && self.player.activity.is_practising(setup) => {}
            Action::Practice(setup) => self.practise(setup),
            Action::Undo => self.undo(),
            Action::Invite(setup) => self.invite(setup).await?,
            Action::Join(code) => self.join(code, prefix).await?,
            Action::Back => self.leave_side_game(),
            Action::Class(class) => self.enter_class(class),
            Action::Name(name) => self.rename(name).await?,
        }
        Ok(())
    }

    fn check(&self, action: &Action, prefix: Option<Prefix>) -> Result<(), Invalid> {
        let ability = match action {
            _ if self.connection.would_show_code(action) => return Err(Invalid::SecretCode),
            Action::Invite(_) | Action::Join(_) if self.connection.is_console() => {
                return Err(Invalid::NoDuelsHere);
            }
            // Whether the player may join depends on the code, so `join` checks that itself.
            Action::Class(_) | Action::Join(_) => return Ok(()),
            Action::Practice(_) => return self.may_switch_to(Ability::Practice, prefix),
            Action::Hint => Ability::Hint,
            Action::Resign => Ability::Resign,
            Action::Undo => Ability::Undo,
            Action::Invite(_) => Ability::Invite,
            Action::Back => Ability::Back,
            Action::Name(_) => Ability::Name,
        };
        self.player.may(ability).map_err(Invalid::Forbidden)
    }

    fn hint(&mut self) {
        let (Question::Turn(position), Some(opponent)) =
            (self.player.question(), self.player.nimatron())
        else {
            return self.say(coaching::no_hint());
        };
        self.begin_entry_if_due();
        let visit = &mut self.player.visit;
        let is_second_hint = match &mut self.player.activity {
            Activity::Practice(it) => {
                let (record, known) = visit.side_record_and_known(Mode::Practice, position.rules());
                it.hint(record, known)
            }
            _ => visit.hint(),
        };
        self.say(coaching::hint(position, opponent, is_second_hint));
        self.connection.recorder.decision(&self.player, "hint");
        self.save_for_class();
    }

    fn practise(&mut self, setup: Setup) {
        self.leave_duel_with_its_score();
        let practice = Practice::new(self.player.visit.side_match(setup));
        self.begin_side_game(Activity::Practice(Box::new(practice)));
        self.open_game();
        self.say_if_teacher_sees_practice();
        self.save_for_class();
    }

    fn undo(&mut self) {
        if let Activity::Practice(practice) = &mut self.player.activity
            && practice.undo()
        {
            self.connection.recorder.decision(&self.player, "undo");
            self.narrate(Narration::TakenBack);
        }
    }

    async fn rename(&mut self, name: Name) -> Result<(), Leave> {
        // The next student at a terminal would take over the last one's marks. On the page, the
        // dialog for a new name has already warned of that.
        let visit = &self.player.visit;
        let is_confirmed = self.questioned_name.take().is_some() || self.connection.is_page();
        if !is_confirmed && name != visit.name && visit.has_settled_marks() {
            self.refuse(Invalid::MarksOf(visit.name.clone()));
            self.questioned_name = Some(name);
            return Ok(());
        }
        self.connection.pay_for_name().await?;
        if !self.amend_invitation(|invitation| invitation.with_host(name.clone())) {
            return Ok(());
        }
        let was = mem::replace(&mut self.player.visit.name, name);
        self.connection.say(Reply::Status(&self.player, Narration::Renamed));
        // The best ten have a row for each name, so one streak could otherwise fill all ten rows.
        if was != self.player.visit.name && self.player.visit.end_streaks() {
            self.say(notices::streak_ended_by_renaming());
        }
        self.connection.recorder.renamed(&self.player.visit, &was);
        self.save();
        Ok(())
    }
}
