//! Entering a class, and beginning a student's next lesson. `visit/lessons.rs` has the rules.

use super::session::Session;
use crate::limits::TooManyStudents;
use crate::player::Activity;
use crate::say::notices;
use crate::text::Class;
use crate::visit::{SideGame, UnixTime};

impl Session<'_> {
    pub(super) fn enter_class(&mut self, class: Class) {
        let closes_lines = self.player.visit.entering_closes_lines(&class);
        let adds_a_line = closes_lines || self.player.visit.class.is_none();
        if adds_a_line && let Err(limit) = self.admit_student() {
            return self.say(notices::class_refused(&class, limit));
        }

        let closed = closes_lines.then(|| self.player.visit.close_lines(UnixTime::now()));
        let before = self.player.visit.enter(class.clone());
        self.connection.recorder.entered_class(&self.player.visit);
        // Saving is what counts the player as here in the class.
        match closed {
            Some(closed) => self.save_with_closed(self.player.activity.side_game(), closed),
            None => self.save(),
        }
        let others = self.connection.shared.visits.playing(Some(&class)).saturating_sub(1);
        let left = before.filter(|before| *before != class);
        self.say(notices::class_joined(&class, others, left.as_ref(), closes_lines));
        self.say_if_teacher_sees_practice();
    }

    /// Call this before anything that would change a student's lines. A connection can outlast a
    /// lesson, as when the server's laptop sleeps overnight.
    pub(super) fn begin_lesson_if_due(&mut self) {
        if self.player.visit.is_student_after_a_break() {
            self.begin_lesson(self.player.activity.side_game());
        }
    }

    /// Closes the student's lines, and begins new ones in the same class. `side` is the side game to
    /// save with the visit.
    pub(super) fn begin_lesson(&mut self, side: Option<SideGame>) {
        let closed = self.player.visit.close_lines(UnixTime::now());
        if let Err(limit) = self.admit_student()
            && let Some(class) = self.player.visit.class.take()
        {
            self.say(notices::class_refused(&class, limit));
        }
        self.save_with_closed(side, closed);
    }

    fn admit_student(&self) -> Result<(), TooManyStudents> {
        self.connection.shared.students_today.admit(self.connection.terminal.limited_address())
    }

    pub(super) fn say_if_teacher_sees_practice(&mut self) {
        if self.player.visit.class.is_some()
            && matches!(self.player.activity, Activity::Practice(_))
        {
            self.say(notices::teacher_sees_practice());
        }
    }
}
