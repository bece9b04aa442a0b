//! How other tasks get a session's attention while it waits.

use std::future::poll_fn;
use std::sync::atomic::{AtomicU8, Ordering};
use std::task::Poll;

use futures::task::AtomicWaker;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interrupt {
    /// Another connection wants the visit.
    Claimed = 1,
}

/// One session's pending interrupts, a bit for each. Raising one twice is the same as once, so
/// nothing queues for a slow session. It is checked on every turn, and so takes no lock.
#[derive(Default)]
pub(crate) struct Interrupts {
    raised: AtomicU8,
    waker: AtomicWaker,
}

impl Interrupts {
    pub(crate) fn raise(&self, interrupt: Interrupt) {
        self.raised.fetch_or(interrupt as u8, Ordering::Release);
        self.waker.wake();
    }

    /// Takes the first of `wanted` that has been raised. The others stay pending.
    pub(crate) fn next(&self, wanted: &[Interrupt]) -> impl Future<Output = Interrupt> {
        poll_fn(|cx| {
            self.waker.register(cx.waker());
            let raised = self.raised.load(Ordering::Acquire);
            let Some(&first) = wanted.iter().find(|&&it| raised & it as u8 != 0) else {
                return Poll::Pending;
            };
            self.raised.fetch_and(!(first as u8), Ordering::AcqRel);
            Poll::Ready(first)
        })
    }
}
