//! Puts the game on the player's screen, as the visit's preferences ask. These are the fixed lines.

use std::fmt::{self, Display};

use super::question::Question;
use crate::game::{Event, Move, Opponent, Position, Seat, Source, Variant};
use crate::terminal::Screen;
use crate::text::Name;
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

/// In the current game, by seat.
pub(crate) fn names(visit: &Visit) -> [&str; 2] {
    match visit.duel() {
        Some((_, duel)) => {
            [duel.host.as_str(), duel.guest.as_ref().map_or("a friend", Name::as_str)]
        }
        None => [visit.name.as_str(), "Nimatron"],
    }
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
        let (names, reader) = (names(visit), visit.seat());
        Self { screen, preferences: &visit.preferences, names, reader, visit: Some(visit) }
    }

    pub(crate) fn before_a_name(screen: &'a mut Screen, preferences: &'a Preferences) -> Self {
        Self { screen, preferences, names: ["You", "Nimatron"], reader: Seat::HUMAN, visit: None }
    }

    /// What comes before a game's first event.
    pub(crate) fn heading(&mut self) {
        match self.visit.filter(|visit| visit.side.is_some()) {
            Some(visit) => self.side_game(visit),
            None => {
                let name = self.name(self.reader);
                self.screen.line(format_args!("Welcome {name} to the game of Taking Stones."));
            }
        }
    }

    fn side_game(&mut self, visit: &Visit) {
        let (variant, rival) =
            (visit.current().position().variant().name(), self.name(self.reader.other()));
        if let Some(opponent) = visit.nimatron() {
            self.screen.line("Practice game.");
            self.screen.line(format_args!("Playing: {variant} against {}", opponent.name()));
        } else {
            self.screen.line(format_args!("Duel with {rival}."));
            self.screen.line(format_args!("Playing: {variant} against {rival}"));
        }
    }

    pub(crate) fn of_rival(&mut self, news: &str) {
        self.screen.line(format_args!("{} {news}.", self.name(self.reader.other())));
    }

    pub(crate) fn renamed(&mut self) {
        self.screen.line(format_args!("You are now {}.", self.name(self.reader)));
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
            Event::Resigned(seat) => self.screen.line(format_args!("{} resigns.", self.name(seat))),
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

    /// A duel's own, or else that of the ordinary games.
    pub(crate) fn score(&mut self) {
        let [own, other] = [self.reader, self.reader.other()].map(|seat| self.name(seat));
        match self.visit.map(|visit| (visit.duel_score(), visit.score())).unwrap_or_default() {
            (Some([wins, losses]), _) => {
                self.screen.line(format_args!("Score: {own} {wins}, {other} {losses}"))
            }
            (None, [wins, losses]) => {
                let nimatron = self.paint(MAGENTA, "Nimatron");
                self.screen.line(format_args!("Score: {own} {wins}, {nimatron} {losses}"));
            }
        }
    }

    /// What is being played and the stones that are left. Between ordinary games, the next one.
    pub(crate) fn state_of_play(&mut self) {
        let Preferences { variant, opponent, .. } = *self.preferences;
        let Some(visit) = self.visit.filter(|it| it.side.is_some() || it.game.turn().is_some())
        else {
            return self.playing(variant, opponent);
        };
        match visit.duel().and_then(|(_, duel)| duel.invitation()) {
            Some(code) => {
                return self
                    .screen
                    .line(format_args!("Invite a friend to type: /join {}", code.shown()));
            }
            None if visit.side.is_some() => self.side_game(visit),
            None => self.playing(visit.variant(), visit.opponent),
        }
        if let Some(turn) = visit.current().turn() {
            self.stones_left(turn.position);
        }
    }

    fn playing(&mut self, variant: Variant, opponent: Opponent) {
        self.screen.line(format_args!("Playing: {} against {}", variant.name(), opponent.name()));
    }

    pub(crate) fn prompt(&mut self, question: Question) {
        let rival = self.names[self.reader.other() as usize];
        self.screen.prompt(question.prompt(rival), self.preferences.line_prompts);
    }

    pub(crate) fn stones_left(&mut self, position: Position) {
        if !position.is_bare() {
            self.screen.line(format_args!("Stones left: {}", piles(position)));
        }
    }

    pub(crate) fn picture(&mut self, position: Position) {
        match position.piles() {
            _ if !self.preferences.picture || self.screen.is_page() => {}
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
        Painted { color: (self.preferences.color && !self.screen.is_page()).then_some(color), text }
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
