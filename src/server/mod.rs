//! The TCP side: listening, admission, one connection's life, and stopping.

mod admission;
mod connection;
mod listener;
mod metrics_http;
mod proxy;
mod refusal;
mod signals;
mod warnings;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use sd_notify::NotifyState;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;
use tracing::{error, info, warn};

use admission::Admission;
pub(crate) use listener::{BindError, Listeners};
pub(crate) use proxy::is_proxy;
pub(crate) use refusal::Refusal;
pub(crate) use signals::StopSignals;
use warnings::Warnings;

use crate::dialogue::House;
use crate::terminal::{Limits, Shutdown};

/// How long the last goodbyes get, once the grace has run out or a second signal has come.
const GOODBYE_WAIT: Duration = Duration::from_millis(500);
/// The last save always gets this long, and [`STUCK_DISK_WAIT`] more unless a second signal comes.
const LAST_SAVE_WAIT: Duration = Duration::from_secs(1);
const STUCK_DISK_WAIT: Duration = Duration::from_secs(2);

pub(crate) struct Config {
    pub(crate) max_sessions: u32,
    pub(crate) max_sessions_per_ip: u32,
    pub(crate) proxy_from: Vec<IpNet>,
    pub(crate) limits: Limits,
}

struct Server {
    house: House,
    limits: Limits,
    proxy_from: Vec<IpNet>,
    admission: Arc<Admission>,
    warnings: Warnings,
    shutdown: Shutdown,
    tasks: TaskTracker,
}

/// Serves until a signal stops it, the games in progress are over and their scores saved.
pub(crate) async fn run(
    listeners: Listeners,
    mut signals: StopSignals,
    config: Config,
    house: House,
) -> io::Result<()> {
    house.metrics.refusals.declare(Refusal::ALL.map(Refusal::label));
    let server = Arc::new(Server {
        house,
        limits: config.limits,
        proxy_from: config.proxy_from,
        admission: Admission::new(config.max_sessions, config.max_sessions_per_ip),
        warnings: Warnings::new(),
        shutdown: Shutdown::default(),
        tasks: TaskTracker::new(),
    });

    let mut open_ports = JoinSet::new();
    if let Some(listener) = listeners.metrics {
        info!(address = %listener.local_addr()?, "serving metrics");
        open_ports.spawn(metrics_http::serve(Arc::clone(&server), listener));
    }
    for listener in listeners.game {
        info!(address = %listener.local_addr()?, "listening");
        open_ports.spawn(listener::welcome_all(Arc::clone(&server), listener));
    }
    notify(NotifyState::Ready);

    let signal = signals.next().await;
    server.shutdown.begun.cancel();
    while open_ports.join_next().await.is_some() {}
    server.tasks.close();
    info!(signal, "stopping");
    notify(NotifyState::Stopping);
    let hurried = tokio::select! {
        _ = timeout(server.house.shutdown_grace, server.tasks.wait()) => false,
        _ = signals.next() => true,
    };
    server.shutdown.grace_over.cancel();
    let _ = timeout(GOODBYE_WAIT, server.tasks.wait()).await;

    if let Some(scores) = &server.house.scores {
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

/// An IPv4 peer of a dual-stack socket arrives as `::ffff:a.b.c.d`. This gives `a.b.c.d`.
fn canonical(peer: SocketAddr) -> SocketAddr {
    SocketAddr::new(peer.ip().to_canonical(), peer.port())
}
