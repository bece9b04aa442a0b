//! The two sides.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Human,
    Nimatron,
}

impl Player {
    pub(crate) const BOTH: [Self; 2] = [Self::Human, Self::Nimatron];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Human => Self::Nimatron,
            Self::Nimatron => Self::Human,
        }
    }

    /// The `player` in the log, and the `winner` in the metrics.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Human => "human",
            Self::Nimatron => "nimatron",
        }
    }
}
