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
                allowed_if(player_has_acted(&practice.games.game), Forbidden::NothingToUndo)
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
}

fn player_has_acted(game: &Game) -> bool {
    game.resigned().is_some() || game.moves().any(|(turn, _)| turn.seat == Seat::HUMAN)
}
