//! What a visit has come to in one variant, and what a finished game adds to it.

use super::time::UnixTime;
use crate::game::{Figures, Opponent, Variant};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) variant: Variant,
    pub(crate) score: Score,
    pub(crate) figures: Figures,
    /// The player's own takes and resignations.
    pub(crate) moves: u32,
    pub(crate) last_played: UnixTime,
}

/// One finished game.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) variant: Variant,
    pub(crate) opponent: Opponent,
    /// By the player.
    pub(crate) won: bool,
    pub(crate) streak: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    pub(crate) streaks: [u32; Opponent::ALL.len()],
}

impl Score {
    /// Counts a finished game, and gives the streak against `opponent` as it now stands.
    pub(crate) fn count(&mut self, opponent: Opponent, won: bool, hinted: bool) -> u32 {
        let games = if won { &mut self.wins } else { &mut self.losses };
        *games = games.saturating_add(1);
        let streak = &mut self.streaks[opponent as usize];
        *streak = if won && !hinted { streak.saturating_add(1) } else { 0 };
        *streak
    }
}

#[cfg(test)]
mod tests {
    use super::Opponent::{Clever, Random};
    use super::*;

    #[test]
    fn a_streak_is_unaided_wins_in_a_row_against_one_opponent() {
        let mut score = Score::default();
        for (opponent, won, hinted, streak) in [
            (Random, true, false, 1),
            (Random, true, false, 2),
            (Clever, true, false, 1),
            (Clever, false, false, 0),
            (Random, true, false, 3),
            (Random, true, true, 0),
            (Random, true, false, 1),
        ] {
            assert_eq!(score.count(opponent, won, hinted), streak);
        }
        assert_eq!((score.wins, score.losses), (6, 1));
    }
}
