//! The ways Nimatron can play. An opponent sees the choice before it and proposes a number.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::{Chance, Choice};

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

    pub(crate) fn choose(self, choice: Choice, chance: &mut Chance) -> u8 {
        let thinks = match self {
            Self::Random => false,
            Self::Clever => matches!(choice, Choice::Take { left } if left <= CLEVER_WAKES_AT),
            Self::Perfect => true,
        };
        if thinks && let Some(stones) = choice.winning().choose(chance) {
            return stones;
        }
        chance.random_range(choice.allowed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Player, State, assert_even};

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
        assert_even((1..=left.min(3)).filter(best), |chance| {
            opponent.choose(Choice::Take { left }, chance)
        });
    }

    #[test]
    fn random_and_clever_choose_any_pile() {
        for opponent in [Opponent::Random, Opponent::Clever] {
            assert_even(10..=50, |chance| opponent.choose(Choice::Pile, chance));
        }
    }

    #[test]
    fn perfect_chooses_any_pile_that_it_can_win() {
        assert_even((10..=50).filter(|&stones| mover_wins(stones)), |chance| {
            Opponent::Perfect.choose(Choice::Pile, chance)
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
            let mut chance = rand::SeedableRng::seed_from_u64(seed);
            let mut game = Game::new(Player::Nimatron);
            while let State::Turn(_, choice) = game.state() {
                let stones = Opponent::Perfect.choose(choice, &mut chance);
                assert!(game.play(stones).is_some());
            }
            assert_eq!(game.state(), State::Won(Player::Nimatron));
        }
    }
}
