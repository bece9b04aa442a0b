//! Keeps a student's marks with the class and the lesson in which they were earned.
//!
//! A visit's figures are saved as its *lines* in the reports, under the key `lines_id`. To *close*
//! the lines, the visit takes a new key and counts from zero. So no student's lines span a break, and
//! `store/tables/lessons.rs` can tell a class's lessons from the times of its lines.

use std::time::Duration;

use super::record::{Record, SideRecord};
use super::state::Visit;
use super::time::UnixTime;
use crate::game::Figures;
use crate::text::{Class, Name};

/// A break this long ends a lesson.
pub(crate) const LESSON_BREAK: Duration = Duration::from_hours(3);
/// A student who changes class this soon after entering it is mending a slip in the tag.
pub(crate) const TIME_TO_MEND_A_TAG: Duration = Duration::from_mins(10);

/// What the reports hold of a visit under one key.
pub(crate) struct Lines {
    pub(crate) id: i64,
    pub(crate) name: Name,
    pub(crate) class: Option<Class>,
    pub(crate) began: UnixTime,
    pub(crate) last_move: UnixTime,
    /// The takes and resignations, in games of any kind.
    pub(crate) moves: i64,
    pub(crate) records: Vec<Record>,
    pub(crate) side_records: Vec<SideRecord>,
}

impl Visit {
    /// Whether the open lines are those of a lesson that has ended.
    pub(crate) fn is_student_after_a_break(&self) -> bool {
        self.class.is_some() && self.has_had_a_break()
    }

    /// If this is false, the lines go along into `class`. That mends a slip in the tag, and keeps
    /// what a student played just before giving their first tag.
    pub(crate) fn entering_closes_lines(&self, class: &Class) -> bool {
        let changes_class = self.class.as_ref().is_some_and(|present| present != class);
        self.has_had_a_break() || changes_class && !self.has_just_come()
    }

    /// Whether a student came into their lesson so lately that its tag may be a slip.
    pub(crate) fn has_just_come(&self) -> bool {
        is_within(TIME_TO_MEND_A_TAG, self.began)
    }

    /// Takes the open lines into `class`, and gives the class that the player was in until now.
    pub(crate) fn enter(&mut self, class: Class) -> Option<Class> {
        // Lines from outside any class may be days old, and must not make the lesson begin back then.
        // A change of class keeps the time, or a student could renew the time to mend a tag for ever.
        if self.class.is_none() {
            let now = UnixTime::now();
            if self.open_moves() == 0 {
                self.last_move = now;
            }
            self.began = now;
        }
        self.class.replace(class)
    }

    pub(crate) fn open_lines(&self) -> Lines {
        Lines {
            id: self.lines_id,
            name: self.name.clone(),
            class: self.class.clone(),
            began: self.began,
            last_move: self.last_move,
            moves: self.open_moves(),
            records: self.records.clone(),
            side_records: self.side_records.clone(),
        }
    }

    /// Gives the lines as they end. The games, the score and the streaks go on as they were.
    #[must_use]
    pub(crate) fn close_lines(&mut self, now: UnixTime) -> Lines {
        let closed = self.open_lines();
        self.closed_moves = self.moves().try_into().unwrap_or(u32::MAX);
        self.lines_id = rand::random();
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

    /// The takes and resignations on the open lines, in games of any kind.
    pub(crate) fn open_moves(&self) -> i64 {
        let own = self.records.iter().map(|record| record.moves);
        own.chain(self.side_records.iter().map(|record| record.moves)).map(i64::from).sum()
    }

    /// Whether the open lines have a move or a hint.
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
