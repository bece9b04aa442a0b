//! The dice that decide who starts.

use std::cmp::Ordering;

use rand::RngExt;

use super::luck::Rng;
use super::player::Player;

/// Two six-sided dice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Roll([u8; 2]);

impl Roll {
    pub(crate) fn new(luck: &mut Rng) -> Self {
        Self([(); 2].map(|()| luck.random_range(1..=6)))
    }

    pub(crate) fn dice(self) -> [u8; 2] {
        self.0
    }

    pub(crate) fn total(self) -> u8 {
        self.0.iter().sum()
    }
}

/// The higher total starts. A tie gives `None`.
pub(crate) fn starter(human: Roll, nimatron: Roll) -> Option<Player> {
    match human.total().cmp(&nimatron.total()) {
        Ordering::Greater => Some(Player::Human),
        Ordering::Less => Some(Player::Nimatron),
        Ordering::Equal => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::luck::assert_even;

    #[test]
    fn all_36_rolls_are_equally_likely() {
        let rolls = (1..=6).flat_map(|first| (1..=6).map(move |second| first * 10 + second));
        assert_even(rolls, |luck| {
            let [first, second] = Roll::new(luck).dice();
            first * 10 + second
        });
    }

    #[test]
    fn the_higher_total_starts() {
        assert_eq!(starter(Roll([4, 4]), Roll([6, 1])), Some(Player::Human));
        assert_eq!(starter(Roll([6, 1]), Roll([4, 4])), Some(Player::Nimatron));
        assert_eq!(starter(Roll([3, 4]), Roll([6, 1])), None);
    }
}
