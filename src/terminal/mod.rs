//! Turns a byte stream into a player's lines, within the limits on time and rate.

mod alarm;
mod budget;
mod codec;
mod limits;
mod pace;
mod screen;
mod wire;

use std::mem;
use std::sync::Arc;

use tokio::time::{Instant, sleep_until};

use alarm::Alarm;
pub(crate) use budget::{Budget, Terms};
use codec::Frame;
pub(crate) use codec::MAX_LINE;
pub(crate) use limits::Limits;
use pace::Pace;
pub(crate) use screen::Screen;
pub(crate) use wire::{Duplex, Wire, linger};

use crate::leave::Leave;
use crate::shutdown::Shutdown;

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
}

pub(crate) struct Terminal<S> {
    wire: Wire<S>,
    alarm: Alarm,
    pace: Pace,
    /// Input that has been paid for, and when it is due.
    held: Option<(Frame, Instant)>,
    slowed: bool,
}

impl<S: Duplex> Terminal<S> {
    pub(crate) fn new(
        wire: Wire<S>,
        limits: &Limits,
        budget: Option<Arc<Budget>>,
        shutdown: &Shutdown,
    ) -> Self {
        Self {
            wire,
            alarm: Alarm::new(limits, shutdown),
            pace: Pace::new(limits.lines_per_second, budget),
            held: None,
            slowed: false,
        }
    }

    pub(crate) fn screen(&mut self) -> &mut Screen {
        &mut self.wire.screen
    }

    /// For the last words, which no limit on the session applies to.
    pub(crate) fn into_wire(self) -> Wire<S> {
        self.wire
    }

    /// Ends the time limit on giving a name.
    pub(crate) fn name_accepted(&mut self) {
        self.alarm.name_accepted();
    }

    /// Waits until the address may have another name or resume. `notice` comes as [`Input::Slowed`] does.
    pub(crate) async fn pay_for_entry(&mut self, notice: &str) -> Result<(), Leave> {
        let now = Instant::now();
        let due = self.pace.name(now);
        if due <= now {
            return Ok(());
        }
        if !mem::replace(&mut self.slowed, true) {
            self.wire.screen.line(notice);
        }
        let wait = async {
            // Even a broken connection keeps its seat until then, which bounds the queue.
            let _ = self.wire.send().await;
            sleep_until(due).await;
        };
        tokio::select! {
            biased;
            rung = self.alarm.ring() => rung.and(Err(Leave::Shutdown)),
            () = wait => Ok(()),
        }
    }

    /// Sends what is on the screen, and waits for the player.
    pub(crate) async fn read(&mut self) -> Result<Input, Leave> {
        loop {
            let paid = self.held.is_some();
            let frame = tokio::select! {
                biased;
                rung = self.alarm.ring() => return rung.map(|()| Input::Stopping),
                frame = next_frame(&mut self.wire, &mut self.held) => frame?,
            };
            let now = Instant::now();
            if !paid
                && frame.counts_as_a_line()
                && let until = self.pace.line(now)
                && until > now
            {
                self.held = Some((frame, until));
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

    fn whole_line(&mut self, now: Instant, input: Input) -> Input {
        self.alarm.renew(now);
        self.wire.screen.answered();
        input
    }
}

/// The held frame once its time has come, or else a new one. If cancelled, it loses neither.
async fn next_frame(
    wire: &mut Wire<impl Duplex>,
    held: &mut Option<(Frame, Instant)>,
) -> Result<Frame, Leave> {
    if let Some((_, until)) = held {
        wire.send().await?;
        sleep_until(*until).await;
    }
    match held.take() {
        Some((frame, _)) => Ok(frame),
        None => wire.next_frame().await,
    }
}
