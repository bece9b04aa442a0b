//! The coach: gives hints, and remembers where the player let a win go.

use super::position::{Move, Position};

/// A turn on which the player could have forced a win, and did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slip {
    pub(crate) position: Position,
    pub(crate) played: Move,
    pub(crate) better: Move,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coach {
    hinted: bool,
    slips: Vec<Slip>,
    last_game: Option<Vec<Slip>>,
}

impl Coach {
    /// A winning answer, if there is one. Learning that there is none is a hint too.
    pub(crate) fn hint(&mut self, position: Position) -> Option<Move> {
        self.hinted = true;
        position.winning_moves().next()
    }

    pub(crate) fn watch(&mut self, position: Position, played: Move) {
        let nearest =
            position.winning_moves().min_by_key(|it| it.stones().abs_diff(played.stones()));
        if let Some(better) = nearest.filter(|&better| better != played) {
            self.slips.push(Slip { position, played, better });
        }
    }

    /// Keeps the game for review, and tells whether it had a hint.
    pub(crate) fn finish_game(&mut self) -> bool {
        self.last_game = Some(std::mem::take(&mut self.slips));
        std::mem::take(&mut self.hinted)
    }

    /// The slips of the last finished game, if there has been one.
    pub(crate) fn review(&self) -> Option<&[Slip]> {
        self.last_game.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Source, Variant};

    #[test]
    fn only_a_win_let_go_is_a_slip() {
        let mut coach = Coach::default();
        let (bare, take) = (Position::bare(Variant::Classic), |took| Move::Take(Source::A, took));
        coach.watch(bare, Move::Pile(12));
        for (left, took) in [(12, 1), (10, 2), (7, 1)] {
            coach.watch(Position::classic(left), take(took));
        }
        assert_eq!(coach.review(), None);
        assert!(!coach.finish_game());
        let slips =
            [(bare, Move::Pile(12), Move::Pile(11)), (Position::classic(7), take(1), take(3))]
                .map(|(position, played, better)| Slip { position, played, better });
        assert_eq!(coach.review(), Some(&slips[..]));
    }

    #[test]
    fn a_hint_marks_one_game() {
        let mut coach = Coach::default();
        assert_eq!(coach.hint(Position::classic(8)), None);
        assert!(coach.finish_game());
        assert!(!coach.finish_game());
    }
}
