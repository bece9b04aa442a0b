//! The visit itself: who is playing, their own games against Nimatron, and their figures.

use rand::SeedableRng;

use super::duel::{DuelId, EndedDuel};
use super::games::{Match, Setup};
use super::known::KnownPositions;
use super::record::{Mode, Outcome, Record, SideRecord, counts_as_a_move};
use super::side_game::EndedSideGame;
use super::time::UnixTime;
use crate::game::{Coach, Decision, Event, Opponent, Rng, Rules, Seat, Variant};
use crate::text::{Class, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Preferences {
    /// The variant of the next own game.
    pub(crate) variant: Variant,
    /// The opponent in the next own game.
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
    /// Names the visit in the log. Unlike the code, it is no secret.
    pub(crate) id: i64,
    /// The key of the visit's open entry in the reports. It is `id` until an entry is first closed.
    pub(crate) entry_key: i64,
    /// A student's entry has been closed, and they have not given a tag, moved or taken a hint since.
    pub(crate) between_entries: bool,
    /// The player has given a tag, and the disk has yet to say whether their entry has been deleted.
    pub(crate) may_be_deleted: bool,
    pub(crate) name: Name,
    pub(crate) class: Option<Class>,
    /// When the latest entry began, or came into its class.
    pub(crate) began: UnixTime,
    /// The time of the latest move in a game of any kind. Until the latest entry has one, it is `began`.
    pub(crate) last_move: UnixTime,
    pub(crate) seed: u64,
    pub(crate) preferences: Preferences,
    /// The own games.
    pub(crate) games: Match,
    /// How Nimatron plays in the latest own game.
    pub(crate) opponent: Opponent,
    pub(crate) coach: Coach,
    /// One for each variant in which the player has had their own game.
    pub(crate) records: Vec<Record>,
    /// One for each kind of side game and each set of rules.
    pub(crate) side_records: Vec<SideRecord>,
    pub(crate) known_positions: KnownPositions,
    /// How many moves, in games of any kind, came before the latest entry.
    pub(crate) closed_moves: u32,
    /// How many practice sessions and invitations there have been.
    pub(crate) side_games: u32,
    /// The duel that the player last ended. The rival may be on another server, which learns of
    /// the end when this visit is resumed there.
    pub(crate) left_duel: Option<DuelId>,
    /// A duel that the rival has ended, until the player next does something. A line can die without
    /// closing, so having sent the news is no proof that it was seen.
    pub(crate) unseen_end: Option<EndedDuel>,
    /// The side game that has ended since the player's last move, for `/review`.
    pub(crate) ended_side_game: Option<Box<EndedSideGame>>,
}

impl Visit {
    /// With its first game begun.
    pub(crate) fn new(name: Name, preferences: Preferences, seed: u64, now: UnixTime) -> Self {
        let setup = Setup::Usual(preferences.variant, Seat::HUMAN);
        let id = rand::random();
        Self {
            id,
            entry_key: id,
            between_entries: false,
            may_be_deleted: false,
            name,
            class: None,
            began: now,
            last_move: now,
            seed,
            preferences,
            games: Match::new(setup, Rng::seed_from_u64(seed)),
            opponent: preferences.opponent,
            coach: Coach::default(),
            records: Vec::new(),
            side_records: Vec::new(),
            known_positions: KnownPositions::default(),
            closed_moves: 0,
            side_games: 0,
            left_duel: None,
            unseen_end: None,
            ended_side_game: None,
        }
    }

    /// The match for a new side game. Its generator follows from the visit's seed.
    pub(crate) fn side_match(&mut self, setup: Setup) -> Match {
        self.side_games = self.side_games.wrapping_add(1);
        Match::new(setup, Rng::seed_from_u64((!self.seed).wrapping_add(self.side_games.into())))
    }

    /// Begins the next own game, as the player has picked it.
    pub(crate) fn next_game(&mut self) {
        self.games.begin(Setup::Usual(self.preferences.variant, Seat::HUMAN));
        self.opponent = self.preferences.opponent;
    }

    pub(crate) fn is_game_as_picked(&self) -> bool {
        self.variant() == self.preferences.variant && self.opponent == self.preferences.opponent
    }

    /// Begins the next own game in place of one that the player has not begun. Tells whether
    /// that has ended a streak.
    ///
    /// If Nimatron has moved, the streak on that board ends, or changing twice would roll the dice
    /// again for free. Nor does a change escape the cost of a hint.
    pub(crate) fn change_game(&mut self) -> bool {
        let ends_streak = self.games.game.move_count() > 0 || self.coach.hinted_game;
        let variant = self.variant();
        let record = self.records.iter_mut().find(|record| record.variant == variant);
        let lost_streak = match record {
            Some(record) if ends_streak => record.score.end_streak(self.opponent),
            _ => 0,
        };
        self.coach.hinted_game = false;
        self.coach.hinted_turn = false;
        self.next_game();
        lost_streak > 0
    }

    /// The variant of the latest own game.
    pub(crate) fn variant(&self) -> Variant {
        self.games.game.position().variant()
    }

    /// Wins and losses in own games, in all variants together.
    pub(crate) fn score(&self) -> [u64; 2] {
        let scores = || self.records.iter().map(|record| record.score);
        let wins = scores().map(|score| u64::from(score.wins)).sum();
        let losses = scores().map(|score| u64::from(score.losses)).sum();
        [wins, losses]
    }

    /// The player's takes and resignations in the whole visit, in games of any kind.
    pub(crate) fn moves(&self) -> i64 {
        i64::from(self.closed_moves) + self.open_moves()
    }

    /// Ends every streak of wins, and tells whether there was one.
    pub(crate) fn end_streaks(&mut self) -> bool {
        let has_streak = |record: &Record| record.score.streaks.iter().any(|&wins| wins > 0);
        let had_a_streak = self.records.iter().any(has_streak);
        self.records.iter_mut().for_each(|record| record.score.streaks = Default::default());
        had_a_streak
    }

    /// Ends every run of chances found.
    pub(crate) fn end_runs(&mut self) {
        self.records.iter_mut().for_each(|record| record.figures.run = 0);
        self.side_records.iter_mut().for_each(|record| record.figures.run = 0);
    }

    /// Counts a hint in the own game, and tells whether this turn has had one already.
    pub(crate) fn hint(&mut self) -> bool {
        let (coach, record) = self.coach_and_record();
        coach.hint(&mut record.figures)
    }

    /// Puts the decision of whoever's turn it is in the own game to the referee, while the
    /// coach looks on. `None` if it is illegal. The clock is read only for the player's own moves.
    pub(crate) fn decide(&mut self, decision: Decision, now: fn() -> UnixTime) -> Option<Event> {
        let turn = self.games.game.turn()?;
        let event = self.games.game.decide(turn.seat, decision)?;
        if turn.seat == Seat::HUMAN {
            let now = now();
            self.note_move(now);
            let (coach, record) = self.coach_and_record();
            coach.watch(turn.position, decision, &mut record.figures);
            record.moves = record.moves.saturating_add(counts_as_a_move(decision).into());
            record.last_played = now;
        }
        Some(event)
    }

    /// For each move of the player's, in a game of any kind.
    pub(crate) fn note_move(&mut self, now: UnixTime) {
        self.last_move = now;
        self.ended_side_game = None;
    }

    /// Counts the own game that has just been won.
    pub(crate) fn settle(&mut self, winner: Seat) -> Outcome {
        let variant = self.variant();
        let opponent = self.opponent;
        let won = winner == Seat::HUMAN;
        let (coach, record) = self.coach_and_record();
        let hinted = coach.finish_game();
        Outcome { variant, opponent, won, streak: record.score.count(opponent, won, hinted) }
    }

    /// The record is that of the latest own game's variant.
    fn coach_and_record(&mut self) -> (&mut Coach, &mut Record) {
        let variant = self.variant();
        let new = || Record { variant, ..Record::default() };
        (&mut self.coach, find_or_add(&mut self.records, |it| it.variant == variant, new))
    }

    /// The record in which to count something that is happening now in a side game, and the
    /// positions that no longer count there.
    pub(crate) fn side_record_and_known(
        &mut self,
        mode: Mode,
        rules: Rules,
    ) -> (&mut SideRecord, &mut KnownPositions) {
        let is_it = |record: &SideRecord| record.mode == mode && record.rules == rules;
        let record = find_or_add(&mut self.side_records, is_it, || SideRecord::new(mode, rules));
        record.last_played = UnixTime::now();
        (record, &mut self.known_positions)
    }
}

fn find_or_add<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl Fn() -> T) -> &mut T {
    let index = list.iter().position(is_it).unwrap_or_else(|| {
        // Most visits need one record, and a `Vec` would make room for four.
        list.reserve_exact(1);
        list.push(new());
        list.len() - 1
    });
    &mut list[index]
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
