//! One game after another: the own games, a practice session and a duel each have a match.

use std::mem;

use crate::game::{Game, Opening, Position, Rng, Rules, Seat, Turn, Variant};

/// How the first game of a match starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setup {
    /// The seat goes first, unless the variant leaves that to the dice.
    Usual(Variant, Seat),
    Given(Turn),
}

impl Setup {
    pub(crate) fn rules(self) -> Rules {
        match self {
            Self::Usual(variant, _) => Rules::usual(variant),
            Self::Given(first) => first.position.rules(),
        }
    }

    /// The stones, if they were chosen.
    pub(crate) fn start(self) -> Option<Position> {
        match self {
            Self::Usual(..) => None,
            Self::Given(first) => Some(first.position),
        }
    }

    /// Who goes first, or `None` if the dice decide.
    pub(crate) fn starter(self) -> Option<Seat> {
        match self {
            Self::Usual(variant, seat) => Some(seat).filter(|_| !variant.has_one_pile()),
            Self::Given(first) => Some(first.seat),
        }
    }

    /// Unlike `==`, this passes over the seat of a game in which the dice decide who starts.
    pub(crate) fn is_same_game(self, other: Self) -> bool {
        let game = |setup: Self| (setup.rules(), setup.start(), setup.starter());
        game(self) == game(other)
    }

    /// A set-up is read as if the host had typed it. When a guest types `first`, they mean the guest.
    pub(crate) fn typed_by(self, seat: Seat) -> Self {
        match (seat, self) {
            (Seat::Host, _) => self,
            (Seat::Guest, Self::Usual(variant, starter)) => Self::Usual(variant, starter.other()),
            (Seat::Guest, Self::Given(first)) => {
                Self::Given(Turn { seat: first.seat.other(), ..first })
            }
        }
    }
}

/// Each match has a generator of its own, so a side game leaves the own game's dice as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Match {
    pub(crate) rng: Rng,
    /// How many games have begun.
    pub(crate) number: u64,
    /// The latest of them.
    pub(crate) game: Game,
}

impl Match {
    pub(crate) fn new(setup: Setup, mut rng: Rng) -> Self {
        let game = new_game(setup, &mut rng);
        Self { rng, number: 1, game }
    }

    /// Begins the next game, and gives the one that it replaces.
    pub(super) fn begin(&mut self, setup: Setup) -> Game {
        self.number = self.number.saturating_add(1);
        let next = new_game(setup, &mut self.rng);
        mem::replace(&mut self.game, next)
    }

    /// The set-up of the latest game.
    pub(crate) fn setup(&self) -> Setup {
        self.same_setup(self.game.starter())
    }

    /// The set-up of the latest game, but with `seat` going first.
    pub(super) fn same_setup(&self, seat: Seat) -> Setup {
        match self.game.opening() {
            (Opening::Given, first) => Setup::Given(Turn { seat, ..first }),
            (_, first) => Setup::Usual(first.position.variant(), seat),
        }
    }
}

fn new_game(setup: Setup, rng: &mut Rng) -> Game {
    match setup {
        Setup::Usual(variant, starter) => Game::usual(variant, starter, rng),
        Setup::Given(first) => Game::new(Opening::Given, first),
    }
}

#[cfg(test)]
impl Match {
    /// From nine stones, with the host to move.
    pub(crate) fn example() -> Self {
        let first = Turn { seat: Seat::Host, position: crate::game::Position::classic(9) };
        Self::new(Setup::Given(first), rand::SeedableRng::seed_from_u64(1))
    }
}
