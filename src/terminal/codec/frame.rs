//! What the codec makes of a stream.

/// The longest line, in bytes.
pub(crate) const MAX_LINE: usize = 1024;

/// Bad lines are frames too, because `FramedRead` ends the stream after an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    Line(String),
    NotUtf8,
    /// The line has just passed [`MAX_LINE`]. The rest of it will be dropped.
    TooLong,
    /// Another [`MAX_LINE`] bytes have come without a line, for the rate limit to count.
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
