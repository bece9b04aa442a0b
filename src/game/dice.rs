//! Where chance comes from, and the dice that decide who starts.

use rand::RngExt;

/// Small, and the same on every platform, so a seed replays anywhere.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Two six-sided dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Roll(pub(crate) [u8; 2]);

impl Roll {
    pub(super) fn new(rng: &mut Rng) -> Self {
        Self([(); 2].map(|()| rng.random_range(1..=6)))
    }

    pub(crate) fn total(self) -> u8 {
        self.0.iter().sum()
    }
}

/// Fails unless `draw` gives every one of `values` about equally often, and nothing else.
#[cfg(test)]
pub(super) fn assert_even<T: Ord + std::fmt::Debug>(
    values: impl Iterator<Item = T>,
    mut draw: impl FnMut(&mut Rng) -> T,
) {
    const EACH: usize = 2000;
    let values: std::collections::BTreeSet<T> = values.collect();
    let mut rng = rand::SeedableRng::seed_from_u64(1);
    let mut counts = std::collections::BTreeMap::new();
    for _ in 0..EACH * values.len() {
        *counts.entry(draw(&mut rng)).or_insert(0_usize) += 1;
    }
    assert!(counts.keys().eq(&values), "{counts:?} for {values:?}");
    let near = |count: &usize| count.abs_diff(EACH) < EACH / 10;
    assert!(counts.values().all(near), "uneven: {counts:?}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_36_rolls_are_equally_likely() {
        let rolls = (1..=6).flat_map(|first| (1..=6).map(move |second| [first, second]));
        assert_even(rolls, |rng| Roll::new(rng).0);
    }
}
