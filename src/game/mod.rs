//! The rules of Taking Stones: no I/O, no clock, no text.

mod coach;
mod dice;
mod opponent;
mod referee;
mod score;

pub(crate) use coach::{Coach, Slip};
pub(crate) use dice::{Roll, starter};
pub(crate) use opponent::Opponent;
pub(crate) use referee::{Choice, Game, Play, Player, State};
pub(crate) use score::Score;

/// A session's source of chance. Small, and the same on every platform, so a seed replays anywhere.
pub(crate) type Chance = rand::rngs::Xoshiro256PlusPlus;

/// Fails unless `draw` gives every one of `values` about equally often, and nothing else.
#[cfg(test)]
fn assert_even(values: impl Iterator<Item = u8>, mut draw: impl FnMut(&mut Chance) -> u8) {
    const EACH: usize = 2000;
    let values: Vec<u8> = values.collect();
    let mut chance = rand::SeedableRng::seed_from_u64(1);
    let mut counts = std::collections::BTreeMap::new();
    for _ in 0..EACH * values.len() {
        *counts.entry(draw(&mut chance)).or_insert(0_usize) += 1;
    }
    assert!(counts.keys().eq(&values), "{counts:?} for {values:?}");
    let near = |count: &usize| count.abs_diff(EACH) < EACH / 10;
    assert!(counts.values().all(near), "uneven: {counts:?}");
}
