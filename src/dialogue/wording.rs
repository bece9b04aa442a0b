//! The longer texts. All are ASCII, and fit 79 columns even with the longest name.

use std::time::Duration;

use super::variants::script;
use crate::game::{Opponent, Variant};
use crate::leave::Leave;
use crate::terminal::Screen;
use crate::visit::Code;

pub(crate) const GOODBYE: &str = "Goodbye!";
pub(super) const STILL_HERE: &str = "Yes, I am here.";
pub(super) const SLOWED: &str =
    "You or your network are sending too fast, so I slow down. Nothing is lost.";
pub(super) const TRY_AGAIN: &str =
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

pub(super) fn write_introduction(screen: &mut Screen, variant: Variant, code: Option<Code>) {
    for text in [TITLE, script(variant).rules, HOST] {
        screen.lines(text);
    }
    if let Some(code) = code {
        screen.line(code_line(code));
    }
    screen.line("");
}

pub(super) fn code_line(code: Code) -> String {
    format!("To continue later, reconnect and type: /resume {code}")
}

pub(super) fn last_call(grace: Duration) -> String {
    let grace = humantime::format_duration(grace);
    format!("The server is shutting down. You have {grace} to finish this game.")
}

/// Why the server ends a session, where that was not the player's own doing.
pub(super) fn explanation(leave: Leave) -> Option<&'static str> {
    match leave {
        Leave::Done | Leave::Quit | Leave::Hangup => None,
        Leave::NameTimeout => Some("The time for giving a name has run out. Come back any time."),
        Leave::IdleTimeout => Some("You have been idle for too long. Come back any time."),
        Leave::Shutdown => Some("The server is shutting down. Please connect again in a moment."),
        Leave::Resumed => {
            Some("Your game has been resumed on another connection, and goes on there.")
        }
        Leave::WrongProtocol => {
            Some("This port is a text game. To play, connect to it with telnet or nc.")
        }
        Leave::Panic => Some("Something went wrong on my side. I am sorry."),
    }
}

pub(super) fn write_opponents(screen: &mut Screen, chosen: Opponent) {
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

pub(super) fn write_variants(screen: &mut Screen, chosen: Variant) {
    screen.line("We can play these games:");
    for variant in Variant::ALL {
        screen.line(format_args!("  {:9}{}", variant.name(), script(variant).about));
    }
    let name = chosen.name();
    screen.line(format_args!("Your next game is {name}. To change, type /variant NAME."));
}
