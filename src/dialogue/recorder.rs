//! What the log and the metrics learn of a session.
//!
//! Each `message` is given as a field, which spares every move a pass through `fmt`.

use std::net::SocketAddr;

use tracing::{debug, field, info};

use super::say::said;
use crate::game::{Event, Move, Position, Seat};
use crate::telemetry::Metrics;
use crate::terminal::Leave;
use crate::visit::Visit;

/// Where a player comes from. The console has none.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub(crate) peer: SocketAddr,
    pub(crate) via: &'static str,
}

/// The session counts as active for as long as this lives.
pub(super) struct Recorder<'a> {
    metrics: &'a Metrics,
    session: u64,
    caller: Option<Caller>,
    /// On this connection.
    wins: u64,
    losses: u64,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(metrics: &'a Metrics, session: u64, caller: Option<Caller>) -> Self {
        metrics.sessions.inc();
        metrics.active_sessions.inc();
        Self { metrics, session, caller, wins: 0, losses: 0 }
    }

    pub(super) fn joined(&self, visit: &Visit, resumed: bool) {
        let (session, peer, name) =
            (self.session, self.caller.map(|it| field::display(it.peer)), visit.name.as_str());
        // The seed and the id are strings, because JSON readers round large numbers.
        let (seed, visit) = (visit.seed.to_string(), format!("{:016x}", visit.id));
        let via = self.caller.map(|caller| caller.via);
        info!(message = "joined", session, peer, name, seed, visit, resumed, via);
    }

    pub(super) fn event(&mut self, visit: &Visit, event: Event) {
        let (session, game, variant) = (self.session, visit.games, visit.variant().name());
        match event {
            Event::Given(_) | Event::Tie | Event::Starts(_) => {}
            Event::Rolled(player, roll) => {
                info!(
                    message = "roll",
                    session,
                    game,
                    player = player.label(),
                    total = roll.total()
                );
            }
            Event::Played(player, Move::Pile(stones), _) => {
                info!(message = "pile", session, game, player = player.label(), stones);
            }
            Event::SetOut(position) => {
                info!(message = "setup", session, game, variant, piles = listed(position));
            }
            Event::Played(player, Move::Take(source, stones), position) => {
                let (player, left) = (player.label(), position.stones());
                if visit.variant().has_one_pile() {
                    info!(message = "move", session, game, player, took = stones, left, variant);
                } else {
                    let (took, from) = (usize::from(stones) * source.piles().count(), said(source));
                    let piles = listed(position);
                    info!(
                        message = "move",
                        session, game, player, took, left, variant, from, piles
                    );
                }
                self.metrics.moves.inc();
            }
            Event::Won(winner) => {
                let (opponent, hinted) = (visit.opponent, visit.coach.hinted_game);
                let (player, name, opponent) =
                    (winner.label(), visit.name.as_str(), opponent.name());
                info!(message = "won", session, game, player, name, opponent, hinted, variant);
                self.metrics.games.count(player);
                match winner {
                    Seat::HUMAN => self.wins += 1,
                    Seat::NIMATRON => self.losses += 1,
                }
            }
        }
    }

    /// There is a `visit` if the player has joined.
    pub(super) fn closed(self, visit: Option<&Visit>, leave: Leave) {
        let Self { session, wins, losses, .. } = self;
        let (peer, reason) = (self.caller.map(|it| field::display(it.peer)), leave.label());
        match visit.map(|visit| visit.name.as_str()) {
            Some(name) => info!(message = "closed", session, name, wins, losses, reason),
            None => debug!(message = "left unnamed", session, peer, reason),
        }
        self.metrics.endings.count(reason);
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.metrics.active_sessions.dec();
    }
}

/// Like `9,14`.
fn listed(position: Position) -> String {
    position.piles().iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}
