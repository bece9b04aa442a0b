//! From the introduction to a visit in hand: a new one for a name, or an old one for its code.

use std::sync::Arc;

use super::commands::Reader;
use super::connection::{Connection, Heard};
use super::goodbye::despite_panic;
use super::read::{Action, Command, Defaults, read_command};
use super::recorder::Caller;
use super::session::Session;
use crate::player::{Forbidden, Question, Wish, Wishes};
use crate::say::help::PickFor;
use crate::say::{Invalid, Prefix, Reply, Scene, coaching, notices};
use crate::shared::Shared;
use crate::store::{Lease, Resumed, SharedDuel, Wanted};
use crate::terminal::{Leave, Terminal};
use crate::text::{Class, Name};
use crate::visit::{Code, Preferences, SideGame, UnixTime, Visit};

/// How a session is to begin.
pub(super) struct Start {
    /// There is one if the visit has been resumed.
    pub(super) returning: Option<Returning>,
    pub(super) wishes: Wishes,
}

/// What a resumed visit was doing.
pub(super) struct Returning {
    pub(super) side: Option<SideGame>,
    pub(super) duel: Option<Arc<SharedDuel>>,
    pub(super) may_have_lost_moves: bool,
}

/// What a name or a code brings.
struct Arrival<'a> {
    visit: Visit,
    lease: Option<Lease<'a>>,
    returning: Option<Returning>,
}

struct Greeting<'c, 'a> {
    connection: &'c mut Connection<'a>,
    preferences: Preferences,
    wishes: Wishes,
}

/// If the player leaves before giving a name or a code, the goodbye is on the screen.
pub(super) async fn greet<'a>(
    terminal: &'a mut Terminal,
    shared: &'a Shared,
    caller: Option<&'a Caller>,
) -> Result<(Session<'a>, Start), Leave> {
    let mut connection = Connection::new(terminal, shared, caller);
    match despite_panic(ask_name(&mut connection)).await {
        Ok((Arrival { visit, lease, returning }, wishes)) => {
            Ok((Session::new(connection, visit, lease), Start { returning, wishes }))
        }
        Err(leave) => Err(connection.end(None, leave)),
    }
}

async fn ask_name<'a>(connection: &mut Connection<'a>) -> Result<(Arrival<'a>, Wishes), Leave> {
    let preferences = connection.shared.settings.preferences;
    connection.say(notices::introduction(preferences.variant));
    connection.remind_of_code();
    connection.say(Reply::Welcome(&connection.shared.settings.welcome));
    let mut greeting = Greeting { connection, preferences, wishes: Wishes::default() };
    greeting.prompt(true);
    loop {
        match greeting.connection.listen(Question::Name).await? {
            Heard::Line { text, prefix } => {
                // Boxed, or the memory that it needs would stay taken for the whole session.
                if let Some(arrival) = Box::pin(greeting.take(&text, prefix)).await? {
                    return Ok((arrival, greeting.wishes));
                }
            }
            Heard::Stopping => return Err(Leave::Shutdown),
            Heard::Rival | Heard::Nothing => {}
        }
        greeting.prompt(false);
    }
}

impl<'a> Greeting<'_, 'a> {
    fn prompt(&mut self, is_first: bool) {
        let shared = self.connection.shared;
        let scene = Scene::Unnamed {
            preferences: &self.preferences,
            wishes: &self.wishes,
            keeps_games: shared.store.is_some(),
            welcome: &shared.settings.welcome,
        };
        self.connection.prompt(Question::Name, is_first, scene);
    }

    fn refuse(&mut self, invalid: Invalid) {
        self.connection.say(Reply::Invalid(invalid, Question::Name));
    }

    /// Deals with one line. Only a name or a code that works ends the greeting.
    async fn take(
        &mut self,
        text: &str,
        prefix: Option<Prefix>,
    ) -> Result<Option<Arrival<'a>>, Leave> {
        let defaults = Defaults { picked: self.preferences.variant, duel: None };
        let as_a_name = || self.read_name(text).map(Action::Name).map(Command::Act);
        match read_command(text, Question::Name, defaults).unwrap_or_else(as_a_name) {
            Ok(Command::Act(action)) => return self.act(action, prefix).await,
            Ok(Command::Resume(code)) => return self.resume(code, prefix).await,
            Ok(Command::Show(show)) => {
                let reader = Reader::Unnamed(self.preferences, self.wishes.side_game.as_ref());
                self.connection.show(show, reader).await?;
            }
            Ok(Command::Set(setting)) => {
                setting.apply(&mut self.preferences);
                self.connection.say(setting.reply(PickFor::NextGame));
            }
            Ok(Command::Quit) => return Err(Leave::Quit),
            Err(invalid) => self.refuse(invalid),
        }
        Ok(None)
    }

    /// A student may type the tag on the wall in place of their name. A tag with no digit is let
    /// through, since it could well be somebody's name too.
    fn read_name(&self, text: &str) -> Result<Name, Invalid> {
        if text.contains(char::is_numeric)
            && let Some(class) = Class::parse(text)
            && (self.wishes.class.as_ref() == Some(&class)
                || self.connection.shared.visits.playing(Some(&class)) > 0)
        {
            return Err(Invalid::TagAsName);
        }
        Name::parse(text).map_err(Invalid::Name)
    }

    /// An action that needs a visit is kept as a wish, if it can wait.
    async fn act(
        &mut self,
        action: Action,
        prefix: Option<Prefix>,
    ) -> Result<Option<Arrival<'a>>, Leave> {
        match action {
            _ if self.connection.would_show_code(&action) => self.refuse(Invalid::SecretCode),
            Action::Name(name) => return self.begin(name).await.map(Some),
            Action::Invite(_) | Action::Join(_) if self.connection.is_console() => {
                self.refuse(Invalid::NoDuelsHere);
            }
            Action::Practice(setup) => self.keep(Wish::Practice(setup), prefix),
            Action::Invite(setup) => self.keep(Wish::Invite(setup), prefix),
            Action::Join(code) => {
                if let Some(found) = self.connection.find_invitation(code, Question::Name).await? {
                    self.keep(Wish::Join(found.invitation), prefix);
                }
            }
            Action::Class(class) => {
                let others = self.connection.shared.visits.playing(Some(&class));
                self.connection.say(notices::class_kept(&class, others));
                self.wishes.class = Some(class);
            }
            Action::Hint => self.connection.say(coaching::no_hint()),
            Action::Undo => self.refuse(Invalid::Forbidden(Forbidden::UndoOutsidePractice)),
            Action::Resign | Action::Back => {
                self.refuse(Invalid::Forbidden(Forbidden::NoGameInProgress));
            }
        }
        Ok(None)
    }

    fn keep(&mut self, wish: Wish, prefix: Option<Prefix>) {
        self.connection.say(notices::wish_kept(&wish));
        self.wishes.side_game = Some(wish);
        self.wishes.is_from_link = prefix == Some(Prefix::FromLink);
    }

    async fn begin(&mut self, name: Name) -> Result<Arrival<'a>, Leave> {
        let connection = &mut *self.connection;
        let shared = connection.shared;
        connection.terminal.name_accepted();
        connection.pay_for_name().await?;
        let visit = Visit::new(name, self.preferences, shared.next_seed(), UnixTime::now());
        let session = connection.terminal.interrupts();
        let lease = connection.code.map(|code| shared.visits.begin(code, &visit, session));
        connection.recorder.joined(&visit, false);
        connection.recorder.picks(&visit, shared.settings.preferences);
        Ok(Arrival { visit, lease, returning: None })
    }

    async fn resume(
        &mut self,
        code: Code,
        prefix: Option<Prefix>,
    ) -> Result<Option<Arrival<'a>>, Leave> {
        let known_generation = match prefix {
            Some(Prefix::Waking(generation)) => Some(generation),
            Some(Prefix::Abandoning(generation)) => {
                return self.connection.abandon(code, generation).await.map(|()| None);
            }
            _ => None,
        };
        let resumed =
            self.connection.claim(Wanted { code, known_generation }, Question::Name).await?;
        Ok(resumed.map(|Resumed { lease, visit, side, duel, may_have_lost_moves }| Arrival {
            visit,
            lease: Some(lease),
            returning: Some(Returning { side, duel, may_have_lost_moves }),
        }))
    }
}
