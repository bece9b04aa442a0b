//! A visit's results and figures, and what a move or a finished game adds to them.

use std::mem;

use super::time::UnixTime;
use crate::game::{Decision, Figures, Move, Opponent, Rules, Variant};

/// Of the own games in one variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) variant: Variant,
    /// Of the whole visit. The fields from `figures` on are only of its latest entry.
    pub(crate) score: Score,
    /// How many of the wins and of the losses in `score` came before the latest entry.
    pub(crate) closed_games: [u32; 2],
    pub(crate) figures: Figures,
    /// The player's own takes and resignations.
    pub(crate) moves: u32,
    pub(crate) last_played: UnixTime,
}

impl Record {
    /// The wins and the losses in the latest entry.
    pub(crate) fn open_games(&self) -> [u32; 2] {
        let [closed_wins, closed_losses] = self.closed_games;
        [self.score.wins - closed_wins, self.score.losses - closed_losses]
    }
}

/// The two kinds of side game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Practice,
    Duel,
}

impl Mode {
    pub(super) const ALL: [Self; 2] = [Self::Practice, Self::Duel];

    /// The same word in the log, the report and the score file.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Practice => "practice",
            Self::Duel => "duel",
        }
    }
}

/// Of the side games of one kind, under one set of rules. Only a class's teacher sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SideRecord {
    pub(crate) mode: Mode,
    pub(crate) rules: Rules,
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    pub(crate) figures: Figures,
    /// The player's own takes and resignations.
    pub(crate) moves: u32,
    pub(crate) last_played: UnixTime,
}

impl SideRecord {
    pub(super) fn new(mode: Mode, rules: Rules) -> Self {
        Self {
            mode,
            rules,
            wins: 0,
            losses: 0,
            figures: Figures::default(),
            moves: 0,
            last_played: UnixTime::default(),
        }
    }

    pub(crate) fn count_move(&mut self, decision: Decision) {
        self.moves = self.moves.saturating_add(counts_as_a_move(decision).into());
    }

    pub(crate) fn count_game(&mut self, won: bool) {
        let games = if won { &mut self.wins } else { &mut self.losses };
        *games = games.saturating_add(1);
    }
}

/// Choosing the pile does not count.
pub(super) fn counts_as_a_move(decision: Decision) -> bool {
    !matches!(decision, Decision::Move(Move::Pile(_)))
}

/// One finished own game.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) variant: Variant,
    pub(crate) opponent: Opponent,
    /// Whether the player won.
    pub(crate) won: bool,
    pub(crate) streak: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    /// Wins in a row with no hint, against each opponent.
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

    /// Gives the streak as it was.
    pub(super) fn end_streak(&mut self, opponent: Opponent) -> u32 {
        mem::take(&mut self.streaks[opponent as usize])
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
