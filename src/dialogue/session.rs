//! A connection with its player: what the other files of the dialogue work on, and how it is saved.

use std::mem;

use tokio::sync::oneshot;

use super::connection::Connection;
use super::late_lines::SinceLastLine;
use crate::player::{Activity, Player, Question};
use crate::say::{Invalid, Narration, Reply};
use crate::store::Lease;
use crate::terminal::Leave;
use crate::text::Name;
use crate::visit::{Entry, Outcome, SideGame, Visit};

pub(super) struct Session<'a> {
    pub(super) connection: Connection<'a>,
    pub(super) player: Player,
    /// The console has none, and saves nothing.
    lease: Option<Lease<'a>>,
    /// The latest question. There is none until the first prompt after the name.
    pub(super) asked: Option<Asked>,
    pub(super) since_last_line: SinceLastLine,
    /// The name that the last line gave to `/name`, if the player has been asked to type it again.
    pub(super) questioned_name: Option<Name>,
    /// Where the disk's answer comes, while the visit's entry `may_be_deleted`.
    pub(super) is_deleted: Option<oneshot::Receiver<bool>>,
    /// The server is stopping, so no game follows this one.
    pub(super) stopping: bool,
}

/// A question, with enough about its game to tell it from an earlier one with the same words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Asked {
    pub(super) question: Question,
    /// Which side game of the visit it is in, or `None` in the own game.
    pub(super) side_game: Option<u32>,
    pub(super) game: u64,
    pub(super) moves: Option<usize>,
    /// How often a duel's next game has been changed. After a change, "Again?" is another question.
    pub(super) changes: u8,
}

impl<'a> Session<'a> {
    pub(super) fn new(connection: Connection<'a>, visit: Visit, lease: Option<Lease<'a>>) -> Self {
        let player = Player { visit, activity: Activity::OwnGame };
        let since_last_line = SinceLastLine::NoDuel;
        Self {
            connection,
            player,
            lease,
            asked: None,
            since_last_line,
            questioned_name: None,
            is_deleted: None,
            stopping: false,
        }
    }

    /// Lets go of the present visit, as the end of a connection does, and goes on with `visit`.
    pub(super) fn change_visit(&mut self, visit: Visit, lease: Lease<'a>) {
        let earlier = mem::replace(&mut self.player, Player { visit, activity: Activity::OwnGame });
        release(earlier, self.lease.take());
        self.lease.insert(lease).forget_other_claims();
        self.asked = None;
    }

    pub(super) fn say(&mut self, reply: Reply) {
        self.connection.say(reply);
    }

    pub(super) fn narrate(&mut self, narration: Narration) {
        self.connection.say(Reply::Narration(&self.player, narration));
    }

    pub(super) fn refuse(&mut self, invalid: Invalid) {
        self.say(Reply::Invalid(invalid, self.player.question()));
    }

    pub(super) fn begin_side_game(&mut self, activity: Activity) {
        // A player who asked for the side game at the name prompt has just seen their own game
        // open.
        if self.asked.is_none() && self.player.activity.is_own_game() {
            self.narrate(Narration::SetAside);
        }
        self.player.activity = activity;
    }

    pub(super) fn return_to_own_game(&mut self) {
        self.player.activity = Activity::OwnGame;
        self.narrate(Narration::BackToOwnGame);
        self.save();
    }

    pub(super) fn save(&self) {
        self.save_by(|lease, visit| lease.save(visit, self.player.activity.side_game()));
    }

    pub(super) fn save_with_outcome(&self, outcome: Outcome) {
        self.save_by(|lease, visit| lease.save_with_outcome(visit, outcome));
    }

    pub(super) fn save_with_closed(&self, side: Option<SideGame>, closed: Option<Entry>) {
        self.save_by(|lease, visit| lease.save_with_closed(visit, side, closed));
    }

    /// The duel is saved with the visit, so the stored visit has never been told of more than the
    /// stored duel holds.
    fn save_by(&self, save: impl FnOnce(&Lease, &Visit)) {
        if let Some(place) = self.player.activity.place() {
            place.save();
        }
        if let Some(lease) = &self.lease {
            save(lease, &self.player.visit);
        }
    }

    /// How often the visit has been resumed.
    pub(super) fn generation(&self) -> i64 {
        self.lease.as_ref().map_or(0, Lease::generation)
    }

    /// A teacher sees a student's figures in mid-game too.
    pub(super) fn save_for_class(&self) {
        if self.player.visit.class.is_some() {
            self.save();
        }
    }

    /// Says goodbye, and lets go of the visit.
    pub(super) fn close(self, leave: Leave) -> Leave {
        self.connection.end(Some(&self.player), leave);
        release(self.player, self.lease);
        leave
    }
}

fn release(Player { visit, activity }: Player, lease: Option<Lease>) {
    let side_game = activity.side_game();
    // The seat in a duel is freed first, so that whoever resumes the visit finds it empty.
    drop(activity);
    if let Some(lease) = lease {
        lease.release(visit, side_game);
    }
}
