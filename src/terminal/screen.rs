//! Gathers output, so that a whole turn leaves in one write.

use std::fmt::Display;
use std::io::Write;

/// Room for most turns. It is taken for each one, so that a waiting session holds none.
const TURN_SIZE: usize = 256;

/// Who reads the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Network,
    Console,
}

pub(crate) struct Screen {
    pub(super) unsent: Vec<u8>,
    newline: &'static [u8],
    /// A prompt is showing, and the player's Enter has not yet ended its line.
    at_prompt: bool,
}

impl Screen {
    pub(crate) fn new(style: Style) -> Self {
        let newline: &[u8] = if style == Style::Console { b"\n" } else { b"\r\n" };
        Self { unsent: Vec::new(), newline, at_prompt: false }
    }

    pub(crate) fn line(&mut self, text: impl Display) {
        self.write(text);
        self.unsent.extend_from_slice(self.newline);
    }

    pub(crate) fn lines(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }

    /// `whole_line` is for the clients that show nothing until a newline follows it.
    pub(crate) fn prompt(&mut self, text: impl Display, whole_line: bool) {
        if whole_line {
            self.line(text);
        } else {
            self.write(text);
        }
        self.at_prompt = true;
    }

    fn write(&mut self, text: impl Display) {
        if self.unsent.is_empty() {
            self.unsent = Vec::with_capacity(TURN_SIZE);
        }
        if std::mem::take(&mut self.at_prompt) {
            self.unsent.extend_from_slice(self.newline);
        }
        // Writing to memory cannot fail.
        let _ = write!(self.unsent, "{text}");
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.unsent
    }

    pub(super) fn answered(&mut self) {
        self.at_prompt = false;
    }

    pub(super) fn raw(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
    }
}
