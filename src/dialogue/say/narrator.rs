//! Puts the game on the player's screen, as the visit's preferences ask. These are the fixed lines.

use std::fmt::{self, Display};

use crate::game::{Event, Move, Position, Seat, Source};
use crate::terminal::Screen;
use crate::visit::{Preferences, Visit};

const GREEN: u8 = 32;
const YELLOW: u8 = 33;
const MAGENTA: u8 = 35;
const CYAN: u8 = 36;

const LARGEST_PILE: &str = "ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo";

/// Each source as it is said, and as it is typed.
pub(crate) const SOURCES: [(Source, &str, &str); 5] = [
    (Source::A, "A", "A"),
    (Source::B, "B", "B"),
    (Source::C, "C", "C"),
    (Source::D, "D", "D"),
    (Source::BOTH, "both", "AB"),
];

/// A letter, or `both`.
pub(crate) fn said(source: Source) -> &'static str {
    SOURCES.iter().find(|it| it.0 == source).map_or("", |it| it.1)
}

pub(super) fn typed(source: Source) -> &'static str {
    SOURCES.iter().find(|it| it.0 == source).map_or("", |it| it.2)
}

/// Like `14`, or `A 9, B 14`.
pub(super) fn piles(position: Position) -> impl Display {
    fmt::from_fn(move |f| match position.piles() {
        [stones] => stones.fmt(f),
        piles => ('A'..).zip(piles).try_for_each(|(letter, stones)| {
            write!(f, "{}{letter} {stones}", if letter == 'A' { "" } else { ", " })
        }),
    })
}

pub(crate) struct Narrator<'a> {
    screen: &'a mut Screen,
    preferences: &'a Preferences,
    /// By seat.
    names: [&'a str; 2],
    reader: Seat,
    visit: Option<&'a Visit>,
}

impl<'a> Narrator<'a> {
    pub(crate) fn new(screen: &'a mut Screen, visit: &'a Visit) -> Self {
        let names = [visit.name.as_str(), "Nimatron"];
        Self {
            screen,
            preferences: &visit.preferences,
            names,
            reader: Seat::HUMAN,
            visit: Some(visit),
        }
    }

    pub(crate) fn before_a_name(screen: &'a mut Screen, preferences: &'a Preferences) -> Self {
        Self { screen, preferences, names: ["You", "Nimatron"], reader: Seat::HUMAN, visit: None }
    }

    pub(crate) fn welcome(&mut self) {
        let name = self.name(self.reader);
        self.screen.line(format_args!("Welcome {name} to the game of Taking Stones."));
    }

    pub(crate) fn welcome_back(&mut self) {
        self.screen.line(format_args!("Welcome back, {}.", self.name(self.reader)));
    }

    pub(crate) fn event(&mut self, event: Event) {
        match event {
            Event::Rolled(seat, roll) => {
                let (name, total) = (self.name(seat), roll.total());
                let [first, second] = roll.0.map(|die| self.paint(YELLOW, die));
                self.screen.line(format_args!("{name} rolls {first} and {second}, for {total}."));
            }
            Event::Tie => self.screen.line("A tie. We roll again."),
            Event::SetOut(position) => {
                let nimatron = self.paint(MAGENTA, "Nimatron");
                self.screen.line(format_args!("{nimatron} sets out {}.", piles(position)));
            }
            Event::Given(turn) => self.stones_left(turn.position),
            Event::Starts(seat) => {
                self.screen.line(format_args!("{} goes first.", self.name(seat)))
            }
            Event::Played(seat, played, left) => self.played(seat, played, left),
            Event::Won(seat) => {
                self.screen
                    .line(format_args!("Congratulations, {}! Well played.", self.name(seat)));
            }
        }
    }

    fn played(&mut self, seat: Seat, played: Move, left: Position) {
        let name = self.name(seat);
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

    pub(crate) fn score(&mut self) {
        let [own, other] = [self.reader, self.reader.other()].map(|seat| self.name(seat));
        let [wins, losses] = self.visit.map(Visit::score).unwrap_or_default();
        self.screen.line(format_args!("Score: {own} {wins}, {other} {losses}"));
    }

    /// The game in progress and the stones that are left, or else the next game.
    pub(crate) fn table(&mut self) {
        let playing = self.visit.filter(|visit| visit.game.turn().is_some());
        let next = (self.preferences.variant, self.preferences.opponent);
        let (variant, opponent) = playing.map_or(next, |visit| (visit.variant(), visit.opponent));
        self.screen.line(format_args!("Playing: {} against {}", variant.name(), opponent.name()));
        if let Some(visit) = playing {
            self.stones_left(visit.game.position());
        }
    }

    pub(crate) fn stones_left(&mut self, position: Position) {
        if !position.is_bare() {
            self.screen.line(format_args!("Stones left: {}", piles(position)));
        }
    }

    pub(crate) fn picture(&mut self, position: Position) {
        match position.piles() {
            _ if !self.preferences.picture => {}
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

    fn stones(&self, stones: u8) -> Painted<&'static str> {
        let gaps = stones.saturating_sub(1) / 5;
        self.paint(GREEN, LARGEST_PILE.get(..usize::from(stones + gaps)).unwrap_or(LARGEST_PILE))
    }

    fn name(&self, seat: Seat) -> Painted<&'a str> {
        self.paint(if seat == self.reader { CYAN } else { MAGENTA }, self.names[seat as usize])
    }

    fn paint<T>(&self, color: u8, text: T) -> Painted<T> {
        Painted { color: self.preferences.color.then_some(color), text }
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
