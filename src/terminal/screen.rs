//! Gathers output, so that a whole turn leaves in one write.

use std::fmt::{self, Display};
use std::io::Write;
use std::mem;

use serde::Serialize;

use super::page::{Cells, Draft, Reply};

/// Room for most turns. It is taken for each one, so that a waiting session holds none.
const TURN_SIZE: usize = 256;
const LINE_SIZE: usize = 80;
const MESSAGE_SIZE: usize = 1024;

/// Who reads the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Network,
    Console,
    /// The game's page, which gets messages.
    Page,
}

/// A heading, and the width that a terminal gives it.
pub(crate) enum Column {
    Number(&'static str, usize),
    Text(&'static str, usize),
    /// It comes last, so that no script's width upsets a column.
    Name,
}

pub(crate) struct Table<'a> {
    pub(crate) columns: &'a [Column],
    pub(crate) rows: Vec<Vec<String>>,
    /// The reader's row.
    pub(crate) own: Option<usize>,
}

pub(crate) struct Screen {
    pub(super) unsent: Vec<u8>,
    style: Style,
    /// A prompt is showing, and the player's Enter has not yet ended its line.
    at_prompt: bool,
    /// Only the page has one.
    draft: Option<Box<Draft>>,
}

impl Screen {
    pub(crate) fn new(style: Style) -> Self {
        let draft = (style == Style::Page).then(Box::default);
        Self { unsent: Vec::new(), style, at_prompt: false, draft }
    }

    pub(crate) fn is_page(&self) -> bool {
        self.draft.is_some()
    }

    pub(crate) fn is_sent(&self) -> bool {
        self.unsent.is_empty()
    }

    pub(crate) fn line(&mut self, text: impl Display) {
        if let Some(draft) = &mut self.draft {
            let mut line = String::with_capacity(LINE_SIZE);
            let _ = fmt::write(&mut line, format_args!("{text}"));
            return draft.text.push(line);
        }
        self.write(text);
        self.newline();
    }

    pub(crate) fn lines(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }

    /// Text that is broken into lines only to fit a terminal.
    pub(crate) fn paragraph(&mut self, text: &str) {
        if self.is_page() { self.line(text.replace('\n', " ")) } else { self.lines(text) }
    }

    /// A terminal shows the headings only of a table of names. The others are plain lists.
    pub(crate) fn table(&mut self, Table { columns, rows, own }: Table) {
        let heading = |column: &Column| match *column {
            Column::Number(heading, _) | Column::Text(heading, _) => heading,
            Column::Name => "Name",
        };
        let headings: Vec<_> = columns.iter().map(heading).collect();
        let names = columns.iter().position(|column| matches!(column, Column::Name));
        let after = self.draft.as_ref().map_or(0, |draft| draft.text.len());
        if let Some(reply) = self.reply() {
            let table = reply.table.get_or_insert(Cells {
                columns: headings,
                rows: Vec::new(),
                names,
                own,
                after,
            });
            return table.rows.extend(rows);
        }
        let headings = names.map(|_| headings.into_iter().map(String::from).collect());
        for row in headings.into_iter().chain(rows) {
            let cells = row.iter().zip(columns).enumerate().map(|(index, cell)| match cell {
                (cell, &Column::Number(_, width)) if index == 0 => format!("{cell:>width$}"),
                (cell, &Column::Number(_, width)) => format!(" {cell:>width$}"),
                (cell, &Column::Text(_, width)) => format!("  {cell:width$}"),
                (cell, Column::Name) => format!("  {cell}"),
            });
            self.line(cells.collect::<String>());
        }
    }

    /// Tells the page what the text is the reply to.
    pub(crate) fn reply_to(&mut self, to: &'static str) -> Option<&mut Reply> {
        let reply = self.reply()?;
        reply.to = to;
        Some(reply)
    }

    fn reply(&mut self) -> Option<&mut Reply> {
        Some(self.draft.as_mut()?.reply.get_or_insert_default())
    }

    /// Gives the page what has been said, as a message. A terminal needs no such step.
    pub(crate) fn message(&mut self, view: impl Serialize, ended: Option<&'static str>) {
        if let Some(draft) = self.draft.as_deref_mut() {
            self.unsent.reserve(MESSAGE_SIZE);
            mem::take(draft).write(&mut self.unsent, view, ended);
        }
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
        if self.style == Style::Console { self.raw(b"\n") } else { self.raw(b"\r\n") }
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
