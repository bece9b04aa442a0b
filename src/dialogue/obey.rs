//! Carries out a command. None of them touches the game or its dice, so a seed still replays.

use super::command::{Command, write_help};
use super::question::Question;
use super::session::Session;
use super::wording;
use crate::terminal::Leave;

impl<S> Session<'_, S> {
    pub(super) async fn obey(&mut self, command: Command, question: Question) -> Result<(), Leave> {
        let screen = &mut self.terminal.wire.screen;
        match command {
            Command::Help => write_help(screen),
            Command::Rules => screen.lines(wording::RULES),
            Command::Score => self.narrator.score(screen, &self.score),
            Command::Top(opponent) => match &self.house.scores {
                Some(scores) => {
                    let opponent = opponent.unwrap_or(self.next_opponent);
                    let (board, fresh) = scores.best(opponent).await;
                    wording::write_board(screen, opponent, &board);
                    if !fresh {
                        screen.line("The latest games may be missing. Try again in a moment.");
                    }
                }
                None => screen.line("No lasting scores are kept here."),
            },
            Command::Opponent(None) => wording::write_opponents(screen, self.next_opponent),
            Command::Opponent(Some(opponent)) => {
                self.next_opponent = opponent;
                screen.line(format_args!("Your next game is against {}.", opponent.name()));
            }
            Command::Hint => match question {
                Question::Turn(choice) => {
                    screen.line(wording::hint(choice, self.coach.hint(choice)))
                }
                _ => screen.line("I can give a hint when it is your turn in a game."),
            },
            Command::Review => wording::write_review(screen, self.coach.review()),
            Command::Color(on) => {
                self.narrator.color = on;
                screen.line(if on { "Color is on." } else { "Color is off." });
            }
            Command::Picture(on) => {
                self.narrator.picture = on;
                screen.line(if on { "The picture is on." } else { "The picture is off." });
            }
            Command::LinePrompts(on) => {
                screen.line_prompts = on;
                screen.line(if on {
                    "Prompts now end their line."
                } else {
                    "Prompts are now inline."
                });
            }
            Command::Quit => return Err(Leave::Quit),
        }
        Ok(())
    }
}
