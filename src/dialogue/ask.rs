//! Asks a question until it is answered, through commands, bad answers and interruptions.

use super::answer::is_another_protocol;
use super::question::{Invalid, Question, objection};
use super::session::Session;
use super::{command, wording};
use crate::interrupt::Interrupt;
use crate::leave::Leave;
use crate::terminal::{Duplex, Input};
use crate::text::tidy;

impl<S: Duplex> Session<'_, S> {
    /// Gives what `read` makes of the first answer that it takes.
    pub(super) async fn ask<T>(
        &mut self,
        question: Question,
        read: impl Fn(&str) -> Result<T, Invalid>,
    ) -> Result<T, Leave> {
        loop {
            let line = self.prompt(question).await?;
            let invalid = match line.as_deref().map(tidy) {
                Err(&invalid) => invalid,
                Ok(text) => match command::parse(&text, question) {
                    Some(Ok(command)) => {
                        // Boxed, so that a rare path does not enlarge every session.
                        Box::pin(self.obey(command, question)).await?;
                        continue;
                    }
                    Some(Err(invalid)) => invalid,
                    None => match read(&text) {
                        Ok(answer) => return Ok(answer),
                        Err(invalid) => invalid,
                    },
                },
            };
            self.terminal.screen().line(objection(invalid, question));
        }
    }

    /// Prompts for one line, and deals with whatever interrupts the wait for it.
    async fn prompt(&mut self, question: Question) -> Result<Result<String, Invalid>, Leave> {
        self.narrator().prompt(question);
        loop {
            let input = match &self.hold {
                Some(_) => tokio::select! {
                    biased;
                    input = self.terminal.read() => input?,
                    _ = self.interrupts.next(&[Interrupt::Claimed]) => return Err(Leave::Resumed),
                },
                None => self.terminal.read().await?,
            };
            match input {
                Input::Line(line) if !self.heard_a_line && is_another_protocol(&line) => {
                    return Err(Leave::WrongProtocol);
                }
                Input::Line(line) => {
                    self.heard_a_line = true;
                    return Ok(Ok(line));
                }
                Input::NotUtf8 if question == Question::Name => {
                    return Ok(Err(Invalid::NameNotUtf8));
                }
                Input::NotUtf8 => return Ok(Err(Invalid::NotUtf8)),
                Input::TooLong => return Ok(Err(Invalid::LongLine)),
                Input::Slowed => {
                    self.terminal.screen().line(wording::SLOWED);
                    continue;
                }
                Input::AreYouThere => self.terminal.screen().line(wording::STILL_HERE),
                Input::Stopping if matches!(question, Question::Turn(_)) => {
                    self.last_game = true;
                    self.terminal
                        .screen()
                        .line(wording::last_call(self.shared.rules.shutdown_grace));
                }
                Input::Stopping => return Err(Leave::Shutdown),
            }
            self.narrator().prompt(question);
        }
    }
}
