//! A named player's preferences, and the game that a new variant or opponent starts at once.

use super::read::Setting;
use super::session::Session;
use crate::say::help::PickFor;
use crate::say::{Prefix, notices};

impl Session<'_> {
    pub(super) fn set(&mut self, setting: Setting, prefix: Option<Prefix>) {
        let before = self.player.visit.preferences;
        setting.apply(&mut self.player.visit.preferences);
        self.connection.recorder.picks(&self.player.visit, before);

        let is_a_pick = matches!(setting, Setting::Variant(_) | Setting::Opponent(_));
        // While the server is stopping, no other game may begin.
        if !is_a_pick || !self.player.may_change_game() || self.stopping {
            return self.say(setting.reply(PickFor::after(&self.player.activity)));
        }
        self.say(setting.reply(PickFor::ThisGame));
        if prefix != Some(Prefix::FirstOfTwoPicks) && !self.player.visit.is_game_as_picked() {
            self.change_game();
        }
    }

    fn change_game(&mut self) {
        let visit = &mut self.player.visit;
        let variant = visit.variant();
        let opponent = visit.opponent;
        if visit.change_game() {
            self.say(notices::streak_ended_by_changing(variant, opponent));
        }
        self.open_game();
        self.save();
    }
}
