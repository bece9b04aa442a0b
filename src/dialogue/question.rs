//! The questions, and the refusal of a bad answer to one.

use std::fmt::{self, Display};

use super::name::MAX_NAME;
use super::wording::NAME_PROMPT;
use crate::game::Choice;
use crate::terminal::MAX_LINE;

/// Displays as its prompt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Name,
    Turn(Choice),
    Replay,
}

impl Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choice = match *self {
            Self::Name => return f.write_str(NAME_PROMPT),
            Self::Replay => return f.write_str("One more game? (Y/N): "),
            Self::Turn(choice) => choice,
        };
        match (choice, choice.allowed().into_inner()) {
            (Choice::Pile, (least, most)) => {
                write!(f, "How many stones in the pile? ({least}-{most}): ")
            }
            (Choice::Take { .. }, (_, 1)) => f.write_str("How many stones do you take? (1): "),
            (Choice::Take { .. }, (_, most)) => {
                write!(f, "How many stones do you take? (1-{most}): ")
            }
        }
    }
}

/// What is wrong with an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Invalid {
    NotUtf8,
    LongLine,
    NoLetter,
    LongName,
    Unprintable,
    NameTaken,
    NotAllowed,
    NotYesOrNo,
    UnknownCommand,
    UnknownOpponent,
    Usage { command: &'static str, argument: &'static str },
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8 => f.write_str("UTF-8 needed; try without accents"),
            Self::LongLine => write!(f, "the line is over {MAX_LINE} bytes"),
            Self::NoLetter => f.write_str("a name needs a letter"),
            Self::LongName => f.write_str("that name is too long"),
            Self::Unprintable => f.write_str("I cannot print that name"),
            Self::NameTaken => f.write_str("that name is mine"),
            Self::NotAllowed => f.write_str("not a number that the rules allow"),
            Self::NotYesOrNo => f.write_str("not one of the two answers"),
            Self::UnknownCommand => f.write_str("no such command; see /help"),
            Self::UnknownOpponent => f.write_str("no such opponent; see /opponent"),
            Self::Usage { command, argument: "" } => write!(f, "/{command} stands alone"),
            Self::Usage { command, argument } => write!(f, "try /{command} {argument}"),
        }
    }
}

/// One line that says what is wrong, and what is allowed right now.
pub(super) fn refusal(invalid: Invalid, question: Question) -> String {
    let allowed = match question {
        Question::Name => format!("a name (1-{MAX_NAME} letters)"),
        Question::Replay => "Y or N".to_owned(),
        Question::Turn(choice) => match choice.allowed().into_inner() {
            (1, 1) => "1".to_owned(),
            (1, 2) => "1 or 2".to_owned(),
            (1, 3) => "1, 2 or 3".to_owned(),
            (least, most) => format!("{least} to {most}"),
        },
    };
    format!("That is invalid: {invalid}. Type {allowed}.")
}
