//! What is saved with a visit of the side game that has set its own game aside.

use super::duel::{DuelId, Told};
use super::practice::Practice;
use crate::game::{Game, Seat, Variant};

/// A duel has a row of its own, so a visit holds only the way back to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SideGame {
    Practice(Box<Practice>),
    Invitation(DuelId),
    Duel {
        id: DuelId,
        seat: Seat,
        told: Told,
        /// The number of the latest game that is in the visit's wins and losses, or 0.
        counted: u64,
    },
}

impl SideGame {
    pub(crate) fn duel_id(&self) -> Option<DuelId> {
        match *self {
            Self::Practice(_) => None,
            Self::Invitation(id) | Self::Duel { id, .. } => Some(id),
        }
    }
}

/// A finished game of practice or of a duel, and the seat that the player had in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EndedSideGame {
    pub(crate) game: Game,
    pub(crate) seat: Seat,
}

/// What a player is doing, for the class board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doing {
    OwnGame(Variant),
    Practice,
    Inviting,
    Duel,
}

impl Doing {
    /// `own` is the variant of the player's own game.
    pub(crate) fn of(own: Variant, side: Option<&SideGame>) -> Self {
        match side {
            None => Self::OwnGame(own),
            Some(SideGame::Practice(_)) => Self::Practice,
            Some(SideGame::Invitation(_)) => Self::Inviting,
            Some(SideGame::Duel { .. }) => Self::Duel,
        }
    }
}
