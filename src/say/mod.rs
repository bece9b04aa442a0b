//! What the server says. Its own text is ASCII.
//!
//! The dialogue gives a [`Reply`] or a [`Prompt`] to a [`Renderer`]. `plain.rs` makes lines of text
//! of them, and `page.rs` makes the browser page's messages. The other files have the words.

pub(crate) mod coaching;
pub(crate) mod help;
mod invalid;
mod narrator;
mod notation;
pub(crate) mod notices;
mod page;
mod plain;
mod questions;
mod reply;
pub(crate) mod standings;
mod strategies;
mod text;
pub(crate) mod variants;
mod view;

pub(crate) use invalid::{BadSetup, Invalid};
pub(crate) use narrator::{Narration, RivalNews};
pub(crate) use notation::{SOURCES, said};
pub(crate) use questions::NAME_PROMPT;
pub(crate) use reply::{Prefix, Prompt, Renderer, Reply, Scene};

use crate::terminal::{Refusal, Screen, Style};

pub(crate) fn renderer_for(screen: &Screen) -> Box<dyn Renderer> {
    match screen.style() {
        Style::Network | Style::Console => Box::new(plain::Plain),
        Style::Page => Box::<page::Page>::default(),
    }
}

/// The goodbye to a connection that gets no session.
pub(crate) fn turn_away(screen: &mut Screen, refusal: Refusal) {
    renderer_for(screen).say(screen, notices::goodbye(Err(refusal), None));
}
