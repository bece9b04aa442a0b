//! The form on disk of a game, and of the side games that hold one. A game is its opening and its
//! moves, and reading it replays them through the referee.

use std::borrow::Cow;

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::{Duel, Invitation, Match};
use crate::game::{
    Decision, Game, Move, Opening, Position, Rng, Roll, Rules, Seat, Source, Turn, Variant,
};
use crate::text::Name;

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
    host_resigned: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredMatch<'a> {
    chance: Rng,
    number: u32,
    #[serde(borrow)]
    game: StoredGame<'a>,
    previous: Option<StoredGame<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredDuel<'a> {
    id: i64,
    version: i64,
    invitation: i64,
    host: Cow<'a, str>,
    guest: Option<Cow<'a, str>>,
    #[serde(borrow)]
    games: StoredMatch<'a>,
    wins: [u32; 2],
    wants_again: [bool; 2],
    host_left: Option<bool>,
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
            host_resigned: game.resigned().map(|seat| seat == Seat::Host),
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

        let mut game = Game::new(
            opening,
            Turn { seat: seat(self.host_starts), position: position(rules, &self.piles)? },
        );
        self.moves.iter().try_for_each(|&played| game.play(played.into()).map(drop))?;
        if let Some(host) = self.host_resigned {
            game.decide(seat(host), Decision::Resign)?;
        }
        Some(game)
    }
}

impl StoredMatch<'_> {
    pub(super) fn of(games: &Match) -> Self {
        let (game, previous) =
            (StoredGame::of(&games.game), games.previous.as_ref().map(StoredGame::of));
        Self { chance: games.rng.clone(), number: games.number, game, previous }
    }

    pub(super) fn read(&self) -> Option<Match> {
        let (game, previous) =
            (self.game.read()?, self.previous.as_ref().and_then(StoredGame::read));
        Some(Match { rng: working(&self.chance)?, number: self.number, game, previous })
    }
}

impl<'a> StoredDuel<'a> {
    pub(super) fn of(duel: &'a Duel) -> Self {
        Self {
            id: duel.id,
            version: duel.version,
            invitation: duel.invitation.0,
            host: duel.host.as_str().into(),
            guest: duel.guest.as_ref().map(|guest| guest.as_str().into()),
            games: StoredMatch::of(&duel.games),
            wins: duel.wins,
            wants_again: duel.wants_again,
            host_left: duel.left.map(|seat| seat == Seat::Host),
        }
    }

    pub(super) fn read(&self) -> Option<Duel> {
        Some(Duel {
            id: self.id,
            version: self.version,
            invitation: Invitation(self.invitation),
            host: Name::restore(&self.host)?,
            guest: match &self.guest {
                Some(guest) => Some(Name::restore(guest)?),
                None => None,
            },
            games: self.games.read()?,
            wins: self.wins,
            // With both Ys, the next game would have begun.
            wants_again: Some(self.wants_again).filter(|&both| both != [true; 2])?,
            left: self.host_left.map(seat),
        })
    }
}

impl Duel {
    pub(crate) fn to_stored(&self) -> String {
        serde_json::to_string(&StoredDuel::of(self)).expect("plain data is always valid JSON")
    }

    /// `None` if `json` is damaged.
    pub(crate) fn from_stored(json: &str) -> Option<Self> {
        serde_json::from_str::<StoredDuel>(json).ok()?.read()
    }
}

pub(super) fn seat(is_host: bool) -> Seat {
    if is_host { Seat::Host } else { Seat::Guest }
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
