//! How well a player moves, apart from luck.
//!
//! A *chance* is a turn to take stones on which some legal moves keep a win and some let it go.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Figures {
    /// Turns that had a hint.
    pub(crate) hints: u32,
    pub(crate) chances: u32,
    /// Chances on which the player kept the win without a hint.
    pub(crate) found: u32,
    /// Chances found in a row.
    pub(crate) run: u32,
    pub(crate) best_run: u32,
}

impl Figures {
    pub(super) fn count_chance(&mut self, found: bool) {
        self.chances = self.chances.saturating_add(1);
        self.found = self.found.saturating_add(found.into());
        self.run = if found { self.run.saturating_add(1) } else { 0 };
        self.best_run = self.best_run.max(self.run);
    }
}
