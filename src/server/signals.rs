//! Receives the signals that stop the server, and tells systemd what state the server is in.

use std::io::{self, IsTerminal};

use rustix::process::Signal as Number;
use sd_notify::NotifyState;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::warn;

use crate::store::StoreHandle;

pub(crate) struct StopSignals {
    terminate: Signal,
    interrupt: Signal,
    hangup: Signal,
    user: [Signal; 2],
    /// Whether SIGHUP stops the server. It does if the log goes to a terminal, because the signal
    /// then means that the terminal's window has closed.
    hangup_stops: bool,
}

impl StopSignals {
    pub(crate) fn install() -> io::Result<Self> {
        // By default, SIGXFSZ kills a process whose file reaches the size limit. With a handler, the
        // write only fails. Tokio keeps the handler installed after this value is dropped.
        drop(signal(SignalKind::from_raw(Number::XFSZ.as_raw()))?);
        Ok(Self {
            terminate: signal(SignalKind::terminate())?,
            interrupt: signal(SignalKind::interrupt())?,
            hangup: signal(SignalKind::hangup())?,
            user: [signal(SignalKind::user_defined1())?, signal(SignalKind::user_defined2())?],
            hangup_stops: io::stdout().is_terminal(),
        })
    }

    /// Waits for a signal that stops the server, and returns its name. Other signals are only logged.
    pub(super) async fn next(&mut self) -> &'static str {
        let [user_1, user_2] = &mut self.user;
        loop {
            let signal = tokio::select! {
                _ = self.terminate.recv() => return "SIGTERM",
                _ = self.interrupt.recv() => return "SIGINT",
                _ = self.hangup.recv() => "SIGHUP",
                _ = user_1.recv() => "SIGUSR1",
                _ = user_2.recv() => "SIGUSR2",
            };
            // When a window closes, the kernel and the shell each send a SIGHUP. Only the first
            // counts, because a second stop signal would end the games in progress at once.
            if signal == "SIGHUP" && std::mem::take(&mut self.hangup_stops) {
                return signal;
            }
            warn!(signal, "signal ignored");
        }
    }
}

/// Shows in `systemctl status` why scores are not being saved, for as long as that lasts.
pub(super) async fn show_outages(store: StoreHandle) {
    let mut outage = None;
    loop {
        outage = store.outage_after(outage).await;
        let status = outage.as_ref().map(|why| format!("Scores are not being saved: {why}"));
        show_status(&status.unwrap_or_default());
    }
}

/// Sets the line that `systemctl status` shows.
pub(crate) fn show_status(text: &str) {
    // A newline would begin another instruction to systemd, which also ignores any message of more
    // than 4,096 bytes. A character takes up to four.
    let line = format!("{text:.1000}").replace(char::is_control, " ");
    notify(NotifyState::Status(&line));
}

/// Sends `state` to systemd. If systemd did not start the server, this does nothing.
pub(super) fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        warn!(%error, "cannot notify the service manager");
    }
}
