//! A connection with its visit: it asks until it has an answer, and saves what has changed.

use super::actions::offered;
use super::commands::Player;
use super::connection::{Connection, Heard};
use super::duel::Rival;
use super::read::{Action, Command};
use super::say::{Invalid, Narrator, Question, View, wording};
use crate::store::Lease;
use crate::terminal::{Leave, Screen};
use crate::visit::{Outcome, Visit};

pub(super) struct Session<'a> {
    pub(super) connection: Connection<'a>,
    pub(super) visit: Visit,
    /// There is one just when the visit has a duel or an invitation.
    pub(super) rival: Option<Box<Rival<'a>>>,
    /// The console has none.
    lease: Option<Lease<'a>>,
    resumed: bool,
    /// What was asked for at the name prompt, the next last.
    deferred: Vec<Action>,
    /// The server is stopping, so no game follows this one.
    last_game: bool,
}

/// What the greeting hands over.
pub(super) struct Arrived<'a> {
    pub(super) visit: Visit,
    pub(super) lease: Option<Lease<'a>>,
    pub(super) resumed: bool,
    pub(super) deferred: Vec<Action>,
}

/// What has come of a command, or of the rival's doing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    /// Something has been said, so the prompt is due again.
    Text,
    /// The question may be another one now.
    Game,
}

impl<'a> Session<'a> {
    pub(super) fn new(connection: Connection<'a>, arrived: Arrived<'a>) -> Self {
        let Arrived { visit, lease, resumed, deferred } = arrived;
        Self { connection, visit, rival: None, lease, resumed, deferred, last_game: false }
    }

    pub(super) fn screen(&mut self) -> &mut Screen {
        self.connection.screen()
    }

    pub(super) fn narrator(&mut self) -> Narrator<'_> {
        Narrator::new(self.connection.screen(), &self.visit)
    }

    /// Opens the first game of a new visit, or shows where a resumed one stands.
    pub(super) async fn begin(&mut self) -> Result<(), Leave> {
        if !self.resumed {
            self.open_game();
            return Ok(());
        }
        self.narrator().welcome_back();
        self.connection.show_code();
        if self.visit.duel().is_some() {
            return self.return_to_duel().await;
        }
        self.narrator().score();
        self.narrator().state_of_play();
        Ok(())
    }

    /// Gives what `read` makes of the first answer that it takes, or `None` if the game changes first.
    pub(super) async fn ask<T>(
        &mut self,
        question: Question,
        read: impl Fn(&str) -> Result<T, Invalid>,
    ) -> Result<Option<T>, Leave> {
        // Actions are boxed here and below, so that rare paths do not enlarge every session.
        if let Some(action) = self.deferred.pop() {
            Box::pin(self.act(action, question)).await?;
            return Ok(None);
        }
        if let Question::Turn(position) = question {
            self.narrator().picture(position);
        }
        // A side game is saved as it is, so a stop need not wait for it.
        let may_finish = matches!(question, Question::Turn(_)) && self.visit.side.is_none();
        let mut change = Change::Text;
        while may_finish || !self.last_game {
            match change {
                Change::None => {}
                Change::Text => self.prompt(question),
                Change::Game => return Ok(None),
            }
            change = match self
                .connection
                .hear(question, self.visit.preferences.variant, &read)
                .await?
            {
                Heard::Answer(answer) => return Ok(Some(answer)),
                Heard::Command(Command::Act(action)) => {
                    Box::pin(self.act(*action, question)).await?
                }
                Heard::Command(Command::Show(show)) => {
                    let rival_away = self.rival_is_away();
                    let player = Player::Named { visit: &mut self.visit, rival_away };
                    Box::pin(self.connection.obey(show, player)).await?;
                    Change::Text
                }
                Heard::Rival => self.catch_up(),
                Heard::Stopping => {
                    self.last_game = true;
                    if may_finish {
                        let grace = self.connection.shared.settings.shutdown_grace;
                        self.screen().line(wording::last_call(grace));
                    }
                    Change::Text
                }
                Heard::Nothing => Change::Text,
            };
        }
        Err(Leave::Shutdown)
    }

    fn prompt(&mut self, question: Question) {
        if self.screen().is_page() {
            let (code, can) = (self.connection.code, offered(&self.visit, question));
            let view = View::of(&self.visit, code, can, self.rival_is_away(), self.last_game);
            self.connection.screen().message(view, None);
        } else {
            self.narrator().prompt(question);
        }
    }

    pub(super) fn save(&self) {
        if let Some(lease) = &self.lease {
            lease.save(&self.visit);
        }
    }

    /// A teacher sees a pupil's figures in mid-game too.
    pub(super) fn save_for_class(&self) {
        if self.visit.class.is_some() {
            self.save();
        }
    }

    pub(super) fn save_game(&self, outcome: Outcome) {
        if let Some(store) = &self.connection.shared.store {
            store.record(&self.visit.name, outcome);
        }
        self.save();
    }

    pub(super) fn end(mut self, leave: Leave) -> Leave {
        // An invitation outlives its host's connection, and a duel all but a deliberate exit.
        if leave == Leave::Quit && self.visit.duel().is_some_and(|(_, duel)| duel.guest.is_some()) {
            self.leave_duel();
        }
        self.connection.end(Some(&self.visit), leave);
        // The seat is free before the visit is, so that whoever claims the one can take the other.
        drop(self.rival);
        if let Some(lease) = self.lease {
            lease.release(self.visit);
        }
        leave
    }
}
