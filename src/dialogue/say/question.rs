//! The questions, and the objection to a bad answer to one.

use std::fmt::{self, Display};

use super::narrator::typed;
use super::variants::one_to;
use crate::game::{Position, Source};
use crate::terminal::MAX_LINE;
use crate::text::{BadName, MAX_NAME};

pub(crate) const NAME_PROMPT: &str = "What is your name? ";

/// Displays as its prompt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Name,
    Turn(Position),
    Replay,
}

impl Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Name => f.write_str(NAME_PROMPT),
            Self::Replay => f.write_str("One more game? (Y/N): "),
            Self::Turn(position) if position.is_bare() => {
                let (least, most) = position.pile_sizes().into_inner();
                write!(f, "How many stones in the pile? ({least}-{most}): ")
            }
            Self::Turn(position) if !position.variant().has_one_pile() => {
                match position.variant().sources().contains(&Source::BOTH) {
                    true => f.write_str("Your move? (like A2 or AB2): "),
                    false => f.write_str("Your move? (like A2): "),
                }
            }
            Self::Turn(position) => match position.sources().next() {
                Some((_, most @ 2..)) => write!(f, "How many stones do you take? (1-{most}): "),
                _ => f.write_str("How many stones do you take? (1): "),
            },
        }
    }
}

/// What is wrong with an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Invalid {
    NotUtf8,
    NameNotUtf8,
    LongLine,
    Name(BadName),
    NotAllowed,
    NotAMove,
    NotYesOrNo,
    NoSuchCode,
    LateCode,
    UnknownCommand,
    UnknownOpponent,
    UnknownVariant,
    Usage { command: &'static str, argument: &'static str },
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8 => f.write_str("UTF-8 needed"),
            Self::NameNotUtf8 => f.write_str("UTF-8 needed; try without accents"),
            Self::LongLine => write!(f, "the line is over {MAX_LINE} bytes"),
            Self::Name(BadName::NoLetter) => f.write_str("a name needs a letter"),
            Self::Name(BadName::TooLong) => f.write_str("that name is too long"),
            Self::Name(BadName::Unprintable) => f.write_str("I cannot print that name"),
            Self::Name(BadName::Reserved) => f.write_str("that name is mine"),
            Self::NotAllowed => f.write_str("not a number that the rules allow"),
            Self::NotAMove => f.write_str("not a move that the rules allow"),
            Self::NotYesOrNo => f.write_str("not one of the two answers"),
            Self::NoSuchCode => f.write_str("no such code, or it has expired"),
            Self::LateCode => f.write_str("a code goes at the name prompt"),
            Self::UnknownCommand => f.write_str("no such command; see /help"),
            Self::UnknownOpponent => f.write_str("no such opponent; see /opponent"),
            Self::UnknownVariant => f.write_str("no such variant; see /variant"),
            Self::Usage { command, argument: "" } => write!(f, "/{command} stands alone"),
            Self::Usage { command, argument } => write!(f, "try /{command} {argument}"),
        }
    }
}

/// One line that says what is wrong, and what is allowed right now.
pub(crate) fn objection(invalid: Invalid, question: Question) -> String {
    let allowed = match question {
        Question::Name => format!("a name (1-{MAX_NAME} letters)"),
        Question::Replay => "Y or N".to_owned(),
        Question::Turn(position) if position.is_bare() => {
            let (least, most) = position.pile_sizes().into_inner();
            format!("{least} to {most}")
        }
        Question::Turn(position) if !position.variant().has_one_pile() => {
            let ranges = position.sources().map(|(source, most)| match most {
                1 => format!("{}1", typed(source)),
                _ => format!("{}1-{most}", typed(source)),
            });
            ranges.collect::<Vec<_>>().join(", ")
        }
        Question::Turn(position) => one_to(position.sources().next().map_or(1, |(_, most)| most)),
    };
    format!("That is invalid: {invalid}. Type {allowed}.")
}
