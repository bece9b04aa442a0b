//! A visit's form on disk: JSON, with a version. It is spelled out here, apart from the types in
//! memory, so that changing those cannot change it. Whatever a release has stored must still be
//! read, so a new key must be optional.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::duel::{DuelId, EndedDuel, Stage, Told};
use super::games::Match;
use super::known::KnownPositions;
use super::practice::Practice;
use super::record::{Mode, Record, Score, SideRecord};
use super::side_game::{EndedSideGame, SideGame};
use super::state::{Preferences, Visit};
use super::stored_game::{
    StoredDuel, StoredGame, StoredMatch, StoredMove, Unreadable, is_default, parse, position,
    read_name, rules, seat, working,
};
use super::time::UnixTime;
use crate::game::{
    Coach, Figures, Game, Opening, Opponent, Position, Review, Rng, Rules, Seat, Slip, Turn,
    Variant,
};
use crate::text::Class;

const FORM: u32 = 1;
/// More turns than any game has.
const MOST_SLIPS: usize = 64;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    form: u32,
    #[serde(rename = "id")]
    entry_key: i64,
    name: Cow<'a, str>,
    began: i64,
    seed: u64,
    /// The generator of the own games.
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
    // The keys from here on are the optional ones.
    history: Option<StoredGame<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<Cow<'a, str>>,
    last_move: Option<i64>,
    #[serde(default)]
    side_games: u32,
    /// With whether this turn has had a hint.
    #[serde(skip_serializing_if = "Option::is_none")]
    practice: Option<(StoredMatch<'a>, bool)>,
    /// The practice game's `first_new_move` and `counted`.
    #[serde(skip_serializing_if = "Option::is_none")]
    practice_watched: Option<(u8, bool)>,
    /// Only read. Version 0.1.0 stored a whole copy of the duel, and whether this visit is its host.
    #[serde(skip_serializing)]
    duel: Option<(StoredDuel<'a>, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duel_seat: Option<StoredSeat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_duel: Option<DuelId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    side_records: Vec<StoredSideRecord<'a>>,
    /// Only once an entry has been closed: the visit's `id`, and its `closed_moves`.
    #[serde(rename = "closed_lines", skip_serializing_if = "Option::is_none")]
    closed_entries: Option<(i64, u32)>,
    /// With whether this visit was the host. It is a whole copy, because the duel's row may expire
    /// first.
    #[serde(skip_serializing_if = "Option::is_none")]
    unseen_end: Option<(StoredDuel<'a>, bool)>,
    /// With whether this visit was the host.
    #[serde(skip_serializing_if = "Option::is_none")]
    ended_side_game: Option<(StoredGame<'a>, bool)>,
    /// For each, the variant, the limit on a take, and the piles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    known_positions: Vec<(&'a str, Option<u8>, Vec<u8>)>,
    #[serde(default, skip_serializing_if = "is_default")]
    between_entries: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    may_be_deleted: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredSeat {
    id: DuelId,
    host: bool,
    /// The two parts of [`Told`]. There are none while the player is inviting.
    told: Option<(u64, usize)>,
    #[serde(default)]
    counted: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredReview<'a> {
    had_a_win: bool,
    /// The variant, the piles, and the two parts of a [`StoredMove`].
    #[serde(borrow)]
    slips: Vec<(&'a str, Vec<u8>, u8, u8)>,
    #[serde(default, skip_serializing_if = "is_default")]
    resigned_a_win: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredRecord<'a> {
    variant: &'a str,
    wins: u32,
    losses: u32,
    /// Against random, clever and perfect. Side games have none.
    #[serde(default, skip_serializing_if = "is_default")]
    streaks: [u32; 3],
    hints: u32,
    chances: u32,
    found: u32,
    run: u32,
    best_run: u32,
    moves: u32,
    last_played: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    closed_games: Option<[u32; 2]>,
}

#[derive(Serialize, Deserialize)]
struct StoredSideRecord<'a> {
    mode: &'a str,
    take: Option<u8>,
    record: StoredRecord<'a>,
}

/// A visit as it comes from the disk.
pub(crate) struct Restored {
    pub(crate) visit: Visit,
    /// If only the side game is damaged, the own game can still go on.
    pub(crate) side: Result<Option<SideGame>, Unreadable>,
}

impl Visit {
    /// A visit that `goes_on` is saved only in case of a crash, and mostly as a game ends. Such a save
    /// leaves out that game's moves: they are a quarter of its size, and only the page would show them.
    pub(crate) fn to_stored(&self, side: Option<&SideGame>, goes_on: bool) -> String {
        let game = &self.games.game;
        let (player, piles) = match game.winner() {
            Some(winner) => (winner, None),
            None => (game.now().seat, Some(game.position().piles().to_vec())),
        };
        let Preferences { variant, opponent, color, picture, line_prompts } = self.preferences;
        let mut stored = Stored {
            form: FORM,
            entry_key: self.entry_key,
            name: self.name.as_str().into(),
            began: self.began.0,
            seed: self.seed,
            chance: self.games.rng.clone(),
            games: self.games.number,
            latest: (self.variant().name(), self.opponent.name()),
            next: (variant.name(), opponent.name()),
            player: player.against_nimatron(),
            piles,
            hinted_game: self.coach.hinted_game,
            hinted_turn: self.coach.hinted_turn,
            this_game: StoredReview::of(&self.coach.this_game),
            last_game: self.coach.last_game.as_ref().map(StoredReview::of),
            records: self.records.iter().map(StoredRecord::of).collect(),
            color,
            picture,
            line_prompts,
            history: (!goes_on || game.winner().is_none()).then(|| StoredGame::of(game)),
            class: self.class.as_ref().map(|class| class.as_str().into()),
            last_move: Some(self.last_move.0),
            side_games: self.side_games,
            practice: None,
            practice_watched: None,
            duel: None,
            duel_seat: None,
            left_duel: self.left_duel,
            side_records: self.side_records.iter().map(StoredSideRecord::of).collect(),
            closed_entries: (self.entry_key != self.id).then_some((self.id, self.closed_moves)),
            unseen_end: (self.unseen_end.as_ref())
                .map(|end| (StoredDuel::begun(0, 0, &end.duel), end.seat == Seat::Host)),
            ended_side_game: (self.ended_side_game.as_ref())
                .map(|ended| (StoredGame::of(&ended.game), ended.seat == Seat::Host)),
            known_positions: (self.known_positions.positions().iter())
                .map(|it| (it.variant().name(), it.rules().limit(), it.piles().to_vec()))
                .collect(),
            between_entries: self.between_entries,
            may_be_deleted: self.may_be_deleted,
        };
        if let Some(side) = side {
            stored.put_side_game(side);
        }
        serde_json::to_string(&stored).expect("plain data is always valid JSON")
    }

    /// Fails if `json` is damaged or newer, or holds what no game can come to.
    pub(crate) fn from_stored(json: &[u8]) -> Result<Restored, Unreadable> {
        let stored: Stored = parse(json)?;
        if stored.form != FORM {
            return Err("its form is not one that this server knows");
        }
        let records = read_records(&stored).ok_or("its figures are impossible")?;
        let last_played =
            records.iter().map(|it| it.last_played).fold(UnixTime(stored.began), Ord::max);
        let opponent = |name| Opponent::named(name).ok_or("an opponent is unknown");
        let (id, closed_moves) = stored.closed_entries.unwrap_or((stored.entry_key, 0));
        let visit = Self {
            id,
            entry_key: stored.entry_key,
            between_entries: stored.between_entries,
            may_be_deleted: stored.may_be_deleted,
            name: read_name(&stored.name)?,
            class: stored.class.as_deref().and_then(Class::parse),
            began: UnixTime(stored.began),
            last_move: stored.last_move.map_or(last_played, UnixTime),
            seed: stored.seed,
            preferences: Preferences {
                variant: Variant::named(stored.next.0).ok_or("a variant is unknown")?,
                opponent: opponent(stored.next.1)?,
                color: stored.color,
                picture: stored.picture,
                line_prompts: stored.line_prompts,
            },
            games: read_games(&stored).ok_or("its game breaks the rules")?,
            opponent: opponent(stored.latest.1)?,
            coach: read_coach(&stored).ok_or("the coach's notes are impossible")?,
            records,
            side_records: read_side_records(&stored).ok_or("its figures are impossible")?,
            closed_moves,
            side_games: stored.side_games,
            left_duel: stored.left_duel,
            unseen_end: read_unseen_end(&stored),
            ended_side_game: read_ended_side_game(&stored),
            known_positions: read_known_positions(&stored).ok_or("its figures are impossible")?,
        };
        Ok(Restored { visit, side: stored.side_game() })
    }
}

impl Stored<'_> {
    fn put_side_game(&mut self, side: &SideGame) {
        match *side {
            SideGame::Practice(ref practice) => {
                let games = StoredMatch::of(&practice.games, practice.previous.as_ref());
                let first_new_move = practice.first_new_move.try_into().unwrap_or(u8::MAX);
                self.practice = Some((games, practice.hinted_turn));
                self.practice_watched = Some((first_new_move, practice.counted));
            }
            SideGame::Invitation(id) => {
                self.duel_seat = Some(StoredSeat { id, host: true, told: None, counted: 0 });
            }
            SideGame::Duel { id, seat, told, counted } => {
                let told = Some((told.game, told.events));
                self.duel_seat = Some(StoredSeat { id, host: seat == Seat::Host, told, counted });
            }
        }
    }

    fn side_game(&self) -> Result<Option<SideGame>, Unreadable> {
        if let Some((games, hinted_turn)) = &self.practice {
            let (games, previous) = games.read().ok_or("its practice game breaks the rules")?;
            let (first_new_move, counted) = match self.practice_watched {
                Some((first_new_move, counted)) => (first_new_move.into(), counted),
                None => (games.game.move_count(), games.game.winner().is_some()),
            };
            let hinted_turn = *hinted_turn;
            let practice = Practice { games, previous, hinted_turn, first_new_move, counted };
            return Ok(Some(SideGame::Practice(Box::new(practice))));
        }
        if let Some((copy, is_host)) = &self.duel {
            let copy = copy.read()?;
            return Ok(Some(match &copy.stage {
                Stage::Open(_) | Stage::Withdrawn(_) => SideGame::Invitation(copy.id),
                Stage::Begun(duel) => SideGame::Duel {
                    id: copy.id,
                    seat: seat(*is_host),
                    told: duel.all_told(),
                    counted: 0,
                },
            }));
        }
        Ok(self.duel_seat.as_ref().map(|&StoredSeat { id, host, told, counted }| match told {
            None => SideGame::Invitation(id),
            Some((game, events)) => {
                SideGame::Duel { id, seat: seat(host), told: Told { game, events }, counted }
            }
        }))
    }
}

fn read_records(stored: &Stored) -> Option<Vec<Record>> {
    let records: Vec<_> = stored.records.iter().map(StoredRecord::read).collect::<Option<_>>()?;
    let variants: HashSet<_> = records.iter().map(|record| record.variant).collect();
    (variants.len() == records.len()).then_some(records)
}

fn read_side_records(stored: &Stored) -> Option<Vec<SideRecord>> {
    let records = stored.side_records.iter().map(StoredSideRecord::read);
    let records: Vec<_> = records.collect::<Option<_>>()?;
    let kinds: HashSet<_> = records.iter().map(|it| (it.mode.name(), it.rules)).collect();
    (kinds.len() == records.len()).then_some(records)
}

/// If this is damaged, the visit can still go on without it.
fn read_unseen_end(stored: &Stored) -> Option<EndedDuel> {
    let (copy, is_host) = stored.unseen_end.as_ref()?;
    let Stage::Begun(duel) = copy.read().ok()?.stage else { return None };
    Some(EndedDuel { duel, seat: seat(*is_host) })
}

/// If this is damaged, the visit loses only a review.
fn read_ended_side_game(stored: &Stored) -> Option<Box<EndedSideGame>> {
    let (game, is_host) = stored.ended_side_game.as_ref()?;
    Some(Box::new(EndedSideGame { game: game.read()?, seat: seat(*is_host) }))
}

fn read_known_positions(stored: &Stored) -> Option<KnownPositions> {
    let mut known = KnownPositions::default();
    for (variant, take, piles) in &stored.known_positions {
        known.add(Position::new(rules(Variant::named(variant)?, *take)?, piles)?);
    }
    Some(known)
}

fn read_coach(stored: &Stored) -> Option<Coach> {
    Some(Coach {
        hinted_game: stored.hinted_game,
        hinted_turn: stored.hinted_turn,
        this_game: stored.this_game.read()?,
        last_game: match &stored.last_game {
            Some(review) => Some(review.read()?),
            None => None,
        },
    })
}

fn read_games(stored: &Stored) -> Option<Match> {
    let number = Some(stored.games).filter(|&games| games > 0)?;
    Some(Match { rng: working(&stored.chance)?, number, game: latest_game(stored)? })
}

/// The latest game as it stands. It has its moves too, if `history` was stored and agrees.
fn latest_game(stored: &Stored) -> Option<Game> {
    let variant = Variant::named(stored.latest.0)?;
    let rules = Rules::usual(variant);
    let seat = Seat::BOTH.into_iter().find(|seat| seat.against_nimatron() == stored.player)?;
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
        Self {
            variant: record.variant.name(),
            wins,
            losses,
            streaks,
            hints,
            chances,
            found,
            run,
            best_run,
            moves: record.moves,
            last_played: record.last_played.0,
            closed_games: Some(record.closed_games).filter(|&games| games != [0, 0]),
        }
    }

    fn read(&self) -> Option<Record> {
        let Self { wins, losses, streaks, hints, chances, found, run, best_run, moves, .. } = *self;
        let closed_games @ [closed_wins, closed_losses] = self.closed_games.unwrap_or_default();
        let possible = [run, best_run, found, chances, moves].is_sorted()
            && closed_wins <= wins
            && closed_losses <= losses
            && streaks.iter().all(|&streak| streak <= wins);
        possible.then_some(Record {
            variant: Variant::named(self.variant)?,
            score: Score { wins, losses, streaks },
            closed_games,
            figures: Figures { hints, chances, found, run, best_run },
            moves,
            last_played: UnixTime(self.last_played),
        })
    }
}

impl StoredSideRecord<'_> {
    fn of(side: &SideRecord) -> Self {
        let SideRecord { mode, rules, wins, losses, figures, moves, last_played } = *side;
        let score = Score { wins, losses, ..Score::default() };
        let variant = rules.variant();
        let record = Record { variant, score, figures, moves, last_played, ..Record::default() };
        Self { mode: mode.name(), take: rules.limit(), record: StoredRecord::of(&record) }
    }

    fn read(&self) -> Option<SideRecord> {
        let Record { variant, score, figures, moves, last_played, .. } = self.record.read()?;
        Some(SideRecord {
            mode: Mode::ALL.into_iter().find(|mode| mode.name() == self.mode)?,
            rules: rules(variant, self.take)?,
            wins: score.wins,
            losses: score.losses,
            figures,
            moves,
            last_played,
        })
    }
}
