//! Counts the bytes that a stream reads, for a reader that would not tell.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::terminal::Duplex;

/// Past this, reading pauses until some have been accounted for. Any one message fits.
const MOST_UNPAID: usize = 32 << 10;

pub(super) struct Meter<S> {
    pub(super) stream: S,
    /// Whoever accounts for these bytes takes them off.
    pub(super) unpaid: usize,
}

impl<S> Meter<S> {
    pub(super) fn is_paused(&self) -> bool {
        self.unpaid > MOST_UNPAID
    }
}

impl<S: Duplex> AsyncRead for Meter<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.is_paused() {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        let before = buffer.filled().len();
        let read = Pin::new(&mut self.stream).poll_read(cx, buffer);
        self.unpaid = self.unpaid.saturating_add(buffer.filled().len() - before);
        read
    }
}

impl<S: Duplex> AsyncWrite for Meter<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
