//! The server's life: open the ports, serve until a signal, and stop in good order.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use sd_notify::NotifyState;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tracing::{error, info, warn};

use super::host::{Config, Host};
use super::listener::Listeners;
use super::signals::StopSignals;
use super::{metrics_http, telnet};
use crate::dialogue::House;

/// How long the last goodbyes get, once the grace has run out or a second signal has come.
const GOODBYE_WAIT: Duration = Duration::from_millis(500);
/// The last save always gets this long, and [`STUCK_DISK_WAIT`] more unless a second signal comes.
const LAST_SAVE_WAIT: Duration = Duration::from_secs(1);
const STUCK_DISK_WAIT: Duration = Duration::from_secs(2);

/// Serves until a signal stops it, the games in progress are over and their scores saved.
pub(crate) async fn run(
    listeners: Listeners,
    mut signals: StopSignals,
    config: Config,
    house: House,
) -> io::Result<()> {
    let host = Host::new(config, house);
    let mut open_ports = JoinSet::new();
    if let Some(listener) = listeners.metrics {
        info!(address = %listener.local_addr()?, "serving metrics");
        open_ports.spawn(metrics_http::serve(Arc::clone(&host), listener));
    }
    for listener in listeners.game {
        info!(address = %listener.local_addr()?, "listening");
        open_ports.spawn(telnet::welcome_all(Arc::clone(&host), listener));
    }
    notify(NotifyState::Ready);

    let signal = signals.next().await;
    host.shutdown.begun.cancel();
    while open_ports.join_next().await.is_some() {}
    host.tasks.close();
    info!(signal, "stopping");
    notify(NotifyState::Stopping);
    let hurried = tokio::select! {
        _ = timeout(host.house.rules.shutdown_grace, host.tasks.wait()) => false,
        _ = signals.next() => true,
    };
    host.shutdown.grace_over.cancel();
    let _ = timeout(GOODBYE_WAIT, host.tasks.wait()).await;

    if let Some(scores) = &host.house.scores {
        let patience = async {
            if !hurried {
                let _ = timeout(STUCK_DISK_WAIT, signals.next()).await;
            }
            sleep(LAST_SAVE_WAIT).await;
        };
        tokio::select! {
            () = scores.close() => {}
            () = patience => error!("stopping with scores unsaved"),
        }
    }
    info!("stopped");
    Ok(())
}

/// Tells systemd, if it is what started us.
fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        warn!(%error, "cannot notify the service manager");
    }
}
