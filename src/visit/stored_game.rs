//! A game's form on disk: its opening and its moves. Reading it replays them through the referee.

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use crate::game::{Game, Move, Opening, Position, Rng, Roll, Rules, Seat, Source, Turn, Variant};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredGame<'a> {
    variant: &'a str,
    take: Option<u8>,
    /// The host's two dice and the guest's, for each time that they rolled.
    rolls: Vec<[[u8; 2]; 2]>,
    set_out: bool,
    host_starts: bool,
    piles: Vec<u8>,
    moves: Vec<StoredMove>,
}

/// The piles taken from as bits (0 for choosing the pile), and the stones.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StoredMove(pub(super) u8, pub(super) u8);

impl From<Move> for StoredMove {
    fn from(played: Move) -> Self {
        match played {
            Move::Pile(stones) => Self(0, stones),
            Move::Take(Source(piles), stones) => Self(piles, stones),
        }
    }
}

impl From<StoredMove> for Move {
    fn from(StoredMove(piles, stones): StoredMove) -> Self {
        if piles == 0 { Self::Pile(stones) } else { Self::Take(Source(piles), stones) }
    }
}

impl StoredGame<'_> {
    pub(super) fn of(game: &Game) -> Self {
        let (opening, Turn { seat, position }) = game.opening();
        Self {
            variant: position.variant().name(),
            take: position.rules().limit(),
            rolls: opening.rolls().iter().map(|pair| pair.map(|roll| roll.0)).collect(),
            set_out: *opening == Opening::SetOut,
            host_starts: seat == Seat::Host,
            piles: position.piles().to_vec(),
            moves: game.moves().map(|(_, played)| played.into()).collect(),
        }
    }

    pub(super) fn read(&self) -> Option<Game> {
        let usual = Rules::usual(Variant::named(self.variant)?);
        let rules = self.take.map_or(Some(usual), |limit| usual.with_limit(limit))?;
        let opening = match &self.rolls[..] {
            [] if self.set_out => Opening::SetOut,
            [] => Opening::Given,
            rolls if rolls.iter().flatten().flatten().any(|die| !(1..=6).contains(die)) => {
                return None;
            }
            rolls => Opening::Dice(rolls.iter().map(|pair| pair.map(Roll)).collect()),
        };
        let seat = if self.host_starts { Seat::Host } else { Seat::Guest };
        let mut game = Game::new(opening, Turn { seat, position: position(rules, &self.piles)? });
        self.moves.iter().try_for_each(|&played| game.play(played.into()).map(drop))?;
        Some(game)
    }
}

/// With no piles, the starter has yet to choose one.
pub(super) fn position(rules: Rules, piles: &[u8]) -> Option<Position> {
    match piles {
        [] => rules.variant().has_one_pile().then(|| Position::bare(rules)),
        _ => Position::new(rules, piles),
    }
}

/// `None` for a generator of all zeros, which stays so. Its dice would tie for ever.
pub(super) fn working(rng: &Rng) -> Option<Rng> {
    let mut trial = rng.clone();
    (0..4).any(|_| trial.next_u64() != 0).then(|| rng.clone())
}
