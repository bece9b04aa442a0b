//! What happens in a game. One value is narrated, logged and counted, so the three always agree.

use crate::game::{Move, Player, Position, Roll};
use crate::visit::Outcome;

#[derive(Clone, Copy)]
pub(super) enum Event {
    Welcome,
    Rolled(Player, Roll),
    Tie,
    SetOut(Position),
    Starts(Player),
    /// With what the move leaves.
    Played(Player, Move, Position),
    Won(Outcome),
}
