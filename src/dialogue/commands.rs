//! Carries out the commands that only show or pick something. They work without a name too.

use super::connection::Connection;
use super::read::Show;
use super::say::{Narrator, coaching, help, standings, variants, wording};
use crate::game::{Opponent, Rules, Variant};
use crate::terminal::{Leave, Screen};
use crate::visit::{Preferences, Visit};

/// Whoever gave a command.
pub(super) enum Player<'a> {
    Unnamed(&'a mut Preferences),
    Named { visit: &'a mut Visit, rival_away: bool },
}

impl Player<'_> {
    fn preferences(&mut self) -> &mut Preferences {
        match self {
            Self::Unnamed(preferences) => preferences,
            Self::Named { visit, .. } => &mut visit.preferences,
        }
    }

    fn visit(&self) -> Option<&Visit> {
        if let Self::Named { visit, .. } = self { Some(visit) } else { None }
    }

    fn narrator<'a>(&'a self, screen: &'a mut Screen) -> Narrator<'a> {
        match self {
            Self::Unnamed(preferences) => Narrator::before_a_name(screen, preferences),
            Self::Named { visit, .. } => Narrator::new(screen, visit),
        }
    }
}

impl Connection<'_> {
    pub(super) async fn obey(&mut self, show: Show, mut player: Player<'_>) -> Result<(), Leave> {
        let (screen, picks) = (self.terminal.screen(), *player.preferences());
        match show {
            Show::Help => help::commands(screen),
            Show::HowToPractise => help::practice(screen),
            Show::Rules => {
                match player.visit().filter(|it| it.side.is_some() || it.game.turn().is_some()) {
                    Some(visit) => variants::rules_in(screen, visit),
                    None => variants::rules(screen, Rules::usual(picks.variant), None),
                }
            }
            Show::Score => player.narrator(screen).score(),
            Show::Pile => {
                player.narrator(screen).state_of_play();
                if let Player::Named { rival_away: true, .. } = player {
                    player.narrator(screen).of_rival("is away");
                }
            }
            Show::Top(variant, opponent) => {
                let (variant, opponent) =
                    (variant.unwrap_or(picks.variant), opponent.unwrap_or(picks.opponent));
                self.top(variant, opponent, player.visit()).await?;
            }
            Show::Recent => self.recent(picks.variant, player.visit()).await?,
            Show::Opponent(None) => wording::opponents(screen, picks.opponent),
            Show::Opponent(Some(opponent)) => {
                player.preferences().opponent = opponent;
                screen.line(format_args!("Your next game is against {}.", opponent.name()));
            }
            Show::Variant(None) => variants::list(screen, picks.variant),
            Show::Variant(Some(variant)) => {
                player.preferences().variant = variant;
                screen.line(format_args!("Your next game is {}.", variant.name()));
                variants::rules(screen, Rules::usual(variant), None);
            }
            Show::Review => coaching::review(screen, player.visit()),
            Show::Class => {
                wording::class(screen, player.visit().and_then(|visit| visit.class.as_ref()))
            }
            Show::Color(on) => {
                player.preferences().color = on;
                screen.line(if on { "Color is on." } else { "Color is off." });
            }
            Show::Picture(on) => {
                player.preferences().picture = on;
                screen.line(if on { "The picture is on." } else { "The picture is off." });
            }
            Show::LinePrompts(on) => {
                player.preferences().line_prompts = on;
                screen.line(if on {
                    "Prompts now end their line."
                } else {
                    "Prompts are now inline."
                });
            }
            Show::Code => match self.code {
                Some(code) => wording::code(screen, code),
                None => screen.line("A game on the console has no code, and ends when you leave."),
            },
            Show::Quit => return Err(Leave::Quit),
        }
        if let Some(visit) = player.visit() {
            self.recorder.picks(visit, picks);
        }
        self.screen().reply_to(show.label());
        Ok(())
    }

    async fn top(
        &mut self,
        variant: Variant,
        opponent: Opponent,
        reader: Option<&Visit>,
    ) -> Result<(), Leave> {
        let best = match &self.shared.store {
            Some(store) => Some(self.terminal.wait_for(store.best(variant, opponent)).await?),
            None => None,
        };
        standings::top(self.screen(), variant, opponent, best, reader);
        Ok(())
    }

    async fn recent(&mut self, variant: Variant, reader: Option<&Visit>) -> Result<(), Leave> {
        let class = reader.and_then(|visit| visit.class.as_ref());
        let recent = match &self.shared.store {
            Some(store) => Some(self.terminal.wait_for(store.recent(variant, class)).await?),
            None => None,
        };
        let playing = self.shared.visits.playing(class);
        standings::recent(self.screen(), variant, recent, playing, reader);
        Ok(())
    }
}
