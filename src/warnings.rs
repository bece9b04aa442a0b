//! Bounds the rate of the warnings that a stranger can cause.

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::throttle::Throttle;

const PER_SECOND: u32 = 1;
const BURST: u32 = 10;

pub(crate) struct Warnings(Mutex<State>);

struct State {
    throttle: Throttle,
    suppressed: u64,
}

impl Warnings {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(State { throttle: Throttle::new(PER_SECOND, BURST), suppressed: 0 }))
    }

    /// If one may be logged now, tells how many were held back since the last.
    pub(crate) fn permit(&self) -> Option<u64> {
        let mut state = self.0.lock();
        if !state.throttle.take(Instant::now()) {
            state.suppressed += 1;
            return None;
        }
        Some(std::mem::take(&mut state.suppressed))
    }
}
