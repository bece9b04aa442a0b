//! The messages that the game's page gets in place of plain text. They are private to the page.

use serde::Serialize;

/// Raise it, here and in the page, when a page that is already open would misread a message.
const VERSION: u32 = 1;

/// What has been said since the last message.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) text: Vec<String>,
    pub(super) reply: Option<Box<Reply>>,
}

/// Marks a message's text as the reply to a command, or as the refusal of an answer.
#[derive(Default, Serialize)]
pub(crate) struct Reply {
    pub(crate) to: &'static str,
    pub(crate) why: Option<&'static str>,
    pub(super) table: Option<Cells>,
    pub(crate) board: Option<Board>,
}

#[derive(Serialize)]
pub(super) struct Cells {
    pub(super) columns: Vec<&'static str>,
    pub(super) rows: Vec<Vec<String>>,
    /// The column that holds names, and the reader's row.
    pub(super) names: Option<usize>,
    pub(super) own: Option<usize>,
    /// How many paragraphs of the text come before it.
    pub(super) after: usize,
}

#[derive(Serialize)]
pub(crate) struct Board {
    pub(crate) variant: &'static str,
    pub(crate) opponent: &'static str,
}

#[derive(Serialize)]
struct Message<V> {
    version: u32,
    text: Vec<String>,
    reply: Option<Box<Reply>>,
    ended: Option<&'static str>,
    view: V,
}

impl Draft {
    /// Appends it as one line of JSON, which the socket sends as one message.
    pub(super) fn write(
        self,
        bytes: &mut Vec<u8>,
        view: impl Serialize,
        ended: Option<&'static str>,
    ) {
        let message = Message { version: VERSION, text: self.text, reply: self.reply, ended, view };
        // Plain data is always valid JSON, and writing to memory cannot fail.
        let _ = serde_json::to_writer(&mut *bytes, &message);
        bytes.push(b'\n');
    }
}
