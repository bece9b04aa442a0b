//! The commands: one table both parses them and lists them for `/help`.

use crate::dialogue::say::{Invalid, Question};
use crate::game::{Opponent, Variant};
use crate::terminal::Screen;
use crate::visit::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Help,
    Rules,
    Score,
    Pile,
    Top(Option<Opponent>),
    Recent,
    Opponent(Option<Opponent>),
    Variant(Option<Variant>),
    Hint,
    Review,
    Color(bool),
    Picture(bool),
    LinePrompts(bool),
    ShowCode,
    Quit,
}

/// What may follow a command's word, and how that makes the command.
enum Takes {
    Nothing(Command),
    AnyOpponent(fn(Option<Opponent>) -> Command),
    AnyVariant(fn(Option<Variant>) -> Command),
    /// A code is an answer to the name prompt, and no command anywhere else.
    AnyCode(Command),
    /// The word for `true`, a bar, and the word for `false`.
    Either(&'static str, fn(bool) -> Command),
}

use Takes::{AnyCode, AnyOpponent, AnyVariant, Either, Nothing};

const COMMANDS: [(&str, Takes, &str); 15] = [
    ("help", Nothing(Command::Help), "show this list"),
    ("rules", Nothing(Command::Rules), "show the rules"),
    ("score", Nothing(Command::Score), "show the score between us"),
    ("pile", Nothing(Command::Pile), "show the game and the stones that are left"),
    ("top", AnyOpponent(Command::Top), "show the all-time tally and the best ten"),
    ("recent", Nothing(Command::Recent), "show the best runs of the last hour"),
    ("opponent", AnyOpponent(Command::Opponent), "list the opponents, or pick one"),
    ("variant", AnyVariant(Command::Variant), "list the games, or pick one"),
    ("hint", Nothing(Command::Hint), "get a move, then the reason (it ends your streak)"),
    ("review", Nothing(Command::Review), "see where the last game could have gone better"),
    ("color", Either("on|off", Command::Color), "color the stones, the dice and our names"),
    ("picture", Either("on|off", Command::Picture), "draw the pile (off suits a screen reader)"),
    (
        "prompts",
        Either("line|inline", Command::LinePrompts),
        "end each prompt with a newline, or not",
    ),
    ("resume", AnyCode(Command::ShowCode), "show your code, or give one in place of a name"),
    ("quit", Nothing(Command::Quit), "leave"),
];

impl Takes {
    fn usage(&self) -> &'static str {
        match self {
            Nothing(_) => "",
            AnyOpponent(_) => "[OPPONENT]",
            AnyVariant(_) => "[NAME]",
            AnyCode(_) => "[CODE]",
            Either(words, _) => words,
        }
    }
}

/// `None` if the line is an answer rather than a command.
pub(crate) fn read_command(line: &str, question: Question) -> Option<Result<Command, Invalid>> {
    if question == Question::Name && offered_code(line).is_some() {
        return None;
    }
    if let Some(words) = line.strip_prefix('/') {
        return Some(look_up(&words.to_ascii_lowercase()));
    }
    let is = |word: &str| line.eq_ignore_ascii_case(word);
    match question {
        Question::Replay => None,
        _ if is("help") || is("?") => Some(Ok(Command::Help)),
        _ if is("quit") || is("exit") => Some(Ok(Command::Quit)),
        // Any other word may be somebody's name.
        Question::Name => None,
        Question::Turn(_) if !line.starts_with(char::is_alphabetic) => None,
        Question::Turn(_) => Some(look_up(&line.to_ascii_lowercase()))
            .filter(|it| *it != Err(Invalid::UnknownCommand)),
    }
}

/// `None` unless the line asks to resume. Without the slash, it takes a well-formed code to do that.
pub(super) fn offered_code(line: &str) -> Option<Result<Code, Invalid>> {
    let (word, code) = line.split_once(' ')?;
    if word.eq_ignore_ascii_case("/resume") {
        return Some(Code::parse(code).ok_or(Invalid::NoSuchCode));
    }
    Code::parse(code).filter(|_| word.eq_ignore_ascii_case("resume")).map(Ok)
}

fn look_up(words: &str) -> Result<Command, Invalid> {
    let (word, argument) = words.split_once(' ').unwrap_or((words, ""));
    let (command, takes, _) =
        COMMANDS.iter().find(|(command, ..)| *command == word).ok_or(Invalid::UnknownCommand)?;
    let misuse = Invalid::Usage { command, argument: takes.usage() };
    match (takes, argument) {
        (Nothing(command) | AnyCode(command), "") => Ok(*command),
        (Nothing(_), _) => Err(misuse),
        (AnyCode(_), _) => Err(Invalid::LateCode),
        (AnyOpponent(make), "") => Ok(make(None)),
        (AnyOpponent(make), name) => {
            Opponent::named(name).map(Some).map(make).ok_or(Invalid::UnknownOpponent)
        }
        (AnyVariant(make), "") => Ok(make(None)),
        (AnyVariant(make), name) => {
            // French spells it misère.
            Variant::named(&name.replace(['è', 'È'], "e"))
                .map(Some)
                .map(make)
                .ok_or(Invalid::UnknownVariant)
        }
        (Either(words, make), _) => {
            let position = words.split('|').position(|word| word == argument);
            position.map(|position| make(position == 0)).ok_or(misuse)
        }
    }
}

pub(crate) fn help(screen: &mut Screen) {
    screen.line("These work at every prompt:");
    for (command, takes, help) in &COMMANDS {
        screen.line(format_args!("  {:22}{help}", format!("/{command} {}", takes.usage())));
    }
}

#[cfg(test)]
pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(word, ..)| *word)
}
