//! Where the dice and Nimatron's moves come from.

/// Small, and the same on every platform, so a seed replays anywhere.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Fails unless `draw` gives every one of `values` about equally often, and nothing else.
#[cfg(test)]
pub(super) fn assert_even<T: Ord + std::fmt::Debug>(
    values: impl Iterator<Item = T>,
    mut draw: impl FnMut(&mut Rng) -> T,
) {
    const EACH: usize = 2000;
    let values: std::collections::BTreeSet<T> = values.collect();
    let mut luck = rand::SeedableRng::seed_from_u64(1);
    let mut counts = std::collections::BTreeMap::new();
    for _ in 0..EACH * values.len() {
        *counts.entry(draw(&mut luck)).or_insert(0_usize) += 1;
    }
    assert!(counts.keys().eq(&values), "{counts:?} for {values:?}");
    let near = |count: &usize| count.abs_diff(EACH) < EACH / 10;
    assert!(counts.values().all(near), "uneven: {counts:?}");
}
