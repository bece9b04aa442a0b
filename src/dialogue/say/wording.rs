//! What is said outside a game: the introduction, notices and the goodbye.

use std::time::Duration;

use super::variants;
use crate::game::{Opponent, Rules, Variant};
use crate::terminal::{Ending, Leave, Refusal, Screen};
use crate::visit::Code;

pub(crate) const STILL_HERE: &str = "Yes, I am here.";
pub(crate) const TRY_AGAIN: &str =
    "I cannot look that code up right now. Please try again in a moment.";

const TITLE: &str = "\
Taking Stones
=============

This game is based on the Chinese game of Tsyan-shiz.

";

const HOST: &str = "
I am Nimatron: your AI opponent, and also the narrator and scorekeeper.
Type /help for the commands, /variant for other games, or /quit to leave.
";

pub(crate) fn introduction(screen: &mut Screen, variant: Variant, own_code: Option<Code>) {
    screen.lines(TITLE);
    variants::rules(screen, Rules::usual(variant));
    screen.lines(HOST);
    if let Some(own_code) = own_code {
        code(screen, own_code);
    }
    screen.line("");
}

pub(crate) fn code(screen: &mut Screen, code: Code) {
    screen.line(format_args!("To continue later, reconnect and type: /resume {code}"));
}

pub(crate) fn slowed(screen: &mut Screen) {
    screen.line("You or your network are sending too fast, so I slow down. Nothing is lost.");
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
}

pub(crate) fn refuse(screen: &mut Screen, refusal: Refusal) {
    goodbye(screen, Err(refusal));
}

pub(crate) fn opponents(screen: &mut Screen, chosen: Opponent) {
    screen.line("I can play in three ways:");
    for opponent in Opponent::ALL {
        let about = match opponent {
            Opponent::Random => "leaves every move to chance",
            Opponent::Clever => "starts carelessly, but makes no mistake near the end",
            Opponent::Perfect => "never makes a mistake",
        };
        screen.line(format_args!("  {:9}{about}", opponent.name()));
    }
    let name = chosen.name();
    screen.line(format_args!("Your next game is against {name}. To change, type /opponent NAME."));
}
