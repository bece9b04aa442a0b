//! What the log and the metrics learn of a session.
//!
//! Each `message` is given as a field, which spares every move a pass through `fmt`.

use std::net::SocketAddr;

use tracing::{debug, field, info};

use super::say::{names, said};
use crate::game::{Event, Move, Opponent, Position, Seat, Turn};
use crate::telemetry::Metrics;
use crate::terminal::Leave;
use crate::text::{Class, Name};
use crate::visit::{Duel, Preferences, Side, Visit};

const DUEL: &str = "duel";

/// Where a player comes from. The console has none.
pub(crate) struct Caller {
    pub(crate) peer: SocketAddr,
    pub(crate) on_web: bool,
}

/// The session counts as active for as long as this lives.
pub(super) struct Recorder<'a> {
    metrics: &'a Metrics,
    session: u64,
    caller: Option<&'a Caller>,
    /// Of ordinary games on this connection, by seat.
    wins: [u64; 2],
}

impl<'a> Recorder<'a> {
    pub(super) fn new(metrics: &'a Metrics, session: u64, caller: Option<&'a Caller>) -> Self {
        metrics.sessions.inc();
        metrics.active_sessions.inc();
        Self { metrics, session, caller, wins: [0; 2] }
    }

    pub(super) fn joined(&self, visit: &Visit, resumed: bool) {
        let (session, peer, name) =
            (self.session, self.caller.map(|it| field::display(it.peer)), visit.name.as_str());
        let (seed, visit) = (visit.seed.to_string(), id(visit.id));
        let via = self.caller.map(|caller| if caller.on_web { "web" } else { "tcp" });
        info!(message = "joined", session, peer, name, seed, visit, resumed, via);
    }

    pub(super) fn event(&mut self, visit: &Visit, event: Event) {
        let (session, (game, mode, duel)) = (self.session, which_game(visit));
        let (duel, variant) = (duel.as_deref(), visit.current().position().variant().name());
        // In a duel, both are people.
        let label = |seat: Seat| if duel.is_some() { Seat::HUMAN } else { seat }.label();
        let in_duel = |seat: Seat| duel.map(|_| ["host", "guest"][seat as usize]);
        match event {
            Event::Tie | Event::Starts(_) => {}
            Event::Rolled(seat, roll) => {
                let (player, total, seat) = (label(seat), roll.total(), in_duel(seat));
                info!(message = "roll", session, game, player, total, seat, mode, duel);
            }
            Event::SetOut(position) => {
                info!(
                    message = "setup",
                    session,
                    game,
                    variant,
                    piles = listed(position),
                    mode,
                    duel
                );
            }
            Event::Given(Turn { seat, position }) => {
                let (piles, take) = (listed(position), position.rules().limit());
                let first = in_duel(seat).unwrap_or(seat.label());
                info!(message = "setup", session, game, variant, piles, take, first, mode, duel);
            }
            Event::Played(seat, Move::Pile(stones), _) => {
                info!(message = "pile", session, game, player = label(seat), stones, mode, duel);
            }
            Event::Played(seat, Move::Take(source, stones), position) => {
                let (player, left) = (label(seat), position.stones());
                let several = !position.variant().has_one_pile();
                let (from, piles) = several.then(|| (said(source), listed(position))).unzip();
                let took = u32::from(stones) * source.0.count_ones();
                info!(
                    message = "move",
                    session, game, player, took, left, variant, from, piles, mode, duel
                );
                self.metrics.moves.inc();
            }
            Event::Resigned(_) => self.decision(visit, "resigned"),
            Event::Won(seat) => {
                let (player, ordinary) = (label(seat), mode.is_none());
                let name = names(visit)[if duel.is_some() { seat } else { Seat::HUMAN } as usize];
                let opponent = visit.nimatron().map_or(player, Opponent::name);
                let hinted = ordinary.then_some(visit.coach.hinted_game);
                info!(
                    message = "won",
                    session, game, player, name, opponent, hinted, variant, mode, duel
                );
                if ordinary {
                    self.metrics.games.count(player);
                    self.wins[seat as usize] += 1;
                }
            }
        }
    }

    /// Something that the player chose to do in the current game.
    pub(super) fn decision(&self, visit: &Visit, message: &'static str) {
        let (game, mode, duel) = which_game(visit);
        info!(message, session = self.session, game, mode, duel);
    }

    /// Logs the picks if they are not what they were `before`.
    pub(super) fn picks(&self, visit: &Visit, before: Preferences) {
        let Preferences { variant, opponent, .. } = visit.preferences;
        if (variant, opponent) != (before.variant, before.opponent) {
            info!(
                message = "picked",
                session = self.session,
                variant = variant.name(),
                opponent = opponent.name()
            );
        }
    }

    pub(super) fn entered_class(&self, visit: &Visit) {
        let class = visit.class.as_ref().map(Class::as_str);
        info!(message = "class", session = self.session, class);
    }

    pub(super) fn renamed(&self, visit: &Visit, was: &Name) {
        info!(
            message = "renamed",
            session = self.session,
            name = visit.name.as_str(),
            was = was.as_str()
        );
    }

    pub(super) fn duel_began(&self, visit: &Visit) {
        let ([host, guest], (_, mode, duel)) = (names(visit), which_game(visit));
        info!(message = "duel began", session = self.session, host, guest, mode, duel);
    }

    pub(super) fn duel_ended(&self, ended: &Duel) {
        let (session, duel, [host_wins, guest_wins]) = (self.session, id(ended.id), ended.wins);
        match ended.guest {
            Some(_) => {
                info!(message = "duel ended", session, host_wins, guest_wins, mode = DUEL, duel)
            }
            None => info!(message = "withdrawn", session, mode = DUEL, duel),
        }
    }

    /// There is a `visit` if the player has joined.
    pub(super) fn closed(self, visit: Option<&Visit>, leave: Leave) {
        let Self { session, wins: [wins, losses], .. } = self;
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

/// The current game's number. For a side game, also its `mode`, and a duel's id.
fn which_game(visit: &Visit) -> (u64, Option<&'static str>, Option<String>) {
    match visit.side.as_deref() {
        None => (visit.games, None, None),
        Some(Side::Practice { games, .. }) => (games.number.into(), Some("practice"), None),
        Some(Side::Duel { duel, .. }) => (duel.games.number.into(), Some(DUEL), Some(id(duel.id))),
    }
}

/// As a string, because JSON readers round large numbers.
fn id(id: i64) -> String {
    format!("{id:016x}")
}

/// Like `9,14`.
fn listed(position: Position) -> String {
    position.piles().iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}
