//! Carries out a command. None of them touches the game or its dice, so a seed still replays.

use super::command::{Command, write_help};
use super::question::Question;
use super::session::Session;
use super::variants::script;
use super::{coaching, standings, wording};
use crate::leave::Leave;
use crate::terminal::Duplex;

impl<S: Duplex> Session<'_, S> {
    pub(super) async fn obey(&mut self, command: Command, question: Question) -> Result<(), Leave> {
        let (screen, preferences) = (self.terminal.screen(), &mut self.visit.preferences);
        match command {
            Command::Help => write_help(screen),
            Command::Rules => {
                let (variant, _) = self.visit.playing();
                screen.lines(script(variant).rules);
            }
            Command::Score => self.narrator().score(),
            Command::Pile => self.narrator().table(),
            Command::Top(opponent) => {
                let (variant, opponent) =
                    (preferences.variant, opponent.unwrap_or(preferences.opponent));
                standings::write_top(screen, self.shared, variant, opponent).await;
            }
            Command::Recent => {
                standings::write_recent(screen, self.shared, preferences.variant).await
            }
            Command::Opponent(None) => wording::write_opponents(screen, preferences.opponent),
            Command::Opponent(Some(opponent)) => {
                preferences.opponent = opponent;
                screen.line(format_args!("Your next game is against {}.", opponent.name()));
            }
            Command::Variant(None) => wording::write_variants(screen, preferences.variant),
            Command::Variant(Some(variant)) => {
                preferences.variant = variant;
                screen.line(format_args!("Your next game is {}.", variant.name()));
                screen.lines(script(variant).rules);
            }
            Command::Hint => match question {
                Question::Turn(position) => {
                    let again = self.visit.hint();
                    coaching::write_hint(screen, position, self.visit.opponent, again);
                }
                _ => screen.line("I can give a hint when it is your turn in a game."),
            },
            Command::Review => coaching::write_review(screen, &self.visit),
            Command::Color(on) => {
                preferences.color = on;
                screen.line(if on { "Color is on." } else { "Color is off." });
            }
            Command::Picture(on) => {
                preferences.picture = on;
                screen.line(if on { "The picture is on." } else { "The picture is off." });
            }
            Command::LinePrompts(on) => {
                preferences.line_prompts = on;
                screen.line(if on {
                    "Prompts now end their line."
                } else {
                    "Prompts are now inline."
                });
            }
            Command::ShowCode => match self.code {
                Some(code) => screen.line(wording::code_line(code)),
                None => screen.line("A game on the console has no code, and ends when you leave."),
            },
            Command::Quit => return Err(Leave::Quit),
        }
        Ok(())
    }
}
