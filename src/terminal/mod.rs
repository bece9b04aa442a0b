//! Turns a connection into a player's lines, within the limits on time and rate.
//!
//! A session waits in `Watch::wait`, so whatever must interrupt it does so at any moment. Only a
//! claim and the answer to a Ctrl-C wait outside it, and both are bounded.

mod codec;
mod ending;
mod page;
mod screen;
mod transport;
mod wire;

use std::mem;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

pub(crate) use codec::{Frame, LineCodec, MAX_LINE};
pub(crate) use ending::{Ending, Leave, Refusal};
pub(crate) use page::Board;
pub(crate) use screen::{Column, Screen, Style, Table};
pub(crate) use transport::{ByteStream, Duplex, Transport, linger};
pub(crate) use wire::Wire;

use crate::interrupt::Interrupt::{self, Claimed, GraceOver, Rival, Stopping};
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
    Rival,
}

pub(crate) struct Terminal {
    wire: Wire,
    watch: Watch,
    pace: Pace,
    held: Option<Box<Held>>,
    slowed: bool,
}

/// Input that has been paid for, and waits until it is due. Few sessions ever have any.
struct Held {
    frame: Frame,
    due: Pin<Box<Sleep>>,
}

/// All that can cut a wait short.
struct Watch {
    interrupts: Arc<Interrupts>,
    /// It lasts the whole session, because registering a new timer would cost a lock every turn.
    timer: Pin<Box<Sleep>>,
    idle_timeout: Duration,
    name_due: Option<Instant>,
}

impl Watch {
    /// Waits for `work`, unless one of the `wanted` interrupts or a time-out comes first.
    async fn wait<T>(
        &mut self,
        wanted: &[Interrupt],
        work: Pin<&mut impl Future<Output = T>>,
    ) -> Result<Result<T, Interrupt>, Leave> {
        tokio::select! {
            // In this order, so that a client who always has input ready can put nothing off.
            biased;
            interrupt = self.interrupts.next(wanted) => match interrupt {
                Claimed => Err(Leave::Resumed),
                GraceOver => Err(Leave::Shutdown),
                _ => Ok(Err(interrupt)),
            },
            () = &mut self.timer => Err(match self.name_due == Some(self.timer.deadline()) {
                true => Leave::NameTimeout,
                false => Leave::IdleTimeout,
            }),
            done = work => Ok(Ok(done)),
        }
    }

    fn renew(&mut self, now: Instant) {
        let idle_due = now + self.idle_timeout;
        let due = self.name_due.map_or(idle_due, |name_due| name_due.min(idle_due));
        self.timer.as_mut().reset(due);
    }
}

impl Terminal {
    pub(crate) fn new(
        transport: Box<dyn Transport>,
        limits: &Limits,
        budget: Option<Arc<Budget>>,
        interrupts: Arc<Interrupts>,
    ) -> Self {
        let (now, idle_timeout) = (Instant::now(), limits.idle_timeout);
        let timer = Box::pin(sleep_until(now + limits.name_timeout.min(idle_timeout)));
        let name_due = Some(now + limits.name_timeout);
        Self {
            wire: Wire::new(transport),
            watch: Watch { interrupts, timer, idle_timeout, name_due },
            pace: Pace::new(limits.lines_per_second, budget),
            held: None,
            slowed: false,
        }
    }

    pub(crate) fn screen(&mut self) -> &mut Screen {
        &mut self.wire.screen
    }

    pub(crate) fn interrupts(&self) -> &Arc<Interrupts> {
        &self.watch.interrupts
    }

    /// For the last words, which no limit on the session applies to.
    pub(crate) fn into_wire(self) -> Wire {
        self.wire
    }

    /// Ends the time limit on giving a name.
    pub(crate) fn name_accepted(&mut self) {
        self.watch.name_due = None;
        self.renew_idle_timeout();
    }

    pub(crate) fn renew_idle_timeout(&mut self) {
        self.watch.renew(Instant::now());
    }

    /// Sends what is on the screen, and waits for the player.
    pub(crate) async fn read(&mut self) -> Result<Input, Leave> {
        loop {
            let paid = self.held.is_some();
            let heard = {
                let next = pin!(next_frame(&mut self.wire, &mut self.held));
                self.watch.wait(&[Claimed, Stopping, GraceOver, Rival], next).await?
            };
            let frame = match heard {
                Ok(frame) => frame?,
                Err(Rival) => return Ok(Input::Rival),
                Err(_) => return Ok(Input::Stopping),
            };
            let now = Instant::now();
            if !paid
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
                Frame::Reply(reply) => self.wire.screen.raw(&reply),
                Frame::AreYouThere => return Ok(Input::AreYouThere),
                Frame::Quit => return Err(Leave::Quit),
                Frame::Interrupt => {
                    // Boxed, so that a rare path does not enlarge every session.
                    Box::pin(self.wire.answer_timing_marks()).await;
                    return Err(Leave::Quit);
                }
                Frame::End => return Err(Leave::Hangup),
            }
        }
    }

    /// Waits for the disk or the like. Only what ends the session can interrupt that.
    pub(crate) async fn wait_for<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Leave> {
        self.watch.wait(&[Claimed, GraceOver], pin!(work)).await?.map_err(|_| Leave::Shutdown)
    }

    /// Waits until the address may have another name or resume. `notice` comes as [`Input::Slowed`] does.
    pub(crate) async fn pay_for_name(&mut self, notice: fn(&mut Screen)) -> Result<(), Leave> {
        let now = Instant::now();
        let due = self.pace.name(now);
        if due <= now {
            return Ok(());
        }
        if !mem::replace(&mut self.slowed, true) {
            notice(&mut self.wire.screen);
        }
        let pause = async {
            // Even a broken connection keeps its place until then, which bounds the queue.
            let _ = self.wire.send().await;
            sleep_until(due).await;
        };
        self.watch
            .wait(&[Claimed, Stopping, GraceOver], pin!(pause))
            .await?
            .map_err(|_| Leave::Shutdown)
    }

    fn whole_line(&mut self, now: Instant, input: Input) -> Input {
        self.watch.renew(now);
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
