//! From the introduction to a visit in hand: a new one for a name, or an old one for its code.

use super::arrival::Arrival;
use super::question::{Invalid, Question, objection};
use super::session::Session;
use super::wording;
use crate::leave::Leave;
use crate::store::ClaimError;
use crate::terminal::Duplex;
use crate::text::Name;
use crate::visit::Code;
use crate::visit::UnixTime;

impl<S: Duplex> Session<'_, S> {
    pub(super) async fn greet_or_resume(&mut self) -> Result<(), Leave> {
        let own = self.code;
        wording::write_introduction(self.terminal.screen(), self.shared.rules.variant, own);
        loop {
            let arrival = self.ask(Question::Name, |text| Arrival::read(text, own)).await?;
            if matches!(arrival, Arrival::Name(_) | Arrival::LikelyName(..)) {
                self.terminal.name_accepted();
            }
            // These waits are boxed, so that they do not enlarge every session for good.
            Box::pin(self.terminal.pay_for_entry(wording::SLOWED)).await?;
            let claimed = match arrival.code() {
                Some(code) => Box::pin(self.resume(code)).await,
                None => Err(ClaimError::Unknown),
            };
            match (claimed, arrival) {
                (Ok(()), _) => break,
                (_, Arrival::Name(name) | Arrival::LikelyName(_, name))
                | (Err(ClaimError::Unknown), Arrival::LikelyCode(_, name)) => {
                    break self.begin(name);
                }
                (Err(ClaimError::Unknown), _) => {
                    self.terminal.screen().line(objection(Invalid::NoSuchCode, Question::Name));
                }
                (Err(ClaimError::Busy), _) => self.terminal.screen().line(wording::TRY_AGAIN),
            }
        }
        self.terminal.name_accepted();
        Ok(())
    }

    fn begin(&mut self, name: Name) {
        self.visit.begin(name, self.shared.next_seed(), UnixTime::now());
        self.hold =
            self.code.map(|code| self.shared.visits.begin(code, &self.visit, &self.interrupts));
        self.recorder.joined(&self.visit, false);
    }

    async fn resume(&mut self, code: Code) -> Result<(), ClaimError> {
        let (hold, visit) = self.shared.visits.claim(code, &self.interrupts).await?;
        (self.code, self.hold, self.visit) = (Some(code), Some(hold), visit);
        self.recorder.joined(&self.visit, true);
        self.narrator().welcome_back(code);
        Ok(())
    }
}
