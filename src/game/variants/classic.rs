//! One pile. Take 1 to 3 stones. The last stone wins.

use crate::game::rules::{Rules, Source};

pub(super) const RULES: Rules = Rules {
    name: "classic",
    piles: 1,
    sizes: 10..=50,
    sources: &[Source::A],
    most_taken: 3,
    last_stone_wins: true,
    // The other player can always round a turn up to four.
    is_lost: |piles| piles[0].is_multiple_of(4),
};
