//! Takes a stream from any port, and gives it a session or a reason why not.

use std::net::SocketAddr;
use std::sync::Arc;

use ipnet::IpNet;
use tokio_util::task::TaskTracker;
use tracing::warn;

use super::admission::{Admission, Seat};
use super::budgets::Budgets;
use super::refusal::{FOREIGN_ORIGIN, Refusal};
use super::transport::Transport;
use crate::dialogue::{Caller, GOODBYE, Shared, converse};
use crate::leave::Leave;
use crate::shutdown::Shutdown;
use crate::terminal::{Limits, Terminal, Terms};
use crate::warnings::Warnings;

pub(crate) struct Config {
    pub(crate) max_sessions: u32,
    pub(crate) max_sessions_per_ip: u32,
    pub(crate) proxy_from: Vec<IpNet>,
    pub(crate) web_proxy_from: Vec<IpNet>,
    pub(crate) limits: Limits,
}

pub(super) struct Host {
    pub(super) config: Config,
    pub(super) shared: Shared,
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
    pub(super) fn new(config: Config, shared: Shared, serves_web: bool) -> Arc<Self> {
        shared
            .metrics
            .refusals
            .declare(Refusal::ALL.map(Refusal::label).into_iter().chain([FOREIGN_ORIGIN]));
        let slowed = shared.metrics.slowed.clone();
        let terms = Terms::new(config.limits.lines_per_second, config.max_sessions_per_ip, slowed);
        Arc::new(Self {
            budgets: Budgets::new(terms),
            admission: Admission::new(config.max_sessions, config.max_sessions_per_ip, serves_web),
            config,
            shared,
            warnings: Warnings::new(),
            shutdown: Shutdown::default(),
            tasks: TaskTracker::new(),
            talks: TaskTracker::new(),
        })
    }

    /// Never waits, so that one connection cannot hold up the next.
    pub(super) fn admit<T: Transport>(
        self: &Arc<Self>,
        stream: T,
        peer: SocketAddr,
        seat: Result<Seat, Refusal>,
    ) {
        let seat = match seat.and_then(|seat| seat.for_address(peer.ip())) {
            Ok(seat) => seat,
            Err(refusal) => return self.turn_away(stream, peer, refusal),
        };
        let budget = self.budgets.of(peer.ip());
        let mut terminal =
            Terminal::new(stream.into_wire(), &self.config.limits, budget, &self.shutdown);
        let (host, talking) = (Arc::clone(self), self.talks.token());
        self.tasks.spawn(async move {
            let leave =
                converse(&mut terminal, &host.shared, Some(Caller { peer, via: T::VIA })).await;
            drop(talking);
            // Free the seat before the goodbye if possible, so that whoever reads it can come back.
            let place = host.admission.place_at_the_door();
            if place.is_some() {
                drop(seat);
            }
            Box::pin(host.see_off(terminal, leave)).await;
        });
    }

    async fn see_off(&self, terminal: Terminal<impl Transport>, leave: Leave) {
        let mut wire = terminal.into_wire();
        wire.stream().will_close(Ok(leave));
        // The players of a stopping server go straight to another, where their codes must work.
        let saved = async {
            if let Some(scores) = &self.shared.scores
                && self.shutdown.begun.is_cancelled()
            {
                scores.flush().await;
            }
        };
        wire.close(saved).await;
    }

    fn turn_away(&self, mut stream: impl Transport, peer: SocketAddr, refusal: Refusal) {
        let reason = refusal.label();
        self.shared.metrics.refusals.count(reason);
        if let Some(suppressed) = self.warnings.permit() {
            warn!(%peer, reason, suppressed, "refused");
        }
        stream.will_close(Err(refusal));
        let text = format!("{}\r\n{GOODBYE}\r\n", refusal.explanation());
        let Some(place) = self.admission.place_at_the_door() else {
            // In a storm there is no room to linger.
            return stream.dismiss(&text);
        };
        self.tasks.spawn(async move {
            let mut wire = stream.into_wire();
            wire.screen().lines(&text);
            wire.close(async {}).await;
            drop(place);
        });
    }
}
