//! The server from end to end: accept, run one task for each connection, and stop in good order.
//!
//! Each task runs [`converse`], which is the game.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use sd_notify::NotifyState;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{debug, error, info, warn};

use super::admission::{Admission, Permit};
use super::bind::{Listeners, leftovers, with_keepalive};
use super::client::Client;
use super::pending::PendingRequests;
use super::proxy::{Opening, read_opening};
use super::signals::{StopSignals, notify, show_outages};
use crate::dialogue::{Caller, converse};
use crate::interrupt::{Broadcast, Interrupt};
use crate::limits::{Budgets, Limits, Warnings, canonical, is_proxy, network};
use crate::say;
use crate::shared::Shared;
use crate::terminal::{Refusal, Terminal, Wire};
use crate::web::{self, Site};

const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How long the last goodbyes get, once everything is saved.
const GOODBYE_WAIT: Duration = Duration::from_millis(500);
/// The last save gets this long in any case, unless a second signal comes.
const STUCK_DISK_WAIT: Duration = Duration::from_secs(2);
/// After that, the server gives up once the disk has accepted no write for this long.
const LAST_SAVE_WAIT: Duration = Duration::from_secs(1);

pub(crate) struct Config {
    pub(crate) max_sessions: u32,
    pub(crate) max_sessions_per_ip: u32,
    pub(crate) proxy_from: Vec<IpNet>,
    pub(crate) web_proxy_from: Vec<IpNet>,
    pub(crate) limits: Limits,
}

/// What went wrong on the way to the server's end, if anything did.
pub(crate) struct Stopped {
    /// The server stopped by itself, because a port's accept loop had met a bug.
    pub(crate) port_failed: bool,
    pub(crate) scores_unsaved: bool,
}

impl Stopped {
    pub(crate) fn exit_code(&self) -> i32 {
        if self.port_failed || self.scores_unsaved { 1 } else { 0 }
    }
}

struct Server {
    config: Config,
    shared: Shared,
    admission: Arc<Admission>,
    budgets: Budgets,
    warnings: Warnings,
    /// Closes the ports.
    stopping: CancellationToken,
    sessions: Broadcast,
    /// Every connection that is owed a goodbye.
    connections: TaskTracker,
    /// Those of them that may still have something to save.
    dialogues: TaskTracker,
}

/// Serves until a signal comes or a port fails. Returns once the games in progress are over, and
/// their scores saved.
pub(crate) async fn run(
    listeners: Listeners,
    mut signals: StopSignals,
    config: Config,
    shared: Shared,
) -> io::Result<Stopped> {
    let server = Server::new(config, shared, listeners.web.is_some());
    let mut ports = JoinSet::new();
    if let Some(listener) = listeners.metrics {
        info!(address = %listener.local_addr()?, "serving metrics");
        ports.spawn(Arc::clone(&server).serve_metrics(listener));
    }
    if let Some(listener) = listeners.web {
        info!(address = %listener.local_addr()?, "serving web");
        ports.spawn(Arc::clone(&server).serve_browsers(listener));
    }
    for listener in listeners.game {
        info!(address = %listener.local_addr()?, "listening");
        ports.spawn(Arc::clone(&server).serve_terminals(listener));
    }
    notify(NotifyState::Ready);
    if let Some(store) = &server.shared.store {
        tokio::spawn(show_outages(store.clone()));
    }

    let signal = signal_or_failure(signals.next(), &mut ports).await;
    server.stopping.cancel();
    server.sessions.raise(Interrupt::Stopping);
    while ports.join_next().await.is_some() {}
    info!(signal, "stopping");
    notify(NotifyState::Stopping);
    let is_saved = server.drain(&mut signals).await;
    info!("stopped");
    Ok(Stopped { port_failed: signal.is_none(), scores_unsaved: !is_saved })
}

/// Gives the signal's name, or `None` if an accept loop ends first, which only a panic can cause.
/// A server that lived on with its port closed would look healthy, and so never be restarted.
async fn signal_or_failure(
    signal: impl Future<Output = &'static str>,
    ports: &mut JoinSet<()>,
) -> Option<&'static str> {
    tokio::select! {
        signal = signal => Some(signal),
        Some(_) = ports.join_next() => {
            error!("a port has failed");
            None
        }
    }
}

impl Server {
    fn new(config: Config, shared: Shared, serves_web: bool) -> Arc<Self> {
        let metrics = &shared.metrics;
        let per_address = config.max_sessions_per_ip;
        metrics.refusals.declare(Refusal::ALL.map(Refusal::label).into_iter().chain(web::REFUSALS));
        Arc::new(Self {
            admission: Admission::new(config.max_sessions, per_address, serves_web),
            budgets: Budgets::new(
                config.limits.lines_per_second,
                per_address,
                metrics.slowed.clone(),
            ),
            config,
            shared,
            warnings: Warnings::new(),
            stopping: CancellationToken::new(),
            sessions: Broadcast::default(),
            connections: TaskTracker::new(),
            dialogues: TaskTracker::new(),
        })
    }

    async fn serve_terminals(self: Arc<Self>, listener: TcpListener) {
        let arrive = |(stream, peer): (TcpStream, SocketAddr)| {
            if is_proxy(&self.config.proxy_from, peer.ip()) {
                self.admit_after_header(stream, peer);
            } else {
                self.admit(Client::Tcp(stream), peer, self.admission.permit());
            }
        };
        while let Some(connection) = self.accept(&listener).await {
            arrive(connection);
        }
        // Closing the listener would reset the connections in its backlog, so accept them and say
        // goodbye.
        leftovers(listener).for_each(arrive);
    }

    /// The next connection, or `None` once the server is stopping. It never gives up or spins.
    async fn accept(&self, listener: &TcpListener) -> Option<(TcpStream, SocketAddr)> {
        loop {
            match self.stopping.run_until_cancelled(listener.accept()).await? {
                Ok((stream, peer)) => return Some((with_keepalive(stream), canonical(peer))),
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    if let Some(suppressed) = self.warnings.permit() {
                        warn!(%error, suppressed, "cannot accept");
                    }
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    /// Gives a client its task. This never waits, so one connection cannot hold up the next.
    fn admit(self: &Arc<Self>, client: Client, peer: SocketAddr, permit: Result<Permit, Refusal>) {
        let permit = match permit.and_then(|permit| permit.for_address(peer.ip())) {
            Ok(permit) => permit,
            Err(refusal) => return self.turn_away(client, peer, refusal),
        };
        let caller = Caller { peer, on_web: matches!(client, Client::Web(_)) };
        let budget = self.budgets.of(peer.ip());
        let interrupts = self.sessions.subscribe();
        let mut terminal =
            Terminal::new(client.transport(), &self.config.limits, budget, interrupts);
        let server = Arc::clone(self);
        let dialogue = self.dialogues.token();
        self.connections.spawn(async move {
            let leave = converse(&mut terminal, &server.shared, Some(&caller)).await;
            drop(dialogue);
            // If possible, free the session's permit before the goodbye is sent. Then a player who
            // reconnects at once is not refused as being over the limit.
            let closing = server.admission.closing_permit();
            if closing.is_some() {
                drop(permit);
            }
            terminal.into_wire().close(Ok(leave), server.save_if_stopping()).await;
        });
    }

    /// The players of a stopping server go straight to another, where their codes must work.
    async fn save_if_stopping(&self) {
        if let Some(store) = self.shared.store.as_ref().filter(|_| self.stopping.is_cancelled()) {
            store.flush().await;
        }
    }

    fn turn_away(&self, client: Client, peer: SocketAddr, refusal: Refusal) {
        let reason = refusal.label();
        self.shared.metrics.refusals.count(reason);
        if let Some(suppressed) = self.warnings.permit() {
            warn!(%peer, reason, suppressed, "refused");
        }
        let Some(closing) = self.admission.closing_permit() else {
            return client.dismiss(refusal);
        };
        self.connections.spawn(async move {
            let mut wire = Wire::new(client.transport());
            say::turn_away(&mut wire.screen, refusal);
            wire.close(Err(refusal), async {}).await;
            drop(closing);
        });
    }

    /// Behind a balancer, the client's address is in the PROXY header.
    fn admit_after_header(self: &Arc<Self>, mut stream: TcpStream, proxy: SocketAddr) {
        // A full server reads the header too if it can, so that the refusal names the real client.
        let permit = self.admission.permit();
        let closing = permit.is_err().then(|| self.admission.closing_permit()).flatten();
        if permit.is_err() && closing.is_none() {
            return self.admit(Client::Tcp(stream), proxy, permit);
        }
        let server = Arc::clone(self);
        self.connections.spawn(async move {
            // A stopping server does not wait for the header, but goes straight to its goodbye.
            let opening = server.stopping.run_until_cancelled(read_opening(&mut stream)).await;
            drop(closing);
            let (peer, permit) = match opening.unwrap_or(Opening::Header { client: None }) {
                Opening::Header { client } => (client.unwrap_or(proxy), permit),
                Opening::Invalid => (proxy, Err(Refusal::NoProxyHeader)),
                Opening::Nothing => return debug!(peer = %proxy, "left without a PROXY header"),
            };
            server.admit(Client::Tcp(stream), peer, permit);
        });
    }

    /// Each connection carries one request, which may make it a session.
    async fn serve_browsers(self: Arc<Self>, listener: TcpListener) {
        let mut pending = PendingRequests::for_web(self.admission.most_requests);
        while let Some((stream, peer)) = self.accept(&listener).await {
            let server = Arc::clone(&self);
            let request = async move {
                let Self { shared, budgets, warnings, config, .. } = &*server;
                let site = Site { shared, budgets, warnings, proxies: &config.web_proxy_from };
                if let Some((socket, player)) = site.serve(stream, peer).await {
                    server.admit(Client::Web(socket), player, server.admission.permit());
                }
            };
            // A proxy speaks for many, and we learn for whom only from the request.
            let direct = !is_proxy(&self.config.web_proxy_from, peer.ip());
            pending.spawn(direct.then(|| network(peer.ip())), request).await;
        }
    }

    async fn serve_metrics(self: Arc<Self>, listener: TcpListener) {
        let mut pending = PendingRequests::for_metrics();
        while let Some((stream, _)) = self.accept(&listener).await {
            let server = Arc::clone(&self);
            pending.spawn(None, async move { web::metrics(&server.shared, stream).await }).await;
        }
    }

    /// Gives games their grace, ends the rest, and saves. A second signal cuts the grace short.
    /// Tells whether everything was saved.
    async fn drain(&self, signals: &mut StopSignals) -> bool {
        self.connections.close();
        self.dialogues.close();
        let hurried = tokio::select! {
            _ = timeout(self.shared.settings.shutdown_grace, self.connections.wait()) => false,
            _ = signals.next() => true,
        };
        self.sessions.raise(Interrupt::GraceOver);

        if let Some(store) = &self.shared.store {
            let last_save = async {
                self.dialogues.wait().await;
                store.close().await;
            };
            let patience = async {
                if !hurried {
                    let _ = timeout(STUCK_DISK_WAIT, signals.next()).await;
                }
                store.stalled(LAST_SAVE_WAIT).await;
            };
            tokio::select! {
                () = last_save => {}
                () = patience => {
                    error!("stopping with scores unsaved");
                    return false;
                }
            }
        }
        let _ = timeout(GOODBYE_WAIT, self.connections.wait()).await;
        true
    }
}

#[cfg(test)]
mod tests;
