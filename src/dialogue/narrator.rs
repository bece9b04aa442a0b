//! Tells each event to the player, the log and the metrics, all from the same value.
//!
//! Each `message` is given as a field, which spares every move a pass through `fmt`.

use std::fmt::{self, Display};
use std::net::SocketAddr;
use std::sync::Arc;

use tracing::{debug, field, info};

use super::wording::{GOODBYE, explanation};
use crate::game::{Opponent, Play, Player, Roll, Score};
use crate::telemetry::Metrics;
use crate::terminal::{Leave, Screen};

const GREEN: u8 = 32;
const YELLOW: u8 = 33;
const MAGENTA: u8 = 35;
const CYAN: u8 = 36;

const LARGEST_PILE: &str = "ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo ooooo";

/// The `player` in the log, and the `winner` in the metrics.
pub(super) fn label(player: Player) -> &'static str {
    match player {
        Player::Human => "human",
        Player::Nimatron => "nimatron",
    }
}

pub(super) struct Narrator<'a> {
    metrics: &'a Metrics,
    session: u64,
    peer: Option<SocketAddr>,
    name: Option<Arc<str>>,
    game: u64,
    pub(super) color: bool,
    pub(super) picture: bool,
}

impl<'a> Narrator<'a> {
    pub(super) fn new(metrics: &'a Metrics, session: u64, peer: Option<SocketAddr>) -> Self {
        metrics.sessions.inc();
        metrics.active_sessions.inc();
        Self { metrics, session, peer, name: None, game: 0, color: false, picture: true }
    }

    pub(super) fn joined(&mut self, name: &Arc<str>, seed: u64) {
        // The seed is a string, because JSON readers round large numbers.
        let peer = self.peer.map(field::display);
        info!(message = "joined", session = self.session, peer, name = &**name, seed = %seed);
        self.name = Some(Arc::clone(name));
    }

    pub(super) fn welcome(&mut self, screen: &mut Screen) {
        self.game += 1;
        let name = self.name(Player::Human);
        screen.line(format_args!("Welcome {name} to the game of Taking Stones."));
    }

    pub(super) fn rolled(&self, screen: &mut Screen, player: Player, roll: Roll) {
        let (name, total) = (self.name(player), roll.total());
        let [first, second] = roll.dice().map(|die| self.paint(YELLOW, die));
        screen.line(format_args!("{name} rolls {first} and {second}, for {total}."));
        info!(
            message = "roll",
            session = self.session,
            game = self.game,
            player = label(player),
            total
        );
    }

    pub(super) fn starter(&self, screen: &mut Screen, starter: Option<Player>) {
        match starter {
            Some(player) => screen.line(format_args!("{} goes first.", self.name(player))),
            None => screen.line("A tie. We roll again."),
        }
    }

    pub(super) fn draw_pile(&self, screen: &mut Screen, stones: u8) {
        if self.picture {
            let gaps = stones.saturating_sub(1) / 5;
            let pile = LARGEST_PILE.get(..usize::from(stones + gaps)).unwrap_or(LARGEST_PILE);
            screen.line(format_args!("  {}", self.paint(GREEN, pile)));
        }
    }

    pub(super) fn played(&self, screen: &mut Screen, player: Player, play: Play) {
        let (session, game) = (self.session, self.game);
        let (name, player) = (self.name(player), label(player));
        match play {
            Play::Pile { stones } => {
                screen.line(format_args!("{name} puts {stones} stones in the pile."));
                info!(message = "pile", session, game, player, stones);
            }
            Play::Take { took, left } => {
                let stones = if took == 1 { "stone" } else { "stones" };
                screen.line(format_args!("{name} takes {took} {stones}, leaving {left}."));
                info!(message = "move", session, game, player, took, left);
                self.metrics.moves.inc();
            }
        }
    }

    pub(super) fn won(&self, screen: &mut Screen, winner: Player, against: Opponent, hinted: bool) {
        screen.line(format_args!("Congratulations, {}! Well played.", self.name(winner)));
        let (session, game, name) = (self.session, self.game, self.name.as_deref());
        let (player, opponent) = (label(winner), against.name());
        info!(message = "won", session, game, player, name, opponent, hinted);
        self.metrics.games.count(player);
    }

    pub(super) fn score(&self, screen: &mut Screen, score: &Score) {
        let (human, nimatron) = (self.name(Player::Human), self.name(Player::Nimatron));
        screen.line(format_args!("Score: {human} {}, {nimatron} {}", score.wins, score.losses));
    }

    pub(super) fn closed(&self, screen: &mut Screen, score: &Score, leave: Leave) {
        let (session, reason) = (self.session, leave.label());
        if let Some(explanation) = explanation(leave) {
            screen.line(explanation);
        }
        match self.name.as_deref() {
            Some(name) => {
                if matches!(leave, Leave::Done | Leave::Quit) {
                    self.score(screen, score);
                }
                info!(
                    message = "closed",
                    session,
                    name,
                    wins = score.wins,
                    losses = score.losses,
                    reason
                );
            }
            None => debug!(
                message = "left unnamed",
                session,
                peer = self.peer.map(field::display),
                reason
            ),
        }
        screen.line(GOODBYE);
        self.metrics.endings.count(reason);
        self.metrics.active_sessions.dec();
    }

    fn name(&self, player: Player) -> Painted<&str> {
        match player {
            Player::Human => self.paint(CYAN, self.name.as_deref().unwrap_or("You")),
            Player::Nimatron => self.paint(MAGENTA, "Nimatron"),
        }
    }

    fn paint<T>(&self, color: u8, text: T) -> Painted<T> {
        Painted { color: self.color.then_some(color), text }
    }
}

struct Painted<T> {
    color: Option<u8>,
    text: T,
}

impl<T: Display> Display for Painted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.color {
            Some(color) => write!(f, "\x1b[{color}m{}\x1b[0m", self.text),
            None => self.text.fmt(f),
        }
    }
}
