//! Renders replies as lines of text: for telnet, nc, the console and a plain WebSocket.

use super::narrator::{Narration, narrate};
use super::notices;
use super::questions::prompt_text;
use super::reply::{Prefix, Prompt, Renderer, Reply, Scene};
use super::text::{Block, Column, Table, Text};
use crate::player::{Player, Question};
use crate::terminal::Screen;

/// Every line fits this many, unless a name in it is long.
const COLUMNS: usize = 79;

pub(super) struct Plain;

impl Renderer for Plain {
    fn say(&mut self, screen: &mut Screen, reply: Reply) {
        match reply {
            Reply::Introduction(text) => {
                screen.lines(notices::TITLE);
                show(screen, text);
            }
            Reply::Welcome([]) => {}
            Reply::Welcome(lines) => {
                screen.line("");
                lines.iter().for_each(|line| screen.line(line));
            }
            Reply::Narration(player, narration) | Reply::Status(player, narration) => {
                tell(screen, player, narration);
            }
            Reply::Shown(_, text) | Reply::Top(_, _, text) => show(screen, text),
            Reply::Picked(line, more) => {
                screen.line(line);
                show(screen, more);
            }
            Reply::Code(code) | Reply::CodeReminder(code) => screen.line(notices::code(code)),
            Reply::Invalid(invalid, question) => {
                let fault = invalid.fault(question);
                let Some(advice) = invalid.advice(question) else { return screen.line(fault) };
                let fits = fault.chars().count() + 1 + advice.len() <= COLUMNS;
                screen.lines(&[fault, advice].join(if fits { " " } else { "\n" }));
            }
            Reply::Slowed => screen.line(notices::SLOWED),
            Reply::StillHere => screen.line("Yes, I am here."),
            Reply::Goodbye(_, explanation) => {
                screen.lines(explanation.unwrap_or_default());
                screen.line(notices::GOODBYE);
            }
            Reply::Stale | Reply::SilentChange | Reply::LeftDuel(_) => {}
        }
    }

    fn prompt(&mut self, screen: &mut Screen, Prompt { question, is_new, scene, .. }: Prompt) {
        if screen.is_at_prompt() {
            return;
        }
        let (preferences, rival) = match scene {
            Scene::Unnamed { preferences, .. } => {
                // A blank line sets the first question apart from the introduction.
                if is_new {
                    screen.line("");
                }
                (preferences, "")
            }
            Scene::Named { player, .. } => {
                let preferences = &player.visit.preferences;
                if let Question::Turn(position) = question
                    && is_new
                    && preferences.picture
                {
                    tell(screen, player, Narration::Picture(position));
                }
                (preferences, player.names()[player.seat().other()])
            }
        };
        screen.prompt(prompt_text(question, rival), preferences.line_prompts);
    }

    fn hear(&mut self, _: &mut String) -> Option<Prefix> {
        None
    }
}

fn tell(screen: &mut Screen, player: &Player, narration: Narration) {
    narrate(player, narration, player.visit.preferences.color, &mut |line| screen.line(line));
}

fn show(screen: &mut Screen, text: Text) {
    for block in text.0 {
        match block {
            Block::Line(line) | Block::Figure(_, line) => screen.line(line),
            Block::Paragraph(paragraph) => screen.lines(&paragraph),
            Block::Table(table) => show_table(screen, &table),
        }
    }
}

/// Only a table of names gets its headings. The others read as plain lists.
fn show_table(screen: &mut Screen, table: &Table) {
    if table.name_column().is_some() {
        screen.line(row_text(table, &table.headings()));
    }
    for row in &table.rows {
        screen.line(row_text(table, row));
    }
}

fn row_text(table: &Table, row: &[impl AsRef<str>]) -> String {
    let cells = row.iter().map(AsRef::as_ref).zip(&table.columns).enumerate();
    let cells = cells.map(|(index, (cell, column))| match *column {
        Column::Number(_, width) if index == 0 => format!("{cell:>width$}"),
        Column::Number(_, width) => format!(" {cell:>width$}"),
        Column::Words(_, width) => format!("  {cell:width$}"),
        Column::Name => format!("  {cell}"),
    });
    cells.collect()
}
