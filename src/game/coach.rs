//! The coach: counts hints and chances, and remembers where the player let a win go.

use std::mem;

use super::position::{Move, Position};
use super::referee::{Decision, Game, Seat};

/// How well a player moves, apart from luck.
///
/// A *chance* is a turn to take stones on which some legal moves keep a win and some let it go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Figures {
    /// Turns that had a hint.
    pub(crate) hints: u32,
    pub(crate) chances: u32,
    /// Chances on which the player kept the win without a hint.
    pub(crate) found: u32,
    /// Chances found in a row.
    pub(crate) run: u32,
    pub(crate) best_run: u32,
}

impl Figures {
    /// Only the first hint on a turn counts.
    pub(crate) fn count_hint(&mut self, had_one_already: bool) {
        self.hints = self.hints.saturating_add((!had_one_already).into());
    }

    /// Counts the turn if it was a chance.
    pub(crate) fn watch(&mut self, position: Position, decision: Decision, hinted: bool) {
        if !is_chance(position) {
            return;
        }
        let found = keeps_the_win(position, decision) && !hinted;
        self.chances = self.chances.saturating_add(1);
        self.found = self.found.saturating_add(found.into());
        self.run = if found { self.run.saturating_add(1) } else { 0 };
        self.best_run = self.best_run.max(self.run);
    }
}

pub(crate) fn is_chance(position: Position) -> bool {
    let can_slip = || position.moves().any(|played| !position.is_won_by(played));
    !position.is_bare() && !position.is_lost() && can_slip()
}

pub(crate) fn keeps_the_win(position: Position, decision: Decision) -> bool {
    matches!(decision, Decision::Move(played) if position.is_won_by(played))
}

/// A turn on which the player could have forced a win, and did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slip {
    pub(crate) position: Position,
    pub(crate) played: Move,
}

impl Slip {
    /// `None` if `played` kept the win, or if there was none to keep.
    pub(crate) fn find(position: Position, played: Move) -> Option<Self> {
        (!position.is_lost() && !position.is_won_by(played)).then_some(Self { position, played })
    }

    /// The winning move that is nearest to the one played.
    pub(crate) fn better(self) -> Move {
        let nearness = |it: &Move| it.stones().abs_diff(self.played.stones());
        self.position.winning_moves().min_by_key(nearness).expect("the position is not lost")
    }
}

/// The coach's notes on one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Review {
    pub(crate) had_a_win: bool,
    pub(crate) slips: Vec<Slip>,
    pub(crate) resigned_a_win: bool,
}

impl Review {
    /// From the moves of a whole game.
    pub(crate) fn of(game: &Game, seat: Seat) -> Self {
        let mut review = Self::default();
        for (turn, played) in game.moves().filter(|(turn, _)| turn.seat == seat) {
            review.watch(turn.position, Decision::Move(played));
        }
        if game.resigned() == Some(seat) && game.now().seat == seat {
            review.watch(game.position(), Decision::Resign);
        }
        review
    }

    fn watch(&mut self, position: Position, decision: Decision) {
        if position.is_lost() {
            return;
        }
        self.had_a_win = true;
        match decision {
            Decision::Move(played) => self.slips.extend(Slip::find(position, played)),
            Decision::Resign => self.resigned_a_win = true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coach {
    pub(crate) hinted_game: bool,
    pub(crate) hinted_turn: bool,
    pub(crate) this_game: Review,
    pub(crate) last_game: Option<Review>,
}

impl Coach {
    /// Counts a hint, and tells whether this turn has had one already.
    pub(crate) fn hint(&mut self, figures: &mut Figures) -> bool {
        figures.count_hint(self.hinted_turn);
        self.hinted_game = true;
        mem::replace(&mut self.hinted_turn, true)
    }

    pub(crate) fn watch(&mut self, position: Position, decision: Decision, figures: &mut Figures) {
        figures.watch(position, decision, mem::take(&mut self.hinted_turn));
        self.this_game.watch(position, decision);
    }

    /// Keeps the game for review, and tells whether it had a hint.
    pub(crate) fn finish_game(&mut self) -> bool {
        self.last_game = Some(mem::take(&mut self.this_game));
        mem::take(&mut self.hinted_game)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Source, Variant};

    #[test]
    fn only_a_win_let_go_is_a_slip() {
        let (mut coach, figures) = (Coach::default(), &mut Figures::default());
        let (bare, take) =
            (Position::bare(Rules::usual(Variant::Classic)), |took| Move::Take(Source::A, took));
        coach.watch(bare, Decision::Move(Move::Pile(12)), figures);
        for (left, took) in [(12, 1), (10, 2), (7, 1), (1, 1)] {
            coach.watch(Position::classic(left), Decision::Move(take(took)), figures);
        }
        assert_eq!(coach.last_game, None);
        assert!(!coach.finish_game());
        let slips = coach.last_game.unwrap().slips;
        assert_eq!(
            Vec::from_iter(slips.iter().map(|it| (it.position, it.played, it.better()))),
            [(bare, Move::Pile(12), Move::Pile(11)), (Position::classic(7), take(1), take(3))]
        );
        assert_eq!(*figures, Figures { hints: 0, chances: 2, found: 1, run: 0, best_run: 1 });
    }

    #[test]
    fn a_hint_marks_one_game_and_counts_once_a_turn() {
        let (mut coach, figures) = (Coach::default(), &mut Figures::default());
        assert_eq!([coach.hint(figures), coach.hint(figures)], [false, true]);
        coach.watch(Position::classic(2), Decision::Move(Move::Take(Source::A, 2)), figures);
        assert_eq!(*figures, Figures { hints: 1, chances: 1, ..Figures::default() });
        assert!(coach.finish_game());
        assert!(!coach.finish_game());
    }
}
