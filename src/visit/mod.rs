//! One player's stay, over any number of connections, as a plain value.

mod code;
mod record;
mod stored;
mod stored_game;
#[cfg(test)]
mod tests;
mod time;

use rand::SeedableRng;

pub(crate) use crate::text::Class;
pub(crate) use code::Code;
pub(crate) use record::{Outcome, Record, Score};
pub(crate) use time::UnixTime;

use crate::game::{Coach, Event, Game, Move, Opponent, Rng, Seat, Turn, Variant};
use crate::text::Name;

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
    pub(crate) last_move: UnixTime,
    pub(crate) seed: u64,
    pub(crate) rng: Rng,
    /// How many games have begun.
    pub(crate) games: u64,
    /// The latest of them, and how Nimatron plays in it.
    pub(crate) game: Game,
    pub(crate) opponent: Opponent,
    pub(crate) coach: Coach,
    /// One for each variant that has been played.
    pub(crate) records: Vec<Record>,
    pub(crate) preferences: Preferences,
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
        }
    }

    /// Begins a game of the variant and against the opponent that are picked.
    pub(crate) fn next_game(&mut self) {
        self.games = self.games.saturating_add(1);
        self.game = Game::usual(self.preferences.variant, Seat::HUMAN, &mut self.rng);
        self.opponent = self.preferences.opponent;
    }

    /// Of the latest game.
    pub(crate) fn variant(&self) -> Variant {
        self.game.position().variant()
    }

    /// Wins and losses, in all variants together.
    pub(crate) fn score(&self) -> [u64; 2] {
        let sum = |count: fn(&Score) -> u32| {
            self.records.iter().map(|it| u64::from(count(&it.score))).sum()
        };
        [sum(|score| score.wins), sum(|score| score.losses)]
    }

    /// The player's own takes, in all variants together.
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

    /// Counts a hint, and tells whether this turn has had one already.
    pub(crate) fn hint(&mut self) -> bool {
        let (coach, record) = self.notes();
        coach.hint(&mut record.figures)
    }

    /// Puts a move to the referee, with the coach looking on. `None` if it is illegal.
    pub(crate) fn play(&mut self, played: Move, now: impl Fn() -> UnixTime) -> Option<Event> {
        let Turn { seat, position } = self.game.turn()?;
        let event = self.game.play(played)?;
        if seat == Seat::HUMAN {
            let (coach, record) = self.notes();
            coach.watch(position, played, &mut record.figures);
            record.moves = record.moves.saturating_add((!position.is_bare()).into());
            record.last_played = now();
        }
        Some(event)
    }

    /// Counts the game that has just been won.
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
