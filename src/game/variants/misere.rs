//! The classic game, but whoever takes the last stone loses.

use super::classic;
use crate::game::rules::Rules;

pub(super) const RULES: Rules = Rules {
    name: "misere",
    last_stone_wins: false,
    // The classic game, played for the last stone but one.
    is_lost: |piles| piles[0] % 4 == 1,
    ..classic::RULES
};
