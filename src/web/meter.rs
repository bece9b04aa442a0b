//! Counts the bytes that the WebSocket library reads from a connection.
//!
//! The library hands over only whole messages. A client could send endless empty fragments, which
//! never make a message and so would escape the rate limit. Counting bytes lets us charge for them.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::terminal::Duplex;

/// Reading pauses while more bytes than this are unpaid. It is more than the largest message.
const MOST_UNPAID: usize = 32 << 10;

pub(super) struct Meter<S> {
    pub(super) stream: S,
    /// Bytes that have been read but not yet charged to the rate limit. The owner of the meter
    /// subtracts bytes as it charges for them.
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
            // Hand control back to the owner, to charge for the bytes. The socket was not polled and
            // so will not wake this task, which must therefore wake itself.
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
