//! The words of each question, and of the answers that it allows.

use std::fmt::{self, Display};

use super::notation::{one_to, typed};
use crate::game::Source;
use crate::player::Question;
use crate::text::MAX_NAME;

pub(crate) const NAME_PROMPT: &str = "What is your name? ";

/// The question alone. `rival` is whom the player may be waiting for.
pub(super) fn asking(question: Question, rival: &str) -> impl Display {
    fmt::from_fn(move |f| match question {
        Question::Name => f.write_str(NAME_PROMPT.trim_end()),
        Question::Replay => f.write_str("One more game?"),
        Question::Again => f.write_str("Again?"),
        Question::Wait => write!(f, "Waiting for {rival}"),
        Question::Turn(it) if it.is_bare() => f.write_str("How many stones in the pile?"),
        Question::Turn(it) if it.variant().has_one_pile() => {
            f.write_str("How many stones do you take?")
        }
        Question::Turn(_) => f.write_str("Your move?"),
    })
}

/// The question with a reminder of how to answer it. These are fixed lines.
pub(super) fn prompt_text(question: Question, rival: &str) -> impl Display {
    fmt::from_fn(move |f| {
        asking(question, rival).fmt(f)?;
        match question {
            Question::Name => f.write_str(" "),
            Question::Replay | Question::Again => f.write_str(" (Y/N): "),
            Question::Wait => f.write_str(" (or /back): "),
            Question::Turn(position) if position.is_bare() => {
                let (least, most) = position.pile_sizes().into_inner();
                write!(f, " ({least}-{most}): ")
            }
            Question::Turn(position) if position.variant().has_one_pile() => {
                match position.sources().next() {
                    Some((_, most @ 2..)) => write!(f, " (1-{most}): "),
                    _ => f.write_str(" (1): "),
                }
            }
            Question::Turn(position) if position.variant().sources().contains(&Source::BOTH) => {
                f.write_str(" (like A2 or AB2): ")
            }
            Question::Turn(_) => f.write_str(" (like A2): "),
        }
    })
}

/// What the player can type now, for the advice after a bad answer.
pub(super) fn allowed(question: Question) -> String {
    match question {
        Question::Name => format!("a name (1-{MAX_NAME} letters)"),
        Question::Replay | Question::Again => "Y or N".to_owned(),
        Question::Wait => "/back to leave, or wait".to_owned(),
        Question::Turn(position) if position.is_bare() => {
            let (least, most) = position.pile_sizes().into_inner();
            format!("{least} to {most}")
        }
        Question::Turn(position) if position.variant().has_one_pile() => {
            one_to(position.sources().next().map_or(1, |(_, most)| most))
        }
        Question::Turn(position) => {
            let ranges = position.sources().map(|(source, most)| match most {
                1 => format!("{}1", typed(source)),
                _ => format!("{}1-{most}", typed(source)),
            });
            ranges.collect::<Vec<_>>().join(", ")
        }
    }
}
