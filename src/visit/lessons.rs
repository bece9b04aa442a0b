//! Keeps a pupil's marks with the class and the lesson in which they were earned.
//!
//! A visit's figures are saved as its *lines* in the reports, under the key `lines_id`. To *close*
//! the lines, the visit takes a new key and counts from zero. The old rows are then never written
//! again, not even by an older server, which knows only the key that is stored with the visit.

use std::time::Duration;

use super::state::Visit;
use super::time::UnixTime;
use crate::game::Figures;
use crate::text::Class;

/// A break this long ends a lesson.
pub(crate) const LESSON: Duration = Duration::from_hours(3);

impl Visit {
    /// Whether resuming the visit now begins a new lesson.
    pub(crate) fn resuming_closes_lines(&self) -> bool {
        self.class.is_some() && self.has_had_a_break()
    }

    /// If this is false, the lines go along into `class`. That mends a slip in the tag, and keeps
    /// what a pupil played just before giving their first tag.
    pub(crate) fn entering_closes_lines(&self, class: &Class) -> bool {
        let changes_class = self.class.as_ref().is_some_and(|present| present != class);
        self.has_had_a_break() || changes_class && self.has_marks()
    }

    /// The games, the score and the streaks go on as they were.
    pub(crate) fn close_lines(&mut self, now: UnixTime) {
        self.closed_moves = self.moves().try_into().unwrap_or(u32::MAX);
        self.lines_id = rand::random();
        self.began = now;
        self.last_move = now;
        self.side_records.clear();
        for record in &mut self.records {
            record.closed_games = [record.score.wins, record.score.losses];
            record.figures = Figures::default();
            record.moves = 0;
        }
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
        self.last_move <= UnixTime::ago(LESSON)
    }
}
