//! Practice: games against `perfect` from a chosen set-up, in which moves can be taken back.

use std::mem;

use super::games::Match;
use super::known::KnownPositions;
use super::record::SideRecord;
use crate::game::{Decision, Event, Game, Seat};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Practice {
    pub(crate) games: Match,
    /// The game before the latest, for `/review`.
    pub(crate) previous: Option<Game>,
    pub(super) hinted_turn: bool,
    /// The number of the first move that the coach has not seen yet. An undo leaves it alone, so
    /// a turn that is played again is no chance.
    pub(super) first_new_move: usize,
    /// The game has ended once. However it ends after an undo, that is not counted again.
    pub(super) counted: bool,
}

impl Practice {
    pub(crate) fn new(games: Match) -> Self {
        Self { games, previous: None, hinted_turn: false, first_new_move: 0, counted: false }
    }

    /// Begins the next game from the same set-up.
    pub(crate) fn again(&mut self) {
        self.previous = Some(self.games.begin(self.games.setup()));
        self.hinted_turn = false;
        self.first_new_move = 0;
        self.counted = false;
    }

    /// Counts a hint, and tells whether this turn has had one already.
    pub(crate) fn hint(&mut self, record: &mut SideRecord, known: &mut KnownPositions) -> bool {
        let again = mem::replace(&mut self.hinted_turn, true);
        record.figures.count_hint(again);
        let game = &self.games.game;
        // The turn of a hint is a missed chance, unless its position was known before the hint.
        if !again && known.contains(game.position()) {
            self.first_new_move = self.first_new_move.max(game.move_count() + 1);
        }
        known.add(game.position());
        again
    }

    /// Puts the decision of whoever's turn it is to the referee. `None` if it is illegal.
    pub(crate) fn decide(
        &mut self,
        decision: Decision,
        record: &mut SideRecord,
        known: &mut KnownPositions,
    ) -> Option<Event> {
        let game = &mut self.games.game;
        let turn = game.turn()?;
        let number = game.move_count();
        let event = game.decide(turn.seat, decision)?;
        let hinted = mem::take(&mut self.hinted_turn);
        if turn.seat == Seat::HUMAN {
            record.count_move(decision);
            if number >= self.first_new_move {
                self.first_new_move = number + 1;
                match hinted {
                    true => record.figures.watch(turn.position, decision, hinted),
                    false => known.watch(turn.position, decision, &mut record.figures),
                }
            }
        }
        if let Some(winner) = game.winner()
            && !mem::replace(&mut self.counted, true)
        {
            record.count_game(winner == Seat::HUMAN);
        }
        Some(event)
    }

    /// Takes back the player's last move or resignation, and tells whether there was one.
    pub(crate) fn undo(&mut self) -> bool {
        let number = self.games.game.move_count();
        if !self.games.game.undo(Seat::HUMAN) {
            return false;
        }
        // Otherwise a player could take a hint, undo, and come back to "find" the hinted move.
        if mem::take(&mut self.hinted_turn) {
            self.first_new_move = self.first_new_move.max(number + 1);
        }
        true
    }
}
