//! Entering a class, and closing and beginning a student's entries. `visit/entry.rs` has the rules.

use tokio::sync::oneshot::Receiver;
use tokio::sync::oneshot::error::TryRecvError;

use super::session::Session;
use crate::limits::TooManyStudents;
use crate::player::Activity;
use crate::say::notices;
use crate::text::Class;
use crate::visit::{SideGame, UnixTime};

impl Session<'_> {
    pub(super) fn enter_class(&mut self, class: Class) {
        let visit = &self.player.visit;
        let begins_an_entry = visit.entering_begins_an_entry(&class);
        if (begins_an_entry || visit.class.is_none())
            && let Err(limit) = self.admit_student(&class)
        {
            return self.say(notices::class_refused(&class, limit));
        }

        let visit = &mut self.player.visit;
        let closed = if begins_an_entry { visit.begin_entry(UnixTime::now()) } else { None };
        // Only an entry that has been saved before can have been deleted: a student's, or one with marks.
        visit.may_be_deleted = !begins_an_entry && (visit.class.is_some() || visit.has_marks());
        let before = visit.enter(class.clone());
        self.ask_if_deleted();
        self.connection.recorder.entered_class(&self.player.visit);
        // Saving is what counts the player as here in the class.
        self.save_with_closed(self.player.activity.side_game(), closed);

        let visits = &self.connection.shared.visits;
        let others = visits.playing(Some(&class)).saturating_sub(1);
        let has_a_namesake = visits.students_called(&self.player.visit.name, &class) > 1;
        let left = before.filter(|before| *before != class);
        self.say(notices::class_joined(&class, others, left.as_ref(), begins_an_entry));
        if has_a_namesake {
            let is_on_the_page = self.connection.is_page();
            self.say(notices::namesake(&self.player.visit.name, is_on_the_page));
        }
        self.say_if_teacher_sees_practice();
    }

    /// Call this after every wait, because a connection can outlast a lesson, as when the server's
    /// laptop sleeps overnight. `side` gives the side game to save with the visit.
    pub(super) fn close_entry_if_due(&mut self, side: impl FnOnce(&Activity) -> Option<SideGame>) {
        if self.player.visit.is_entry_due_to_close() {
            let closed = self.player.visit.close_entry();
            self.save_with_closed(side(&self.player.activity), closed);
        }
    }

    /// Call this before the player's own move or hint.
    pub(super) fn begin_entry_if_due(&mut self) {
        if !self.player.visit.between_entries && !self.has_given_a_tag_after_a_deletion() {
            return;
        }
        let closed = self.player.visit.begin_entry(UnixTime::now());
        if let Some(class) = self.player.visit.class.clone()
            && let Err(limit) = self.admit_student(&class)
        {
            self.player.visit.class = None;
            self.say(notices::class_refused(&class, limit));
        }
        self.save_with_closed(self.player.activity.side_game(), closed);
    }

    /// A deleted entry takes no more saves. But a student who gives a tag after the deletion wants to
    /// be marked again, and so gets a new entry. No turn waits for the disk to tell of the deletion.
    fn has_given_a_tag_after_a_deletion(&mut self) -> bool {
        if !self.player.visit.may_be_deleted {
            return false;
        }
        match self.is_deleted.as_mut().map(Receiver::try_recv) {
            Some(Ok(is_deleted)) => {
                self.player.visit.may_be_deleted = false;
                return is_deleted;
            }
            Some(Err(TryRecvError::Empty)) => {}
            // The disk could not answer.
            Some(Err(TryRecvError::Closed)) | None => self.ask_if_deleted(),
        }
        false
    }

    /// Asks the disk about an entry that `may_be_deleted`. The player's next move reads the answer.
    pub(super) fn ask_if_deleted(&mut self) {
        let visit = &self.player.visit;
        let store = self.connection.shared.store.as_ref().filter(|_| visit.may_be_deleted);
        self.is_deleted = store.map(|store| store.ask_if_deleted(visit.entry_key));
    }

    fn admit_student(&self, class: &Class) -> Result<(), TooManyStudents> {
        let address = self.connection.terminal.limited_address();
        self.connection.shared.students_today.admit(class, address)
    }

    pub(super) fn say_if_teacher_sees_practice(&mut self) {
        if self.player.visit.class.is_some()
            && matches!(self.player.activity, Activity::Practice(_))
        {
            self.say(notices::teacher_sees_practice());
        }
    }
}
