//! The coach: gives hints, and remembers where the player let a win go.

use super::Choice;

/// A turn on which the player could have forced a win, and did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slip {
    pub(crate) choice: Choice,
    pub(crate) played: u8,
    pub(crate) better: u8,
}

#[derive(Default)]
pub(crate) struct Coach {
    hinted: bool,
    slips: Vec<Slip>,
    last_game: Option<Vec<Slip>>,
}

impl Coach {
    /// A winning answer, if there is one. Learning that there is none is a hint too.
    pub(crate) fn hint(&mut self, choice: Choice) -> Option<u8> {
        self.hinted = true;
        choice.winning().next()
    }

    pub(crate) fn watch(&mut self, choice: Choice, played: u8) {
        let nearest = choice.winning().min_by_key(|stones| stones.abs_diff(played));
        if let Some(better) = nearest.filter(|&stones| stones != played) {
            self.slips.push(Slip { choice, played, better });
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

    #[test]
    fn only_a_win_let_go_is_a_slip() {
        let mut coach = Coach::default();
        coach.watch(Choice::Pile, 12);
        coach.watch(Choice::Take { left: 12 }, 1);
        coach.watch(Choice::Take { left: 10 }, 2);
        coach.watch(Choice::Take { left: 7 }, 1);
        assert_eq!(coach.review(), None);
        assert!(!coach.finish_game());
        let slips = [(Choice::Pile, 12, 11), (Choice::Take { left: 7 }, 1, 3)]
            .map(|(choice, played, better)| Slip { choice, played, better });
        assert_eq!(coach.review(), Some(&slips[..]));
    }

    #[test]
    fn a_hint_marks_one_game() {
        let mut coach = Coach::default();
        assert_eq!(coach.hint(Choice::Take { left: 8 }), None);
        assert!(coach.finish_game());
        assert!(!coach.finish_game());
    }
}
