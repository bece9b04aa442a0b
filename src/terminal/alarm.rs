//! What cuts short the wait for a line: a time-out, or the server stopping.

use std::pin::Pin;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};

use super::limits::Limits;
use crate::leave::Leave;
use crate::shutdown::Shutdown;

/// Its futures last the whole session, because registering them anew would cost locks every turn.
pub(super) struct Alarm {
    timer: Pin<Box<Sleep>>,
    idle_timeout: Duration,
    name_due: Option<Instant>,
    stage: Pin<Box<WaitForCancellationFutureOwned>>,
    next_stage: Option<CancellationToken>,
}

impl Alarm {
    pub(super) fn new(limits: &Limits, shutdown: &Shutdown) -> Self {
        let now = Instant::now();
        let mut alarm = Self {
            timer: Box::pin(sleep(Duration::ZERO)),
            idle_timeout: limits.idle_timeout,
            name_due: Some(now + limits.name_timeout),
            // A child, so that sessions do not contend for one token's lock.
            stage: Box::pin(shutdown.begun.child_token().cancelled_owned()),
            next_stage: Some(shutdown.grace_over.clone()),
        };
        alarm.renew(now);
        alarm
    }

    pub(super) fn renew(&mut self, now: Instant) {
        let idle_due = now + self.idle_timeout;
        let due = self.name_due.map_or(idle_due, |name_due| name_due.min(idle_due));
        self.timer.as_mut().reset(due);
    }

    pub(super) fn name_accepted(&mut self) {
        self.name_due = None;
        self.renew(Instant::now());
    }

    /// Gives `Ok` once, when the server begins to stop, and `Err` when the session must end.
    pub(super) async fn ring(&mut self) -> Result<(), Leave> {
        tokio::select! {
            biased;
            () = &mut self.timer => Err(match self.name_due == Some(self.timer.deadline()) {
                true => Leave::NameTimeout,
                false => Leave::IdleTimeout,
            }),
            () = &mut self.stage => {
                let next_stage = self.next_stage.take().ok_or(Leave::Shutdown)?;
                self.stage.set(next_stage.cancelled_owned());
                Ok(())
            }
        }
    }
}
