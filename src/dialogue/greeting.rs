//! From the introduction to a visit in hand: a new one for a name, or an old one for its code.

use super::Shared;
use super::commands::Player;
use super::connection::{Connection, Heard, despite_panic};
use super::read::{Action, Arrival, Command};
use super::recorder::Caller;
use super::say::{Invalid, Narrator, Question, View, coaching, wording};
use super::session::{Arrived, Session};
use crate::store::{ClaimError, Lease};
use crate::terminal::{Leave, Terminal};
use crate::text::Name;
use crate::visit::{Code, Preferences, UnixTime, Visit};

/// What has been asked for before there is a visit.
struct Greeting<'c, 'a> {
    connection: &'c mut Connection<'a>,
    preferences: Preferences,
    side_game: Option<Action>,
    class: Option<Action>,
}

/// If the player leaves first, the goodbye is on the screen.
pub(super) async fn greet<'a>(
    terminal: &'a mut Terminal,
    shared: &'a Shared,
    caller: Option<&'a Caller>,
) -> Result<Session<'a>, Leave> {
    let mut connection = Connection::new(terminal, shared, caller);
    match despite_panic(ask_name(&mut connection)).await {
        Ok(arrived) => Ok(Session::new(connection, arrived)),
        Err(leave) => Err(connection.end(None, leave)),
    }
}

async fn ask_name<'a>(connection: &mut Connection<'a>) -> Result<Arrived<'a>, Leave> {
    let (preferences, own_code) = (connection.shared.settings.preferences, connection.code);
    wording::introduction(connection.screen(), preferences.variant);
    connection.show_code();
    connection.screen().line("");
    let mut greeting = Greeting { connection, preferences, side_game: None, class: None };
    loop {
        greeting.prompt();
        let (connection, picked) = (&mut *greeting.connection, greeting.preferences.variant);
        // These are boxed, so that they do not enlarge every session for good.
        let arrived = match connection
            .hear(Question::Name, picked, |text| Arrival::read(text, own_code))
            .await?
        {
            Heard::Answer(Arrival::Name(name)) => Box::pin(greeting.begin(name)).await?,
            Heard::Answer(Arrival::Code(code)) => Box::pin(greeting.resume(code)).await?,
            Heard::Command(Command::Act(action)) => Box::pin(greeting.defer(*action)).await?,
            Heard::Command(Command::Show(show)) => {
                Box::pin(connection.obey(show, Player::Unnamed(&mut greeting.preferences))).await?;
                None
            }
            Heard::Stopping => return Err(Leave::Shutdown),
            Heard::Rival | Heard::Nothing => None,
        };
        if let Some(arrived) = arrived {
            return Ok(arrived);
        }
    }
}

impl<'a> Greeting<'_, 'a> {
    fn prompt(&mut self) {
        let screen = self.connection.screen();
        if screen.is_page() {
            screen.message(View::before_a_name(&self.preferences), None);
        } else {
            Narrator::before_a_name(screen, &self.preferences).prompt(Question::Name);
        }
    }

    async fn begin(&mut self, name: Name) -> Result<Option<Arrived<'a>>, Leave> {
        if let Some(invitation) = self.connection.invitation_in(name.as_str()).await? {
            self.side_game = Some(Action::Join(invitation));
            self.connection
                .screen()
                .line("That is an invitation. Give your name alone, and you will join it.");
            self.connection.screen().reply_to("other");
            return Ok(None);
        }
        let (shared, terminal) = (self.connection.shared, &mut *self.connection.terminal);
        terminal.name_accepted();
        terminal.pay_for_name(wording::slowed).await?;
        let visit = Visit::new(name, self.preferences, shared.next_seed(), UnixTime::now());
        let interrupts = self.connection.terminal.interrupts();
        let lease = self.connection.code.map(|code| shared.visits.begin(code, &visit, interrupts));
        self.connection.recorder.joined(&visit, false);
        self.connection.recorder.picks(&visit, shared.settings.preferences);
        Ok(Some(self.arrive(visit, lease, false)))
    }

    async fn resume(&mut self, code: Code) -> Result<Option<Arrived<'a>>, Leave> {
        let connection = &mut *self.connection;
        connection.terminal.pay_for_name(wording::slowed).await?;
        // A claim is bounded, and must not be dropped halfway, so nothing interrupts it.
        match connection.shared.visits.claim(code, connection.terminal.interrupts()).await {
            Ok((lease, visit)) => {
                connection.code = Some(code);
                connection.terminal.name_accepted();
                connection.recorder.joined(&visit, true);
                return Ok(Some(self.arrive(visit, Some(lease), true)));
            }
            Err(ClaimError::Unknown) => connection.object(Invalid::NoSuchCode, Question::Name),
            Err(ClaimError::Busy) => wording::try_again(connection.screen()),
        }
        Ok(None)
    }

    fn arrive(&mut self, visit: Visit, lease: Option<Lease<'a>>, resumed: bool) -> Arrived<'a> {
        let deferred = self.side_game.take().into_iter().chain(self.class.take()).collect();
        Arrived { visit, lease, resumed, deferred }
    }

    /// Keeps an action until there is a name, if it can wait.
    async fn defer(&mut self, action: Action) -> Result<Option<Arrived<'a>>, Leave> {
        let connection = &mut *self.connection;
        let kept = match action {
            Action::Name(name) => return self.begin(name).await,
            Action::Invite(_) | Action::Join(_) if connection.code.is_none() => {
                Err(Invalid::NoDuelsHere)
            }
            Action::Practice(_) | Action::Invite(_) | Action::Join(_) => Ok(&mut self.side_game),
            Action::Class(_) => Ok(&mut self.class),
            Action::Hint => {
                coaching::no_hint(connection.screen());
                return Ok(None);
            }
            Action::Undo => Err(Invalid::UndoOutsidePractice),
            Action::Resign => Err(Invalid::NothingToResign),
            Action::Back => Err(Invalid::NoSideGame),
        };
        match kept {
            Ok(place) => {
                *place = Some(action);
                connection.screen().line("I will do that as soon as you have given a name.");
                connection.screen().reply_to("other");
            }
            Err(invalid) => connection.object(invalid, Question::Name),
        }
        Ok(None)
    }
}
