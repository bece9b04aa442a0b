//! Puts the game on the player's screen, as the visit's preferences ask. These are the fixed lines.

use std::fmt::{self, Display};

use super::event::Event;
use super::notation::{piles, said};
use super::question::Question;
use super::wording::code_line;
use crate::game::{Move, Player, Position};
use crate::terminal::Screen;
use crate::visit::{Code, Visit};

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
            Event::SetOut(position) => {
                let nimatron = self.name(Player::Nimatron);
                self.screen.line(format_args!("{nimatron} sets out {}.", piles(position)));
            }
            Event::Starts(player) => {
                self.screen.line(format_args!("{} goes first.", self.name(player)));
            }
            Event::Played(player, played, left) => self.played(player, played, left),
            Event::Won(outcome) => {
                let winner = self.name(if outcome.won { Player::Human } else { Player::Nimatron });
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
            Move::Take(source, took) => {
                let stones = if took == 1 { "stone" } else { "stones" };
                if let [left] = left.piles() {
                    self.screen.line(format_args!("{name} takes {took} {stones}, leaving {left}."));
                } else {
                    let (pile, left) = (said(source), piles(left));
                    self.screen.line(format_args!(
                        "{name} takes {took} {stones} from {pile}, leaving {left}."
                    ));
                }
            }
        }
    }

    pub(super) fn welcome_back(&mut self, code: Code) {
        self.screen.line(format_args!("Welcome back, {}.", self.name(Player::Human)));
        self.screen.line(code_line(code));
        self.score();
        self.table();
    }

    pub(super) fn score(&mut self) {
        let ([human, nimatron], (wins, losses)) =
            (Player::BOTH.map(|it| self.name(it)), self.visit.score());
        self.screen.line(format_args!("Score: {human} {wins}, {nimatron} {losses}"));
    }

    /// What is being played, and the stones that are left.
    pub(super) fn table(&mut self) {
        let (variant, opponent) = self.visit.playing();
        self.screen.line(format_args!("Playing: {} against {}", variant.name(), opponent.name()));
        if let Some((_, position)) = self.visit.turn().filter(|(_, position)| !position.is_bare()) {
            self.screen.line(format_args!("Stones left: {}", piles(position)));
        }
    }

    pub(super) fn picture(&mut self, position: Position) {
        match position.piles() {
            _ if !self.visit.preferences.picture => {}
            &[stones] => self.screen.line(format_args!("  {}", self.stones(stones))),
            piles => {
                for (letter, &stones) in ('A'..).zip(piles) {
                    match stones {
                        0 => self.screen.line(format_args!("  {letter}:")),
                        _ => self.screen.line(format_args!("  {letter}: {}", self.stones(stones))),
                    }
                }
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
