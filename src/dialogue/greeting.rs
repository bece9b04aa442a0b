//! From the introduction to a visit in hand: a new one for a name, or an old one for its code.

use super::commands::Player;
use super::connection::{Connection, Heard};
use super::read::Arrival;
use super::say::{Invalid, Question, wording};
use crate::store::{ClaimError, Lease};
use crate::terminal::Leave;
use crate::visit::{UnixTime, Visit};

pub(super) struct Arrived<'a> {
    pub(super) visit: Visit,
    pub(super) lease: Option<Lease<'a>>,
    pub(super) resumed: bool,
}

pub(super) async fn greet<'a>(connection: &mut Connection<'a>) -> Result<Arrived<'a>, Leave> {
    let (shared, own_code) = (connection.shared, connection.code);
    let mut preferences = shared.settings.preferences;
    wording::introduction(connection.screen(), preferences.variant, own_code);
    let arrived = loop {
        connection.screen().prompt(Question::Name, preferences.line_prompts);
        match connection.hear(Question::Name, |text| Arrival::read(text, own_code)).await? {
            Heard::Answer(Arrival::Name(name)) => {
                connection.terminal.name_accepted();
                connection.terminal.pay_for_name(wording::slowed).await?;
                let visit = Visit::new(name, preferences, shared.next_seed(), UnixTime::now());
                let interrupts = connection.terminal.interrupts();
                let lease = own_code.map(|code| shared.visits.begin(code, &visit, interrupts));
                break Arrived { visit, lease, resumed: false };
            }
            Heard::Answer(Arrival::Code(code)) => {
                connection.terminal.pay_for_name(wording::slowed).await?;
                // A claim is bounded, and must not be dropped halfway, so nothing interrupts it.
                match shared.visits.claim(code, connection.terminal.interrupts()).await {
                    Ok((lease, visit)) => {
                        connection.code = Some(code);
                        break Arrived { visit, lease: Some(lease), resumed: true };
                    }
                    Err(ClaimError::Unknown) => {
                        connection.object(Invalid::NoSuchCode, Question::Name)
                    }
                    Err(ClaimError::Busy) => connection.screen().line(wording::TRY_AGAIN),
                }
            }
            Heard::Command(command) => {
                connection.obey(command, Player::Unnamed(&mut preferences)).await?
            }
            Heard::Stopping => return Err(Leave::Shutdown),
            Heard::Nothing => {}
        }
    };
    connection.terminal.name_accepted();
    connection.recorder.joined(&arrived.visit, arrived.resumed);
    Ok(arrived)
}
