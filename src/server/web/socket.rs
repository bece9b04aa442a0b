//! A WebSocket as a byte stream: each write is one text message, and each message ends a line.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::time::{Instant, Sleep, sleep};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Message};

use super::close::Close;
use super::meter::Meter;
use crate::leave::Leave;
use crate::server::refusal::Refusal;
use crate::server::transport::Transport;
use crate::terminal::{Duplex, MAX_LINE, Wire};

const MAX_MESSAGE: usize = 16 << 10;
/// Every waiting session holds one, and people send short messages.
const READ_BUFFER: usize = 128;
const LONGEST_FRAME_HEADER: usize = 14;
/// Proxies drop a socket that has been quiet for a minute.
const PING_PERIOD: Duration = Duration::from_secs(25);
const MOST_PINGS_MISSED: u8 = 2;

/// Stands in for traffic that is not text, such as pings and empty fragments. The codec drops it,
/// but counts it as a line, so that a flood of any kind is slowed.
static PADDING: [u8; MAX_LINE] = [0; MAX_LINE];

pub(super) struct Socket<S> {
    messages: WebSocketStream<Meter<S>>,
    unread: Bytes,
    owes_newline: bool,
    next_ping: Pin<Box<Sleep>>,
    pings_missed: u8,
    /// The first reason to close is the one that the peer is given.
    close: Option<Close>,
    close_sent: bool,
}

impl<S: Duplex> Socket<S> {
    /// `unread` came behind the handshake.
    pub(super) async fn new(stream: S, unread: Vec<u8>) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .write_buffer_size(0)
            .max_write_buffer_size(2 * MAX_MESSAGE)
            .max_frame_size(Some(MAX_MESSAGE))
            .max_message_size(Some(MAX_MESSAGE));
        let meter = Meter { stream, unpaid: unread.len() };
        Self {
            messages: WebSocketStream::from_partially_read(
                meter,
                unread,
                Role::Server,
                Some(config),
            )
            .await,
            unread: Bytes::new(),
            owes_newline: false,
            next_ping: Box::pin(sleep(PING_PERIOD)),
            pings_missed: 0,
            close: None,
            close_sent: false,
        }
    }

    /// Fills `unread`, or else tells that the input has ended.
    fn poll_message(&mut self, cx: &mut Context) -> Poll<io::Result<bool>> {
        while self.close.is_none() {
            let polled = self.messages.poll_next_unpin(cx);
            let unpaid = &mut self.messages.get_mut().unpaid;
            match polled {
                Poll::Ready(Some(Ok(Message::Text(text)))) => {
                    *unpaid = unpaid.saturating_sub(text.len() + LONGEST_FRAME_HEADER);
                    // Its pong may be queued behind lines that are being slowed.
                    self.pings_missed = 0;
                    self.owes_newline = !text.ends_with(['\n', '\r']);
                    self.unread = text.into();
                }
                // The answer to our own ping is free.
                Poll::Ready(Some(Ok(Message::Pong(_)))) if self.pings_missed > 0 => {
                    self.pings_missed = 0;
                    continue;
                }
                Poll::Ready(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => self.pad(),
                Poll::Pending if *unpaid >= MAX_LINE => self.pad(),
                Poll::Pending => {
                    return self
                        .keep_alive(cx)
                        .map_or_else(|gone| Poll::Ready(Err(gone)), |()| Poll::Pending);
                }
                Poll::Ready(Some(Ok(Message::Binary(_)))) => {
                    return self.end_input(Some(Close::BINARY));
                }
                Poll::Ready(Some(Err(error))) => return self.end_input(Some(Close::fault(&error))),
                Poll::Ready(_) => return self.end_input(None),
            }
            return Poll::Ready(Ok(true));
        }
        Poll::Ready(Ok(false))
    }

    fn pad(&mut self) {
        let meter = self.messages.get_mut();
        meter.unpaid = meter.unpaid.saturating_sub(PADDING.len());
        self.unread = Bytes::from_static(&PADDING);
    }

    fn end_input(&mut self, fault: Option<Close>) -> Poll<io::Result<bool>> {
        self.close = fault;
        Poll::Ready(Ok(false))
    }

    /// Pings when it is time. Call it before any wait.
    fn keep_alive(&mut self, cx: &mut Context) -> io::Result<()> {
        while self.next_ping.poll_unpin(cx).is_ready() {
            if self.pings_missed == MOST_PINGS_MISSED {
                return Err(ErrorKind::TimedOut.into());
            }
            self.pings_missed += 1;
            self.next_ping.as_mut().reset(Instant::now() + PING_PERIOD);
            // A socket that is too full for a ping is missing it.
            if self.messages.poll_ready_unpin(cx).is_ready() {
                let _ = self.messages.start_send_unpin(Message::Ping(Bytes::new()));
            }
        }
        Ok(())
    }
}

impl<S: Duplex> AsyncRead for Socket<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        // After our close, only the end of the stream matters, and the frames may be broken.
        if this.close_sent {
            return Pin::new(&mut this.messages.get_mut().stream).poll_read(cx, buffer);
        }
        if this.unread.is_empty() && !this.owes_newline && !ready!(this.poll_message(cx))? {
            return Poll::Ready(Ok(()));
        }
        buffer.put_slice(&this.unread.split_to(this.unread.len().min(buffer.remaining())));
        if this.unread.is_empty() && this.owes_newline && buffer.remaining() > 0 {
            buffer.put_slice(b"\n");
            this.owes_newline = false;
        }
        Poll::Ready(Ok(()))
    }
}

impl<S: Duplex> AsyncWrite for Socket<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let text = str::from_utf8(bytes).map_err(io::Error::other)?;
        let text = &text[..text.floor_char_boundary(MAX_MESSAGE)];
        ready!(self.messages.poll_ready_unpin(cx)).map_err(io::Error::other)?;
        // This fails once the peer has closed, whose close is still to be answered.
        let _ = self.messages.start_send_unpin(Message::text(text));
        Poll::Ready(Ok(text.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        let flushed = self.messages.poll_flush_unpin(cx).map_err(io::Error::other);
        if flushed.is_pending() {
            self.keep_alive(cx)?;
        }
        flushed
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        if !self.close_sent {
            self.close_sent = true;
            let frame = self.close.map(Close::frame);
            let _ = self.messages.start_send_unpin(Message::Close(frame));
        }
        let _ = ready!(self.messages.poll_flush_unpin(cx));
        Pin::new(self.messages.get_mut()).poll_shutdown(cx)
    }
}

impl<S: Duplex + Send + 'static> Transport for Socket<S> {
    const VIA: &'static str = "web";

    fn into_wire(self) -> Wire<Self> {
        Wire::text(self)
    }

    fn will_close(&mut self, why: Result<Leave, Refusal>) {
        self.close.get_or_insert(Close::ending(why));
    }

    fn dismiss(mut self, text: &str) {
        let _ = self.write_all(text.as_bytes()).now_or_never();
        let _ = self.shutdown().now_or_never();
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncBufReadExt, AsyncReadExt, duplex};

    use super::*;

    #[tokio::test]
    async fn a_message_comes_only_after_the_empty_fragments_before_it_have_been_paid_for() {
        let fragment = |first_byte| [first_byte, 0x80, 0, 0, 0, 0];
        let flood = [&fragment(0x01)[..], &fragment(0).repeat(100_000), &fragment(0x80)].concat();
        let (near, mut far) = duplex(flood.len());
        far.write_all(&flood).await.unwrap();
        let mut socket = tokio::io::BufReader::new(Socket::new(near, Vec::new()).await);
        let padding = socket.read_until(b'\n', &mut Vec::new()).await.unwrap();
        assert!(padding > flood.len() * 9 / 10, "{padding}");
    }

    #[tokio::test(start_paused = true)]
    async fn a_peer_is_pinged_every_25_seconds_and_is_gone_when_it_has_missed_two() {
        for answered in [0, 10] {
            let (near, far) = duplex(1000);
            let (mut socket, start) = (Socket::new(near, Vec::new()).await, Instant::now());
            let mut peer = WebSocketStream::from_raw_socket(far, Role::Client, None).await;
            let answering = async {
                for _ in 0..answered {
                    assert!(peer.next().await.unwrap().unwrap().is_ping());
                    peer.flush().await.unwrap();
                }
            };
            // The pongs give the reader nothing, so they cannot renew its idle time-out.
            let (read, ()) = tokio::join!(socket.read_u8(), answering);
            assert_eq!(read.unwrap_err().kind(), ErrorKind::TimedOut);
            assert_eq!(start.elapsed().as_secs(), 25 * (answered + 3));
        }
    }
}
