//! All that can cut a session's wait short: an interrupt from another task, or a time-out.
//!
//! A session waits only in [`Waiter::wait`], so these reach it at any moment. The two exceptions
//! are a resume and the answer to a Ctrl-C, and both of those are bounded.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

use super::ending::Leave;
use crate::interrupt::{Interrupt, Interrupts};
use crate::limits::Limits;

pub(super) struct Waiter {
    pub(super) interrupts: Arc<Interrupts>,
    /// It lasts the whole session, because registering a new timer would cost a lock every turn.
    timer: Pin<Box<Sleep>>,
    idle_timeout: Duration,
    /// When the time for giving a name runs out. There is none once a name has been given.
    pub(super) name_due: Option<Instant>,
}

impl Waiter {
    pub(super) fn new(limits: &Limits, interrupts: Arc<Interrupts>) -> Self {
        let Limits { name_timeout, idle_timeout, .. } = *limits;
        let now = Instant::now();
        let timer = Box::pin(sleep_until(now + name_timeout.min(idle_timeout)));
        Self { interrupts, timer, idle_timeout, name_due: Some(now + name_timeout) }
    }

    /// Waits for `work`, unless one of the `wanted` interrupts or a time-out comes first.
    ///
    /// Whatever ends the session is a [`Leave`]. Any other interrupt is for the caller to handle.
    pub(super) async fn wait<T>(
        &mut self,
        wanted: &[Interrupt],
        work: Pin<&mut impl Future<Output = T>>,
    ) -> Result<Result<T, Interrupt>, Leave> {
        tokio::select! {
            // In this order, so that a client who always has input ready can put nothing off.
            biased;
            interrupt = self.interrupts.next(wanted) => match interrupt {
                Interrupt::Claimed => Err(Leave::Resumed),
                Interrupt::GraceOver => Err(Leave::Shutdown),
                Interrupt::Stopping | Interrupt::Rival => Ok(Err(interrupt)),
            },
            () = &mut self.timer => Err(match self.name_due == Some(self.timer.deadline()) {
                true => Leave::NameTimeout,
                false => Leave::IdleTimeout,
            }),
            done = work => Ok(Ok(done)),
        }
    }

    /// Starts the idle time-out again. The time for giving a name is never extended.
    pub(super) fn renew(&mut self, now: Instant) {
        let idle_due = now + self.idle_timeout;
        let due = self.name_due.map_or(idle_due, |name_due| name_due.min(idle_due));
        self.timer.as_mut().reset(due);
    }
}
