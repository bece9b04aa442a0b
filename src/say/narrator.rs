//! Tells the game in words. Most of these are the fixed lines, which scripts rely on.

use std::fmt::{self, Display};

use super::notation::{goal, piles, said};
use crate::game::{Event, Game, Move, Opponent, Position, Seat, Variant};
use crate::player::{Activity, Player};
use crate::visit::{EndedDuel, Setup};

const GREEN: u8 = 32;
const YELLOW: u8 = 33;
const MAGENTA: u8 = 35;
const CYAN: u8 = 36;

const LARGEST_PILE: &str = "ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo";

#[derive(Clone, Copy)]
pub(crate) enum Narration<'a> {
    /// What comes before a game's first event.
    Opening,
    Event(Event),
    Picture(Position),
    /// The duel's score in a duel, and otherwise that of the own games.
    Score,
    /// What is being played, and the stones that are left. Between own games, the next game.
    StateOfPlay,
    Rival(RivalNews),
    /// The game that a player has asked for, between two games of a duel.
    NextGame(Setup),
    /// How a duel ended. The player need not be in it any more.
    DuelEnd(&'a EndedDuel),
    WelcomeBack,
    Renamed,
    TakenBack,
    SetAside,
    BackToOwnGame,
}

#[derive(Clone, Copy)]
pub(crate) enum RivalNews {
    Away,
    Back,
    ComesAndGoes,
    SaidYes,
    Left,
}

/// Gives each line to `out`.
pub(super) fn narrate(
    player: &Player,
    narration: Narration,
    color: bool,
    out: &mut dyn FnMut(fmt::Arguments),
) {
    Narrator { player, color, out }.tell(narration);
}

/// The line for what is being played against Nimatron.
pub(super) fn playing(variant: Variant, opponent: Opponent) -> impl Display {
    fmt::from_fn(move |f| write!(f, "Playing: {} against {}", variant.name(), opponent.name()))
}

struct Narrator<'a> {
    player: &'a Player,
    color: bool,
    out: &'a mut dyn FnMut(fmt::Arguments),
}

impl<'a> Narrator<'a> {
    fn tell(&mut self, narration: Narration) {
        let name = self.name(self.player.seat());
        match narration {
            Narration::Opening => self.opening(),
            Narration::Event(event) => self.event(event),
            Narration::Picture(position) => self.picture(position),
            Narration::Score => self.score(),
            Narration::StateOfPlay => self.state_of_play(),
            Narration::Rival(news) => self.of_rival(self.rival(), news),
            Narration::NextGame(setup) => self.next_game(setup),
            Narration::DuelEnd(end) => self.duel_end(end),
            Narration::WelcomeBack => self.line(format_args!("Welcome back, {name}.")),
            Narration::Renamed => self.line(format_args!("You are now {name}.")),
            Narration::TakenBack => {
                self.line(format_args!("Taken back."));
                self.stones_left_in_game();
            }
            Narration::SetAside => {
                self.line(format_args!("That game is set aside for now. /back returns to it."));
            }
            Narration::BackToOwnGame => {
                self.line(format_args!("Back to your game."));
                self.state_of_play();
            }
        }
    }

    fn line(&mut self, line: fmt::Arguments) {
        (self.out)(line);
    }

    fn opening(&mut self) {
        if self.player.activity.is_own_game() {
            let name = self.name(Seat::HUMAN);
            self.line(format_args!("Welcome {name} to the game of Taking Stones."));
        } else if let Some(game) = self.player.game() {
            self.side_game(game);
            self.line(format_args!("Rules: {}", goal(game.position().rules())));
        }
    }

    fn side_game(&mut self, game: &Game) {
        let variant = game.position().variant();
        if let Some(opponent) = self.player.nimatron() {
            self.line(format_args!("Practice game."));
            self.line(format_args!("{}", playing(variant, opponent)));
        } else {
            let rival = self.rival();
            self.line(format_args!("Duel with {rival}."));
            self.line(format_args!("Playing: {} against {rival}", variant.name()));
        }
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Rolled(seat, roll) => {
                let name = self.name(seat);
                let [first, second] = roll.0.map(|die| self.paint(YELLOW, die));
                self.line(format_args!("{name} rolls {first} and {second}, for {}.", roll.total()));
            }
            Event::Tie => self.line(format_args!("A tie. We roll again.")),
            Event::SetOut(position) => {
                self.line(format_args!("{} sets out {}.", self.nimatron(), piles(position)));
            }
            Event::Given(turn) => self.stones_left(turn.position),
            Event::Starts(seat) => self.line(format_args!("{} goes first.", self.name(seat))),
            Event::Played(seat, played, left) => self.played(seat, played, left),
            Event::Resigned(seat) => self.line(format_args!("{} resigns.", self.name(seat))),
            Event::Won(seat) => {
                self.line(format_args!("Congratulations, {}! Well played.", self.name(seat)));
            }
        }
    }

    fn played(&mut self, seat: Seat, played: Move, left: Position) {
        let name = self.name(seat);
        match played {
            Move::Pile(stones) => {
                self.line(format_args!("{name} puts {stones} stones in the pile."))
            }
            Move::Take(source, took) => {
                let stones = if took == 1 { "stone" } else { "stones" };
                if let [left] = left.piles() {
                    self.line(format_args!("{name} takes {took} {stones}, leaving {left}."));
                } else {
                    let pile = said(source);
                    let left = piles(left);
                    self.line(format_args!(
                        "{name} takes {took} {stones} from {pile}, leaving {left}."
                    ));
                }
            }
        }
    }

    fn score(&mut self) {
        let (other, score) = match &self.player.activity {
            Activity::Duel(seat) => (self.rival(), seat.duel.score(seat.place.seat())),
            Activity::OwnGame | Activity::Practice(_) | Activity::Inviting(_) => {
                (self.nimatron(), self.player.visit.score())
            }
        };
        self.score_line([self.name(self.player.seat()), other], score);
    }

    /// The player comes first in each pair.
    fn score_line(&mut self, [name, other]: [Painted<&str>; 2], [wins, losses]: [u64; 2]) {
        self.line(format_args!("Score: {name} {wins}, {other} {losses}"));
    }

    fn next_game(&mut self, setup: Setup) {
        let variant = setup.rules().variant().name();
        match setup.starter().map(|seat| self.name(seat)) {
            Some(name) => self.line(format_args!("The next game is {variant}, and {name} starts.")),
            None => self.line(format_args!("The next game is {variant}, from the dice.")),
        }
        if let Some(start) = setup.start() {
            self.line(format_args!("Stones: {}.", piles(start)));
        }
        self.line(format_args!("Rules: {}", goal(setup.rules())));
    }

    fn duel_end(&mut self, &EndedDuel { ref duel, seat }: &EndedDuel) {
        let name = self.paint(CYAN, duel.names[seat].as_str());
        let rival = self.paint(MAGENTA, duel.names[seat.other()].as_str());
        self.line(format_args!("Your duel with {rival} has ended."));
        if let Some(winner) = duel.games.game.winner() {
            let winner = if winner == seat { name } else { rival };
            self.line(format_args!("{winner} won the last game."));
        }
        self.score_line([name, rival], duel.score(seat));
        if duel.left == Some(seat.other()) {
            self.of_rival(rival, RivalNews::Left);
        }
    }

    fn state_of_play(&mut self) {
        let visit = &self.player.visit;
        match &self.player.activity {
            Activity::OwnGame if visit.games.game.winner().is_some() => {
                let next = visit.preferences;
                self.line(format_args!("{}", playing(next.variant, next.opponent)));
            }
            Activity::OwnGame => {
                self.line(format_args!("{}", playing(visit.variant(), visit.opponent)));
            }
            Activity::Practice(practice) => self.side_game(&practice.games.game),
            Activity::Inviting(inviting) => {
                let code = inviting.invitation.code.shown();
                self.line(format_args!("Invite a friend to type: /join {code}"));
            }
            Activity::Duel(seat) => self.side_game(&seat.duel.games.game),
        }
        self.stones_left_in_game();
    }

    fn of_rival(&mut self, rival: Painted<&str>, news: RivalNews) {
        let news = match news {
            RivalNews::Away => "is away",
            RivalNews::Back => "is back",
            RivalNews::ComesAndGoes => "keeps coming and going. From now on, ask /pile",
            RivalNews::SaidYes => "wants to play again",
            RivalNews::Left => "has left the duel",
        };
        self.line(format_args!("{rival} {news}."));
    }

    fn stones_left_in_game(&mut self) {
        if let Some(turn) = self.player.game().and_then(Game::turn) {
            self.stones_left(turn.position);
        }
    }

    fn stones_left(&mut self, position: Position) {
        if !position.is_bare() {
            self.line(format_args!("Stones left: {}", piles(position)));
        }
    }

    fn picture(&mut self, position: Position) {
        if let &[stones] = position.piles() {
            return self.line(format_args!("  {}", self.stones(stones)));
        }
        for (letter, &stones) in ('A'..).zip(position.piles()) {
            match stones {
                0 => self.line(format_args!("  {letter}:")),
                _ => self.line(format_args!("  {letter}: {}", self.stones(stones))),
            }
        }
    }

    fn stones(&self, stones: u8) -> Painted<&'static str> {
        let gaps = stones.saturating_sub(1) / 5;
        self.paint(GREEN, LARGEST_PILE.get(..usize::from(stones + gaps)).unwrap_or(LARGEST_PILE))
    }

    fn name(&self, seat: Seat) -> Painted<&'a str> {
        let color = if seat == self.player.seat() { CYAN } else { MAGENTA };
        self.paint(color, self.player.names()[seat])
    }

    fn rival(&self) -> Painted<&'a str> {
        self.name(self.player.seat().other())
    }

    fn nimatron(&self) -> Painted<&'a str> {
        self.paint(MAGENTA, "Nimatron")
    }

    fn paint<T>(&self, color: u8, text: T) -> Painted<T> {
        Painted { color: self.color.then_some(color), text }
    }
}

#[derive(Clone, Copy)]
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
