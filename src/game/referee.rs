//! The referee: it starts a game, checks both players' moves, and alone decides who won.

use std::iter;
use std::ops::{Index, IndexMut};

use super::dice::{Rng, Roll};
use super::position::{Move, Position};
use super::rules::{Rules, Variant};

/// The host is whoever asked for the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    Host,
    Guest,
}

impl Seat {
    pub(crate) const BOTH: [Self; 2] = [Self::Host, Self::Guest];
    /// The seats in a game against Nimatron.
    pub(crate) const HUMAN: Self = Self::Host;
    pub(crate) const NIMATRON: Self = Self::Guest;

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Host => Self::Guest,
            Self::Guest => Self::Host,
        }
    }

    /// Who has this seat in a game against Nimatron, as the log, the metrics and the store say it.
    pub(crate) fn against_nimatron(self) -> &'static str {
        if self == Self::HUMAN { "human" } else { "nimatron" }
    }

    /// As the log says it of a duel.
    pub(crate) fn in_a_duel(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Guest => "guest",
        }
    }
}

/// A pair with one value for each seat, the host's first. A seat picks its value: `wins[seat]`.
pub(crate) type BySeat<T> = [T; 2];

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// Who is to move, and from what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) seat: Seat,
    pub(crate) position: Position,
}

impl Turn {
    fn after(self, played: Move) -> Option<Self> {
        let seat = if let Move::Pile(_) = played { self.seat } else { self.seat.other() };
        Some(Self { seat, position: self.position.after(played)? })
    }
}

/// What a player can do in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Move(Move),
    Resign,
}

/// How a game came by its first turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    /// Both seats' rolls. All pairs but the last are ties.
    Dice(Vec<[Roll; 2]>),
    /// Nimatron set out the piles.
    SetOut,
    Given,
}

impl Opening {
    pub(crate) fn rolls(&self) -> &[[Roll; 2]] {
        if let Self::Dice(rolls) = self { rolls } else { &[] }
    }
}

/// What happens in a game. One value is narrated, logged and counted, so the three always agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Rolled(Seat, Roll),
    Tie,
    SetOut(Position),
    Given(Turn),
    Starts(Seat),
    /// With what the move leaves.
    Played(Seat, Move, Position),
    Resigned(Seat),
    Won(Seat),
}

/// One game, with all that has happened in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Game {
    opening: Opening,
    first: Turn,
    moves: Vec<Move>,
    now: Turn,
    resigned: Option<Seat>,
}

impl Game {
    pub(crate) fn new(opening: Opening, first: Turn) -> Self {
        Self { opening, first, moves: Vec::new(), now: first, resigned: None }
    }

    /// With one pile, the higher roll starts. Otherwise Nimatron sets out, and `starter` does.
    pub(crate) fn usual(variant: Variant, starter: Seat, rng: &mut Rng) -> Self {
        if !variant.has_one_pile() {
            let position = Position::set_out(variant, rng);
            return Self::new(Opening::SetOut, Turn { seat: starter, position });
        }
        let mut rolls = Vec::with_capacity(1);
        loop {
            let [host, guest] = Seat::BOTH.map(|_| Roll::new(rng));
            rolls.push([host, guest]);
            if host.total() != guest.total() {
                let seat = if host.total() > guest.total() { Seat::Host } else { Seat::Guest };
                let position = Position::bare(Rules::usual(variant));
                return Self::new(Opening::Dice(rolls), Turn { seat, position });
            }
        }
    }

    /// Plays for whoever's turn it is. An illegal move gives `None`, and changes nothing.
    pub(crate) fn play(&mut self, played: Move) -> Option<Event> {
        let turn = self.turn()?;
        self.now = turn.after(played)?;
        self.moves.push(played);
        Some(Event::Played(turn.seat, played, self.now.position))
    }

    /// A seat may move only on its own turn, and resign on either's.
    pub(crate) fn decide(&mut self, seat: Seat, decision: Decision) -> Option<Event> {
        let turn = self.turn()?;
        match decision {
            Decision::Move(played) if turn.seat == seat => self.play(played),
            Decision::Move(_) => None,
            Decision::Resign => Some(Event::Resigned(*self.resigned.insert(seat))),
        }
    }

    /// Takes back the last thing that `seat` did, and what followed. Tells whether there was any.
    pub(crate) fn undo(&mut self, seat: Seat) -> bool {
        if self.resigned.take_if(|resigned| *resigned == seat).is_some() {
            return true;
        }
        let own = self.moves().enumerate().filter(|(_, (turn, _))| turn.seat == seat).last();
        let Some((index, (turn, _))) = own else { return false };
        self.moves.truncate(index);
        (self.now, self.resigned) = (turn, None);
        true
    }

    pub(crate) fn resigned(&self) -> Option<Seat> {
        self.resigned
    }

    /// Whether `seat` has chosen the pile, taken a stone or resigned.
    pub(crate) fn has_been_played_by(&self, seat: Seat) -> bool {
        self.resigned == Some(seat) || self.moves().any(|(turn, _)| turn.seat == seat)
    }

    /// `None` once the game is over.
    pub(crate) fn turn(&self) -> Option<Turn> {
        self.winner().is_none().then_some(self.now)
    }

    pub(crate) fn winner(&self) -> Option<Seat> {
        let Turn { seat, position } = self.now;
        let last_stone_wins = position.variant().last_stone_wins();
        let by_the_stones =
            position.is_empty().then(|| if last_stone_wins { seat.other() } else { seat });
        by_the_stones.or(self.resigned.map(Seat::other))
    }

    /// Where the moves have led, whether or not the game is over.
    pub(crate) fn now(&self) -> Turn {
        self.now
    }

    pub(crate) fn position(&self) -> Position {
        self.now.position
    }

    pub(crate) fn opening(&self) -> (&Opening, Turn) {
        (&self.opening, self.first)
    }

    pub(crate) fn starter(&self) -> Seat {
        self.first.seat
    }

    pub(crate) fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// Each move, with the turn on which it was made.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (Turn, Move)> {
        self.moves.iter().scan(self.first, |turn, &played| {
            let before = *turn;
            *turn = turn.after(played)?;
            Some((before, played))
        })
    }

    /// All that has happened so far.
    pub(crate) fn events(&self) -> impl Iterator<Item = Event> {
        let start = match self.opening {
            Opening::Dice(_) => None,
            Opening::SetOut => Some(Event::SetOut(self.first.position)),
            Opening::Given => Some(Event::Given(self.first)),
        };
        let rolls = self.opening.rolls().iter().flat_map(|&[host, guest]| {
            let tie = (host.total() == guest.total()).then_some(Event::Tie);
            [Event::Rolled(Seat::Host, host), Event::Rolled(Seat::Guest, guest)]
                .into_iter()
                .chain(tie)
        });
        let moves = self.moves().filter_map(|(turn, played)| {
            Some(Event::Played(turn.seat, played, turn.position.after(played)?))
        });
        let opening = rolls.chain(start).chain(iter::once(Event::Starts(self.first.seat)));
        opening
            .chain(moves)
            .chain(self.resigned.map(Event::Resigned))
            .chain(self.winner().map(Event::Won))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::game::Source;

    fn given(seat: Seat, position: Position) -> Game {
        Game::new(Opening::Given, Turn { seat, position })
    }

    #[test]
    fn ties_are_rolled_again_until_the_higher_total_starts() {
        let mut ties = 0;
        for seed in 0..200 {
            let game = Game::usual(Variant::Classic, Seat::Host, &mut Rng::seed_from_u64(seed));
            let (Opening::Dice(rolls), first) = game.opening() else { panic!("no dice") };
            let (last, earlier) = rolls.split_last().unwrap();
            assert!(earlier.iter().all(|[host, guest]| host.total() == guest.total()));
            assert!(last[first.seat].total() > last[first.seat.other()].total());
            assert_eq!(game.events().filter(|&it| it == Event::Tie).count(), earlier.len());
            ties += earlier.len();
        }
        assert!(ties > 0);
    }

    #[test]
    fn the_starter_chooses_10_to_50_stones_and_takes_first() {
        let bare = Position::bare(Rules::usual(Variant::Classic));
        for seat in Seat::BOTH {
            for stones in 0..=u8::MAX {
                let mut game = given(seat, bare);
                let left = (10..=50).contains(&stones).then(|| Position::classic(stones));
                assert_eq!(game.play(Move::Take(Source::A, stones)), None);
                assert_eq!(game.play(Move::Pile(stones)).is_some(), left.is_some());
                assert_eq!(game.turn(), Some(Turn { seat, position: left.unwrap_or(bare) }));
            }
        }
    }

    #[test]
    fn every_take_from_every_pile_is_judged_alike_for_both_seats() {
        for seat in Seat::BOTH {
            for (pile, took) in
                (1..=50).flat_map(|pile| (0..=u8::MAX).map(move |took| (pile, took)))
            {
                let (before, played) =
                    (given(seat, Position::classic(pile)), Move::Take(Source::A, took));
                let left = pile
                    .checked_sub(took)
                    .filter(|_| (1..=3).contains(&took))
                    .map(Position::classic);
                let mut game = before.clone();
                assert_eq!(game.play(Move::Pile(took)), None);
                assert_eq!(game.play(played), left.map(|left| Event::Played(seat, played, left)));
                match left {
                    None => assert_eq!(game, before),
                    Some(left) if left.stones() == 0 => assert_eq!(game.winner(), Some(seat)),
                    Some(position) => {
                        assert_eq!(game.turn(), Some(Turn { seat: seat.other(), position }))
                    }
                }
            }
        }
    }

    #[test]
    fn undo_takes_back_a_resignation_or_else_a_move_with_its_reply() {
        let mut game = given(Seat::Guest, Position::classic(4));
        let take = |game: &mut Game| game.play(Move::Take(Source::A, 1)).map(|_| game.clone());
        let [start, _, middle] = [(); 3].map(|()| take(&mut game).unwrap());
        game.decide(Seat::Host, Decision::Resign).unwrap();
        assert_eq!(
            (game.winner(), game.decide(Seat::Guest, Decision::Resign)),
            (Some(Seat::Guest), None)
        );
        assert!(game.undo(Seat::Host) && game == middle);
        take(&mut game).unwrap();
        assert!(game.undo(Seat::Host) && game == middle);
        assert!(game.undo(Seat::Host) && game == start);
        assert!(!game.undo(Seat::Host) && game == start);
    }

    #[test]
    fn a_finished_game_takes_no_move() {
        let mut game = given(Seat::Host, Position::classic(1));
        game.play(Move::Take(Source::A, 1)).unwrap();
        assert!((0..=u8::MAX).all(|stones| game.play(Move::Take(Source::A, stones)).is_none()));
        assert_eq!(game.winner(), Some(Seat::Host));
    }
}
