//! How other tasks get a session's attention while it waits.

use std::future::poll_fn;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Weak};
use std::task::Poll;

use futures::task::AtomicWaker;
use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interrupt {
    /// Another connection wants the visit.
    Claimed = 1,
    /// The server has begun to stop.
    Stopping = 2,
    /// Games in progress must end too.
    GraceOver = 4,
    /// The other player in a duel has done something, or has come or gone.
    Rival = 8,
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

    pub(crate) fn forget(&self, interrupt: Interrupt) {
        self.raised.fetch_and(!(interrupt as u8), Ordering::AcqRel);
    }

    /// Takes the first of `wanted` that has been raised. The others stay pending.
    pub(crate) fn next(&self, wanted: &[Interrupt]) -> impl Future<Output = Interrupt> {
        poll_fn(|cx| {
            self.waker.register(cx.waker());
            let raised = self.raised.load(Ordering::Acquire);
            let Some(&first) = wanted.iter().find(|&&it| raised & it as u8 != 0) else {
                return Poll::Pending;
            };
            self.forget(first);
            Poll::Ready(first)
        })
    }
}

/// Interrupts every session, those still to come included.
#[derive(Default)]
pub(crate) struct Broadcast(Mutex<Subscribers>);

#[derive(Default)]
struct Subscribers {
    raised: u8,
    sessions: Vec<Weak<Interrupts>>,
}

impl Broadcast {
    pub(crate) fn subscribe(&self) -> Arc<Interrupts> {
        let Subscribers { raised, sessions } = &mut *self.0.lock();
        // Ended sessions are removed only when the list is about to grow, so the cost for each new
        // session is constant.
        if sessions.len() == sessions.capacity() {
            sessions.retain(|session| session.strong_count() > 0);
            sessions.reserve(sessions.len());
        }
        let session = Arc::new(Interrupts { raised: (*raised).into(), waker: AtomicWaker::new() });
        sessions.push(Arc::downgrade(&session));
        session
    }

    pub(crate) fn raise(&self, interrupt: Interrupt) {
        let Subscribers { raised, sessions } = &mut *self.0.lock();
        *raised |= interrupt as u8;
        sessions.iter().filter_map(Weak::upgrade).for_each(|session| session.raise(interrupt));
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::Interrupt::{Claimed, Stopping};
    use super::*;

    #[test]
    fn a_broadcast_reaches_early_and_late_sessions_once_and_forgets_ended_ones() {
        let broadcast = Broadcast::default();
        let early = broadcast.subscribe();
        (0..1000).for_each(|_| drop(broadcast.subscribe()));
        assert!(broadcast.0.lock().sessions.len() < 10);
        broadcast.raise(Stopping);
        for session in [early, broadcast.subscribe()] {
            let next = |wanted| session.next(&[wanted]).now_or_never();
            assert_eq!([Claimed, Stopping, Stopping].map(next), [None, Some(Stopping), None]);
        }
    }
}
