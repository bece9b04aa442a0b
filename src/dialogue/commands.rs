//! Carries out the commands that only show or set something. They work without a name too.

use super::connection::Connection;
use super::read::{Setting, Show};
use crate::game::{Opponent, Variant};
use crate::player::{Player, Wish};
use crate::say::help::PickFor;
use crate::say::{Narration, Reply, coaching, help, notices, standings, variants};
use crate::terminal::Leave;
use crate::visit::{Preferences, Visit};

/// Whoever gave a command.
#[derive(Clone, Copy)]
pub(super) enum Reader<'a> {
    /// With the side game that they have asked for, if any.
    Unnamed(Preferences, Option<&'a Wish>),
    Named(&'a Player),
}

impl Setting {
    pub(super) fn apply(self, preferences: &mut Preferences) {
        match self {
            Self::Variant(variant) => preferences.variant = variant,
            Self::Opponent(opponent) => preferences.opponent = opponent,
            Self::Color(on) => preferences.color = on,
            Self::Picture(on) => preferences.picture = on,
            Self::LinePrompts(on) => preferences.line_prompts = on,
        }
    }

    pub(super) fn reply(self, pick_for: PickFor) -> Reply<'static> {
        match self {
            Self::Variant(variant) => help::variant_picked(variant, pick_for),
            Self::Opponent(opponent) => help::opponent_picked(opponent, pick_for),
            Self::Color(on) => notices::color(on),
            Self::Picture(on) => notices::picture(on),
            Self::LinePrompts(on) => notices::line_prompts(on),
        }
    }
}

impl Connection<'_> {
    pub(super) async fn show(&mut self, show: Show, reader: Reader<'_>) -> Result<(), Leave> {
        let (picks, player, wish) = match reader {
            Reader::Unnamed(preferences, wish) => (preferences, None, wish),
            Reader::Named(player) => (player.visit.preferences, Some(player), None),
        };
        let visit = player.map(|player| &player.visit);
        let pick_for = player.map_or(PickFor::NextGame, |player| PickFor::after(&player.activity));
        let reply = match (show, player) {
            (Show::Pile, Some(player)) => {
                self.say_where_things_stand(player);
                return Ok(());
            }
            (Show::Pile, None) => notices::first_game(picks),
            (Show::Score, Some(player)) => Reply::Status(player, Narration::Score),
            (Show::Score, None) => notices::score_before_a_name(),
            (Show::Help, _) => help::commands(),
            (Show::HowToPractise, _) => help::practice(),
            (Show::Variants, _) => help::variants(picks.variant, pick_for),
            (Show::Opponents, _) => help::opponents(picks.opponent, pick_for),
            (Show::Rules, Some(player)) => variants::in_force(player),
            (Show::Rules, None) => variants::coming(wish, picks.variant),
            (Show::Review, _) => coaching::review(player),
            (Show::Class, _) => notices::class(visit.and_then(|visit| visit.class.as_ref())),
            (Show::Code, _) => match self.code {
                Some(code) => Reply::Code(code),
                None => notices::no_code_on_the_console(),
            },
            (Show::Top(variant, opponent), _) => {
                let variant = variant.unwrap_or(picks.variant);
                self.top(variant, opponent.unwrap_or(picks.opponent), visit).await?
            }
            (Show::Recent, _) => self.recent(picks.variant, visit).await?,
        };
        self.say(reply);
        Ok(())
    }

    async fn top(
        &mut self,
        variant: Variant,
        opponent: Opponent,
        reader: Option<&Visit>,
    ) -> Result<Reply<'static>, Leave> {
        let name = reader.map(|visit| &visit.name);
        let best = match &self.shared.store {
            Some(store) => {
                Some(self.terminal.wait_for(store.best((variant, opponent), name)).await?)
            }
            None => None,
        };
        Ok(standings::top(variant, opponent, best, reader))
    }

    async fn recent(
        &mut self,
        variant: Variant,
        reader: Option<&Visit>,
    ) -> Result<Reply<'static>, Leave> {
        let class = reader.and_then(|visit| visit.class.as_ref());
        let recent = match &self.shared.store {
            Some(store) => Some(self.terminal.wait_for(store.recent(variant, class)).await?),
            None => None,
        };
        Ok(standings::recent(variant, recent, self.shared.visits.playing(class), reader))
    }
}
