//! The ways Nimatron can play. An opponent sees the position and proposes a move.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::dice::Rng;
use super::position::{Move, Position};

const CLEVER_WAKES_AT: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Opponent {
    Random,
    Clever,
    Perfect,
}

impl Opponent {
    /// In order of declaration, so `opponent as usize` indexes an array of this length.
    pub(crate) const ALL: [Self; 3] = [Self::Random, Self::Clever, Self::Perfect];

    /// The same word in commands, settings, the log and the score file.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Clever => "clever",
            Self::Perfect => "perfect",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let matches = |opponent: &Self| opponent.name().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(matches)
    }

    /// `None` only when the game is over.
    pub(crate) fn choose(self, position: Position, rng: &mut Rng) -> Option<Move> {
        if self.thinks_at(position)
            && let Some(winning) = position.winning_moves().choose(rng)
        {
            return Some(winning);
        }
        let last = position.moves().count().checked_sub(1)?;
        position.moves().nth(rng.random_range(0..=last))
    }

    /// Whether a player who must move from the `lost` position can still be let off.
    pub(crate) fn may_err(self, lost: Position) -> bool {
        let mut turns = lost.moves().filter_map(|played| lost.after(played));
        turns.any(|turn| {
            let mut replies = turn.moves().filter_map(|reply| turn.after(reply));
            !self.thinks_at(turn) && replies.any(|left| !left.is_lost() || self.may_err(left))
        })
    }

    fn thinks_at(self, position: Position) -> bool {
        match self {
            Self::Random => false,
            Self::Clever => !position.is_bare() && position.stones() <= CLEVER_WAKES_AT,
            Self::Perfect => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::dice::assert_even;
    use crate::game::{Game, Opening, Rules, Seat, Turn, Variant};

    /// Whether the player to move can force a win, by search alone.
    fn mover_wins(stones: u8) -> bool {
        let mut wins = vec![false];
        for left in 1..=usize::from(stones) {
            wins.push((1..=left.min(3)).any(|took| !wins[left - took]));
        }
        wins[usize::from(stones)]
    }

    fn assert_plays(opponent: Opponent, left: u8, perfectly: bool) {
        let best = |took: &u8| !(perfectly && mover_wins(left) && mover_wins(left - took));
        assert_even((1..=left.min(3)).filter(best), |rng| {
            opponent.choose(Position::classic(left), rng).unwrap().stones()
        });
    }

    fn pile(opponent: Opponent, rng: &mut Rng) -> u8 {
        opponent.choose(Position::bare(Rules::usual(Variant::Classic)), rng).unwrap().stones()
    }

    #[test]
    fn random_and_clever_choose_any_pile() {
        for opponent in [Opponent::Random, Opponent::Clever] {
            assert_even(10..=50, |rng| pile(opponent, rng));
        }
    }

    #[test]
    fn perfect_chooses_any_pile_that_it_can_win() {
        assert_even((10..=50).filter(|&stones| mover_wins(stones)), |rng| {
            pile(Opponent::Perfect, rng)
        });
    }

    #[test]
    fn moves_agree_with_a_search_over_every_pile() {
        for left in 1..=50 {
            assert_plays(Opponent::Random, left, false);
            assert_plays(Opponent::Clever, left, left <= 10);
            assert_plays(Opponent::Perfect, left, true);
        }
    }

    #[test]
    fn perfect_wins_every_game_that_it_starts() {
        for seed in 0..500 {
            let mut rng = rand::SeedableRng::seed_from_u64(seed);
            let position = Position::bare(Rules::usual(Variant::Classic));
            let mut game = Game::new(Opening::Given, Turn { seat: Seat::NIMATRON, position });
            while let Some(Turn { position, .. }) = game.turn() {
                game.play(Opponent::Perfect.choose(position, &mut rng).unwrap()).unwrap();
            }
            assert_eq!(game.winner(), Some(Seat::NIMATRON));
        }
    }
}
