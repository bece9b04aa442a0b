//! Reads a player's lines, no faster than the rate limits allow.

use std::mem;
use std::net::IpAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;

use tokio::time::{Instant, Sleep, sleep_until};

use super::codec::Frame;
use super::ending::Leave;
use super::screen::Screen;
use super::transport::Transport;
use super::waiting::Waiter;
use super::wire::Wire;
use crate::interrupt::Interrupt::{Claimed, GraceOver, Rival, Stopping};
use crate::interrupt::Interrupts;
use crate::limits::{Budget, Limits, Pace};

/// What the wait at a prompt can bring, short of the session's end.
pub(crate) enum Input {
    Line(String),
    NotUtf8,
    TooLong,
    AreYouThere,
    /// The rate limit has begun to slow the input. This comes once.
    Slowed,
    /// The server has begun to stop. This comes once.
    Stopping,
    /// The other player in a duel has done something, or has come or gone.
    Rival,
}

pub(crate) struct Terminal {
    wire: Wire,
    waiter: Waiter,
    pace: Pace,
    held: Option<Box<Held>>,
    /// The player has been told of the rate limit, which happens only once.
    slowed: bool,
}

/// A frame that came too fast, and waits until the rate limit allows it. Few sessions have one.
struct Held {
    frame: Frame,
    due: Pin<Box<Sleep>>,
}

impl Terminal {
    pub(crate) fn new(
        transport: Box<dyn Transport>,
        limits: &Limits,
        budget: Option<Arc<Budget>>,
        interrupts: Arc<Interrupts>,
    ) -> Self {
        Self {
            wire: Wire::new(transport),
            waiter: Waiter::new(limits, interrupts),
            pace: Pace::new(limits.lines_per_second, budget),
            held: None,
            slowed: false,
        }
    }

    pub(crate) fn screen(&mut self) -> &mut Screen {
        &mut self.wire.screen
    }

    pub(crate) fn interrupts(&self) -> &Arc<Interrupts> {
        &self.waiter.interrupts
    }

    /// The address whose budget the session draws on, unless budgets are off.
    pub(crate) fn limited_address(&self) -> Option<IpAddr> {
        self.pace.address()
    }

    /// For the last words, which no limit on the session applies to.
    pub(crate) fn into_wire(self) -> Wire {
        self.wire
    }

    /// Ends the time limit on giving a name.
    pub(crate) fn name_accepted(&mut self) {
        self.waiter.name_due = None;
        self.renew_idle_timeout();
    }

    pub(crate) fn renew_idle_timeout(&mut self) {
        self.waiter.renew(Instant::now());
    }

    /// Sends what is on the screen, and waits for the player.
    pub(crate) async fn read(&mut self) -> Result<Input, Leave> {
        loop {
            // A held frame was counted against the rate when it came.
            let counted = self.held.is_some();
            let heard = {
                let next = pin!(next_frame(&mut self.wire, &mut self.held));
                self.waiter.wait(&[Claimed, Stopping, GraceOver, Rival], next).await?
            };
            let frame = match heard {
                Ok(frame) => frame?,
                Err(Rival) => return Ok(Input::Rival),
                Err(_) => return Ok(Input::Stopping),
            };
            let now = Instant::now();
            if !counted
                && frame.counts_as_a_line()
                && let until = self.pace.line(now)
                && until > now
            {
                self.held = Some(Box::new(Held { frame, due: Box::pin(sleep_until(until)) }));
                if !mem::replace(&mut self.slowed, true) {
                    return Ok(Input::Slowed);
                }
                continue;
            }
            match frame {
                Frame::Line(line) => return Ok(self.whole_line(now, Input::Line(line))),
                Frame::NotUtf8 => return Ok(self.whole_line(now, Input::NotUtf8)),
                Frame::TooLong => {
                    self.wire.screen.answered();
                    return Ok(Input::TooLong);
                }
                Frame::Bulk => {}
                Frame::Reply(reply) => self.wire.screen.bytes().extend(reply),
                Frame::AreYouThere => return Ok(Input::AreYouThere),
                Frame::Quit => return Err(Leave::CtrlC),
                Frame::Interrupt => {
                    self.wire.answer_timing_marks().await;
                    return Err(Leave::CtrlC);
                }
                Frame::End => return Err(Leave::Hangup),
            }
        }
    }

    /// Waits for the disk or the like. Only what ends the session can interrupt that.
    pub(crate) async fn wait_for<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Leave> {
        self.waiter.wait(&[Claimed, GraceOver], pin!(work)).await?.map_err(|_| Leave::Shutdown)
    }

    /// Waits until the player's address may have another name, resume or invitation. If that is the
    /// first time that this session has been slowed, it calls `notice`.
    pub(crate) async fn pay_for_name(
        &mut self,
        notice: impl FnOnce(&mut Screen),
    ) -> Result<(), Leave> {
        let now = Instant::now();
        let due = self.pace.name(now);
        if due <= now {
            return Ok(());
        }
        if !mem::replace(&mut self.slowed, true) {
            notice(&mut self.wire.screen);
        }
        let pause = async {
            // Even a broken connection waits its time out. Otherwise a client could hang up and
            // connect again to book ever later turns, and keep the rest of its address waiting.
            let _ = self.wire.send().await;
            sleep_until(due).await;
        };
        self.waiter
            .wait(&[Claimed, Stopping, GraceOver], pin!(pause))
            .await?
            .map_err(|_| Leave::Shutdown)
    }

    fn whole_line(&mut self, now: Instant, input: Input) -> Input {
        self.waiter.renew(now);
        self.wire.screen.answered();
        input
    }
}

/// The held frame once its time has come, or else a new one. If cancelled, it loses neither.
async fn next_frame(wire: &mut Wire, held: &mut Option<Box<Held>>) -> Result<Frame, Leave> {
    if let Some(held) = held {
        wire.send().await?;
        held.due.as_mut().await;
    }
    if let Some(held) = held.take() {
        return Ok(held.frame);
    }
    wire.next_frame().await
}
