//! Two piles. Take any number from one, or the same number from both. The last stone wins.

use crate::game::rules::{Rules, Source};

pub(super) const RULES: Rules = Rules {
    name: "wythoff",
    piles: 2,
    sizes: 5..=20,
    sources: &[Source::A, Source::B, Source::BOTH],
    most_taken: u8::MAX,
    last_stone_wins: true,
    is_lost,
};

/// The smaller pile is the difference times the golden ratio, (1 + √5) / 2, rounded down.
fn is_lost(piles: &[u8]) -> bool {
    let difference = u32::from(piles[0].abs_diff(piles[1]));
    u32::from(piles[0].min(piles[1])) == (difference + (5 * difference * difference).isqrt()) / 2
}
