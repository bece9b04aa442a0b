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
use super::{metrics_http, telnet, web};
use crate::dialogue::Shared;
use crate::store::StoreHandle;

/// How long the last goodbyes get, once everything is saved.
const GOODBYE_WAIT: Duration = Duration::from_millis(500);
/// The last save always gets this long, and [`STUCK_DISK_WAIT`] more unless a second signal comes.
const LAST_SAVE_WAIT: Duration = Duration::from_secs(1);
const STUCK_DISK_WAIT: Duration = Duration::from_secs(2);

#[derive(PartialEq)]
pub(crate) enum Ending {
    Clean,
    ScoresLost,
}

/// Serves until a signal stops it, the games in progress are over and their scores saved.
pub(crate) async fn run(
    listeners: Listeners,
    mut signals: StopSignals,
    config: Config,
    shared: Shared,
) -> io::Result<Ending> {
    let host = Host::new(config, shared, listeners.web.is_some());
    let mut open_ports = JoinSet::new();
    if let Some(listener) = listeners.metrics {
        info!(address = %listener.local_addr()?, "serving metrics");
        open_ports.spawn(metrics_http::serve(Arc::clone(&host), listener));
    }
    if let Some(listener) = listeners.web {
        info!(address = %listener.local_addr()?, "serving web");
        open_ports.spawn(web::serve(Arc::clone(&host), listener));
    }
    for listener in listeners.game {
        info!(address = %listener.local_addr()?, "listening");
        open_ports.spawn(telnet::welcome_all(Arc::clone(&host), listener));
    }
    notify(NotifyState::Ready);
    if let Some(scores) = &host.shared.scores {
        tokio::spawn(show_outages(scores.clone()));
    }

    let signal = signals.next().await;
    host.shutdown.begun.cancel();
    while open_ports.join_next().await.is_some() {}
    info!(signal, "stopping");
    notify(NotifyState::Stopping);
    let ending = wind_down(&host, &mut signals).await;
    info!("stopped");
    Ok(ending)
}

async fn wind_down(host: &Host, signals: &mut StopSignals) -> Ending {
    host.tasks.close();
    host.talks.close();
    let hurried = tokio::select! {
        _ = timeout(host.shared.rules.shutdown_grace, host.tasks.wait()) => false,
        _ = signals.next() => true,
    };
    host.shutdown.grace_over.cancel();

    if let Some(scores) = &host.shared.scores {
        let last_save = async {
            host.talks.wait().await;
            scores.close().await;
        };
        let patience = async {
            if !hurried {
                let _ = timeout(STUCK_DISK_WAIT, signals.next()).await;
            }
            sleep(LAST_SAVE_WAIT).await;
        };
        tokio::select! {
            () = last_save => {}
            () = patience => {
                error!("stopping with scores unsaved");
                return Ending::ScoresLost;
            }
        }
    }
    let _ = timeout(GOODBYE_WAIT, host.tasks.wait()).await;
    Ending::Clean
}

/// Keeps the status line of `systemctl status` true.
async fn show_outages(scores: StoreHandle) {
    let mut outage = None;
    loop {
        outage = scores.outage_after(outage).await;
        let status = outage.as_ref().map(|why| format!("Scores are not being saved: {why}"));
        notify(NotifyState::Status(&status.unwrap_or_default().replace('\n', " ")));
    }
}

/// Tells systemd, if it is what started us.
fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        warn!(%error, "cannot notify the service manager");
    }
}
