//! A visit's form on disk: JSON, with a version. It is spelled out here, apart from the types in
//! memory, so that changing those cannot change it. Older servers pass over keys that they do not
//! know, so a new key must be optional, and need not raise the version.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::stored_game::{
    StoredDuel, StoredGame, StoredMatch, StoredMove, position, seat, working,
};
use super::{Preferences, Record, Score, Side, UnixTime, Visit};
use crate::game::{
    Coach, Figures, Game, Opening, Opponent, Position, Review, Rng, Rules, Seat, Slip, Turn,
    Variant,
};
use crate::text::{Class, Name};

const FORM: u32 = 1;
/// More turns than any game has.
const MOST_SLIPS: usize = 64;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    form: u32,
    id: i64,
    name: Cow<'a, str>,
    began: i64,
    seed: u64,
    chance: Rng,
    games: u64,
    /// A variant and an opponent: those of the latest game, and those picked for the next.
    latest: (&'a str, &'a str),
    next: (&'a str, &'a str),
    /// Who is to move, or who has won if there are no `piles`. Before the pile is chosen, they are empty.
    player: &'a str,
    piles: Option<Vec<u8>>,
    hinted_game: bool,
    hinted_turn: bool,
    #[serde(borrow)]
    this_game: StoredReview<'a>,
    last_game: Option<StoredReview<'a>>,
    records: Vec<StoredRecord<'a>>,
    color: bool,
    picture: bool,
    line_prompts: bool,
    history: Option<StoredGame<'a>>,
    class: Option<Cow<'a, str>>,
    last_move: Option<i64>,
    #[serde(default)]
    side_games: u32,
    /// With whether this turn has had a hint.
    practice: Option<(StoredMatch<'a>, bool)>,
    /// With whether this visit is its host.
    duel: Option<(StoredDuel<'a>, bool)>,
}

#[derive(Serialize, Deserialize)]
struct StoredReview<'a> {
    had_a_win: bool,
    /// The variant, the piles, and the two parts of a [`StoredMove`].
    #[serde(borrow)]
    slips: Vec<(&'a str, Vec<u8>, u8, u8)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    resigned_a_win: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredRecord<'a> {
    variant: &'a str,
    wins: u32,
    losses: u32,
    /// Against random, clever and perfect.
    streaks: [u32; 3],
    hints: u32,
    chances: u32,
    found: u32,
    run: u32,
    best_run: u32,
    moves: u32,
    last_played: i64,
}

impl Visit {
    pub(crate) fn to_stored(&self) -> String {
        let (player, piles) = match self.game.winner() {
            Some(winner) => (winner, None),
            None => (self.game.now().seat, Some(self.game.position().piles().to_vec())),
        };
        let Preferences { variant, opponent, color, picture, line_prompts } = self.preferences;
        let stored = Stored {
            form: FORM,
            id: self.id,
            name: self.name.as_str().into(),
            began: self.began.0,
            seed: self.seed,
            chance: self.rng.clone(),
            games: self.games,
            latest: (self.variant().name(), self.opponent.name()),
            next: (variant.name(), opponent.name()),
            player: player.label(),
            piles,
            hinted_game: self.coach.hinted_game,
            hinted_turn: self.coach.hinted_turn,
            this_game: StoredReview::of(&self.coach.this_game),
            last_game: self.coach.last_game.as_ref().map(StoredReview::of),
            records: self.records.iter().map(StoredRecord::of).collect(),
            color,
            picture,
            line_prompts,
            history: Some(StoredGame::of(&self.game)),
            class: self.class.as_ref().map(|class| class.as_str().into()),
            last_move: Some(self.last_move.0),
            side_games: self.side_games,
            practice: match self.side.as_deref() {
                Some(Side::Practice { games, hinted_turn }) => {
                    Some((StoredMatch::of(games), *hinted_turn))
                }
                _ => None,
            },
            duel: self.duel().map(|(seat, duel)| (StoredDuel::of(duel), seat == Seat::Host)),
        };
        serde_json::to_string(&stored).expect("plain data is always valid JSON")
    }

    /// `None` if `json` is damaged or newer, or holds what no game can come to.
    pub(crate) fn from_stored(json: &[u8]) -> Option<Self> {
        let stored = serde_json::from_slice::<Stored>(json).ok().filter(|it| it.form == FORM)?;
        let records: Vec<_> =
            stored.records.iter().map(StoredRecord::read).collect::<Option<_>>()?;
        let recorded_once =
            |variant| records.iter().filter(|it| it.variant == variant).count() <= 1;
        (stored.games > 0 && Variant::ALL.into_iter().all(recorded_once)).then_some(())?;
        let last_played =
            records.iter().map(|it| it.last_played).fold(UnixTime(stored.began), Ord::max);
        Some(Self {
            id: stored.id,
            name: Name::restore(&stored.name)?,
            class: stored.class.as_deref().and_then(Class::parse),
            began: UnixTime(stored.began),
            last_move: stored.last_move.map_or(last_played, UnixTime),
            side: side_game(&stored).map(Box::new),
            side_games: stored.side_games,
            seed: stored.seed,
            rng: working(&stored.chance)?,
            games: stored.games,
            game: latest_game(&stored)?,
            opponent: Opponent::named(stored.latest.1)?,
            coach: Coach {
                hinted_game: stored.hinted_game,
                hinted_turn: stored.hinted_turn,
                this_game: stored.this_game.read()?,
                last_game: match stored.last_game {
                    Some(review) => Some(review.read()?),
                    None => None,
                },
            },
            records,
            preferences: Preferences {
                variant: Variant::named(stored.next.0)?,
                opponent: Opponent::named(stored.next.1)?,
                color: stored.color,
                picture: stored.picture,
                line_prompts: stored.line_prompts,
            },
        })
    }
}

/// The latest game, from what every release stores of it, and its history if that agrees.
fn latest_game(stored: &Stored) -> Option<Game> {
    let variant = Variant::named(stored.latest.0)?;
    let rules = Rules::usual(variant);
    let seat = Seat::BOTH.into_iter().find(|seat| seat.label() == stored.player)?;
    let now = match &stored.piles {
        Some(piles) => Turn { seat, position: position(rules, piles).filter(|it| !it.is_empty())? },
        // `seat` has won, so the piles are empty, and the turn is whichever gives that result.
        None => Turn {
            seat: if variant.last_stone_wins() { seat.other() } else { seat },
            position: Position::new(rules, &vec![0; variant.usual_start().0])?,
        },
    };
    let game = Game::new(Opening::Given, now);
    let agrees = |whole: &Game| {
        (whole.turn(), whole.winner(), whole.position().rules())
            == (game.turn(), game.winner(), rules)
    };
    Some(stored.history.as_ref().and_then(StoredGame::read).filter(agrees).unwrap_or(game))
}

/// One that is damaged is dropped, and the ordinary game goes on.
fn side_game(stored: &Stored) -> Option<Side> {
    if let Some((games, hinted_turn)) = &stored.practice {
        return Some(Side::Practice { games: games.read()?, hinted_turn: *hinted_turn });
    }
    let (duel, is_host) = stored.duel.as_ref()?;
    let duel = duel.read().filter(|duel| *is_host || duel.guest.is_some())?;
    Some(Side::Duel { seat: seat(*is_host), duel })
}

impl StoredReview<'_> {
    fn of(review: &Review) -> Self {
        let slips = review.slips.iter().map(|&Slip { position, played }| {
            let StoredMove(from, stones) = played.into();
            (position.variant().name(), position.piles().to_vec(), from, stones)
        });
        Self {
            had_a_win: review.had_a_win,
            slips: slips.collect(),
            resigned_a_win: review.resigned_a_win,
        }
    }

    fn read(&self) -> Option<Review> {
        let slips = self.slips.iter().map(|&(variant, ref piles, from, stones)| {
            let position = position(Rules::usual(Variant::named(variant)?), piles)?;
            let played = StoredMove(from, stones).into();
            position.after(played).and(Slip::find(position, played))
        });
        let review = Review {
            had_a_win: self.had_a_win,
            slips: slips.collect::<Option<_>>()?,
            resigned_a_win: self.resigned_a_win,
        };
        (review.slips.len() <= MOST_SLIPS).then_some(review)
    }
}

impl StoredRecord<'_> {
    fn of(record: &Record) -> Self {
        let Score { wins, losses, streaks } = record.score;
        let Figures { hints, chances, found, run, best_run } = record.figures;
        let (variant, moves, last_played) =
            (record.variant.name(), record.moves, record.last_played.0);
        Self {
            variant,
            wins,
            losses,
            streaks,
            hints,
            chances,
            found,
            run,
            best_run,
            moves,
            last_played,
        }
    }

    fn read(&self) -> Option<Record> {
        let Self { wins, losses, streaks, hints, chances, found, run, best_run, moves, .. } = *self;
        let possible = [run, best_run, found, chances, moves].is_sorted()
            && streaks.iter().all(|&streak| streak <= wins);
        possible.then_some(Record {
            variant: Variant::named(self.variant)?,
            score: Score { wins, losses, streaks },
            figures: Figures { hints, chances, found, run, best_run },
            moves,
            last_played: UnixTime(self.last_played),
        })
    }
}
