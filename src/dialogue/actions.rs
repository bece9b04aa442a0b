//! The commands that change a visit: hints, resigning, side games, its name and its class.

use std::mem;

use super::read::Action;
use super::session::Session;
use crate::game::Decision;
use crate::player::{Ability, Activity, Question};
use crate::say::{Invalid, Narration, Reply, coaching, notices};
use crate::terminal::Leave;
use crate::text::{Class, Name};
use crate::visit::{Mode, Practice, Setup, UnixTime};

impl Session<'_> {
    pub(super) async fn act(&mut self, action: Action) -> Result<(), Leave> {
        if let Err(invalid) = self.check(&action) {
            self.refuse(invalid);
            return Ok(());
        }
        match action {
            Action::Hint => self.hint(),
            Action::Resign => self.play(Decision::Resign),
            Action::Practice(setup) => self.practise(setup),
            Action::Undo => self.undo(),
            Action::Invite(setup) => self.invite(setup).await?,
            Action::Join(code) => self.join(code).await?,
            Action::Back => self.leave_side_game(),
            Action::Class(class) => self.enter_class(class).await?,
            Action::Name(name) => self.rename(name).await?,
        }
        Ok(())
    }

    fn check(&self, action: &Action) -> Result<(), Invalid> {
        let ability = match action {
            _ if self.connection.would_show_code(action) => return Err(Invalid::SecretCode),
            Action::Invite(_) | Action::Join(_) if self.connection.is_console() => {
                return Err(Invalid::NoDuelsHere);
            }
            // Whether the player may join depends on the code, so `join` checks that itself.
            Action::Class(_) | Action::Join(_) => return Ok(()),
            Action::Hint => Ability::Hint,
            Action::Resign => Ability::Resign,
            Action::Practice(_) => Ability::Practice,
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
        let visit = &mut self.player.visit;
        let is_second_hint = match &mut self.player.activity {
            Activity::Practice(it) => it.hint(visit.side_record(Mode::Practice, position.rules())),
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

    fn say_if_teacher_sees_practice(&mut self) {
        if self.player.visit.class.is_some()
            && matches!(self.player.activity, Activity::Practice(_))
        {
            self.say(notices::teacher_sees_practice());
        }
    }

    fn undo(&mut self) {
        if let Activity::Practice(practice) = &mut self.player.activity
            && practice.undo()
        {
            self.connection.recorder.decision(&self.player, "undo");
            self.narrate(Narration::TakenBack);
        }
    }

    pub(super) async fn enter_class(&mut self, class: Class) -> Result<(), Leave> {
        let closes_lines = self.player.visit.entering_closes_lines(&class);
        if closes_lines {
            self.connection.pay_for_name().await?;
            // This save is the last word on the old lines.
            self.save();
            self.player.visit.close_lines(UnixTime::now());
        }
        let before = self.player.visit.class.replace(class.clone());
        self.connection.recorder.entered_class(&self.player.visit);
        // Saving is what counts the player as here in the class.
        self.save();
        let others = self.connection.shared.visits.playing(Some(&class)).saturating_sub(1);
        let left = before.filter(|before| *before != class);
        self.say(notices::class_joined(&class, others, left.as_ref(), closes_lines));
        self.say_if_teacher_sees_practice();
        Ok(())
    }

    async fn rename(&mut self, name: Name) -> Result<(), Leave> {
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
