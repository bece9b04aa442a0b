//! The dialogue over a WebSocket. What we write goes out as text messages. Each message that we
//! receive is treated as ending in a newline.

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures::future::BoxFuture;
use futures::{FutureExt, SinkExt, StreamExt};
use memchr::memchr;
use tokio::time::{Instant, Sleep, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::Frame as Fragment;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use super::meter::Meter;
use crate::terminal::{
    Duplex, Ending, Frame, Leave, LineCodec, MAX_LINE, Refusal, Style, Transport, linger,
};

const MAX_MESSAGE: usize = 16 << 10;
/// The read buffer is small, because every waiting session holds one and messages are short.
const READ_BUFFER: usize = 128;
/// A socket keeps a buffer as large as the largest frame that it has sent, so the page's long
/// messages go in fragments of this size. A turn fits in one.
const PAGE_FRAGMENT: usize = 1280;
const LONGEST_FRAME_HEADER: usize = 14;
/// Proxies drop a socket that has been quiet for a minute.
const PING_PERIOD: Duration = Duration::from_secs(25);
const MOST_PINGS_MISSED: u8 = 2;
const CLOSE_WAIT: Duration = Duration::from_secs(1);

/// A close code, and the word that goes with it. They are part of the interface.
type Close = (u16, &'static str);

pub(crate) struct WebSocket<S> {
    messages: WebSocketStream<Meter<S>>,
    style: Style,
    codec: LineCodec,
    /// What is left of the latest message.
    unread: BytesMut,
    next_ping: Pin<Box<Sleep>>,
    pings_missed: u8,
    /// The last frame that was sent did not end its message.
    mid_message: bool,
    /// What the peer did that ended the input.
    fault: Option<Close>,
}

impl<S: Duplex> WebSocket<S> {
    /// `unread` is the bytes that were read along with the HTTP request, after its end.
    pub(super) async fn new(stream: S, unread: Vec<u8>, style: Style) -> Box<Self> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .write_buffer_size(0)
            .max_write_buffer_size(2 * MAX_MESSAGE)
            .max_frame_size(Some(MAX_MESSAGE))
            .max_message_size(Some(MAX_MESSAGE));
        let meter = Meter { stream, unpaid: unread.len() };
        let messages =
            WebSocketStream::from_partially_read(meter, unread, Role::Server, Some(config));
        Box::new(Self {
            messages: messages.await,
            style,
            // A WebSocket does not speak telnet.
            codec: LineCodec::new(false),
            unread: BytesMut::new(),
            next_ping: Box::pin(sleep(PING_PERIOD)),
            pings_missed: 0,
            mid_message: false,
            fault: None,
        })
    }

    /// Sends `text` and closes, as far as that can be done without waiting.
    pub(crate) fn dismiss(&mut self, mut text: Vec<u8>, refusal: Refusal) {
        let _ = self.poll_send(&mut Context::from_waker(Waker::noop()), &mut text);
        let _ = self.send_close(Err(refusal)).now_or_never();
    }

    async fn send_close(&mut self, why: Ending) {
        let (code, reason) = self.fault.unwrap_or_else(|| close_for(why));
        let frame = CloseFrame { code: code.into(), reason: reason.into() };
        // This fails if the peer has closed first. The flush then sends our reply to the peer's
        // close frame.
        let _ = self.messages.feed(Message::Close(Some(frame))).await;
        let _ = self.messages.flush().await;
    }

    /// Pings when it is time. Call it before any wait.
    fn keep_alive(&mut self, cx: &mut Context) -> io::Result<()> {
        while self.next_ping.poll_unpin(cx).is_ready() {
            if self.pings_missed == MOST_PINGS_MISSED {
                return Err(ErrorKind::TimedOut.into());
            }
            self.pings_missed += 1;
            self.next_ping.as_mut().reset(Instant::now() + PING_PERIOD);
            // If the send buffer is full, the ping is skipped, but still counts as missed.
            if self.messages.poll_ready_unpin(cx).is_ready() {
                let _ = self.messages.start_send_unpin(Message::Ping(Bytes::new()));
                let _ = self.messages.poll_flush_unpin(cx);
            }
        }
        Ok(())
    }
}

impl<S: Duplex> Transport for WebSocket<S> {
    fn style(&self) -> Style {
        self.style
    }

    fn has_input(&self) -> bool {
        self.codec.has_more(&self.unread)
    }

    /// A [`Meter`] wraps the socket, and counts in `unpaid` the bytes that have not been charged to
    /// the rate limit. A peer can send endless empty fragments that never complete a message. So
    /// for every [`MAX_LINE`] such bytes this gives a [`Frame::Bulk`], which is charged as one
    /// line.
    fn poll_frame(&mut self, cx: &mut Context) -> Poll<Option<Frame>> {
        while self.fault.is_none() {
            if let Ok(Some(frame)) = self.codec.decode(&mut self.unread) {
                return Poll::Ready(Some(frame));
            }
            let polled = self.messages.poll_next_unpin(cx);
            let unpaid = &mut self.messages.get_mut().unpaid;
            match polled {
                Poll::Ready(Some(Ok(Message::Text(text)))) => {
                    // This message will be charged as lines, so its bytes are not charged again.
                    *unpaid = unpaid.saturating_sub(text.len() + LONGEST_FRAME_HEADER);
                    // Any message shows that the peer is alive. The peer's pong may be stuck behind
                    // lines that the rate limit is delaying.
                    self.pings_missed = 0;
                    // A script in a browser cannot send or see pings. So the page sends an empty
                    // message to check that the server is still there.
                    if text.is_empty() && self.style == Style::Page {
                        return Poll::Ready(Some(Frame::AreYouThere));
                    }
                    self.unread.extend_from_slice(text.as_bytes());
                    if !text.ends_with(['\n', '\r']) {
                        self.unread.extend_from_slice(b"\n");
                    }
                }
                // The answer to our own ping is not charged to the rate limit.
                Poll::Ready(Some(Ok(Message::Pong(_)))) if self.pings_missed > 0 => {
                    self.pings_missed = 0
                }
                Poll::Pending if *unpaid < MAX_LINE => {
                    return self.keep_alive(cx).map_or(Poll::Ready(None), |()| Poll::Pending);
                }
                // Pings and empty fragments count against the rate, so that any flood is slowed.
                Poll::Pending | Poll::Ready(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => {
                    *unpaid = unpaid.saturating_sub(MAX_LINE);
                    return Poll::Ready(Some(Frame::Bulk));
                }
                Poll::Ready(Some(Ok(Message::Binary(_)))) => self.fault = Some((1003, "binary")),
                Poll::Ready(Some(Err(Error::Capacity(_)))) => {
                    self.fault = Some((1009, "too_large"))
                }
                Poll::Ready(Some(Err(Error::Utf8(_)))) => self.fault = Some((1007, "not_utf8")),
                Poll::Ready(Some(Err(_))) => self.fault = Some((1002, "bad_frame")),
                Poll::Ready(_) => break,
            }
        }
        Poll::Ready(None)
    }

    fn poll_send(&mut self, cx: &mut Context, unsent: &mut Vec<u8>) -> Poll<io::Result<()>> {
        loop {
            if self.messages.poll_flush_unpin(cx).map_err(io::Error::other)?.is_pending() {
                self.keep_alive(cx)?;
                return Poll::Pending;
            }
            if unsent.is_empty() {
                return Poll::Ready(Ok(()));
            }
            let (size, is_final) = next_fragment(unsent, self.style)?;
            let goes_on = mem::replace(&mut self.mid_message, !is_final);
            let kind = OpCode::Data(if goes_on { Data::Continue } else { Data::Text });
            let fragment = Fragment::message(unsent[..size].to_vec(), kind, is_final);
            // Sending fails once the peer has sent its close frame. The error is ignored, so that
            // we go on to reply to that frame.
            let _ = self.messages.start_send_unpin(Message::Frame(fragment));
            unsent.drain(..size);
        }
    }

    fn close(mut self: Box<Self>, why: Ending) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            let handshake = async {
                self.send_close(why).await;
                // Wait for the peer's close frame: if TCP closes before that, Firefox drops our
                // last message. But the meter stops reading once too many bytes are unpaid, and
                // nothing pays for them during a close. So if it has paused, the frame cannot
                // arrive. Nor do we wait for a peer that has broken the protocol.
                poll_fn(|cx| {
                    loop {
                        match self.messages.poll_next_unpin(cx) {
                            Poll::Ready(Some(Ok(message))) if !message.is_close() => {}
                            Poll::Pending
                                if self.fault.is_none() && !self.messages.get_ref().is_paused() =>
                            {
                                return Poll::Pending;
                            }
                            _ => return Poll::Ready(()),
                        }
                    }
                })
                .await;
            };
            let _ = timeout(CLOSE_WAIT, handshake).await;
            linger(&mut self.messages.get_mut().stream).await;
        })
    }
}

/// How much of `unsent` goes in the next frame, and whether that frame ends its message.
///
/// A frame ends between characters. The protocol allows a cut anywhere, but this way a reader
/// that checks each frame as UTF-8 on its own still accepts it.
fn next_fragment(unsent: &[u8], style: Style) -> io::Result<(usize, bool)> {
    let text = str::from_utf8(unsent).map_err(io::Error::other)?;
    if style != Style::Page {
        return Ok((text.floor_char_boundary(MAX_MESSAGE), true));
    }
    // For the page, `unsent` may hold several JSON messages, each ending in a newline.
    let most = text.floor_char_boundary(PAGE_FRAGMENT);
    Ok(memchr(b'\n', &unsent[..most]).map_or((most, false), |end| (end + 1, true)))
}

fn close_for(why: Ending) -> Close {
    let code = match why {
        Ok(Leave::Done) => 1000,
        Ok(Leave::Quit | Leave::CtrlC) => 4000,
        Ok(Leave::Hangup) => 4001,
        Ok(Leave::NameTimeout) => 4002,
        Ok(Leave::IdleTimeout) => 4003,
        Ok(Leave::Resumed) => 4004,
        Ok(Leave::WrongProtocol) => 4005,
        Ok(Leave::Shutdown) => 1012,
        Ok(Leave::Panic) => 1011,
        Err(Refusal::Full) => 1013,
        Err(Refusal::AddressFull) => 4006,
        // Only the telnet port refuses for this reason, so this code is never sent.
        Err(Refusal::NoProxyHeader) => 1008,
    };
    (code, why.map_or_else(Refusal::label, Leave::label))
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncWriteExt, duplex};

    use super::*;

    #[test]
    fn a_long_message_is_cut_only_between_characters() {
        for padding in 0..4 {
            let message = format!("{}{}\n", "x".repeat(padding), "𝟚".repeat(1000));
            let mut rest = message.as_bytes();
            while !rest.is_empty() {
                let (size, is_final) = next_fragment(rest, Style::Page).unwrap();
                assert!(size <= PAGE_FRAGMENT && str::from_utf8(&rest[..size]).is_ok());
                rest = &rest[size..];
                assert_eq!(is_final, rest.is_empty());
            }
        }
    }

    #[tokio::test]
    async fn a_message_comes_only_after_the_empty_fragments_before_it_have_been_paid_for() {
        let fragment = |first_byte| [first_byte, 0x80, 0, 0, 0, 0];
        let flood = [&fragment(0x01)[..], &fragment(0).repeat(100_000), &fragment(0x80)].concat();
        let (near, mut far) = duplex(flood.len());
        far.write_all(&flood).await.unwrap();
        let mut socket = WebSocket::new(near, Vec::new(), Style::Network).await;
        let mut paid = 0;
        while poll_fn(|cx| socket.poll_frame(cx)).await == Some(Frame::Bulk) {
            paid += MAX_LINE;
        }
        assert!(paid > flood.len() * 9 / 10, "{paid}");
    }

    #[tokio::test(start_paused = true)]
    async fn the_stream_ends_when_the_peer_has_answered_the_close_or_after_a_second() {
        for (answers_after, ends_after) in [(300, 300), (5000, 1000)] {
            let (near, far) = duplex(1000);
            let (socket, start) =
                (WebSocket::new(near, Vec::new(), Style::Page).await, Instant::now());
            tokio::spawn(socket.close(Err(Refusal::Full)));
            let (mut from_server, mut to_server) = tokio::io::split(far);
            tokio::spawn(async move {
                sleep(Duration::from_millis(answers_after)).await;
                to_server.write_all(&[0x88, 0x80, 0, 0, 0, 0]).await
            });
            tokio::io::copy(&mut from_server, &mut tokio::io::sink()).await.unwrap();
            assert_eq!(start.elapsed().as_millis(), ends_after);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_peer_is_pinged_every_25_seconds_and_is_gone_when_it_has_missed_two() {
        for answered in [0, 10] {
            let (near, far) = duplex(1000);
            let (mut socket, start) =
                (WebSocket::new(near, Vec::new(), Style::Network).await, Instant::now());
            let mut peer = WebSocketStream::from_raw_socket(far, Role::Client, None).await;
            let answering = async {
                for _ in 0..answered {
                    assert!(peer.next().await.unwrap().unwrap().is_ping());
                    peer.flush().await.unwrap();
                }
            };
            // The pongs give the reader nothing, so they cannot renew its idle time-out.
            let (read, ()) = tokio::join!(poll_fn(|cx| socket.poll_frame(cx)), answering);
            assert_eq!(read, None);
            assert_eq!(start.elapsed().as_secs(), 25 * (answered + 3));
        }
    }
}
