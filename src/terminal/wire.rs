//! Moves bytes: frames in, gathered output out, and a close that loses neither.

use std::time::Duration;

use futures::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use super::codec::{Frame, LineCodec, READ_SIZE, TIMING_MARK_REPLY};
use super::screen::Screen;
use crate::leave::Leave;

/// Output is sent at this size even if more input is waiting to be answered.
const MOST_UNSENT: usize = 4096;
const TIMING_MARK_WAIT: Duration = Duration::from_millis(250);
/// No rate limit applies to what follows an interrupt or the goodbye, so only this much is read.
const MOST_AFTER_INTERRUPT: usize = 32;
const MOST_DRAINED: u64 = 1 << 20;
const LAST_WRITE_WAIT: Duration = Duration::from_secs(2);
const DRAIN_WAIT: Duration = Duration::from_secs(1);

/// A socket, the console, or a pipe in a test.
pub(crate) trait Duplex: AsyncRead + AsyncWrite + Unpin {}
impl<S: AsyncRead + AsyncWrite + Unpin> Duplex for S {}

pub(crate) struct Wire<S> {
    frames: FramedRead<S, LineCodec>,
    pub(super) screen: Screen,
}

impl<S: Duplex> Wire<S> {
    /// Telnet and CRLF.
    pub(crate) fn network(stream: S) -> Self {
        let frames = FramedRead::with_capacity(stream, LineCodec::new(true), READ_SIZE);
        Self { frames, screen: Screen::new(b"\r\n") }
    }

    /// CRLF, but no telnet: the stream carries only UTF-8.
    pub(crate) fn text(stream: S) -> Self {
        let frames = FramedRead::with_capacity(stream, LineCodec::new(false), READ_SIZE);
        Self { frames, screen: Screen::new(b"\r\n") }
    }

    /// No telnet, and plain newlines.
    pub(crate) fn console(stream: S) -> Self {
        Self { frames: FramedRead::new(stream, LineCodec::new(false)), screen: Screen::new(b"\n") }
    }

    pub(crate) fn stream(&mut self) -> &mut S {
        self.frames.get_mut()
    }

    pub(crate) fn screen(&mut self) -> &mut Screen {
        &mut self.screen
    }

    pub(crate) async fn send(&mut self) -> Result<(), Leave> {
        let sent = self.screen.send(self.frames.get_mut()).await;
        sent.map_err(|_| Leave::Hangup)
    }

    /// Sends what has gathered before it waits. If this is cancelled, nothing is lost.
    pub(super) async fn next_frame(&mut self) -> Result<Frame, Leave> {
        // Input that is here already shares the write.
        if self.screen.unsent() < MOST_UNSENT
            && self.frames.decoder().has_more(self.frames.read_buffer())
            && let Some(Some(Ok(frame))) = self.frames.next().now_or_never()
        {
            return Ok(frame);
        }
        self.send().await?;
        self.frames.next().await.and_then(Result::ok).ok_or(Leave::Hangup)
    }

    /// Answers the timing marks that follow an interrupt, without which telnet hides the goodbye.
    /// They normally come in the same packet, so the wait is seldom used.
    pub(super) async fn answer_timing_marks(&mut self) {
        let _ = timeout(TIMING_MARK_WAIT, async {
            for _ in 0..MOST_AFTER_INTERRUPT {
                let Ok(frame) = self.next_frame().await else { break };
                if let Frame::Reply(reply) = frame {
                    self.screen.raw(&reply);
                    if reply == TIMING_MARK_REPLY && self.frames.read_buffer().is_empty() {
                        break;
                    }
                }
            }
        })
        .await;
    }

    /// Sends the last words and, a step later, the end of the stream.
    pub(crate) async fn close(mut self, before_the_end: impl Future) {
        if let Ok(Ok(())) = timeout(LAST_WRITE_WAIT, self.send()).await {
            before_the_end.await;
            linger(self.frames.get_mut()).await;
        }
    }
}

/// Ends the output, then reads until the client closes too. Closing with input unread resets the
/// connection, and a client that sees the reset first never shows our last words.
pub(crate) async fn linger(stream: &mut impl Duplex) {
    let drain = async {
        let _ = stream.shutdown().await;
        let drained = tokio::io::copy(&mut stream.take(MOST_DRAINED), &mut tokio::io::sink()).await;
        if let Ok(MOST_DRAINED) = drained {
            std::future::pending::<()>().await;
        }
    };
    let _ = timeout(DRAIN_WAIT, drain).await;
}
