//! The form on disk of a game, and of the side games that hold one. A game is its opening and its
//! moves, and reading it replays them through the referee.

use std::borrow::Cow;
use std::sync::Arc;

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::code::InvitationCode;
use super::duel::{Duel, DuelId, DuelState, Invitation, Stage};
use super::games::{Match, Setup};
use crate::game::{
    Decision, Game, Move, Opening, Position, Rng, Roll, Rules, Seat, Source, Turn, Variant,
};
use crate::text::Name;

/// Why something stored cannot be read, for the log. It holds nothing of what was stored.
pub(super) type Unreadable = &'static str;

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
    /// The generator of its dice and of Nimatron's choices.
    chance: Rng,
    number: u64,
    #[serde(borrow)]
    game: StoredGame<'a>,
    previous: Option<StoredGame<'a>>,
}

/// With no `guest` it is an invitation, and `host_left` then means that it was withdrawn.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredDuel<'a> {
    /// The copy of an ended duel in a visit has no `id` or `version`.
    #[serde(default, skip_serializing_if = "is_default")]
    id: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    version: i64,
    invitation: i64,
    host: Cow<'a, str>,
    guest: Option<Cow<'a, str>>,
    #[serde(borrow)]
    games: StoredMatch<'a>,
    wins: [u32; 2],
    wants_again: [bool; 2],
    host_left: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_setup: Option<StoredSetup<'a>>,
    #[serde(default)]
    changes: u8,
}

#[derive(Serialize, Deserialize)]
struct StoredSetup<'a> {
    variant: &'a str,
    take: Option<u8>,
    /// There are none for the variant's usual start.
    piles: Option<Vec<u8>>,
    host_starts: bool,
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
        let rules = rules(Variant::named(self.variant)?, self.take)?;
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
    pub(super) fn of(games: &Match, previous: Option<&Game>) -> Self {
        Self {
            chance: games.rng.clone(),
            number: games.number,
            game: StoredGame::of(&games.game),
            previous: previous.map(StoredGame::of),
        }
    }

    /// The match, and the game before its latest.
    pub(super) fn read(&self) -> Option<(Match, Option<Game>)> {
        let rng = working(&self.chance)?;
        let games = Match { rng, number: self.number, game: self.game.read()? };
        Some((games, self.previous.as_ref().and_then(StoredGame::read)))
    }
}

impl StoredSetup<'_> {
    fn of(setup: Setup) -> Self {
        let (Setup::Usual(_, starter) | Setup::Given(Turn { seat: starter, .. })) = setup;
        Self {
            variant: setup.rules().variant().name(),
            take: setup.rules().limit(),
            piles: setup.start().map(|start| start.piles().to_vec()),
            host_starts: starter == Seat::Host,
        }
    }

    fn read(&self) -> Option<Setup> {
        let variant = Variant::named(self.variant)?;
        let seat = seat(self.host_starts);
        let Some(piles) = &self.piles else { return Some(Setup::Usual(variant, seat)) };
        let position = Position::new(rules(variant, self.take)?, piles)?;
        (!position.is_empty()).then_some(Setup::Given(Turn { seat, position }))
    }
}

impl<'a> StoredDuel<'a> {
    fn of(state: &'a DuelState) -> Self {
        let DuelState { id, version, ref stage } = *state;
        match stage {
            Stage::Open(invitation) | Stage::Withdrawn(invitation) => Self {
                id,
                version,
                invitation: invitation.code.0,
                host: invitation.host.as_str().into(),
                guest: None,
                games: StoredMatch::of(&invitation.games, None),
                wins: [0; 2],
                wants_again: [false; 2],
                host_left: matches!(stage, Stage::Withdrawn(_)).then_some(true),
                next_setup: None,
                changes: 0,
            },
            Stage::Begun(duel) => Self::begun(id, version, duel),
        }
    }

    pub(super) fn begun(id: DuelId, version: i64, duel: &'a Duel) -> Self {
        Self {
            id,
            version,
            invitation: duel.code.0,
            host: duel.names[Seat::Host].as_str().into(),
            guest: Some(duel.names[Seat::Guest].as_str().into()),
            games: StoredMatch::of(&duel.games, duel.previous.as_ref()),
            wins: duel.wins,
            wants_again: duel.wants_again,
            host_left: duel.left.map(|seat| seat == Seat::Host),
            next_setup: duel.next_setup.map(StoredSetup::of),
            changes: duel.changes,
        }
    }

    pub(super) fn read(&self) -> Result<DuelState, Unreadable> {
        let code = InvitationCode(self.invitation);
        let host = read_name(&self.host)?;
        let (games, previous) = self.games.read().ok_or("its game breaks the rules")?;
        let stage = match (&self.guest, self.host_left) {
            (None, None) => Stage::Open(Arc::new(Invitation { code, host, games })),
            (None, Some(_)) => Stage::Withdrawn(Arc::new(Invitation { code, host, games })),
            (Some(_), _) if self.wants_again == [true; 2] => {
                return Err("both said Y, but no game began");
            }
            (Some(guest), host_left) => Stage::Begun(Arc::new(Duel {
                code,
                names: [host, read_name(guest)?],
                games,
                previous,
                wins: self.wins,
                wants_again: self.wants_again,
                next_setup: match &self.next_setup {
                    Some(setup) => Some(setup.read().ok_or("its next game breaks the rules")?),
                    None => None,
                },
                changes: self.changes,
                left: host_left.map(seat),
            })),
        };
        Ok(DuelState { id: self.id, version: self.version, stage })
    }
}

impl DuelState {
    pub(crate) fn to_stored(&self) -> String {
        serde_json::to_string(&StoredDuel::of(self)).expect("plain data is always valid JSON")
    }

    pub(crate) fn from_stored(json: &[u8]) -> Result<Self, Unreadable> {
        parse::<StoredDuel>(json)?.read()
    }
}

/// Serde's own message can quote the text, which may hold an invitation's code.
pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Unreadable> {
    serde_json::from_slice(json).map_err(|error| match error.is_data() {
        true => "a key is missing, or has the wrong kind of value",
        false => "it is not JSON, or is cut short",
    })
}

/// Such a value is left out, and its absence is read as the default again.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn read_name(stored: &str) -> Result<Name, Unreadable> {
    Name::restore(stored).ok_or("a name in it is not allowed")
}

pub(super) fn seat(is_host: bool) -> Seat {
    if is_host { Seat::Host } else { Seat::Guest }
}

pub(super) fn rules(variant: Variant, take: Option<u8>) -> Option<Rules> {
    let usual = Rules::usual(variant);
    take.map_or(Some(usual), |limit| usual.with_limit(limit))
}

/// With no piles, the starter has yet to choose one.
pub(super) fn position(rules: Rules, piles: &[u8]) -> Option<Position> {
    match piles {
        [] => rules.variant().has_one_pile().then(|| Position::bare(rules)),
        _ => Position::new(rules, piles),
    }
}

/// `None` for a generator whose state is all zeros. It gives only zeros, so its dice would tie for ever.
pub(super) fn working(rng: &Rng) -> Option<Rng> {
    let mut trial = rng.clone();
    (0..4).any(|_| trial.next_u64() != 0).then(|| rng.clone())
}
