//! What is said outside a game: the introduction, notices and the goodbye.

use std::time::Duration;

use super::{help, variants};
use crate::game::{Opponent, Rules, Variant};
use crate::terminal::{Ending, Leave, Refusal, Screen};
use crate::text::Class;
use crate::visit::Code;

pub(crate) const STILL_HERE: &str = "Yes, I am here.";

const TITLE: &str = "\
Taking Stones
=============

";
const ORIGIN: &str = "This game is based on the Chinese game of Tsyan-shiz.\n\n";

const HOST: &str = "
I am Nimatron: your AI opponent, and also the narrator and scorekeeper.
Type /help for the commands, /variant for other games, or /quit to leave.
Type /practice to set up a position, or /invite to play a friend online.
";

pub(crate) fn introduction(screen: &mut Screen, variant: Variant) {
    screen.lines(if screen.is_page() { "" } else { TITLE });
    screen.lines(ORIGIN);
    variants::rules(screen, Rules::usual(variant), None);
    screen.lines(HOST);
}

pub(crate) fn try_again(screen: &mut Screen) {
    screen.line("I cannot look that code up right now. Please try again in a moment.");
    screen.reply_to("busy");
}

pub(crate) fn class(screen: &mut Screen, class: Option<&Class>) {
    match class {
        Some(class) => screen.line(format_args!("You are in class {}.", class.as_str())),
        None => screen.line("You are in no class. To join one, type /class and its tag."),
    }
    screen.reply_to("other");
}

pub(crate) fn code(screen: &mut Screen, code: Code) {
    screen.line(format_args!("To continue later, reconnect and type: /resume {code}"));
}

pub(crate) fn slowed(screen: &mut Screen) {
    screen.line("You or your network are sending too fast, so I slow down. Nothing is lost.");
    screen.message((), None);
}

pub(crate) fn last_call(grace: Duration) -> String {
    let grace = humantime::format_duration(grace);
    format!("The server is shutting down. You have {grace} to finish this game.")
}

/// With the reason, where that was not the player's own doing.
pub(crate) fn goodbye(screen: &mut Screen, why: Ending) {
    screen.lines(match why {
        Ok(Leave::Done | Leave::Quit | Leave::Hangup) => "",
        Ok(Leave::NameTimeout) => "The time for giving a name has run out. Come back any time.",
        Ok(Leave::IdleTimeout) => "You have been idle for too long. Come back any time.",
        Ok(Leave::Shutdown) => "The server is shutting down. Please connect again in a moment.",
        Ok(Leave::Resumed) => {
            "Your game has been resumed on another connection, and goes on there."
        }
        Ok(Leave::WrongProtocol) => {
            "This port is a text game. To play, connect to it with telnet or nc."
        }
        Ok(Leave::Panic) => "Something went wrong on my side. I am sorry.",
        Err(refusal) => refusal.explanation(),
    });
    screen.line("Goodbye!");
    screen.message((), Some(why.map_or_else(Refusal::label, Leave::label)));
}

pub(crate) fn refuse(screen: &mut Screen, refusal: Refusal) {
    goodbye(screen, Err(refusal));
}

pub(super) fn about(opponent: Opponent) -> &'static str {
    match opponent {
        Opponent::Random => "leaves every move to chance",
        Opponent::Clever => "starts carelessly, but makes no mistake near the end",
        Opponent::Perfect => "never makes a mistake",
    }
}

pub(crate) fn opponents(screen: &mut Screen, chosen: Opponent) {
    screen.line("I can play in three ways:");
    help::list(
        screen,
        ["Opponent", "How it plays"],
        7,
        Opponent::ALL.map(|it| [it.name(), about(it)]),
    );
    let name = chosen.name();
    screen.line(format_args!("Your next game is against {name}. To change, type /opponent NAME."));
}
