//! From the introduction to a visit in hand: a new one for a name, or an old one for its code.

use super::command::offered_code;
use super::question::{Invalid, Question, objection};
use super::session::Session;
use super::wording;
use crate::clock::UnixTime;
use crate::leave::Leave;
use crate::name::Name;
use crate::scores::ClaimError;
use crate::terminal::Duplex;
use crate::visit::Code;

impl<S: Duplex> Session<'_, S> {
    pub(super) async fn greet_or_resume(&mut self) -> Result<(), Leave> {
        let fresh = self.code;
        wording::write_introduction(self.terminal.screen(), self.house.rules.variant, fresh);
        loop {
            let (code, name) = self.ask(Question::Name, |text| read_arrival(text, fresh)).await?;
            if name.is_some() {
                self.terminal.name_accepted();
            }
            // These waits are boxed, so that they do not enlarge every session for good.
            Box::pin(self.terminal.pay_for_entry(wording::SLOWED)).await?;
            let claimed = match code {
                Some(code) => Box::pin(self.resume(code)).await,
                None => Err(ClaimError::Unknown),
            };
            match (claimed, name) {
                (Ok(()), _) => break,
                (Err(ClaimError::Unknown), Some(name)) => break self.begin(name),
                (Err(ClaimError::Unknown), None) => {
                    self.terminal.screen().line(objection(Invalid::NoSuchCode, Question::Name));
                }
                (Err(ClaimError::Busy), _) => self.terminal.screen().line(wording::TRY_AGAIN),
            }
        }
        self.terminal.name_accepted();
        Ok(())
    }

    fn begin(&mut self, name: Name) {
        self.visit.begin(name, self.house.next_seed(), UnixTime::now());
        self.hold = self.code.map(|code| self.house.cloakroom.begin(code, self.visit.began));
        self.recorder.joined(&self.visit, false);
    }

    async fn resume(&mut self, code: Code) -> Result<(), ClaimError> {
        let (hold, visit) = self.house.cloakroom.claim(code).await?;
        (self.code, self.hold, self.visit) = (Some(code), Some(hold), visit);
        self.recorder.joined(&self.visit, true);
        self.narrator().welcome_back(code);
        Ok(())
    }
}

/// A code to try, a name, or both: a code typed without `/resume` must not become a name, which
/// the log and the boards would show. `fresh` is this connection's own, if it has codes at all.
fn read_arrival(text: &str, fresh: Option<Code>) -> Result<(Option<Code>, Option<Name>), Invalid> {
    if let Some(code) = offered_code(text) {
        return Ok((Some(code.ok_or(Invalid::NoSuchCode)?), None));
    }
    let code = text.split(' ').find_map(Code::spot).filter(|_| fresh.is_some());
    if code.is_some() && code == fresh {
        return Err(Invalid::NoSuchCode);
    }
    match Name::parse(text) {
        Err(bad) if code.is_none() => Err(Invalid::Name(bad)),
        name => Ok((code, name.ok())),
    }
}
