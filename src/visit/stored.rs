//! A visit's form on disk: JSON, with a version. It is spelled out here, apart from the types in
//! memory, so that changing those cannot change it.

use std::borrow::Cow;

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::state::{Preferences, Record, Visit};
use crate::game::{
    Coach, Figures, Game, Move, Opponent, Player, Position, Review, Rng, Score, Slip, Source,
    Variant,
};
use crate::text::Name;
use crate::text::tidy;
use crate::visit::UnixTime;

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
}

#[derive(Serialize, Deserialize)]
struct StoredReview<'a> {
    had_a_win: bool,
    /// The variant, the piles, the piles taken from as bits (0 for choosing the pile), and the stones.
    #[serde(borrow)]
    slips: Vec<(&'a str, Vec<u8>, u8, u8)>,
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
        let (player, piles) = match self.game.expect("only a visit that has begun is saved") {
            Game::Turn(player, position) => (player, Some(position.piles().to_vec())),
            Game::Won(winner) => (winner, None),
        };
        let Preferences { variant, opponent, color, picture, line_prompts } = self.preferences;
        let stored = Stored {
            form: FORM,
            id: self.id,
            name: self.name.as_str().into(),
            began: self.began.0,
            seed: self.seed,
            chance: self.luck.clone(),
            games: self.games,
            latest: (self.variant.name(), self.opponent.name()),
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
        };
        serde_json::to_string(&stored).expect("plain data is always valid JSON")
    }

    /// `None` if `json` is damaged or newer, or holds what no game can come to.
    pub(crate) fn from_stored(json: &[u8]) -> Option<Self> {
        let stored = serde_json::from_slice::<Stored>(json).ok().filter(|it| it.form == FORM)?;
        let variant = Variant::named(stored.latest.0)?;
        let player = Player::BOTH.into_iter().find(|player| player.label() == stored.player)?;
        let records: Vec<_> =
            stored.records.iter().map(StoredRecord::read).collect::<Option<_>>()?;
        let recorded_once =
            |variant| records.iter().filter(|it| it.variant == variant).count() <= 1;
        // A generator of all zeros stays so, and its dice would tie for ever.
        let mut trial = stored.chance.clone();
        let dice_work = (0..4).any(|_| trial.next_u64() != 0);
        (dice_work && stored.games > 0 && Variant::ALL.into_iter().all(recorded_once))
            .then_some(())?;
        Some(Self {
            id: stored.id,
            name: Name::parse(&tidy(&stored.name)).ok()?,
            began: UnixTime(stored.began),
            seed: stored.seed,
            luck: stored.chance,
            games: stored.games,
            game: Some(match stored.piles {
                Some(piles) => Game::Turn(player, position(variant, &piles)?),
                None => Game::Won(player),
            }),
            variant,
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

/// One in which there is a move to make.
fn position(variant: Variant, piles: &[u8]) -> Option<Position> {
    match piles {
        [] => variant.has_one_pile().then(|| Position::bare(variant)),
        _ => Position::new(variant, piles).filter(|position| position.stones() > 0),
    }
}

impl StoredReview<'_> {
    fn of(review: &Review) -> Self {
        let slips = review.slips.iter().map(|&Slip { position, played, .. }| {
            let from = if let Move::Take(Source(piles), _) = played { piles } else { 0 };
            (position.variant().name(), position.piles().to_vec(), from, played.stones())
        });
        Self { had_a_win: review.had_a_win, slips: slips.collect() }
    }

    fn read(&self) -> Option<Review> {
        let slips = self.slips.iter().map(|&(variant, ref piles, from, stones)| {
            let position = position(Variant::named(variant)?, piles)?;
            let played =
                if from == 0 { Move::Pile(stones) } else { Move::Take(Source(from), stones) };
            position.after(played).and(Slip::find(position, played))
        });
        let review = Review { had_a_win: self.had_a_win, slips: slips.collect::<Option<_>>()? };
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
