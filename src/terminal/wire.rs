//! One connection's traffic: frames in, gathered output out, and a close that loses neither.

use std::future::poll_fn;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::task::coop::consume_budget;
use tokio::time::timeout;

use super::codec::{Frame, TIMING_MARK_REPLY};
use super::ending::{Ending, Leave};
use super::screen::Screen;
use super::transport::Transport;

/// Output is sent at this size even if more input is waiting to be answered.
const MOST_UNSENT: usize = 4096;
const TIMING_MARK_WAIT: Duration = Duration::from_millis(250);
/// No rate limit applies to what follows a Ctrl-C, so only this many frames are read.
const MOST_AFTER_CTRL_C: usize = 32;
const LAST_WRITE_WAIT: Duration = Duration::from_secs(2);

pub(crate) struct Wire {
    transport: Box<dyn Transport>,
    pub(crate) screen: Screen,
}

impl Wire {
    pub(crate) fn new(transport: Box<dyn Transport>) -> Self {
        Self { screen: Screen::new(transport.style()), transport }
    }

    /// If this is cancelled, nothing is lost or sent twice.
    pub(crate) async fn send(&mut self) -> Result<(), Leave> {
        poll_fn(|cx| self.poll_send(cx)).await
    }

    fn poll_send(&mut self, cx: &mut Context) -> Poll<Result<(), Leave>> {
        let sent = ready!(self.transport.poll_send(cx, self.screen.bytes()));
        // A waiting session holds no buffer.
        *self.screen.bytes() = Vec::new();
        Poll::Ready(sent.map_err(|_| Leave::Hangup))
    }

    /// Sends what has gathered before it waits. If this is cancelled, nothing is lost.
    pub(super) async fn next_frame(&mut self) -> Result<Frame, Leave> {
        // Buffered input touches no socket, so tokio would not make its task give way to others.
        consume_budget().await;
        poll_fn(|cx| {
            // If more input has arrived already, answer it first, so that the replies go out in one
            // write.
            if self.screen.bytes().len() < MOST_UNSENT
                && self.transport.has_input()
                && let Poll::Ready(Some(frame)) = self.transport.poll_frame(cx)
            {
                return Poll::Ready(Ok(frame));
            }
            ready!(self.poll_send(cx))?;
            self.transport.poll_frame(cx).map(|frame| frame.ok_or(Leave::Hangup))
        })
        .await
    }

    /// Answers the timing marks that follow a Ctrl-C, without which telnet hides the goodbye.
    /// They normally come in the same packet, so the wait is seldom used.
    pub(super) async fn answer_timing_marks(&mut self) {
        let _ = timeout(TIMING_MARK_WAIT, async {
            for _ in 0..MOST_AFTER_CTRL_C {
                let Ok(frame) = self.next_frame().await else { break };
                if let Frame::Reply(reply) = frame {
                    self.screen.bytes().extend(reply);
                    if reply == TIMING_MARK_REPLY && !self.transport.has_input() {
                        break;
                    }
                }
            }
        })
        .await;
    }

    /// Sends the remaining output, waits for `before_the_end`, and then closes the stream.
    pub(crate) async fn close(mut self, why: Ending, before_the_end: impl Future) {
        if let Ok(Ok(())) = timeout(LAST_WRITE_WAIT, self.send()).await {
            before_the_end.await;
            self.transport.close(why).await;
        }
    }
}
