//! Gathers output, so that a whole turn leaves in one write.

use std::fmt::Display;
use std::io::Write;
use std::mem;

/// Room for most turns. It is allocated anew for each turn, so that a waiting session holds none.
const TURN_SIZE: usize = 256;

/// Who reads the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Network,
    Console,
    /// The game's page, which gets messages.
    Page,
}

pub(crate) struct Screen {
    unsent: Vec<u8>,
    style: Style,
    /// A prompt is showing, and the player's Enter has not yet ended its line.
    at_prompt: bool,
}

impl Screen {
    pub(crate) fn new(style: Style) -> Self {
        Self { unsent: Vec::new(), style, at_prompt: false }
    }

    pub(crate) fn style(&self) -> Style {
        self.style
    }

    pub(crate) fn is_sent(&self) -> bool {
        self.unsent.is_empty()
    }

    pub(crate) fn is_at_prompt(&self) -> bool {
        self.at_prompt
    }

    pub(crate) fn line(&mut self, text: impl Display) {
        self.write(text);
        self.newline();
    }

    pub(crate) fn lines(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }

    /// `whole_line` is for the clients that show nothing until a newline follows it.
    pub(crate) fn prompt(&mut self, text: impl Display, whole_line: bool) {
        self.write(text);
        if whole_line {
            self.newline();
        }
        self.at_prompt = true;
    }

    fn write(&mut self, text: impl Display) {
        if self.unsent.is_empty() {
            self.unsent = Vec::with_capacity(TURN_SIZE);
        }
        if mem::take(&mut self.at_prompt) {
            self.newline();
        }
        // Writing to memory cannot fail.
        let _ = write!(self.unsent, "{text}");
    }

    fn newline(&mut self) {
        let ending: &[u8] = if self.style == Style::Console { b"\n" } else { b"\r\n" };
        self.unsent.extend_from_slice(ending);
    }

    /// What has not been sent yet, for output that is not lines of text.
    pub(crate) fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.unsent
    }

    /// The player's Enter has ended the prompt's line.
    pub(super) fn answered(&mut self) {
        self.at_prompt = false;
    }
}
