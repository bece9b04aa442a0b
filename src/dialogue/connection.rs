//! One connection, with or without a visit: what it hears at a prompt, and how it ends.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use super::Shared;
use super::read::{Command, is_another_protocol, read_command};
use super::recorder::{Caller, Recorder};
use super::say::{COLUMNS, Invalid, Narrator, Question, wording};
use crate::game::{Event, Variant};
use crate::terminal::{Input, Leave, Screen, Terminal};
use crate::text::tidy;
use crate::visit::{Code, Invitation, Visit};

pub(super) struct Connection<'a> {
    pub(super) terminal: &'a mut Terminal,
    pub(super) shared: &'a Shared,
    pub(super) recorder: Recorder<'a>,
    /// The introduction's, until a resume brings another. The console has none.
    pub(super) code: Option<Code>,
    heard_a_line: bool,
}

pub(super) enum Heard<T> {
    Answer(T),
    Command(Command),
    /// The server has begun to stop.
    Stopping,
    Rival,
    /// It has been dealt with, and the prompt is due again.
    Nothing,
}

impl<'a> Connection<'a> {
    pub(super) fn new(
        terminal: &'a mut Terminal,
        shared: &'a Shared,
        caller: Option<&'a Caller>,
    ) -> Self {
        let recorder = Recorder::new(&shared.metrics, shared.next_session(), caller);
        Self {
            terminal,
            shared,
            recorder,
            code: caller.map(|_| Code::random()),
            heard_a_line: false,
        }
    }

    pub(super) fn screen(&mut self) -> &mut Screen {
        self.terminal.screen()
    }

    /// Narrates, logs and counts.
    pub(super) fn tell(&mut self, visit: &Visit, event: Event) {
        Narrator::new(self.screen(), visit).event(event);
        self.recorder.event(visit, event);
    }

    /// Waits at the prompt for `question`. A line is a command, an answer that `read` takes, or invalid.
    pub(super) async fn hear<T>(
        &mut self,
        question: Question,
        picked: Variant,
        read: impl Fn(&str) -> Result<T, Invalid>,
    ) -> Result<Heard<T>, Leave> {
        let heard = loop {
            match self.terminal.read().await? {
                Input::Line(line) if !self.heard_a_line && is_another_protocol(&line) => {
                    return Err(Leave::WrongProtocol);
                }
                Input::Line(line) => {
                    self.heard_a_line = true;
                    let text = tidy(&line);
                    break match read_command(&text, question, picked) {
                        Some(command) => command.map(Heard::Command),
                        None => read(&text).map(Heard::Answer),
                    };
                }
                Input::NotUtf8 if question == Question::Name => break Err(Invalid::NameNotUtf8),
                Input::NotUtf8 => break Err(Invalid::NotUtf8),
                Input::TooLong => break Err(Invalid::LongLine),
                Input::AreYouThere => {
                    self.screen().line(wording::STILL_HERE);
                    break Ok(Heard::Nothing);
                }
                // The line that was slowed is still to come, so no prompt is due.
                Input::Slowed => wording::slowed(self.screen()),
                Input::Stopping => break Ok(Heard::Stopping),
                Input::Rival => break Ok(Heard::Rival),
            }
        };
        Ok(heard.unwrap_or_else(|invalid| {
            self.object(invalid, question);
            Heard::Nothing
        }))
    }

    /// An open invitation in a name or a tag, which the log and the boards would show. Five symbols
    /// can be part of a name, so this has to look, and that costs what a guess at `/join` does.
    pub(super) async fn invitation_in(&mut self, text: &str) -> Result<Option<Invitation>, Leave> {
        let Some(invitation) = Invitation::find(text) else { return Ok(None) };
        self.terminal.pay_for_name(wording::slowed).await?;
        let is_open = self.terminal.wait_for(self.shared.duels.is_open(invitation)).await?;
        Ok(is_open.then_some(invitation))
    }

    pub(super) fn object(&mut self, invalid: Invalid, question: Question) {
        let fault = format!("That is invalid: {invalid}.");
        let advice = format!("Type {}.", question.allowed());
        // The page may show the fault alone, beside the field that it concerns.
        let apart = self.screen().is_page() || fault.len() + 1 + advice.len() > COLUMNS;
        self.screen().lines(&[fault, advice].join(if apart { "\n" } else { " " }));
        if let Some(reply) = self.screen().reply_to("invalid") {
            reply.why = invalid.label();
        }
    }

    /// The page has it in its view instead.
    pub(super) fn show_code(&mut self) {
        if let Some(code) = self.code.filter(|_| !self.screen().is_page()) {
            wording::code(self.screen(), code);
        }
    }

    /// The one place that says goodbye. There is a `visit` if the player has joined.
    pub(super) fn end(mut self, visit: Option<&Visit>, leave: Leave) -> Leave {
        match (visit, leave) {
            (Some(_), Leave::IdleTimeout | Leave::Shutdown) => self.show_code(),
            (Some(visit), Leave::Done | Leave::Quit) => Narrator::new(self.screen(), visit).score(),
            _ => {}
        }
        wording::goodbye(self.screen(), Ok(leave));
        self.recorder.closed(visit, leave);
        leave
    }
}

/// A bug ends only its own session, and that still ends in order.
pub(super) fn despite_panic<T>(
    talk: impl Future<Output = Result<T, Leave>>,
) -> impl Future<Output = Result<T, Leave>> {
    AssertUnwindSafe(talk).catch_unwind().map(|ended| ended.unwrap_or(Err(Leave::Panic)))
}
