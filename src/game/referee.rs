//! The referee: one function checks both players' moves, and it alone decides who won.

use std::ops::RangeInclusive;

const PILE_SIZES: RangeInclusive<u8> = 10..=50;
const MOST_TAKEN: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Human,
    Nimatron,
}

impl Player {
    fn other(self) -> Self {
        match self {
            Self::Human => Self::Nimatron,
            Self::Nimatron => Self::Human,
        }
    }
}

/// What the player whose turn it is must decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Pile,
    Take { left: u8 },
}

impl Choice {
    pub(crate) fn allowed(self) -> RangeInclusive<u8> {
        match self {
            Self::Pile => PILE_SIZES,
            Self::Take { left } => 1..=left.min(MOST_TAKEN),
        }
    }

    /// The answers that win against any defence. Whoever must take from a multiple of four
    /// loses, because the other can always round the turn up to four.
    pub(crate) fn winning(self) -> impl Iterator<Item = u8> + Clone {
        let lost = |stones: u8| stones.is_multiple_of(MOST_TAKEN + 1);
        self.allowed().filter(move |&stones| match self {
            Self::Pile => !lost(stones),
            Self::Take { left } => lost(left - stones),
        })
    }
}

/// An answer that the referee has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    Pile { stones: u8 },
    Take { took: u8, left: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Turn(Player, Choice),
    Won(Player),
}

/// One game, from the choice of the pile to the last stone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Game(State);

impl Game {
    pub(crate) fn new(starter: Player) -> Self {
        Self(State::Turn(starter, Choice::Pile))
    }

    pub(crate) fn state(self) -> State {
        self.0
    }

    /// Plays `stones` for whoever's turn it is. An illegal number gives `None` and changes nothing.
    pub(crate) fn play(&mut self, stones: u8) -> Option<Play> {
        let State::Turn(player, choice) = self.0 else {
            return None;
        };
        if !choice.allowed().contains(&stones) {
            return None;
        }
        match choice {
            Choice::Pile => {
                self.0 = State::Turn(player, Choice::Take { left: stones });
                Some(Play::Pile { stones })
            }
            Choice::Take { left } => {
                let left = left - stones;
                self.0 = match left {
                    0 => State::Won(player),
                    _ => State::Turn(player.other(), Choice::Take { left }),
                };
                Some(Play::Take { took: stones, left })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Player::{Human, Nimatron};
    use super::*;

    #[test]
    fn the_starter_chooses_10_to_50_stones_and_takes_first() {
        for starter in [Human, Nimatron] {
            for stones in 0..=u8::MAX {
                let mut game = Game::new(starter);
                let (play, next) = match stones {
                    10..=50 => (Some(Play::Pile { stones }), Choice::Take { left: stones }),
                    _ => (None, Choice::Pile),
                };
                assert_eq!(game.play(stones), play);
                assert_eq!(game.state(), State::Turn(starter, next));
            }
        }
    }

    #[test]
    fn every_take_from_every_pile_is_judged_alike_for_both_players() {
        for (player, other) in [(Human, Nimatron), (Nimatron, Human)] {
            for pile in 1..=50 {
                for took in 0..=u8::MAX {
                    let before = State::Turn(player, Choice::Take { left: pile });
                    let (play, after) = match (took, pile.checked_sub(took)) {
                        (1..=3, Some(0)) => {
                            (Some(Play::Take { took, left: 0 }), State::Won(player))
                        }
                        (1..=3, Some(left)) => (
                            Some(Play::Take { took, left }),
                            State::Turn(other, Choice::Take { left }),
                        ),
                        _ => (None, before),
                    };
                    let mut game = Game(before);
                    assert_eq!((game.play(took), game.state()), (play, after));
                }
            }
        }
    }

    #[test]
    fn a_finished_game_takes_no_move() {
        let mut game = Game(State::Won(Human));
        assert!((0..=u8::MAX).all(|stones| game.play(stones).is_none()));
        assert_eq!(game.state(), State::Won(Human));
    }
}
