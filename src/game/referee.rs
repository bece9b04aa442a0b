//! The referee: one function checks both players' moves, and it alone decides who won.

use super::player::Player;
use super::position::{Move, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Game {
    /// This player is to move.
    Turn(Player, Position),
    Won(Player),
}

impl Game {
    /// Plays for whoever's turn it is, and tells what is left. An illegal move gives `None`, and
    /// changes nothing.
    pub(crate) fn play(&mut self, played: Move) -> Option<Position> {
        let Self::Turn(player, position) = *self else {
            return None;
        };
        let left = position.after(played)?;
        *self = match played {
            Move::Pile(_) => Self::Turn(player, left),
            Move::Take(..) if left.stones() > 0 => Self::Turn(player.other(), left),
            Move::Take(..) if left.variant().rules().last_stone_wins => Self::Won(player),
            Move::Take(..) => Self::Won(player.other()),
        };
        Some(left)
    }
}

#[cfg(test)]
mod tests {
    use super::Player::{Human, Nimatron};
    use super::*;
    use crate::game::{Source, Variant};

    #[test]
    fn the_starter_chooses_10_to_50_stones_and_takes_first() {
        let bare = Position::bare(Variant::Classic);
        for starter in Player::BOTH {
            for stones in 0..=u8::MAX {
                let mut game = Game::Turn(starter, bare);
                let left = (10..=50).contains(&stones).then(|| Position::classic(stones));
                assert_eq!(game.play(Move::Take(Source::A, stones)), None);
                assert_eq!(game.play(Move::Pile(stones)), left);
                assert_eq!(game, Game::Turn(starter, left.unwrap_or(bare)));
            }
        }
    }

    #[test]
    fn every_take_from_every_pile_is_judged_alike_for_both_players() {
        for (player, other) in [(Human, Nimatron), (Nimatron, Human)] {
            for pile in 1..=50 {
                for took in 0..=u8::MAX {
                    let before = Game::Turn(player, Position::classic(pile));
                    let left = pile.checked_sub(took).filter(|_| (1..=3).contains(&took));
                    let after = match left {
                        Some(0) => Game::Won(player),
                        Some(left) => Game::Turn(other, Position::classic(left)),
                        None => before,
                    };
                    let mut game = before;
                    assert_eq!(game.play(Move::Pile(took)), None);
                    assert_eq!(game.play(Move::Take(Source::A, took)), left.map(Position::classic));
                    assert_eq!(game, after);
                }
            }
        }
    }

    #[test]
    fn a_finished_game_takes_no_move() {
        let mut game = Game::Won(Human);
        assert!((0..=u8::MAX).all(|stones| game.play(Move::Take(Source::A, stones)).is_none()));
        assert_eq!(game, Game::Won(Human));
    }
}
