//! Four rows. Take any number from one. The last stone wins.

use crate::game::rules::{Rules, Source};

pub(super) const RULES: Rules = Rules {
    name: "rows",
    piles: 4,
    sizes: 1..=7,
    sources: &[Source::A, Source::B, Source::C, Source::D],
    most_taken: u8::MAX,
    last_stone_wins: true,
    // The rows' fours, twos and ones all pair off.
    is_lost: |rows| rows.iter().fold(0, |unpaired, row| unpaired ^ row) == 0,
};
