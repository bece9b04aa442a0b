//! Which commands a player may give now. The dialogue refuses by this, and the page offers by it.

use super::activity::{Activity, Player};
use crate::game::{Game, Seat};

/// A command that is not always allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ability {
    Hint,
    Undo,
    Resign,
    Back,
    Practice,
    Invite,
    Join,
    Name,
}

/// Why a command is not allowed now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Forbidden {
    HintInADuel,
    UndoOutsidePractice,
    NothingToUndo,
    NoGameInProgress,
    NoSideGame,
    WhileInviting,
    DuringADuel,
    /// It would be allowed between two games of the duel.
    DuringADuelsGame,
}

impl Player {
    pub(crate) fn may(&self, ability: Ability) -> Result<(), Forbidden> {
        use Ability::{Back, Hint, Invite, Join, Name, Practice, Resign, Undo};
        let allowed_if = |allowed: bool, otherwise| if allowed { Ok(()) } else { Err(otherwise) };
        match (ability, &self.activity) {
            (Hint, Activity::Duel(_)) => Err(Forbidden::HintInADuel),
            (Undo, Activity::Practice(practice)) => {
                let has_played = practice.games.game.has_been_played_by(Seat::HUMAN);
                allowed_if(has_played, Forbidden::NothingToUndo)
            }
            (Undo, _) => Err(Forbidden::UndoOutsidePractice),
            (Resign, _) => {
                allowed_if(self.game().and_then(Game::turn).is_some(), Forbidden::NoGameInProgress)
            }
            (Back, Activity::OwnGame) => Err(Forbidden::NoSideGame),
            (Practice, Activity::Inviting(_)) => Err(Forbidden::WhileInviting),
            (Practice | Invite | Join, Activity::Duel(seat)) => {
                allowed_if(seat.duel.is_between_games(), Forbidden::DuringADuelsGame)
            }
            (Name, Activity::Duel(_)) => Err(Forbidden::DuringADuel),
            (Hint | Back | Practice | Invite | Join | Name, _) => Ok(()),
        }
    }

    /// Whether the player is in their own game and has not begun it, so that another variant or
    /// opponent can take its place at once.
    pub(crate) fn may_change_game(&self) -> bool {
        let game = &self.visit.games.game;
        self.activity.is_own_game()
            && game.turn().is_some()
            && !game.has_been_played_by(Seat::HUMAN)
    }
}
