//! One variant's running score.

use super::opponent::Opponent;
use super::player::Player;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    pub(crate) streaks: [u32; Opponent::ALL.len()],
}

impl Score {
    /// Counts a finished game, and gives the streak against `opponent` as it now stands.
    pub(crate) fn count(&mut self, opponent: Opponent, winner: Player, hinted: bool) -> u32 {
        match winner {
            Player::Human => self.wins = self.wins.saturating_add(1),
            Player::Nimatron => self.losses = self.losses.saturating_add(1),
        }
        let streak = &mut self.streaks[opponent as usize];
        *streak = match (winner, hinted) {
            (Player::Human, false) => streak.saturating_add(1),
            _ => 0,
        };
        *streak
    }
}

#[cfg(test)]
mod tests {
    use super::Opponent::{Clever, Random};
    use super::Player::{Human, Nimatron};
    use super::*;

    #[test]
    fn a_streak_is_unaided_wins_in_a_row_against_one_opponent() {
        let mut score = Score::default();
        for (opponent, winner, hinted, streak) in [
            (Random, Human, false, 1),
            (Random, Human, false, 2),
            (Clever, Human, false, 1),
            (Clever, Nimatron, false, 0),
            (Random, Human, false, 3),
            (Random, Human, true, 0),
            (Random, Human, false, 1),
        ] {
            assert_eq!(score.count(opponent, winner, hinted), streak);
        }
        assert_eq!((score.wins, score.losses), (6, 1));
    }
}
