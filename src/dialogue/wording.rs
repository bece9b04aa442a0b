//! The longer texts. All are ASCII, and fit 79 columns even with the longest name.

use std::time::Duration;

use crate::game::{Move, Opponent, Slip};
use crate::leave::Leave;
use crate::scores::{Board, Row};
use crate::terminal::Screen;

pub(crate) const NAME_PROMPT: &str = "What is your name? ";
pub(crate) const GOODBYE: &str = "Goodbye!";
pub(super) const STILL_HERE: &str = "Yes, I am here.";
pub(super) const SLOWED: &str = "You are sending too fast, so I will slow down. Nothing is lost.";

const TITLE: &str = "\
Taking Stones
=============

This game comes from China, where it is called Tsyan-shiz.

";

pub(super) const RULES: &str = "\
The rules:
  We each roll two dice, and the higher total goes first.
  Whoever goes first puts 10 to 50 stones in a pile, and takes first.
  We take turns to take 1, 2 or 3 stones.
  Whoever takes the last stone wins.
";

const HOST: &str = "
I am Nimatron: your AI opponent, and also the narrator and scorekeeper.
Type /help for the commands, or /quit to leave.

";

pub(super) fn write_introduction(screen: &mut Screen) {
    for text in [TITLE, RULES, HOST] {
        screen.lines(text);
    }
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

pub(super) fn hint(winning: Option<Move>) -> String {
    match winning {
        Some(Move::Pile(stones)) => format!("Hint: a pile of {stones} can win."),
        Some(Move::Take(_, stones)) => format!("Hint: take {stones}."),
        None => "Hint: there is no winning move here. Hope that I make a mistake.".to_owned(),
    }
}

pub(super) fn write_review(screen: &mut Screen, slips: Option<&[Slip]>) {
    screen.line(match slips {
        None => "There is no finished game to review yet.",
        Some([]) => "In the last game you never let a win go.",
        Some(_) => "In the last game you held a win, and let it go:",
    });
    for &Slip { position, played, better } in slips.unwrap_or_default() {
        let (left, better) = (position.stones(), better.stones());
        screen.line(match played {
            Move::Pile(played) => {
                format!("  You chose a pile of {played}. A pile of {better} keeps the win.")
            }
            Move::Take(_, played) => {
                format!("  With {left} left, you took {played}. Taking {better} keeps the win.")
            }
        });
    }
}

pub(crate) fn tally(opponent: Opponent, board: &Board) -> String {
    let (name, human, nimatron) = (opponent.name(), board.human_wins, board.nimatron_wins);
    format!("All games against {name}: players {human}, Nimatron {nimatron}")
}

/// The name comes last, so that no script's width can upset the columns.
pub(super) fn write_board(screen: &mut Screen, opponent: Opponent, board: &Board) {
    screen.line(tally(opponent, board));
    screen.line(match board.players[..] {
        [] => "Nobody is on this board yet.",
        _ => " # Streak   Wins Losses  Date (UTC)   Name",
    });
    for (rank, row) in (1..).zip(&board.players) {
        let Row { name, wins, losses, best_streak, last_played } = row;
        let day = last_played.to_string();
        screen.line(format_args!(
            "{rank:2} {best_streak:6} {wins:6} {losses:6}  {day:11.10}  {name}"
        ));
    }
}
