//! What is said outside the games: the introduction, short notices and the goodbye.

use std::time::Duration;

use super::narrator::playing;
use super::reply::{Reply, Topic};
use super::text::Text;
use super::variants;
use crate::game::{Opponent, Rules, Variant};
use crate::limits::TooManyStudents;
use crate::player::{Activity, Player, Question, Wish};
use crate::terminal::{Ending, Leave};
use crate::text::{Class, Name};
use crate::visit::{Code, Preferences};

pub(super) const TITLE: &str = "\
Taking Stones
=============

";
const ORIGIN: &str = "This game is based on the Chinese game of Tsyan-shiz.\n\n";
const HOST: &str = "
I am Nimatron: your AI opponent, and also the narrator and scorekeeper.
Type /help for the commands, /variant for other games, or /quit to leave.
Type /practice to set up a position, or /invite to play a friend online.
";
pub(super) const SLOWED: &str =
    "You or your network are sending too fast, so I slow down. Nothing is lost.";
pub(super) const GOODBYE: &str = "Goodbye!";

pub(crate) fn introduction(variant: Variant) -> Reply<'static> {
    let mut text = Text::default();
    text.lines(ORIGIN);
    text.append(variants::rules(Rules::usual(variant), None));
    text.lines(HOST);
    Reply::Introduction(text)
}

pub(super) fn code(code: Code) -> String {
    format!("To continue later, reconnect and type: /resume {code}")
}

pub(crate) fn try_again() -> Reply<'static> {
    let line = "I cannot look that code up right now. Please try again in a moment.";
    Reply::Shown(Topic::Busy, Text::of(line))
}

/// For `/pile` before there is a name.
pub(crate) fn first_game(picks: Preferences) -> Reply<'static> {
    Reply::note(playing(picks.variant, picks.opponent).to_string())
}

/// For `/score` before there is a name.
pub(crate) fn score_before_a_name() -> Reply<'static> {
    Reply::note("Score: You 0, Nimatron 0")
}

pub(crate) fn no_code_on_the_console() -> Reply<'static> {
    Reply::note("A game on the console has no code, and ends when you leave.")
}

pub(crate) fn color(on: bool) -> Reply<'static> {
    Reply::note(if on { "Color is on." } else { "Color is off." })
}

pub(crate) fn picture(on: bool) -> Reply<'static> {
    Reply::note(if on { "The picture is on." } else { "The picture is off." })
}

pub(crate) fn line_prompts(on: bool) -> Reply<'static> {
    Reply::note(if on { "Prompts now end their line." } else { "Prompts are now inline." })
}

pub(crate) fn streak_ended_by_renaming() -> Reply<'static> {
    Reply::note("Your streak of wins starts afresh under this name.")
}

pub(crate) fn streak_ended_by_changing(variant: Variant, opponent: Opponent) -> Reply<'static> {
    let variant = variant.name();
    let opponent = opponent.name();
    Reply::note(format!("Leaving that game ends your streak at {variant} against {opponent}."))
}

pub(crate) fn moves_may_be_lost() -> Reply<'static> {
    Reply::note("This is your game as it was last saved. Some moves may have been lost.")
}

pub(crate) fn invitation_withdrawn() -> Reply<'static> {
    Reply::note("Your invitation is withdrawn, so its code no longer works.")
}

pub(crate) fn invitation_expired() -> Reply<'static> {
    Reply::note("The invitation has expired.")
}

/// For a duel that has expired or is damaged, so that nobody can say how it ended.
pub(crate) fn duel_is_gone() -> Reply<'static> {
    Reply::note("The duel is over.")
}

/// Confirms a side game that has been asked for before the name.
pub(crate) fn wish_kept(wish: &Wish) -> Reply<'static> {
    Reply::note(match wish {
        Wish::Join(invitation) => {
            let host = invitation.host.as_str();
            format!("That is an invitation. Give your name, and you will play {host}.")
        }
        Wish::Practice(_) | Wish::Invite(_) => {
            "I will do that as soon as you have given a name.".to_owned()
        }
    })
}

/// For `/class` alone.
pub(crate) fn class(class: Option<&Class>) -> Reply<'static> {
    Reply::note(match class {
        Some(class) => in_class(class),
        None => "You are in no class. To join one, type /class and its tag.".to_owned(),
    })
}

/// For `/class TAG` before the name. `others` is how many of that class are connected.
pub(crate) fn class_kept(class: &Class, others: usize) -> Reply<'static> {
    let tag = class.as_str();
    let mut text = Text::of(format!("You will join class {tag} as soon as you have given a name."));
    text.line(classmates(others));
    Reply::Shown(Topic::Class, text)
}

/// `left` is the class that the player was in until now, if it is another.
pub(crate) fn class_joined(
    class: &Class,
    others: usize,
    left: Option<&Class>,
    marks_stay: bool,
) -> Reply<'static> {
    let mut text = Text::of(in_class(class));
    text.line(classmates(others));
    match left.map(Class::as_str) {
        Some(left) if marks_stay => text.line(format!("Your marks so far stay with class {left}.")),
        Some(left) => text.line(format!("You have left class {left}.")),
        None => {}
    }
    Reply::Shown(Topic::Class, text)
}

/// For a student who enters a class while somebody of the same `name` is connected to it.
pub(crate) fn namesake(name: &Name, is_on_the_page: bool) -> Reply<'static> {
    let name = name.as_str();
    let how =
        if is_on_the_page { "under Menu.".to_owned() } else { format!("like: /name {name} B") };
    let mut text = Text::of(format!("Somebody else here is called {name} too."));
    text.line(format!("To keep your marks apart, add a letter to your name, {how}"));
    Reply::Shown(Topic::Class, text)
}

pub(crate) fn class_refused(class: &Class, limit: TooManyStudents) -> Reply<'static> {
    let tag = class.as_str();
    let mut text = Text::of(format!("You cannot join class {tag} just now."));
    text.line(match limit {
        TooManyStudents::FromThisAddress => {
            "Too many students have joined classes from your network today."
        }
        TooManyStudents::InAll => "Too many students have joined classes on this server today.",
    });
    text.line("Ask your teacher to open Everyone on the class board.");
    text.line(format!("Then enter the class again, with /class {tag}. Your game goes on."));
    Reply::Shown(Topic::Class, text)
}

pub(crate) fn teacher_sees_practice() -> Reply<'static> {
    Reply::note("Your teacher sees your moves and hints in practice too.")
}

fn in_class(class: &Class) -> String {
    format!("You are in class {}.", class.as_str())
}

/// Any tag is a class, so an empty class is the only sign of a slip in the tag.
fn classmates(others: usize) -> String {
    match others {
        0 => "Nobody else in it is here. If your class has begun, check the tag.".to_owned(),
        1 => "1 other is here.".to_owned(),
        _ => format!("{others} others are here."),
    }
}

pub(crate) fn last_call(grace: Duration) -> Reply<'static> {
    let grace = humantime::format_duration(grace);
    Reply::note(format!("The server is shutting down. You have {grace} to finish this game."))
}

/// There is a `player` once a name or a code has been given.
pub(crate) fn goodbye(why: Ending, player: Option<&Player>) -> Reply<'static> {
    let explanation = match why {
        Ok(Leave::Done | Leave::Quit | Leave::CtrlC | Leave::Hangup) => {
            return Reply::Goodbye(why, None);
        }
        Ok(Leave::NameTimeout) => "The time for giving a name has run out. Come back any time.",
        Ok(Leave::IdleTimeout) => idle_for_too_long(player),
        Ok(Leave::Shutdown) => "The server is shutting down. Please connect again in a moment.",
        Ok(Leave::Resumed) => {
            "Your game has been resumed on another connection, and goes on there."
        }
        Ok(Leave::WrongProtocol) => {
            "This port is a text game. To play, connect to it with telnet or nc."
        }
        Ok(Leave::Panic) => "Something went wrong on my side. I am sorry.",
        Err(refusal) => refusal.explanation(),
    };
    Reply::Goodbye(why, Some(explanation))
}

/// A player who was waiting for a friend or a rival is not the one who was idle.
fn idle_for_too_long(player: Option<&Player>) -> &'static str {
    match player.map(|player| (&player.activity, player.question())) {
        Some((Activity::Inviting(_), _)) => {
            "This wait has timed out. Your friend can still join, so come back to see."
        }
        Some((_, Question::Wait)) => {
            "Your friend has kept you waiting for too long. Come back any time."
        }
        _ => "You have been idle for too long. Come back any time.",
    }
}
