//! Carries out the commands that only show or pick something. They work without a name too.

use super::connection::Connection;
use super::read::{Command, help};
use super::say::{Narrator, coaching, standings, variants, wording};
use crate::game::Rules;
use crate::terminal::{Leave, Screen};
use crate::visit::{Preferences, Visit};

/// Whoever gave a command.
pub(super) enum Player<'a> {
    Unnamed(&'a mut Preferences),
    Named(&'a mut Visit),
}

impl Player<'_> {
    fn preferences(&mut self) -> &mut Preferences {
        match self {
            Self::Unnamed(preferences) => preferences,
            Self::Named(visit) => &mut visit.preferences,
        }
    }

    fn visit(&self) -> Option<&Visit> {
        if let Self::Named(visit) = self { Some(visit) } else { None }
    }

    fn narrator<'a>(&'a self, screen: &'a mut Screen) -> Narrator<'a> {
        match self {
            Self::Unnamed(preferences) => Narrator::before_a_name(screen, preferences),
            Self::Named(visit) => Narrator::new(screen, visit),
        }
    }
}

impl Connection<'_> {
    pub(super) async fn obey(
        &mut self,
        command: Command,
        mut player: Player<'_>,
    ) -> Result<(), Leave> {
        let (screen, picks) = (self.terminal.screen(), *player.preferences());
        match command {
            Command::Help => help(screen),
            Command::Rules => {
                let turn = player.visit().and_then(|visit| visit.game.turn());
                variants::rules(
                    screen,
                    turn.map_or(Rules::usual(picks.variant), |it| it.position.rules()),
                );
            }
            Command::Score => player.narrator(screen).score(),
            Command::Pile => player.narrator(screen).table(),
            Command::Top(opponent) => {
                let (variant, opponent) = (picks.variant, opponent.unwrap_or(picks.opponent));
                let Some(scores) = &self.shared.scores else {
                    screen.line(standings::NO_SCORES);
                    return Ok(());
                };
                let best = self.terminal.wait_for(scores.best(variant, opponent)).await?;
                standings::top(self.screen(), variant, opponent, best);
            }
            Command::Recent => {
                let recent = match &self.shared.scores {
                    Some(scores) => {
                        Some(self.terminal.wait_for(scores.recent(picks.variant, None)).await?)
                    }
                    None => None,
                };
                let playing = self.shared.visits.playing(None);
                standings::recent(self.screen(), picks.variant, recent, playing);
            }
            Command::Opponent(None) => wording::opponents(screen, picks.opponent),
            Command::Opponent(Some(opponent)) => {
                player.preferences().opponent = opponent;
                screen.line(format_args!("Your next game is against {}.", opponent.name()));
            }
            Command::Variant(None) => variants::list(screen, picks.variant),
            Command::Variant(Some(variant)) => {
                player.preferences().variant = variant;
                screen.line(format_args!("Your next game is {}.", variant.name()));
                variants::rules(screen, Rules::usual(variant));
            }
            Command::Hint => match (player.visit().and_then(|visit| visit.game.turn()), player) {
                (Some(turn), Player::Named(visit)) => {
                    let again = visit.hint();
                    coaching::hint(screen, turn.position, visit.opponent, again);
                }
                _ => screen.line(coaching::NO_HINT),
            },
            Command::Review => coaching::review(screen, player.visit()),
            Command::Color(on) => {
                player.preferences().color = on;
                screen.line(if on { "Color is on." } else { "Color is off." });
            }
            Command::Picture(on) => {
                player.preferences().picture = on;
                screen.line(if on { "The picture is on." } else { "The picture is off." });
            }
            Command::LinePrompts(on) => {
                player.preferences().line_prompts = on;
                screen.line(if on {
                    "Prompts now end their line."
                } else {
                    "Prompts are now inline."
                });
            }
            Command::ShowCode => match self.code {
                Some(code) => wording::code(screen, code),
                None => screen.line("A game on the console has no code, and ends when you leave."),
            },
            Command::Quit => return Err(Leave::Quit),
        }
        Ok(())
    }
}
