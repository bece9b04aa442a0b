//! The commands, and when a line is one.

use super::answers::offered_code;
use super::setup::{read_setup, variant_named};
use crate::dialogue::say::{Invalid, Question};
use crate::game::{Opponent, Variant};
use crate::text::{Class, Name};
use crate::visit::{Code, Invitation, Setup};

pub(crate) enum Command {
    Show(Show),
    Act(Box<Action>),
}

/// It only shows or picks something, or leaves. So it works without a name too.
#[derive(Clone, Copy)]
pub(crate) enum Show {
    Help,
    HowToPractise,
    Rules,
    Score,
    Pile,
    Top(Option<Variant>, Option<Opponent>),
    Recent,
    Opponent(Option<Opponent>),
    Variant(Option<Variant>),
    Review,
    Class,
    Color(bool),
    Picture(bool),
    LinePrompts(bool),
    Code,
    Quit,
}

impl Show {
    /// Tells the page how to present the reply.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Help | Self::HowToPractise | Self::Opponent(None) | Self::Variant(None) => "help",
            Self::Rules => "rules",
            Self::Top(..) => "top",
            Self::Recent => "recent",
            Self::Review => "review",
            Self::Code => "code",
            _ => "other",
        }
    }
}

/// It changes the visit.
pub(crate) enum Action {
    Hint,
    Resign,
    Practice(Setup),
    Undo,
    Invite(Setup),
    Join(Invitation),
    Back,
    Class(Class),
    Name(Name),
}

/// `None` if the line is an answer rather than a command. `picked` is the default variant.
pub(crate) fn read_command(
    line: &str,
    question: Question,
    picked: Variant,
) -> Option<Result<Command, Invalid>> {
    if question == Question::Name && offered_code(line).is_some() {
        return None;
    }
    if let Some(words) = line.strip_prefix('/') {
        return Some(look_up(words, picked));
    }
    let is = |word: &str| line.eq_ignore_ascii_case(word);
    match question {
        Question::Replay | Question::Again => None,
        _ if is("help") || is("?") => Some(Ok(Command::Show(Show::Help))),
        _ if is("quit") || is("exit") => Some(Ok(Command::Show(Show::Quit))),
        // Any other word may be somebody's name. But an invitation must not reach the log as one.
        Question::Name => {
            Invitation::after_join(line).map(|it| Ok(Command::Act(Box::new(Action::Join(it)))))
        }
        _ if !line.starts_with(char::is_alphabetic) => None,
        _ => Some(look_up(line, picked)).filter(|it| !matches!(it, Err(Invalid::UnknownCommand))),
    }
}

fn look_up(words: &str, picked: Variant) -> Result<Command, Invalid> {
    let lower = words.to_ascii_lowercase();
    let (word, rest) = lower.split_once(' ').unwrap_or((&lower, ""));
    let (show, act) = (|show| Ok(Command::Show(show)), |action| Ok(Command::Act(Box::new(action))));
    let alone = |command| if rest.is_empty() { command } else { Err(Invalid::NotAlone) };
    let either = |[on, off]: [&str; 2], usage| match rest {
        _ if rest == on || rest == off => Ok(rest == on),
        _ => Err(Invalid::Usage(usage)),
    };
    match (word, rest) {
        ("help", _) => alone(show(Show::Help)),
        ("rules", _) => alone(show(Show::Rules)),
        ("score", _) => alone(show(Show::Score)),
        ("pile", _) => alone(show(Show::Pile)),
        ("recent", _) => alone(show(Show::Recent)),
        ("review", _) => alone(show(Show::Review)),
        ("quit", _) => alone(show(Show::Quit)),
        ("hint", _) => alone(act(Action::Hint)),
        ("resign", _) => alone(act(Action::Resign)),
        ("undo", _) => alone(act(Action::Undo)),
        ("back", _) => alone(act(Action::Back)),
        ("top", _) => show(board(rest)?),
        ("opponent", "") => show(Show::Opponent(None)),
        ("opponent", _) => {
            show(Show::Opponent(Some(Opponent::named(rest).ok_or(Invalid::UnknownOpponent)?)))
        }
        ("variant", "") => show(Show::Variant(None)),
        ("variant", _) => {
            show(Show::Variant(Some(variant_named(rest).ok_or(Invalid::UnknownVariant)?)))
        }
        ("color", _) => show(Show::Color(either(["on", "off"], "/color on|off")?)),
        ("picture", _) => show(Show::Picture(either(["on", "off"], "/picture on|off")?)),
        ("prompts", _) => {
            show(Show::LinePrompts(either(["line", "inline"], "/prompts line|inline")?))
        }
        ("resume", "") => show(Show::Code),
        ("resume", _) => Err(Invalid::LateCode),
        // The verb is spelled both ways.
        ("practice" | "practise", "") => show(Show::HowToPractise),
        ("practice" | "practise", _) => {
            act(Action::Practice(read_setup(rest, picked, "/practice 7 take 2 second")?))
        }
        ("invite", "") => act(Action::Invite(Setup::Usual(picked))),
        ("invite", _) => act(Action::Invite(read_setup(rest, picked, "/invite 7 take 2 second")?)),
        ("join", "") => Err(Invalid::Usage("/join CODE")),
        ("join", _) => {
            let in_a_link = || Invitation::after_join(rest);
            act(Action::Join(
                Invitation::parse(rest).or_else(in_a_link).ok_or(Invalid::NoSuchInvitation)?,
            ))
        }
        ("class", "") => show(Show::Class),
        ("name", "") => Err(Invalid::Usage("/name NAME")),
        // Both would put it in the log and on the boards. A tag like `year7-maths` resembles one.
        ("name", _) if Code::find(rest).is_some() => Err(Invalid::LooksLikeACode),
        ("class", _) if Code::is_in(rest) => Err(Invalid::LooksLikeACode),
        ("class", _) => act(Action::Class(Class::parse(rest).ok_or(Invalid::NotATag)?)),
        ("name", _) => {
            act(Action::Name(Name::parse(&words[word.len() + 1..]).map_err(Invalid::Name)?))
        }
        _ => Err(Invalid::UnknownCommand),
    }
}

/// A variant, an opponent, both or neither.
fn board(words: &str) -> Result<Show, Invalid> {
    let (mut variant, mut opponent) = (None, None);
    for word in words.split_whitespace() {
        match variant_named(word) {
            Some(named) => variant = Some(named),
            None => opponent = Some(Opponent::named(word).ok_or(Invalid::UnknownOpponent)?),
        }
    }
    Ok(Show::Top(variant, opponent))
}
