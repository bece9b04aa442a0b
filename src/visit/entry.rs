//! Keeps a student's marks with the class and the lesson in which they were earned.
//!
//! A visit's figures are saved as an *entry*, under the key `entry_key`. Once an entry is *closed*,
//! nothing more is written to it, and the next one starts from zero under a new key. So no student's
//! entry spans a break, and `store/tables/lessons.rs` can tell a class's lessons from their times.

use std::time::Duration;

use super::record::{Record, SideRecord};
use super::state::Visit;
use super::time::UnixTime;
use crate::game::Figures;
use crate::text::{Class, Name};

/// A break this long ends a lesson.
pub(crate) const LESSON_BREAK: Duration = Duration::from_hours(3);
/// A student who changes their class or name this soon after joining a lesson is mending a slip.
pub(crate) const TIME_TO_MEND_A_SLIP: Duration = Duration::from_mins(10);

/// What the reports hold of a visit under one key.
pub(crate) struct Entry {
    pub(crate) key: i64,
    pub(crate) name: Name,
    pub(crate) class: Option<Class>,
    pub(crate) began: UnixTime,
    /// In a game of any kind, if there has been one. Choosing the pile counts here.
    pub(crate) last_move: Option<UnixTime>,
    /// The takes and resignations, in games of any kind.
    pub(crate) moves: i64,
    pub(crate) records: Vec<Record>,
    pub(crate) side_records: Vec<SideRecord>,
}

impl Visit {
    /// Whether a student's entry is still open, although its lesson has ended.
    pub(crate) fn is_entry_due_to_close(&self) -> bool {
        self.class.is_some() && !self.between_entries && self.has_had_a_break()
    }

    /// If this is false, the open entry goes along into `class`. That mends a slip in the tag, and
    /// keeps what a student played just before giving their first tag.
    pub(crate) fn entering_begins_an_entry(&self, class: &Class) -> bool {
        let changes_class = self.class.as_ref().is_some_and(|present| present != class);
        self.between_entries || self.has_had_a_break() || changes_class && !self.has_just_come()
    }

    /// Whether a student came into their lesson so lately that its tag may be a slip.
    pub(crate) fn has_just_come(&self) -> bool {
        !self.between_entries && is_within(TIME_TO_MEND_A_SLIP, self.began)
    }

    /// Whether a new name may well be that of the next student at this screen.
    pub(crate) fn has_settled_marks(&self) -> bool {
        let has_moved = !self.between_entries && self.open_moves() > 0;
        self.class.is_some() && has_moved && !self.has_just_come()
    }

    /// Takes the open entry into `class`, and gives the class that the player was in until now.
    pub(crate) fn enter(&mut self, class: Class) -> Option<Class> {
        // An entry from outside any class may be days old, and must not make the lesson begin back
        // then. A change of class keeps the time, or a student could renew the time to mend a tag
        // for ever.
        if self.class.is_none() {
            let now = UnixTime::now();
            if self.open_moves() == 0 {
                self.last_move = now;
            }
            self.began = now;
        }
        self.class.replace(class)
    }

    pub(crate) fn open_entry(&self) -> Option<Entry> {
        let moves = self.open_moves();
        (!self.between_entries).then(|| Entry {
            key: self.entry_key,
            name: self.name.clone(),
            class: self.class.clone(),
            began: self.began,
            last_move: (moves > 0 || self.last_move > self.began).then_some(self.last_move),
            moves,
            records: self.records.clone(),
            side_records: self.side_records.clone(),
        })
    }

    /// Gives the open entry as it ends, and begins no other.
    #[must_use]
    pub(crate) fn close_entry(&mut self) -> Option<Entry> {
        let closed = self.open_entry();
        self.between_entries = true;
        self.may_be_deleted = false;
        // The key also tells the teacher's board whose student is connected.
        self.entry_key = rand::random();
        closed
    }

    /// Closes any open entry and gives it, and begins the next from zero. The games, the score and
    /// the streaks go on as they were.
    #[must_use]
    pub(crate) fn begin_entry(&mut self, now: UnixTime) -> Option<Entry> {
        let closed = self.close_entry();
        self.between_entries = false;
        self.closed_moves = self.moves().try_into().unwrap_or(u32::MAX);
        self.began = now;
        self.last_move = now;
        self.side_records.clear();
        self.known_positions = Default::default();
        for record in &mut self.records {
            record.closed_games = [record.score.wins, record.score.losses];
            record.figures = Figures::default();
            record.moves = 0;
        }
        closed
    }

    /// The takes and resignations since the latest entry began, in games of any kind.
    pub(crate) fn open_moves(&self) -> i64 {
        let own = self.records.iter().map(|record| record.moves);
        own.chain(self.side_records.iter().map(|record| record.moves)).map(i64::from).sum()
    }

    /// Whether the latest entry has a move or a hint.
    pub(crate) fn has_marks(&self) -> bool {
        let own = self.records.iter().map(|record| record.figures);
        let mut figures = own.chain(self.side_records.iter().map(|record| record.figures));
        self.open_moves() > 0 || figures.any(|figures| figures.hints > 0)
    }

    fn has_had_a_break(&self) -> bool {
        !is_within(LESSON_BREAK, self.last_move.max(self.began))
    }
}

/// Whether `moment` is less than `time` from now, either way. After the clock has been put back a
/// moment can lie in the future, and today's moves must not be added to a lesson on that other day.
fn is_within(time: Duration, moment: UnixTime) -> bool {
    let now = UnixTime::now();
    now < moment.after(time) && moment < now.after(time)
}
