//! The words that each variant has to supply.

use crate::game::Position;
use crate::terminal::Screen;

pub(in crate::dialogue) struct Script {
    /// For the list of variants.
    pub(in crate::dialogue) about: &'static str,
    pub(in crate::dialogue) rules: &'static str,
    /// Says why the position is won or lost. Only a second `/hint` may give this away.
    pub(in crate::dialogue) explain: fn(&mut Screen, Position),
}
