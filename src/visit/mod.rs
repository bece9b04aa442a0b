//! One player's stay, over any number of connections, as a plain value.

mod code;
mod record;
mod side;
mod stored;
mod stored_game;
#[cfg(test)]
mod tests;
mod time;

use std::mem;

use rand::SeedableRng;

pub(crate) use code::{Code, Invitation};
pub(crate) use record::{Outcome, Record, Score};
pub(crate) use side::{Duel, Match, Setup, Side};
pub(crate) use time::UnixTime;

use crate::game::{Coach, Decision, Event, Game, Move, Opponent, Rng, Seat, Turn, Variant};
use crate::text::{Class, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Preferences {
    /// These two are for the next game.
    pub(crate) variant: Variant,
    pub(crate) opponent: Opponent,
    pub(crate) color: bool,
    pub(crate) picture: bool,
    pub(crate) line_prompts: bool,
}

impl Preferences {
    pub(crate) fn new(variant: Variant, opponent: Opponent) -> Self {
        Self { variant, opponent, color: false, picture: true, line_prompts: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    /// Names the visit in the log and the reports. Unlike the code, it is no secret.
    pub(crate) id: i64,
    pub(crate) name: Name,
    pub(crate) class: Option<Class>,
    pub(crate) began: UnixTime,
    /// In a game of any kind. Before the first, when the visit began.
    pub(crate) last_move: UnixTime,
    pub(crate) seed: u64,
    pub(crate) rng: Rng,
    /// How many ordinary games have begun.
    pub(crate) games: u64,
    /// The latest of them, and how Nimatron plays in it.
    pub(crate) game: Game,
    pub(crate) opponent: Opponent,
    pub(crate) coach: Coach,
    /// One for each variant that has been played.
    pub(crate) records: Vec<Record>,
    pub(crate) preferences: Preferences,
    /// While there is one, all of the above waits as it is.
    pub(crate) side: Option<Box<Side>>,
    side_games: u32,
}

impl Visit {
    /// With its first game begun.
    pub(crate) fn new(name: Name, preferences: Preferences, seed: u64, now: UnixTime) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        Self {
            id: rand::random(),
            name,
            class: None,
            began: now,
            last_move: now,
            seed,
            games: 1,
            game: Game::usual(preferences.variant, Seat::HUMAN, &mut rng),
            rng,
            opponent: preferences.opponent,
            coach: Coach::default(),
            records: Vec::new(),
            preferences,
            side: None,
            side_games: 0,
        }
    }

    /// For a new side game. Its generator follows from the seed, and leaves the visit's own alone.
    pub(crate) fn side_match(&mut self, setup: Setup) -> Match {
        self.side_games = self.side_games.wrapping_add(1);
        Match::new(setup, Rng::seed_from_u64((!self.seed).wrapping_add(self.side_games.into())))
    }

    pub(crate) fn duel(&self) -> Option<(Seat, &Duel)> {
        if let Side::Duel { seat, duel } = self.side.as_deref()? {
            Some((*seat, duel))
        } else {
            None
        }
    }

    pub(crate) fn is_practising(&self) -> bool {
        matches!(self.side.as_deref(), Some(Side::Practice { .. }))
    }

    /// The side game, or else the ordinary one.
    pub(crate) fn current(&self) -> &Game {
        self.side.as_deref().map_or(&self.game, |side| &side.games().game)
    }

    /// The player's, in the current game.
    pub(crate) fn seat(&self) -> Seat {
        self.duel().map_or(Seat::HUMAN, |(seat, _)| seat)
    }

    /// How Nimatron plays in the current game. In a duel it does not.
    pub(crate) fn nimatron(&self) -> Option<Opponent> {
        match self.side.as_deref() {
            None => Some(self.opponent),
            Some(Side::Practice { .. }) => Some(Opponent::Perfect),
            Some(Side::Duel { .. }) => None,
        }
    }

    /// `None` unless it is Nimatron's turn.
    pub(crate) fn choose_for_nimatron(&mut self) -> Option<Move> {
        let turn = self.current().turn().filter(|turn| turn.seat == Seat::NIMATRON)?;
        let opponent = self.nimatron()?;
        match self.side.as_deref_mut() {
            Some(Side::Practice { games, .. }) => opponent.choose(turn.position, &mut games.rng),
            _ => opponent.choose(turn.position, &mut self.rng),
        }
    }

    /// Begins the same practice game again, or else an ordinary game as picked.
    pub(crate) fn next_game(&mut self) {
        if let Some(Side::Practice { games, hinted_turn }) = self.side.as_deref_mut() {
            *hinted_turn = false;
            return games.again(|seat| seat);
        }
        self.games = self.games.saturating_add(1);
        self.game = Game::usual(self.preferences.variant, Seat::HUMAN, &mut self.rng);
        self.opponent = self.preferences.opponent;
    }

    /// Of the latest ordinary game.
    pub(crate) fn variant(&self) -> Variant {
        self.game.position().variant()
    }

    /// Wins and losses in a duel that has begun.
    pub(crate) fn duel_score(&self) -> Option<[u64; 2]> {
        let (seat, duel) = self.duel().filter(|(_, duel)| duel.guest.is_some())?;
        Some([seat, seat.other()].map(|seat| duel.wins[seat as usize].into()))
    }

    /// Wins and losses in ordinary games, in all variants together.
    pub(crate) fn score(&self) -> [u64; 2] {
        let sum = |count: fn(&Score) -> u32| {
            self.records.iter().map(|it| u64::from(count(&it.score))).sum()
        };
        [sum(|score| score.wins), sum(|score| score.losses)]
    }

    /// The player's own takes and resignations, in all variants together.
    pub(crate) fn moves(&self) -> i64 {
        self.records.iter().map(|record| i64::from(record.moves)).sum()
    }

    /// For a visit that may have gone back a step, and so may have undone a loss.
    pub(crate) fn end_streaks(&mut self) {
        for record in &mut self.records {
            record.score.streaks = Default::default();
            record.figures.run = 0;
        }
    }

    /// Tells whether this turn has had a hint already. In practice, it is not counted.
    pub(crate) fn hint(&mut self) -> bool {
        if let Some(Side::Practice { hinted_turn, .. }) = self.side.as_deref_mut() {
            return mem::replace(hinted_turn, true);
        }
        let (coach, record) = self.notes();
        coach.hint(&mut record.figures)
    }

    /// Puts the decision of whoever's turn it is against Nimatron to the referee. In an ordinary
    /// game the coach looks on. `None` if it is illegal.
    pub(crate) fn decide(
        &mut self,
        decision: Decision,
        now: impl Fn() -> UnixTime,
    ) -> Option<Event> {
        let Turn { seat, position } = self.current().turn()?;
        let game = match self.side.as_deref_mut() {
            Some(Side::Practice { games, hinted_turn }) => {
                *hinted_turn = false;
                &mut games.game
            }
            _ => &mut self.game,
        };
        let event = game.decide(seat, decision)?;
        if seat == Seat::HUMAN {
            self.last_move = now();
        }
        if seat == Seat::HUMAN && self.side.is_none() {
            let now = self.last_move;
            let (coach, record) = self.notes();
            coach.watch(position, decision, &mut record.figures);
            let counts = !matches!(decision, Decision::Move(Move::Pile(_)));
            (record.moves, record.last_played) = (record.moves.saturating_add(counts.into()), now);
        }
        Some(event)
    }

    /// In practice only.
    pub(crate) fn undo(&mut self) {
        if let Some(Side::Practice { games, hinted_turn }) = self.side.as_deref_mut() {
            *hinted_turn &= !games.game.undo(Seat::HUMAN);
        }
    }

    /// Counts the ordinary game that has just been won.
    pub(crate) fn settle(&mut self, winner: Seat) -> Outcome {
        let (variant, opponent, won) = (self.variant(), self.opponent, winner == Seat::HUMAN);
        let (coach, record) = self.notes();
        let hinted = coach.finish_game();
        Outcome { variant, opponent, won, streak: record.score.count(opponent, won, hinted) }
    }

    /// The coach, and the record of the latest game's variant.
    fn notes(&mut self) -> (&mut Coach, &mut Record) {
        let (variant, records) = (self.variant(), &mut self.records);
        let index =
            records.iter().position(|record| record.variant == variant).unwrap_or_else(|| {
                // Most visits play one variant, and a `Vec` would make room for four.
                records.reserve_exact(1);
                records.push(Record { variant, ..Record::default() });
                records.len() - 1
            });
        (&mut self.coach, &mut records[index])
    }
}

#[cfg(test)]
impl Visit {
    /// Ada, in a classic game, after this many moves of her own.
    pub(crate) fn example(moves: u32) -> Self {
        let preferences = Preferences::new(Variant::Classic, Opponent::Random);
        let mut visit = Self::new(Name::parse("ada").unwrap(), preferences, 1, UnixTime::now());
        visit.records.push(Record { moves, last_played: visit.began, ..Record::default() });
        visit
    }
}
