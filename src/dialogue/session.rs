//! A connection with its visit: it asks until it has an answer, and saves what has changed.

use super::commands::Player;
use super::connection::{Connection, Heard};
use super::say::{Invalid, Narrator, Question, wording};
use crate::store::Lease;
use crate::terminal::{Leave, Screen};
use crate::visit::{Outcome, Visit};

pub(super) struct Session<'a> {
    pub(super) connection: Connection<'a>,
    pub(super) visit: Visit,
    /// The console has none.
    lease: Option<Lease<'a>>,
    /// The server is stopping, so no game follows this one.
    last_game: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(connection: Connection<'a>, visit: Visit, lease: Option<Lease<'a>>) -> Self {
        Self { connection, visit, lease, last_game: false }
    }

    pub(super) fn screen(&mut self) -> &mut Screen {
        self.connection.screen()
    }

    pub(super) fn narrator(&mut self) -> Narrator<'_> {
        Narrator::new(self.connection.screen(), &self.visit)
    }

    /// Gives what `read` makes of the first answer that it takes.
    pub(super) async fn ask<T>(
        &mut self,
        question: Question,
        read: impl Fn(&str) -> Result<T, Invalid>,
    ) -> Result<T, Leave> {
        let may_finish = matches!(question, Question::Turn(_));
        while may_finish || !self.last_game {
            self.connection.screen().prompt(question, self.visit.preferences.line_prompts);
            match self.connection.hear(question, &read).await? {
                Heard::Answer(answer) => return Ok(answer),
                Heard::Command(command) => {
                    // Boxed, so that a rare path does not enlarge every session.
                    Box::pin(self.connection.obey(command, Player::Named(&mut self.visit))).await?;
                }
                Heard::Stopping => {
                    self.last_game = true;
                    if may_finish {
                        let grace = self.connection.shared.settings.shutdown_grace;
                        self.screen().line(wording::last_call(grace));
                    }
                }
                Heard::Nothing => {}
            }
        }
        Err(Leave::Shutdown)
    }

    pub(super) fn welcome_back(&mut self) {
        self.narrator().welcome_back();
        self.connection.show_code();
        self.narrator().score();
        self.narrator().table();
    }

    pub(super) fn save_game(&self, outcome: Outcome) {
        if let Some(scores) = &self.connection.shared.scores {
            scores.record(&self.visit.name, outcome);
        }
        if let Some(lease) = &self.lease {
            lease.save(&self.visit);
        }
    }

    pub(super) fn end(self, leave: Leave) -> Leave {
        self.connection.end(Some(&self.visit), leave);
        if let Some(lease) = self.lease {
            lease.release(self.visit);
        }
        leave
    }
}
