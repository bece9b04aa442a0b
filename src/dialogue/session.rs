//! A connection with its player: what the other files of the dialogue work on, and how it is saved.

use std::mem;

use tokio::time::Instant;

use super::connection::Connection;
use crate::player::{Activity, Player, Question};
use crate::say::{Invalid, Narration, Reply};
use crate::store::Lease;
use crate::terminal::Leave;
use crate::visit::{Lines, Outcome, SideGame, Visit};

pub(super) struct Session<'a> {
    pub(super) connection: Connection<'a>,
    pub(super) player: Player,
    /// The console has none, and saves nothing.
    lease: Option<Lease<'a>>,
    /// The latest question. There is none until the first prompt after the name.
    pub(super) asked: Option<Asked>,
    pub(super) duel_questions: DuelQuestions,
    /// The server is stopping, so no game follows this one.
    pub(super) stopping: bool,
}

/// A question, with enough about its game to tell it from an earlier one with the same words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Asked {
    pub(super) question: Question,
    /// Which side game of the visit it is in, or `None` in the ordinary game.
    pub(super) side_game: Option<u32>,
    pub(super) game: u64,
    pub(super) moves: Option<usize>,
}

/// What a line that is still on its way may have been typed for.
#[derive(Default)]
pub(super) struct DuelQuestions {
    /// All that a duel has asked since the player's last line. That is at most a wait, a move and
    /// then "Again?", because the next game needs the player's Y.
    pub(super) asked: Vec<Question>,
    /// When the rival left, if that was since the player's last line.
    pub(super) ended_at: Option<Instant>,
}

impl<'a> Session<'a> {
    pub(super) fn new(connection: Connection<'a>, visit: Visit, lease: Option<Lease<'a>>) -> Self {
        let player = Player { visit, activity: Activity::OwnGame };
        let duel_questions = DuelQuestions::default();
        Self { connection, player, lease, asked: None, duel_questions, stopping: false }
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
        // A player who asked for the side game at the name prompt has just seen an ordinary game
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

    /// The duel is saved with the visit, so the stored visit has never been told of more than the
    /// stored duel holds.
    pub(super) fn save(&self) {
        if let Some(place) = self.player.activity.place() {
            place.save();
        }
        if let Some(lease) = &self.lease {
            lease.save(&self.player.visit, self.player.activity.side_game());
        }
    }

    pub(super) fn save_with_outcome(&self, outcome: Outcome) {
        if let Some(lease) = &self.lease {
            lease.save_with_outcome(&self.player.visit, outcome);
        }
    }

    pub(super) fn save_with_closed(&self, side: Option<SideGame>, closed: Lines) {
        if let Some(place) = self.player.activity.place() {
            place.save();
        }
        if let Some(lease) = &self.lease {
            lease.save_with_closed(&self.player.visit, side, closed);
        }
    }

    /// How often the visit has been resumed.
    pub(super) fn generation(&self) -> i64 {
        self.lease.as_ref().map_or(0, Lease::generation)
    }

    /// A teacher sees a pupil's figures in mid-game too.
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
