//! Keeps a line that was typed for a duel out of the player's own game.
//!
//! When the rival leaves, the player is put back in their own game unasked. Their N, move or
//! `/resign` for the duel must not end their connection, or be played in a game that counts.

use std::mem;
use std::time::Duration;

use tokio::time::Instant;

use super::read::{Action, Command, read_answer};
use crate::game::Position;
use crate::player::Question;

/// For this long after the rival has left, a line may still have been typed for the duel.
const LATE_WITHIN: Duration = Duration::from_secs(5);

/// What a duel has done since the player's last line.
#[derive(Clone, Copy, Default)]
pub(super) enum SinceLastLine {
    #[default]
    NoDuel,
    DuelGoesOn(Unanswered),
    /// With the time at which the player was put back in their own game.
    DuelEnded(Unanswered, Instant),
}

/// The questions that a duel has put. There can be two, if the rival resigns on the player's turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Unanswered {
    turn: Option<Position>,
    again: bool,
}

impl SinceLastLine {
    pub(super) fn duel_asks(&mut self, question: Question) {
        let mut unanswered = self.unanswered();
        match question {
            Question::Turn(position) => unanswered.turn = Some(position),
            Question::Again => unanswered.again = true,
            Question::Name | Question::Replay | Question::Wait => {}
        }
        *self = Self::DuelGoesOn(unanswered);
    }

    pub(super) fn duel_ends(&mut self) {
        *self = Self::DuelEnded(self.unanswered(), Instant::now());
    }

    /// Takes note of a line, and tells whether it was typed for a duel that has ended.
    pub(super) fn is_late(&mut self, text: &str, command: Option<&Command>) -> bool {
        // A stray Enter does not count as the player's line.
        if text.is_empty() {
            return false;
        }
        let Self::DuelEnded(Unanswered { turn, again }, ended) = mem::take(self) else {
            return false;
        };
        let answers = |question| read_answer(text, question).is_ok();
        let is_for_the_duel = matches!(command, Some(Command::Act(Action::Resign)))
            || turn.map(Question::Turn).is_some_and(answers)
            || again && answers(Question::Again);
        is_for_the_duel && ended.elapsed() <= LATE_WITHIN
    }

    fn unanswered(self) -> Unanswered {
        match self {
            Self::NoDuel => Unanswered::default(),
            Self::DuelGoesOn(unanswered) | Self::DuelEnded(unanswered, _) => unanswered,
        }
    }
}
