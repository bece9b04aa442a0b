//! A connection with its player: what the other files of the dialogue work on, and how it is saved.

use tokio::time::Instant;

use super::connection::Connection;
use crate::player::{Activity, Player, Question};
use crate::say::{Invalid, Narration, Reply};
use crate::store::Lease;
use crate::terminal::Leave;
use crate::visit::Visit;

pub(super) struct Session<'a> {
    pub(super) connection: Connection<'a>,
    pub(super) player: Player,
    /// The console has none, and saves nothing.
    lease: Option<Lease<'a>>,
    /// The latest question. There is none until the first prompt after the name.
    pub(super) asked: Option<Asked>,
    /// Set from the moment that the rival leaves until the player's next line.
    pub(super) ended_duel: Option<EndedDuel>,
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

/// The rival has left, and a line that the player typed for the duel may still be on its way.
pub(super) struct EndedDuel {
    /// What the duel was asking.
    pub(super) question: Question,
    pub(super) at: Instant,
}

impl<'a> Session<'a> {
    pub(super) fn new(connection: Connection<'a>, visit: Visit, lease: Option<Lease<'a>>) -> Self {
        let player = Player { visit, activity: Activity::OwnGame };
        Self { connection, player, lease, asked: None, ended_duel: None, stopping: false }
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

    /// A teacher sees a pupil's figures in mid-game too.
    pub(super) fn save_for_class(&self) {
        if self.player.visit.class.is_some() {
            self.save();
        }
    }

    /// Says goodbye, and lets go of the visit.
    pub(super) fn close(self, leave: Leave) -> Leave {
        self.connection.end(Some(&self.player), leave);
        let Player { visit, activity } = self.player;
        let side_game = activity.side_game();
        // The seat in a duel is freed first, so that whoever resumes the visit finds it empty.
        drop(activity);
        if let Some(lease) = self.lease {
            lease.release(visit, side_game);
        }
        leave
    }
}
