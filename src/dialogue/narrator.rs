//! Puts the game on the player's screen, as the visit's preferences ask. These are the fixed lines.

use std::fmt::{self, Display};

use super::event::Event;
use super::question::Question;
use crate::game::{Move, Player, Position};
use crate::terminal::Screen;
use crate::visit::Visit;

const GREEN: u8 = 32;
const YELLOW: u8 = 33;
const MAGENTA: u8 = 35;
const CYAN: u8 = 36;

const LARGEST_PILE: &str = "ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo";

pub(super) struct Narrator<'a> {
    pub(super) screen: &'a mut Screen,
    pub(super) visit: &'a Visit,
}

impl<'a> Narrator<'a> {
    pub(super) fn event(&mut self, event: Event) {
        match event {
            Event::Welcome => {
                let name = self.name(Player::Human);
                self.screen.line(format_args!("Welcome {name} to the game of Taking Stones."));
            }
            Event::Rolled(player, roll) => {
                let (name, total) = (self.name(player), roll.total());
                let [first, second] = roll.dice().map(|die| self.paint(YELLOW, die));
                self.screen.line(format_args!("{name} rolls {first} and {second}, for {total}."));
            }
            Event::Tie => self.screen.line("A tie. We roll again."),
            Event::Starts(player) => {
                self.screen.line(format_args!("{} goes first.", self.name(player)));
            }
            Event::Played(player, played, left) => self.played(player, played, left),
            Event::Won(outcome) => {
                let winner = self.name(outcome.winner);
                self.screen.line(format_args!("Congratulations, {winner}! Well played."));
                self.score();
            }
        }
    }

    fn played(&mut self, player: Player, played: Move, left: Position) {
        let name = self.name(player);
        match played {
            Move::Pile(stones) => {
                self.screen.line(format_args!("{name} puts {stones} stones in the pile."));
            }
            Move::Take(_, took) => {
                let (stones, left) = (if took == 1 { "stone" } else { "stones" }, left.stones());
                self.screen.line(format_args!("{name} takes {took} {stones}, leaving {left}."));
            }
        }
    }

    pub(super) fn score(&mut self) {
        let ([human, nimatron], score) = (Player::BOTH.map(|it| self.name(it)), self.visit.score);
        self.screen
            .line(format_args!("Score: {human} {}, {nimatron} {}", score.wins, score.losses));
    }

    pub(super) fn picture(&mut self, position: Position) {
        if self.visit.preferences.picture {
            for &stones in position.piles() {
                self.screen.line(format_args!("  {}", self.stones(stones)));
            }
        }
    }

    pub(super) fn prompt(&mut self, question: Question) {
        self.screen.prompt(question, self.visit.preferences.line_prompts);
    }

    fn stones(&self, stones: u8) -> Painted<&'static str> {
        let gaps = stones.saturating_sub(1) / 5;
        self.paint(GREEN, LARGEST_PILE.get(..usize::from(stones + gaps)).unwrap_or(LARGEST_PILE))
    }

    fn name(&self, player: Player) -> Painted<&'a str> {
        match player {
            Player::Human => self.paint(CYAN, self.visit.name.as_str()),
            Player::Nimatron => self.paint(MAGENTA, "Nimatron"),
        }
    }

    fn paint<T>(&self, color: u8, text: T) -> Painted<T> {
        Painted { color: self.visit.preferences.color.then_some(color), text }
    }
}

struct Painted<T> {
    color: Option<u8>,
    text: T,
}

impl<T: Display> Display for Painted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.color {
            Some(color) => write!(f, "\x1b[{color}m{}\x1b[0m", self.text),
            None => self.text.fmt(f),
        }
    }
}
