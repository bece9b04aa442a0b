//! The commands, and when a line is one.

use super::login::is_login;
use super::pasted::{code_to_join, find_code};
use super::setup::{Defaults, read_setup, variant_named};
use crate::game::{Opponent, Seat, Variant};
use crate::player::Question;
use crate::say::Invalid;
use crate::text::{Class, Name};
use crate::visit::{Code, Form, InvitationCode, Setup};

pub(crate) enum Command {
    Show(Show),
    Set(Setting),
    Act(Action),
    Resume(Code),
    Quit,
}

/// It changes nothing.
#[derive(Clone, Copy)]
pub(crate) enum Show {
    Help,
    HowToPractise,
    Rules,
    Score,
    Pile,
    Top(Option<Variant>, Option<Opponent>),
    Recent,
    Opponents,
    Variants,
    Review,
    Class,
    Code,
}

/// It changes a preference.
#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Variant(Variant),
    Opponent(Opponent),
    Color(bool),
    Picture(bool),
    LinePrompts(bool),
}

/// It changes the visit.
pub(crate) enum Action {
    Hint,
    Resign,
    Practice(Setup),
    Undo,
    Invite(Setup),
    Join(InvitationCode),
    Back,
    Class(Class),
    Name(Name),
}

/// `None` if the line is an answer and not a command.
pub(crate) fn read_command(
    line: &str,
    question: Question,
    defaults: Defaults,
) -> Option<Result<Command, Invalid>> {
    if is_login(line) {
        return Some(Err(Invalid::Login));
    }
    let command = match line.strip_prefix('/') {
        Some(words) => look_up(words, defaults),
        None => without_slash(line, question, defaults),
    };
    let unknown = || line.starts_with('/').then_some(Err(Invalid::UnknownCommand));
    let name_and_class = || {
        let has_both = question == Question::Name && line.to_ascii_lowercase().contains("/class");
        has_both.then_some(Err(Invalid::TagAsName))
    };
    command.or_else(|| pasted(line, question)).or_else(unknown).or_else(name_and_class)
}

fn without_slash(
    line: &str,
    question: Question,
    defaults: Defaults,
) -> Option<Result<Command, Invalid>> {
    let is = |word: &str| line.eq_ignore_ascii_case(word);
    match question {
        Question::Replay | Question::Again => None,
        _ if is("help") || is("?") => Some(Ok(Command::Show(Show::Help))),
        _ if is("quit") || is("exit") => Some(Ok(Command::Quit)),
        // Any other word may be somebody's name.
        Question::Name => class_at_name_prompt(line, defaults),
        _ if !line.starts_with(char::is_alphabetic) => None,
        _ => match look_up(line, defaults)? {
            // `pile a 2` is a move, although `pile` alone is a command.
            Err(Invalid::NotAlone(_)) => None,
            // `Invite a friend to type: /join K7M2Q` only happens to start like a command.
            Err(_) if find_code(line).is_some() => None,
            command => Some(command),
        },
    }
}

/// `class 9c`, as a student copies it from the wall.
fn class_at_name_prompt(line: &str, defaults: Defaults) -> Option<Result<Command, Invalid>> {
    let (_, tag) = line.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("class"))?;
    match with_words("class", tag, defaults)? {
        Err(Invalid::NotATag) => tag.contains(char::is_numeric).then_some(Err(Invalid::TagAsName)),
        command => Some(command),
    }
}

/// A code or a link in the line stands for the command that takes it.
fn pasted(line: &str, question: Question) -> Option<Result<Command, Invalid>> {
    Some(match find_code(line)? {
        Form::Invitation(_) if matches!(question, Question::Replay | Question::Again) => {
            Err(Invalid::InvitationWithoutJoin)
        }
        form => command_for(form),
    })
}

fn command_for(form: Form) -> Result<Command, Invalid> {
    match form {
        Form::Invitation(code) => Ok(Command::Act(Action::Join(code))),
        Form::Code(code) => Ok(Command::Resume(code)),
        Form::Slip => Err(Invalid::NearlyACode),
        Form::Key => Err(Invalid::TeachersKey),
    }
}

/// `None` if the first word is no command's.
fn look_up(words: &str, defaults: Defaults) -> Option<Result<Command, Invalid>> {
    let (word, typed) = words.split_once(' ').unwrap_or((words, ""));
    let word = word.to_ascii_lowercase();
    match (alone(&word, defaults), typed) {
        (_, "") if word == "invite" && defaults.duel.is_some() => Some(Err(Invalid::InviteInADuel)),
        (Some(command), "") => Some(Ok(command)),
        (Some(_), _) => with_words(&word, typed, defaults).or(Some(Err(Invalid::NotAlone(word)))),
        (None, _) => with_words(&word, typed, defaults),
    }
}

/// What a command means with nothing after it.
fn alone(word: &str, defaults: Defaults) -> Option<Command> {
    Some(match word {
        "help" => Command::Show(Show::Help),
        "rules" => Command::Show(Show::Rules),
        "score" => Command::Show(Show::Score),
        "pile" => Command::Show(Show::Pile),
        "top" => Command::Show(Show::Top(None, None)),
        "recent" => Command::Show(Show::Recent),
        "review" => Command::Show(Show::Review),
        "opponent" => Command::Show(Show::Opponents),
        "variant" => Command::Show(Show::Variants),
        "resume" => Command::Show(Show::Code),
        "class" => Command::Show(Show::Class),
        // The verb is spelled both ways.
        "practice" | "practise" => Command::Show(Show::HowToPractise),
        "invite" => Command::Act(Action::Invite(Setup::Usual(defaults.picked, Seat::Host))),
        "hint" => Command::Act(Action::Hint),
        "resign" => Command::Act(Action::Resign),
        "undo" => Command::Act(Action::Undo),
        "back" => Command::Act(Action::Back),
        "quit" => Command::Quit,
        _ => return None,
    })
}

/// What a command means with `typed` after it.
fn with_words(word: &str, typed: &str, defaults: Defaults) -> Option<Result<Command, Invalid>> {
    let rest = &typed.to_ascii_lowercase();
    let switch = |[on, off]: [&str; 2], usage| match rest {
        _ if rest == on || rest == off => Ok(rest == on),
        _ => Err(Invalid::Usage(usage)),
    };
    let set = |setting: Result<Setting, Invalid>| setting.map(Command::Set);
    let act = |action: Result<Action, Invalid>| action.map(Command::Act);
    Some(match word {
        "top" => board(rest).map(Command::Show),
        "opponent" => {
            set(Opponent::named(rest).map(Setting::Opponent).ok_or(Invalid::UnknownOpponent))
        }
        "variant" => set(variant_named(rest).map(Setting::Variant).ok_or(Invalid::UnknownVariant)),
        "color" => set(switch(["on", "off"], "/color on|off").map(Setting::Color)),
        "picture" => set(switch(["on", "off"], "/picture on|off").map(Setting::Picture)),
        "prompts" => {
            set(switch(["line", "inline"], "/prompts line|inline").map(Setting::LinePrompts))
        }
        "invite" if matches!(find_code(rest), Some(Form::Invitation(_))) => {
            Err(Invalid::InvitationWithoutJoin)
        }
        "resume" => resumed(rest).map(Command::Resume).ok_or(Invalid::NoSuchCode),
        "practice" | "practise" => {
            let defaults = Defaults { duel: None, ..defaults };
            act(read_setup("/practice", rest, defaults).map(Action::Practice))
        }
        "invite" => act(read_setup("/invite", rest, defaults).map(Action::Invite)),
        "join" if rest.is_empty() => Err(Invalid::Usage("/join CODE")),
        "join" => joined(rest).map_or(Err(Invalid::NoSuchInvitation), command_for),
        "name" if rest.is_empty() => Err(Invalid::Usage("/name NAME")),
        // Either command would put the code in the log and on the boards.
        "name" | "class" if Code::is_among_words(rest) => Err(Invalid::SecretCode),
        "name" => act(Name::parse(typed).map(Action::Name).map_err(Invalid::Name)),
        "class" => act(Class::parse(rest).map(Action::Class).ok_or(Invalid::NotATag)),
        _ => return None,
    })
}

/// The code itself, or a pasted line that has it.
fn resumed(words: &str) -> Option<Code> {
    Code::parse(words).or_else(|| match find_code(words) {
        Some(Form::Code(code)) => Some(code),
        _ => None,
    })
}

/// A link or a pasted line that has the code, or else the code itself and whatever follows it.
fn joined(words: &str) -> Option<Form> {
    let at_start = code_to_join(words);
    match (at_start, find_code(words)) {
        (Some(Form::Code(_) | Form::Key), _) | (_, None | Some(Form::Slip)) => at_start,
        (_, anywhere) => anywhere,
    }
}

/// A variant, an opponent, or both.
fn board(words: &str) -> Result<Show, Invalid> {
    let mut variant = None;
    let mut opponent = None;
    for word in words.split_whitespace() {
        match variant_named(word) {
            Some(named) => variant = Some(named),
            None => opponent = Some(Opponent::named(word).ok_or(Invalid::UnknownBoard)?),
        }
    }
    Ok(Show::Top(variant, opponent))
}
