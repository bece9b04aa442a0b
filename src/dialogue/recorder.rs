//! What the log and the metrics learn of a session.
//!
//! Each `message` is given as a field, which spares every move a pass through `fmt`.

use std::net::SocketAddr;

use tracing::{debug, field, info};

use crate::game::{BySeat, Event, Move, Opponent, Position, Seat, Turn};
use crate::player::{Activity, Player};
use crate::say::said;
use crate::telemetry::Metrics;
use crate::terminal::Leave;
use crate::text::{Class, Name};
use crate::visit::{DuelId, Mode, Preferences, Stage, Visit};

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
    /// The own games that each seat has won on this connection.
    wins: BySeat<u64>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(metrics: &'a Metrics, session: u64, caller: Option<&'a Caller>) -> Self {
        metrics.sessions.inc();
        metrics.active_sessions.inc();
        Self { metrics, session, caller, wins: [0; 2] }
    }

    pub(super) fn joined(&self, visit: &Visit, resumed: bool) {
        info!(
            message = "joined",
            session = self.session,
            peer = self.caller.map(|caller| field::display(caller.peer)),
            name = visit.name.as_str(),
            seed = visit.seed.to_string(),
            visit = id(visit.id),
            resumed,
            via = self.caller.map(|caller| if caller.on_web { "web" } else { "tcp" })
        );
    }

    pub(super) fn event(&mut self, of: &Player, event: Event) {
        let session = self.session;
        let WhichGame { game, mode, duel } = WhichGame::of(of);
        let duel = duel.as_deref();
        // In a duel, both seats have a person in them.
        let player_in = |seat: Seat| duel.map_or(seat, |_| Seat::HUMAN).against_nimatron();
        match event {
            Event::Tie | Event::Starts(_) => {}
            Event::Rolled(seat, roll) => {
                let player = player_in(seat);
                let total = roll.total();
                let seat = duel.map(|_| seat.in_a_duel());
                info!(message = "roll", session, game, player, total, seat, mode, duel);
            }
            Event::SetOut(position) => {
                let variant = position.variant().name();
                let piles = listed(position);
                info!(message = "setup", session, game, variant, piles, mode, duel);
            }
            Event::Given(Turn { seat, position }) => {
                let variant = position.variant().name();
                let piles = listed(position);
                let take = position.rules().limit();
                let first = if duel.is_some() { seat.in_a_duel() } else { player_in(seat) };
                info!(message = "setup", session, game, variant, piles, take, first, mode, duel);
            }
            Event::Played(seat, Move::Pile(stones), _) => {
                let player = player_in(seat);
                info!(message = "pile", session, game, player, stones, mode, duel);
            }
            Event::Played(seat, Move::Take(source, stones), position) => {
                let has_several_piles = !position.variant().has_one_pile();
                info!(
                    message = "move",
                    session,
                    game,
                    player = player_in(seat),
                    took = u32::from(stones) * source.0.count_ones(),
                    left = position.stones(),
                    variant = position.variant().name(),
                    from = has_several_piles.then(|| said(source)),
                    piles = has_several_piles.then(|| listed(position)),
                    mode,
                    duel
                );
                self.metrics.moves.inc();
            }
            Event::Resigned(_) => self.decision(of, "resigned"),
            Event::Won(seat) => {
                let player = player_in(seat);
                let is_own_game = of.activity.is_own_game();
                // Against Nimatron, `name` is the person's whoever has won.
                let named = if duel.is_some() { seat } else { Seat::HUMAN };
                info!(
                    message = "won",
                    session,
                    game,
                    player,
                    name = of.names()[named],
                    opponent = of.nimatron().map_or(player, Opponent::name),
                    hinted = is_own_game.then_some(of.visit.coach.hinted_game),
                    variant = of.game().map(|game| game.position().variant().name()),
                    mode,
                    duel
                );
                if is_own_game {
                    self.metrics.games.count(player);
                    self.wins[seat] += 1;
                }
            }
        }
    }

    /// Something that the player chose to do in the current game.
    pub(super) fn decision(&self, of: &Player, message: &'static str) {
        let WhichGame { game, mode, duel } = WhichGame::of(of);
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

    pub(super) fn duel_began(&self, of: &Player) {
        let [host, guest] = of.names();
        let WhichGame { mode, duel, .. } = WhichGame::of(of);
        info!(message = "duel began", session = self.session, host, guest, mode, duel);
    }

    /// The player has ended a duel or withdrawn an invitation, which has come to `stage`.
    pub(super) fn left(&self, duel: DuelId, stage: &Stage) {
        let Stage::Begun(ended) = stage else { return self.withdrawn(duel) };
        let session = self.session;
        let [host_wins, guest_wins] = ended.wins;
        let mode = Mode::Duel.name();
        info!(message = "duel ended", session, host_wins, guest_wins, mode, duel = id(duel));
    }

    pub(super) fn withdrawn(&self, duel: DuelId) {
        let mode = Mode::Duel.name();
        info!(message = "withdrawn", session = self.session, mode, duel = id(duel));
    }

    /// There is a `visit` if the player has joined.
    pub(super) fn closed(self, visit: Option<&Visit>, leave: Leave) {
        let Self { session, wins: [wins, losses], .. } = self;
        let peer = self.caller.map(|caller| field::display(caller.peer));
        let reason = leave.label();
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

/// The fields that tell which game an event belongs to.
struct WhichGame {
    game: u64,
    /// Only a side game has one.
    mode: Option<&'static str>,
    duel: Option<String>,
}

impl WhichGame {
    fn of(player: &Player) -> Self {
        let mode = match player.activity {
            Activity::OwnGame => None,
            Activity::Practice(_) => Some(Mode::Practice),
            Activity::Inviting(_) | Activity::Duel(_) => Some(Mode::Duel),
        };
        let duel = player.activity.place().map(|place| id(place.id()));
        Self { game: player.game_number(), mode: mode.map(Mode::name), duel }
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
