//! What passes between the server and whoever runs it: signals in, and notices to systemd out.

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
    /// The log goes to a terminal, so SIGHUP means that its window has closed.
    hangup_stops: bool,
}

impl StopSignals {
    pub(crate) fn install() -> io::Result<Self> {
        // With a handler, a file that reaches its size limit is a failed write and not our death.
        drop(signal(SignalKind::from_raw(Number::XFSZ.as_raw()))?);
        Ok(Self {
            terminate: signal(SignalKind::terminate())?,
            interrupt: signal(SignalKind::interrupt())?,
            hangup: signal(SignalKind::hangup())?,
            user: [signal(SignalKind::user_defined1())?, signal(SignalKind::user_defined2())?],
            hangup_stops: io::stdout().is_terminal(),
        })
    }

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
            // Only once: the kernel and the shell each send one, and a second would cut the grace.
            if signal == "SIGHUP" && std::mem::take(&mut self.hangup_stops) {
                return signal;
            }
            warn!(signal, "signal ignored");
        }
    }
}

/// Keeps the status line of `systemctl status` true.
pub(super) async fn show_outages(store: StoreHandle) {
    let mut outage = None;
    loop {
        outage = store.outage_after(outage).await;
        let status = outage.as_ref().map(|why| format!("Scores are not being saved: {why}"));
        notify(NotifyState::Status(&status.unwrap_or_default().replace('\n', " ")));
    }
}

/// Tells systemd, if it is what started us.
pub(super) fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        warn!(%error, "cannot notify the service manager");
    }
}
