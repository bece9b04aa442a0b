//! Builds lines out of keys, for the clients that send each key as it is typed.

use std::mem;

use super::{Frame, MAX_LINE};

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const CTRL_W: u8 = 0x17;
const DELETE: u8 = 0x7f;

#[derive(Default)]
pub(super) struct Editor {
    line: Vec<u8>,
    escape: Escape,
    after_cr: bool,
    /// The line has been refused as too long, and the rest of it is being dropped.
    overflowed: bool,
}

impl Editor {
    pub(super) fn feed(&mut self, byte: u8) -> Option<Frame> {
        let ended_already = self.completes_line_ending(byte);
        self.after_cr = byte == b'\r';
        match byte {
            _ if ended_already => {}
            b'\r' | b'\n' => return self.end_line(),
            CTRL_C | CTRL_D => return Some(Frame::Quit),
            CTRL_U => self.erase_line(),
            CTRL_W => self.erase_word(),
            _ if self.escape.swallows(byte) => {}
            BACKSPACE | DELETE => self.erase_character(),
            // Dropping a tab would turn `1<tab>2` into 12.
            b'\t' | 0x0b | 0x0c => return self.push(b' '),
            ..b' ' => {}
            _ => return self.push(byte),
        }
        None
    }

    /// A CR ends its line at once, so the LF or NUL that may follow means nothing.
    pub(super) fn completes_line_ending(&self, byte: u8) -> bool {
        self.after_cr && matches!(byte, b'\n' | 0)
    }

    /// One code point, as a terminal does, so that a wrong vowel sign can be typed again.
    pub(super) fn erase_character(&mut self) {
        let tail = &self.line[self.line.len().saturating_sub(char::MAX_LEN_UTF8)..];
        let width = match tail.utf8_chunks().last() {
            Some(chunk) if chunk.invalid().is_empty() => {
                chunk.valid().chars().next_back().map_or(0, char::len_utf8)
            }
            // Not UTF-8, so most likely a code page with one byte to a character.
            Some(_) => 1,
            None => 0,
        };
        self.line.truncate(self.line.len() - width);
    }

    fn erase_word(&mut self) {
        let space = self.line.trim_ascii_end().iter().rposition(|&byte| byte == b' ');
        self.line.truncate(space.map_or(0, |space| space + 1));
        self.escape = Escape::Outside;
    }

    /// What follows is a new line, even if this one has been refused.
    pub(super) fn erase_line(&mut self) {
        self.line.clear();
        self.overflowed = false;
        self.escape = Escape::Outside;
    }

    /// The last line, if the input ended without a newline.
    pub(super) fn finish(&mut self) -> Option<Frame> {
        if self.line.is_empty() { None } else { self.end_line() }
    }

    fn push(&mut self, byte: u8) -> Option<Frame> {
        if self.line.len() == MAX_LINE {
            self.line = Vec::new();
            self.overflowed = true;
            return Some(Frame::TooLong);
        }
        if !self.overflowed {
            self.line.push(byte);
        }
        None
    }

    fn end_line(&mut self) -> Option<Frame> {
        self.escape = Escape::Outside;
        if mem::take(&mut self.overflowed) {
            return None;
        }
        Some(String::from_utf8(mem::take(&mut self.line)).map_or(Frame::NotUtf8, Frame::Line))
    }

    #[cfg(any(test, fuzzing))]
    pub(super) fn bytes_held(&self) -> usize {
        self.line.capacity()
    }
}

const BEL: u8 = 0x07;
const ESC: u8 = 0x1b;

#[derive(Clone, Copy, Default)]
enum Escape {
    #[default]
    Outside,
    Begun,
    /// CSI or SS3: parameters, then one final byte.
    Sequence,
    /// One more byte: the name of a character set, or a function key on the Linux console.
    Last,
    /// OSC: any text, up to BEL or `ESC \`.
    Text,
}

impl Escape {
    /// Whether `byte` belongs to a sequence. What follows a lone Esc key is ordinary typing.
    fn swallows(&mut self, byte: u8) -> bool {
        let (next, swallowed) = match (*self, byte) {
            (_, ESC) => (Self::Begun, true),
            (Self::Begun, b'(' | b')') | (Self::Sequence, b'[') => (Self::Last, true),
            (Self::Last, b'0'..=b'~') => (Self::Outside, true),
            (Self::Begun, b'[' | b'O') | (Self::Sequence, b' '..=b'?') => (Self::Sequence, true),
            (Self::Begun, b'\\') | (Self::Sequence, b'@'..=b'~') | (Self::Text, BEL) => {
                (Self::Outside, true)
            }
            (Self::Begun, b']') | (Self::Text, _) => (Self::Text, true),
            _ => (Self::Outside, false),
        };
        *self = next;
        swallowed
    }
}
