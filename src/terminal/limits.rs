//! The limits on one connection's time and rate.

use std::time::Duration;

/// How many lines a session may send at once, before its rate applies.
pub(super) const SESSION_BURST: u32 = 2000;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) name_timeout: Duration,
    pub(crate) idle_timeout: Duration,
    /// 0 is no limit.
    pub(crate) lines_per_second: u32,
}

impl Limits {
    /// Long enough to mean never, and short enough to add to any instant.
    pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(366 * 24 * 60 * 60);

    pub(crate) const NONE: Self = Self {
        name_timeout: Self::LONGEST_WAIT,
        idle_timeout: Self::LONGEST_WAIT,
        lines_per_second: 0,
    };
}
