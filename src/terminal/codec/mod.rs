//! The line codec: bytes from any client in, lines and other frames out.
//!
//! It works a byte at a time and keeps at most one line, so the way a stream was split into
//! packets makes no difference. It uses nothing else in the crate: the fuzz target builds it alone.

mod editor;
#[cfg(any(test, fuzzing))]
pub(crate) mod properties;
mod telnet;
#[cfg(test)]
mod tests;

use std::io;

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

use editor::Editor;
pub(crate) use telnet::TIMING_MARK_REPLY;
use telnet::{Event, Telnet};

/// The longest line, in bytes.
pub(crate) const MAX_LINE: usize = 1024;
/// The size of the read buffer. Every waiting session holds one, and people type short lines.
pub(crate) const READ_SIZE: usize = 128;

/// Bad lines are frames too, because `FramedRead` ends the stream after an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    Line(String),
    NotUtf8,
    /// The line has just passed [`MAX_LINE`]. The rest of it will be dropped.
    TooLong,
    /// Traffic that is no line, for the rate limit to count: [`MAX_LINE`] bytes, or a ping.
    Bulk,
    /// Bytes that the client is owed.
    Reply([u8; 3]),
    AreYouThere,
    /// Ctrl-C or Ctrl-D as a plain byte.
    Quit,
    /// Ctrl-C as a telnet command. A timing mark is likely to follow.
    Interrupt,
    /// Telnet's way to say that the input has ended.
    End,
}

impl Frame {
    /// For the rate limit. A line that is too long has been counted as [`Frame::Bulk`].
    pub(crate) fn counts_as_a_line(&self) -> bool {
        matches!(
            self,
            Self::Line(_) | Self::NotUtf8 | Self::Bulk | Self::Reply(_) | Self::AreYouThere
        )
    }
}

pub(crate) struct LineCodec {
    telnet: Option<Telnet>,
    editor: Editor,
    bytes_without_a_line: usize,
    /// One byte can give two frames: an unfinished line, and then its end.
    queued: Option<Frame>,
}

impl LineCodec {
    pub(crate) fn new(speaks_telnet: bool) -> Self {
        Self {
            telnet: speaks_telnet.then(Telnet::default),
            editor: Editor::default(),
            bytes_without_a_line: 0,
            queued: None,
        }
    }

    /// Whether `input` holds more than the end of the line that has just been decoded.
    pub(crate) fn has_more(&self, input: &[u8]) -> bool {
        match *input {
            [] => false,
            [byte] => !self.editor.completes_line_ending(byte),
            _ => true,
        }
    }

    fn feed(&mut self, byte: u8) -> Option<Frame> {
        let event = match &mut self.telnet {
            Some(telnet) => telnet.feed(byte)?,
            None => Event::Data(byte),
        };
        match event {
            Event::Data(byte) => return self.editor.feed(byte),
            Event::Unescaped(bytes) => {
                let [first, second] = bytes.map(|byte| self.editor.feed(byte));
                self.queued = second;
                return first;
            }
            Event::EraseCharacter => self.editor.erase_character(),
            Event::EraseLine => self.editor.erase_line(),
            Event::Reply(bytes) => return Some(Frame::Reply(bytes)),
            Event::AreYouThere => return Some(Frame::AreYouThere),
            Event::Interrupt => return Some(Frame::Interrupt),
            Event::EndOfFile => {
                self.queued = Some(Frame::End);
                return self.editor.finish();
            }
        }
        None
    }
}

impl Decoder for LineCodec {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        loop {
            if let Some(frame) = self.queued.take() {
                return Ok(Some(frame));
            }
            if self.bytes_without_a_line == MAX_LINE {
                self.bytes_without_a_line = 0;
                return Ok(Some(Frame::Bulk));
            }
            let Ok(byte) = input.try_get_u8() else {
                // Rewinds the empty buffer, so that the next read is not cut short by its end.
                input.reserve(READ_SIZE);
                return Ok(None);
            };
            self.bytes_without_a_line += 1;
            if let Some(frame) = self.feed(byte) {
                if matches!(frame, Frame::Line(_) | Frame::NotUtf8) {
                    self.bytes_without_a_line = 0;
                }
                return Ok(Some(frame));
            }
        }
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        Ok(self.decode(input)?.or_else(|| self.editor.finish()))
    }
}
