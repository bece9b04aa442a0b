//! In side games a position earns one mark. A student chooses the position there, and could otherwise
//! win the same easy game sixty times, or take a hint and then start again.

use crate::game::{Decision, Figures, Position, is_chance, keeps_the_win};

/// Past this many, the oldest is forgotten. To earn a second mark from it, a student would first have
/// to get through all these others.
const MOST_KNOWN: usize = 256;

/// The positions that the player has found, or has had a hint for, in the open entry's side games.
/// They are no longer chances. A position includes its rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct KnownPositions(Box<[Position]>);

impl KnownPositions {
    pub(super) fn contains(&self, position: Position) -> bool {
        self.0.contains(&position)
    }

    pub(super) fn add(&mut self, position: Position) {
        if is_chance(position) && !self.contains(position) {
            let forgotten = usize::from(self.0.len() == MOST_KNOWN);
            self.0 = [&self.0[forgotten..], &[position]].concat().into();
        }
    }

    /// Counts a turn that had no hint in `figures`, unless its position is known.
    pub(crate) fn watch(&mut self, position: Position, decision: Decision, figures: &mut Figures) {
        if self.contains(position) {
            return;
        }
        figures.watch(position, decision, false);
        if keeps_the_win(position, decision) {
            self.add(position);
        }
    }

    /// Oldest first.
    pub(super) fn positions(&self) -> &[Position] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Variant};

    #[test]
    fn only_the_latest_are_kept() {
        let rows = |a, b| Position::new(Rules::usual(Variant::Rows), &[a, b, 15, 14]).unwrap();
        let wythoff = |a, b| Position::new(Rules::usual(Variant::Wythoff), &[a, b]).unwrap();
        let pairs = (0..=15).flat_map(|a| (0..=15).map(move |b| (a, b)));
        let all = pairs.flat_map(|(a, b)| [rows(a, b), wythoff(a, b)]);
        let chances: Vec<_> = all.filter(|&position| is_chance(position)).collect();
        let mut known = KnownPositions::default();
        chances.iter().for_each(|&position| known.add(position));
        assert_eq!(known.positions(), &chances[chances.len() - MOST_KNOWN..]);
    }
}
