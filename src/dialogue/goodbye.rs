//! How a connection ends: its last words, and the goodbye.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use super::connection::Connection;
use crate::player::Player;
use crate::say::{Narration, Reply, notices};
use crate::terminal::Leave;

impl Connection<'_> {
    /// The one place that says goodbye. There is a `player` once a name or a code has been given.
    pub(super) fn end(mut self, player: Option<&Player>, leave: Leave) -> Leave {
        if let Some(player) = player {
            self.last_words(player, leave);
        }
        self.say(notices::goodbye(Ok(leave), player));
        self.recorder.closed(player.map(|player| &player.visit), leave);
        leave
    }

    /// The score for a player who has finished, or the code for one who may want to come back.
    fn last_words(&mut self, player: &Player, leave: Leave) {
        match leave {
            Leave::CtrlC | Leave::Hangup if player.activity.is_duel() => self.remind_of_code(),
            Leave::Done | Leave::Quit | Leave::CtrlC => {
                self.say(Reply::Narration(player, Narration::Score));
            }
            Leave::IdleTimeout => self.remind_of_code(),
            // With no store, the visit ends with the server.
            Leave::Shutdown if self.shared.store.is_some() => self.remind_of_code(),
            _ => {}
        }
    }
}

/// A bug ends only its own session, and that session still ends in order.
pub(super) fn despite_panic<T>(
    talk: impl Future<Output = Result<T, Leave>>,
) -> impl Future<Output = Result<T, Leave>> {
    AssertUnwindSafe(talk).catch_unwind().map(|ended| ended.unwrap_or(Err(Leave::Panic)))
}
