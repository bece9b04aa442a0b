//! Why a line is refused, and the advice that follows. The advice is about what the player tried.

use super::questions::allowed;
use crate::game::{Rules, Variant};
use crate::player::Forbidden::{
    self, DuringADuel, DuringADuelsGame, HintInADuel, NoGameInProgress, NoSideGame, NothingToUndo,
    UndoOutsidePractice, WhileInviting,
};
use crate::player::Question;
use crate::terminal::MAX_LINE;
use crate::text::{BadName, MAX_TAG, Name};

/// In characters. With this many, the refusal of any number or move still fits one line.
const LONGEST_QUOTED: usize = 6;
const BACK_TO_A_DUEL: &str = "\
If you were in that duel, type /resume and the code from your last connection.
If not, ask for a new invitation";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Invalid {
    NotUtf8,
    LongLine,
    Name(BadName),
    /// With what was typed.
    NotANumber(String),
    /// With what was typed.
    NotAMove(String),
    NotYesOrNo,
    OutOfTurn,
    /// The rival resigned just before the line came.
    GameJustEnded,
    /// The rival left just before the line came.
    DuelJustEnded,

    NoSuchCode,
    NearlyACode,
    /// A visit's code, when the present visit has made a move or is in a duel.
    LateCode,
    /// The code that this connection was given, in place of an earlier connection's.
    OwnCode,
    /// The page has come back by itself, but another connection has resumed the visit since.
    ResumedElsewhere,
    /// A visit's code or the teacher's key, in the text of `/name` or `/class`.
    SecretCode,
    TeachersKey,
    /// A MUD client's login line, which holds a password.
    Login,
    NoSuchInvitation,
    OwnInvitation,
    InvitationWithoutJoin,
    NoDuelsHere,
    /// `/invite` with no set-up, between two games of a duel.
    InviteInADuel,
    TooManyChanges,
    /// The rival changed the next game just before the player's Y came.
    NextGameJustChanged,

    UnknownCommand,
    UnknownOpponent,
    UnknownVariant,
    UnknownBoard,
    /// With the command, which takes no words after it.
    NotAlone(String),
    /// With the way to type the command.
    Usage(&'static str),
    /// With the command, `/practice` or `/invite`, and the variant that its words were read for.
    Setup(&'static str, Variant, BadSetup),
    NotATag,
    /// A class's tag, alone or beside a name, where only a name belongs.
    TagAsName,
    /// A first `/name` late in a lesson, with the name that the marks have.
    MarksOf(Name),
    Forbidden(Forbidden),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BadSetup {
    Words,
    Piles,
    NoPiles,
    Limit,
}

impl Invalid {
    /// The sentence that says what is wrong. Its start is a fixed line.
    pub(super) fn fault(&self, question: Question) -> String {
        let fault = match self {
            Self::NotUtf8 if question == Question::Name => "UTF-8 needed; try without accents",
            Self::NotUtf8 => "UTF-8 needed",
            Self::LongLine => &format!("the line is over {MAX_LINE} bytes"),
            Self::Name(BadName::NoLetter) => "a name needs a letter",
            Self::Name(BadName::TooLong) => "that name is too long",
            Self::Name(BadName::Unprintable) => "I cannot print that name",
            Self::Name(BadName::Reserved) => "that name is mine",
            Self::NotANumber(typed) => &(quoted(typed) + "not a number that the rules allow"),
            Self::NotAMove(typed) => &(quoted(typed) + "not a legal move"),
            Self::NotYesOrNo => "not one of the two answers",
            Self::OutOfTurn => "it is not your turn",
            Self::GameJustEnded => "the game has just ended",
            Self::DuelJustEnded => "the duel has just ended",
            Self::NoSuchCode => "no such code, or it has expired",
            Self::NearlyACode => "no such code, though that looks like one",
            Self::LateCode => "a code goes at the name prompt",
            Self::OwnCode if question == Question::Name => {
                "no such code yet, for that one is this connection's own"
            }
            Self::OwnCode => "that code is this connection's own",
            Self::ResumedElsewhere => "that game has been resumed on another connection",
            Self::SecretCode => "that looks like a secret code",
            Self::TeachersKey => "that looks like the teacher's key, which is for the board",
            Self::Login => "there are no passwords here",
            Self::NoSuchInvitation => "no such invitation is open",
            Self::OwnInvitation => "that code is for your friend",
            Self::InvitationWithoutJoin => "an invitation needs /join before it",
            Self::NoDuelsHere => "the console has no duels",
            Self::InviteInADuel => "you are in a duel already",
            Self::TooManyChanges => "the next game has been changed too often",
            Self::NextGameJustChanged => "the next game has just been changed",
            Self::TagAsName => "that looks like a class's tag",
            Self::MarksOf(name) => &format!("this lesson's marks here belong to {}", name.as_str()),
            Self::UnknownCommand => "no such command; see /help",
            Self::UnknownOpponent => "no such opponent; see /opponent",
            Self::UnknownVariant => "no such variant; see /variant",
            Self::UnknownBoard => "no such board; try /top rows perfect",
            Self::NotAlone(command) => &format!("that command stands alone; try /{command}"),
            Self::Usage(usage) => &format!("try {usage}"),
            Self::Setup(_, variant, bad) => &setup_fault(*variant, *bad),
            Self::NotATag => &format!("a tag is 1-{MAX_TAG} letters, digits or hyphens"),
            Self::Forbidden(HintInADuel) => "there are no hints in a duel",
            Self::Forbidden(UndoOutsidePractice) => "/undo is for /practice games only",
            Self::Forbidden(NothingToUndo) => "you have made no move to take back",
            Self::Forbidden(NoGameInProgress) => "no game is in progress",
            Self::Forbidden(NoSideGame) => "you are in your own game already",
            Self::Forbidden(WhileInviting) => "your invitation is still open",
            Self::Forbidden(DuringADuel | DuringADuelsGame) => "that cannot be done during a duel",
        };
        format!("That is invalid: {fault}.")
    }

    /// What to do instead, while `question` is open. There is none if the fault says it already.
    /// It has line breaks only to fit a terminal.
    pub(super) fn advice(&self, question: Question) -> Option<String> {
        let at_name_prompt = question == Question::Name;
        let advice = match self {
            Self::Name(_) if !at_name_prompt => {
                &format!("Type /name and {}", allowed(Question::Name))
            }
            Self::Login if at_name_prompt => {
                "Type only a name. If that was your name, type /name before it"
            }
            Self::NotUtf8
            | Self::TeachersKey
            | Self::Login
            | Self::LongLine
            | Self::Name(_)
            | Self::NotANumber(_)
            | Self::NotAMove(_)
            | Self::NotYesOrNo
            | Self::OutOfTurn
            | Self::GameJustEnded
            | Self::DuelJustEnded
            | Self::NextGameJustChanged
            | Self::Forbidden(NoGameInProgress) => &format!("Type {}", allowed(question)),
            Self::InvitationWithoutJoin
                if matches!(question, Question::Replay | Question::Again) =>
            {
                "Or type Y or N"
            }
            Self::NoSuchCode | Self::NearlyACode if !at_name_prompt => "Check the code",
            Self::NoSuchCode => "Check it, or type a name",
            Self::OwnCode => {
                "To get an earlier game back, give the code from the earlier connection"
            }
            Self::NearlyACode => "Check the code. If it is your name, type /name before it",
            Self::LateCode => "To get there, connect again, and give the code in place of a name",
            Self::ResumedElsewhere => "Resume it again to play it here",
            Self::SecretCode => "Choose something else",
            // A new invitation would end the duel that a dropped player is trying to get back to.
            Self::NoSuchInvitation if at_name_prompt => {
                &format!("{BACK_TO_A_DUEL}. If that was your name, type /name before it")
            }
            Self::NoSuchInvitation => BACK_TO_A_DUEL,
            Self::OwnInvitation => "Send it to them, and wait",
            Self::InviteInADuel => {
                "To change the next game, add a set-up, like /invite 13 or /invite rows.\n\
                 To invite somebody else, first end this duel with /back"
            }
            Self::TooManyChanges => "Play it as it is, or /back",
            Self::TagAsName => {
                "To join a class, type /class and its tag, on a line of their own.\n\
                 Then type your name. If that was your name, type /name before it"
            }
            Self::MarksOf(_) => {
                "If you are somebody else, type /quit and connect again.\n\
                 If they are your marks, type the same line again to change the name"
            }
            Self::NoDuelsHere => "Connect to a server to play a friend",
            Self::InvitationWithoutJoin
            | Self::UnknownCommand
            | Self::UnknownOpponent
            | Self::UnknownVariant
            | Self::UnknownBoard
            | Self::NotAlone(_)
            | Self::Usage(_)
            | Self::NotATag
            | Self::Forbidden(UndoOutsidePractice | NothingToUndo) => return None,
            Self::Setup(command, variant, _) => &format!("Try {command} {}", example(*variant)),
            Self::Forbidden(HintInADuel) => "Try /review afterwards",
            Self::Forbidden(NoSideGame) => "To leave, type /quit",
            Self::Forbidden(WhileInviting) => "Type /back to withdraw it",
            Self::Forbidden(DuringADuel) => "/back ends the duel",
            Self::Forbidden(DuringADuelsGame) => "Finish the game, or /back",
        };
        Some(format!("{advice}."))
    }
}

/// A player cannot always see what we got: a `3` typed during the rival's turn is still in the
/// line when a `2` follows it at the next prompt.
fn quoted(typed: &str) -> String {
    let is_printable = |c: char| c.is_ascii_graphic() || c == ' ' || c.is_alphanumeric();
    let is_short = (1..=LONGEST_QUOTED).contains(&typed.chars().count());
    if is_short && typed.chars().all(is_printable) {
        format!("\"{typed}\" is ")
    } else {
        String::new()
    }
}

fn setup_fault(variant: Variant, bad: BadSetup) -> String {
    match bad {
        BadSetup::Words => "I cannot read that set-up".to_owned(),
        BadSetup::NoPiles => "that needs the stones too".to_owned(),
        BadSetup::Piles => {
            let (counts, largest) = variant.bounds();
            let piles = match counts.into_inner() {
                (1, 1) => "1 pile".to_owned(),
                (least, most) if least == most => format!("{most} piles"),
                (least, most) => format!("{least} to {most} piles"),
            };
            format!("{} has {piles} of 1 to {largest}", variant.name())
        }
        BadSetup::Limit if variant.has_one_pile() => {
            format!("take is {} to {}", Rules::LIMITS.start(), Rules::LIMITS.end())
        }
        BadSetup::Limit => "take is for classic and misere".to_owned(),
    }
}

fn example(variant: Variant) -> &'static str {
    match variant {
        Variant::Classic => "7 take 2 second",
        Variant::Misere => "misere 7 take 2",
        Variant::Wythoff => "wythoff 9 14",
        Variant::Rows => "rows 3 4 5",
    }
}
