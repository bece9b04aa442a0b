//! Renders replies as the JSON messages that the game's page gets. They are private to the page.
//!
//! Replies gather until the prompt, and then leave as one message with a [`View`] of the whole state.

use std::fmt::Write;
use std::mem;

use serde::Serialize;

use super::invalid::Invalid;
use super::narrator::{Narration, narrate};
use super::notices;
use super::reply::{Prefix, Prompt, Renderer, Reply, Scene, Topic};
use super::text::{Block, Table, Text};
use super::view::{DuelEnd, Picks, View};
use crate::player::{Forbidden, Player};
use crate::terminal::{Leave, Refusal, Screen};

/// Raise it, here and in the page, when a page that is already open would misread a message.
const VERSION: u32 = 2;
/// Room for most lines and most messages, so that neither has to grow.
const LINE_SIZE: usize = 80;
const MESSAGE_SIZE: usize = 1024;

#[derive(Default)]
pub(super) struct Page {
    /// There is one from the first line or reply of a turn until its prompt.
    draft: Option<Box<Draft>>,
}

/// What the next message is to say.
#[derive(Default, Serialize)]
struct Draft {
    /// Every line, for the transcript.
    text: Vec<String>,
    replies: Vec<Shown>,
    /// Whether the message answers a line.
    answers: bool,
    duel_ended: Option<DuelEnd>,
    ended: Option<&'static str>,
    explanation: Option<&'static str>,
}

#[derive(Serialize)]
struct Message<'a> {
    version: u32,
    #[serde(flatten)]
    draft: Draft,
    view: Option<View<'a>>,
}

/// A reply that the page shows apart from the transcript.
#[derive(Serialize)]
struct Shown {
    to: Kind,
    /// Names the refusals that the page acts on.
    why: Option<&'static str>,
    body: Vec<Part>,
    advice: Option<String>,
    board: Option<Picks>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Invalid,
    Stale,
    Slowed,
    Picked,
    Top,
    Code,
    #[serde(untagged)]
    Topic(Topic),
}

#[derive(Serialize)]
#[serde(untagged)]
enum Part {
    Paragraph(String),
    Table {
        columns: Vec<&'static str>,
        rows: Vec<Vec<String>>,
        /// The column that holds names.
        names: Option<usize>,
        /// The reader's row.
        own: Option<usize>,
    },
}

impl Renderer for Page {
    fn say(&mut self, screen: &mut Screen, reply: Reply) {
        match reply {
            Reply::Introduction(text) => drop(self.draft().transcribe(text)),
            // Every view before a name has it.
            Reply::Welcome(_) => {}
            Reply::Narration(player, narration) => self.draft().narrate(player, narration),
            Reply::Status(player, narration) => {
                let mut text = Text::default();
                narrate(player, narration, false, &mut |line| text.line(line.to_string()));
                self.draft().show(Kind::Topic(Topic::Note), text);
            }
            Reply::Shown(topic, text) => _ = self.draft().show(Kind::Topic(topic), text),
            Reply::Top(variant, opponent, text) => {
                self.draft().show(Kind::Top, text).board = Some(Picks::new(variant, opponent));
            }
            Reply::Picked(line, more) => {
                self.draft().show(Kind::Picked, Text::of(line));
                self.draft().transcribe(more);
            }
            Reply::Code(code) => _ = self.draft().show(Kind::Code, Text::of(notices::code(code))),
            // Every view has the code. The transcript does not, since it may be on a projector.
            Reply::CodeReminder(_) => {}
            Reply::Invalid(invalid, question) => {
                let advice = invalid.advice(question).map(|it| it.replace('\n', " "));
                let shown = self.draft().show(Kind::Invalid, Text::of(invalid.fault(question)));
                shown.why = why(&invalid);
                shown.advice = advice.clone();
                self.draft().text.extend(advice);
            }
            Reply::Stale => _ = self.draft().show(Kind::Stale, Text::default()),
            // The next two go at once and alone, since no prompt need follow them.
            Reply::Slowed => {
                let mut notice = Draft::default();
                notice.show(Kind::Slowed, Text::of(notices::SLOWED));
                notice.send(screen, None);
            }
            Reply::StillHere => Draft::default().send(screen, None),
            // If the page is not reading, another view for each change would pile up in memory.
            Reply::SilentChange if !screen.is_sent() => {}
            Reply::SilentChange => _ = self.draft(),
            Reply::LeftDuel(end) => self.draft().duel_ended = Some(DuelEnd::of(end)),
            Reply::Goodbye(why, explanation) => {
                let mut draft = mem::take(self.draft());
                draft
                    .text
                    .extend(explanation.into_iter().chain([notices::GOODBYE]).map(Into::into));
                draft.ended = Some(why.map_or_else(Refusal::label, Leave::label));
                draft.explanation = explanation;
                draft.send(screen, None);
            }
        }
    }

    fn prompt(&mut self, screen: &mut Screen, prompt: Prompt) {
        let Some(mut draft) = self.draft.take() else { return };
        if let Scene::Named { player, .. } = prompt.scene
            && let Some(end) = &player.visit.unseen_end
        {
            draft.duel_ended = Some(DuelEnd::of(end));
        }
        draft.send(screen, Some(View::of(&prompt)));
    }

    /// The page sends `@12 2` to answer question 12, `@ /help` for whichever is open, and
    /// `@link /class 7b` for a part of its link. [`Prefix`] explains `@first`, `@leave`, `@wake:3`
    /// and `@abandon:3`.
    fn hear(&mut self, line: &mut String) -> Option<Prefix> {
        self.draft().answers = true;
        let (prefix, text) = line.strip_prefix('@')?.split_once(' ')?;
        let prefix = match prefix.split_once(':') {
            Some(("wake", generation)) => generation.parse().ok().map(Prefix::Waking),
            Some(("abandon", generation)) => generation.parse().ok().map(Prefix::Abandoning),
            _ if prefix == "link" => Some(Prefix::FromLink),
            _ if prefix == "first" => Some(Prefix::FirstOfTwoPicks),
            _ if prefix == "leave" => Some(Prefix::Leaving),
            _ => prefix.parse().ok().map(Prefix::Answers),
        };
        *line = text.to_owned();
        prefix
    }
}

impl Page {
    fn draft(&mut self) -> &mut Draft {
        self.draft.get_or_insert_default()
    }
}

impl Draft {
    fn narrate(&mut self, player: &Player, narration: Narration) {
        narrate(player, narration, false, &mut |words| {
            let mut line = String::with_capacity(LINE_SIZE);
            // Writing to memory cannot fail.
            let _ = line.write_fmt(words);
            self.text.push(line);
        });
    }

    fn show(&mut self, to: Kind, text: Text) -> &mut Shown {
        let body = self.transcribe(text);
        self.replies.push_mut(Shown { to, why: None, body, advice: None, board: None })
    }

    /// Adds all but the tables to the transcript, and gives the whole text in the page's form.
    fn transcribe(&mut self, text: Text) -> Vec<Part> {
        let parts: Vec<_> = text.0.into_iter().map(part).collect();
        for part in &parts {
            if let Part::Paragraph(paragraph) = part {
                self.text.push(paragraph.clone());
            }
        }
        parts
    }

    /// As one line of JSON, which the socket sends as one message.
    fn send(self, screen: &mut Screen, view: Option<View>) {
        let bytes = screen.bytes();
        bytes.reserve(MESSAGE_SIZE);
        // Plain data is always valid JSON, and writing to memory cannot fail.
        let _ =
            serde_json::to_writer(&mut *bytes, &Message { version: VERSION, draft: self, view });
        bytes.push(b'\n');
    }
}

fn part(block: Block) -> Part {
    match block {
        Block::Line(line) => Part::Paragraph(line),
        Block::Paragraph(paragraph) => Part::Paragraph(paragraph.replace('\n', " ")),
        Block::Table(table) | Block::Figure(table, _) => {
            let columns = table.headings();
            let names = table.name_column();
            let Table { rows, own, .. } = table;
            Part::Table { columns, rows, names, own }
        }
    }
}

fn why(invalid: &Invalid) -> Option<&'static str> {
    match invalid {
        Invalid::NoSuchCode => Some("no_such_code"),
        Invalid::ResumedElsewhere => Some("resumed_elsewhere"),
        Invalid::NoSuchInvitation => Some("no_such_invitation"),
        Invalid::Forbidden(Forbidden::DuringADuelsGame) => Some("in_a_duel"),
        Invalid::Forbidden(Forbidden::WhileInviting) => Some("inviting"),
        Invalid::TagAsName => Some("tag_as_name"),
        _ => None,
    }
}
