//! Takes a stream from any port, and gives it a session or a reason why not.

use std::net::SocketAddr;
use std::sync::Arc;

use ipnet::IpNet;
use tokio_util::task::TaskTracker;
use tracing::warn;

use super::admission::{Admission, Seat};
use super::budgets::Budgets;
use super::refusal::Refusal;
use crate::dialogue::{GOODBYE, House, converse};
use crate::shutdown::Shutdown;
use crate::terminal::{Duplex, Limits, Terminal, Terms, Wire};
use crate::warnings::Warnings;

pub(crate) struct Config {
    pub(crate) max_sessions: u32,
    pub(crate) max_sessions_per_ip: u32,
    pub(crate) proxy_from: Vec<IpNet>,
    pub(crate) limits: Limits,
}

/// A stream that a player can arrive on.
pub(super) trait Transport: Duplex + Send + Sized + 'static {
    /// Sends `text` to a newcomer, and closes, as well as that can be done without waiting.
    fn dismiss(self, text: &str);
}

pub(super) struct Host {
    pub(super) config: Config,
    pub(super) house: House,
    pub(super) admission: Arc<Admission>,
    pub(super) budgets: Budgets,
    pub(super) warnings: Warnings,
    pub(super) shutdown: Shutdown,
    /// Every connection that is owed a goodbye.
    pub(super) tasks: TaskTracker,
    /// Those of them that may still have something to save.
    pub(super) talks: TaskTracker,
}

impl Host {
    pub(super) fn new(config: Config, house: House) -> Arc<Self> {
        house.metrics.refusals.declare(Refusal::ALL.map(Refusal::label));
        let slowed = house.metrics.slowed.clone();
        let terms = Terms::new(config.limits.lines_per_second, config.max_sessions_per_ip, slowed);
        Arc::new(Self {
            budgets: Budgets::new(terms),
            admission: Admission::new(config.max_sessions, config.max_sessions_per_ip),
            config,
            house,
            warnings: Warnings::new(),
            shutdown: Shutdown::default(),
            tasks: TaskTracker::new(),
            talks: TaskTracker::new(),
        })
    }

    /// Never waits, so that one connection cannot hold up the next.
    pub(super) fn admit(
        self: &Arc<Self>,
        stream: impl Transport,
        peer: SocketAddr,
        seat: Result<Seat, Refusal>,
    ) {
        let seat = match seat.and_then(|seat| seat.for_address(peer.ip())) {
            Ok(seat) => seat,
            Err(refusal) => return self.turn_away(stream, peer, refusal),
        };
        let budget = self.budgets.of(peer.ip());
        let mut terminal =
            Terminal::new(Wire::network(stream), &self.config.limits, budget, &self.shutdown);
        let (host, talking) = (Arc::clone(self), self.talks.token());
        self.tasks.spawn(async move {
            converse(&mut terminal, &host.house, Some(peer)).await;
            drop(talking);
            // Free the seat before the goodbye if possible, so that whoever reads it can come back.
            let place = host.admission.place_at_the_door();
            if place.is_some() {
                drop(seat);
            }
            Box::pin(terminal.into_wire().close(host.save_if_stopping())).await;
        });
    }

    /// The players of a stopping server go straight to another, where their codes must work.
    async fn save_if_stopping(&self) {
        if let Some(scores) = &self.house.scores
            && self.shutdown.begun.is_cancelled()
        {
            scores.flush().await;
        }
    }

    fn turn_away(&self, stream: impl Transport, peer: SocketAddr, refusal: Refusal) {
        let reason = refusal.label();
        self.house.metrics.refusals.count(reason);
        if let Some(suppressed) = self.warnings.permit() {
            warn!(%peer, reason, suppressed, "refused");
        }
        let text = format!("{}\r\n{GOODBYE}\r\n", refusal.explanation());
        let Some(place) = self.admission.place_at_the_door() else {
            // In a storm there is no room to linger.
            return stream.dismiss(&text);
        };
        self.tasks.spawn(async move {
            let mut wire = Wire::network(stream);
            wire.screen().lines(&text);
            wire.close(async {}).await;
            drop(place);
        });
    }
}
