//! One connection, with or without a player: what it says, and what it hears.

use std::borrow::Cow;

use super::read::{Action, is_another_protocol};
use super::recorder::{Caller, Recorder};
use crate::game::Event;
use crate::player::{Activity, Player, Question};
use crate::say::{
    Invalid, Narration, Prefix, Prompt, Renderer, Reply, RivalNews, Scene, renderer_for,
};
use crate::shared::Shared;
use crate::terminal::{Input, Leave, Style, Terminal};
use crate::text::tidy;
use crate::visit::Code;

pub(super) struct Connection<'a> {
    pub(super) terminal: &'a mut Terminal,
    pub(super) shared: &'a Shared,
    pub(super) recorder: Recorder<'a>,
    /// The code that the introduction gave, until a resume brings another. The console has none.
    pub(super) code: Option<Code>,
    renderer: Box<dyn Renderer>,
    /// The number of the question that is open.
    question_number: u32,
    heard_a_line: bool,
}

/// What the wait at a prompt has brought.
pub(super) enum Heard {
    Line {
        /// Tidied.
        text: String,
        /// If it names a question, that is the open one.
        prefix: Option<Prefix>,
    },
    /// The server has begun to stop.
    Stopping,
    /// The other player in a duel has done something, or has come or gone.
    Rival,
    /// Something that has had its reply already, such as a line that is too long.
    Nothing,
}

impl<'a> Connection<'a> {
    pub(super) fn new(
        terminal: &'a mut Terminal,
        shared: &'a Shared,
        caller: Option<&'a Caller>,
    ) -> Self {
        Self {
            renderer: renderer_for(terminal.screen()),
            terminal,
            shared,
            recorder: Recorder::new(&shared.metrics, shared.next_session(), caller),
            code: caller.map(|_| Code::random()),
            question_number: 0,
            heard_a_line: false,
        }
    }

    pub(super) fn is_console(&self) -> bool {
        self.code.is_none()
    }

    pub(super) fn is_page(&mut self) -> bool {
        self.terminal.screen().style() == Style::Page
    }

    pub(super) fn say(&mut self, reply: Reply) {
        self.renderer.say(self.terminal.screen(), reply);
    }

    /// Narrates, logs and counts.
    pub(super) fn tell(&mut self, player: &Player, event: Event) {
        self.say(Reply::Narration(player, Narration::Event(event)));
        self.recorder.event(player, event);
    }

    /// What `/pile` says.
    pub(super) fn say_where_things_stand(&mut self, player: &Player) {
        self.say(Reply::Status(player, Narration::StateOfPlay));
        if matches!(&player.activity, Activity::Duel(seat) if seat.rival_away) {
            self.say(Reply::Status(player, Narration::Rival(RivalNews::Away)));
        }
    }

    pub(super) fn remind_of_code(&mut self) {
        if let Some(code) = self.code {
            self.say(Reply::CodeReminder(code));
        }
    }

    pub(super) fn prompt(&mut self, question: Question, is_new: bool, scene: Scene) {
        self.question_number = self.question_number.wrapping_add(is_new.into());
        let prompt = Prompt { question, number: self.question_number, is_new, scene };
        self.renderer.prompt(self.terminal.screen(), prompt);
    }

    /// Sends what has been said, and waits at the prompt for `question`.
    pub(super) async fn listen(&mut self, question: Question) -> Result<Heard, Leave> {
        let unreadable = loop {
            match self.terminal.read().await? {
                Input::Line(line) => return self.hear(line),
                Input::NotUtf8 => break Invalid::NotUtf8,
                Input::TooLong => break Invalid::LongLine,
                // The line that was slowed is still to come, so no prompt is due.
                Input::Slowed => self.say(Reply::Slowed),
                Input::AreYouThere => {
                    self.say(Reply::StillHere);
                    return Ok(Heard::Nothing);
                }
                Input::Stopping => return Ok(Heard::Stopping),
                Input::Rival => return Ok(Heard::Rival),
            }
        };
        self.renderer.hear(&mut String::new());
        self.say(Reply::Invalid(unreadable, question));
        Ok(Heard::Nothing)
    }

    fn hear(&mut self, mut line: String) -> Result<Heard, Leave> {
        if !self.heard_a_line && is_another_protocol(&line) {
            return Err(Leave::WrongProtocol);
        }
        self.heard_a_line = true;
        let prefix = self.renderer.hear(&mut line);
        if matches!(prefix, Some(Prefix::Answers(number)) if number != self.question_number) {
            self.say(Reply::Stale);
            return Ok(Heard::Nothing);
        }
        let text = match tidy(&line) {
            Cow::Borrowed(_) => line,
            Cow::Owned(tidied) => tidied,
        };
        Ok(Heard::Line { text, prefix })
    }

    /// A name, a resume or an invitation costs the disk more than a move, so each has to wait its
    /// turn in the budget of the player's address.
    pub(super) async fn pay_for_name(&mut self) -> Result<(), Leave> {
        self.terminal.pay_for_name(|screen| self.renderer.say(screen, Reply::Slowed)).await
    }

    /// Other players see names and tags, and whoever reads the code can take the visit.
    pub(super) fn would_show_code(&self, action: &Action) -> bool {
        let text = match action {
            Action::Name(name) => name.as_str(),
            Action::Class(class) => class.as_str(),
            _ => return false,
        };
        self.code.is_some_and(|code| code.is_within(text))
    }
}
