//! The questions, and the objection to a bad answer to one.

use std::fmt::{self, Display};

use super::narrator::typed;
use super::variants::one_to;
use crate::game::{Position, Rules, Source, Variant};
use crate::terminal::MAX_LINE;
use crate::text::{BadName, MAX_NAME, MAX_TAG};
use crate::visit::Visit;

pub(crate) const NAME_PROMPT: &str = "What is your name? ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Name,
    Turn(Position),
    /// After an ordinary game.
    Replay,
    /// After a side game.
    Again,
    /// Nothing is asked until a friend joins, or the rival has moved or answered.
    Wait,
}

impl Question {
    /// Once Nimatron has moved.
    pub(crate) fn open_in(visit: &Visit) -> Self {
        match (visit.current().turn(), visit.duel()) {
            (_, Some((seat, duel))) if duel.guest.is_none() || duel.wants_again[seat as usize] => {
                Self::Wait
            }
            (Some(turn), Some((seat, _))) if turn.seat != seat => Self::Wait,
            (Some(turn), _) => Self::Turn(turn.position),
            (None, _) if visit.side.is_some() => Self::Again,
            (None, _) => Self::Replay,
        }
    }

    /// What an objection says is allowed right now.
    pub(crate) fn allowed(self) -> String {
        match self {
            Self::Name => format!("a name (1-{MAX_NAME} letters)"),
            Self::Replay | Self::Again => "Y or N".to_owned(),
            Self::Wait => "/back to leave, or wait".to_owned(),
            Self::Turn(position) if position.is_bare() => {
                let (least, most) = position.pile_sizes().into_inner();
                format!("{least} to {most}")
            }
            Self::Turn(position) if !position.variant().has_one_pile() => {
                let ranges = position.sources().map(|(source, most)| match most {
                    1 => format!("{}1", typed(source)),
                    _ => format!("{}1-{most}", typed(source)),
                });
                ranges.collect::<Vec<_>>().join(", ")
            }
            Self::Turn(position) => one_to(position.sources().next().map_or(1, |(_, most)| most)),
        }
    }

    pub(super) fn prompt(self, rival: &str) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Again => f.write_str("Again? (Y/N): "),
            Self::Wait => write!(f, "Waiting for {rival} (or /back): "),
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
        })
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
    NotAlone,
    /// With an example of the command.
    Usage(&'static str),
    Piles(Variant),
    Limit(Variant),
    NotATag,
    LooksLikeACode,
    UndoOutsidePractice,
    NothingToUndo,
    NothingToResign,
    NoSideGame,
    NoDuelsHere,
    NoSuchInvitation,
    OwnInvitation,
    Inviting,
    InADuel,
    HintInADuel,
    OutOfTurn,
}

impl Invalid {
    /// For those that the page acts on.
    pub(crate) fn label(self) -> Option<&'static str> {
        match self {
            Self::NoSuchCode => Some("no_such_code"),
            Self::NoSuchInvitation => Some("no_such_invitation"),
            _ => None,
        }
    }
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
            Self::NotAlone => f.write_str("that command stands alone"),
            Self::Usage(example) => write!(f, "try {example}"),
            Self::Piles(variant) => {
                let (counts, largest) = variant.bounds();
                let piles = match counts.into_inner() {
                    (1, 1) => "1 pile".to_owned(),
                    (least, most) if least == most => format!("{most} piles"),
                    (least, most) => format!("{least} to {most} piles"),
                };
                write!(f, "{} has {piles} of 1 to {largest}", variant.name())
            }
            Self::Limit(variant) if !variant.has_one_pile() => {
                f.write_str("take is for classic and misere")
            }
            Self::Limit(_) => {
                write!(f, "take is {} to {}", Rules::LIMITS.start(), Rules::LIMITS.end())
            }
            Self::NotATag => write!(f, "use 1-{MAX_TAG} letters, digits or hyphens"),
            Self::LooksLikeACode => f.write_str("that looks like a secret code"),
            Self::UndoOutsidePractice => f.write_str("/undo is for /practice games only"),
            Self::NothingToUndo => f.write_str("you have made no move to take back"),
            Self::NothingToResign => f.write_str("no game is in progress"),
            Self::NoSideGame => f.write_str("you are in your own game already"),
            Self::NoDuelsHere => f.write_str("the console has no duels"),
            Self::NoSuchInvitation => f.write_str("no such invitation is open"),
            Self::OwnInvitation => f.write_str("that code is for your friend"),
            Self::Inviting => f.write_str("your invitation is still open"),
            Self::InADuel => f.write_str("not in a duel; /back leaves it"),
            Self::HintInADuel => f.write_str("there are no hints in a duel"),
            Self::OutOfTurn => f.write_str("it is not your turn"),
        }
    }
}
