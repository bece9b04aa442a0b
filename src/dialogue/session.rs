//! One connection's hold on a visit, and the three places where it tells what happens.

use super::event::Event;
use super::narrator::Narrator;
use super::recorder::{Caller, Recorder};
use super::shared::Shared;
use super::wording::{GOODBYE, code_line, explanation};
use crate::leave::Leave;
use crate::store::Lease;
use crate::terminal::{Duplex, Terminal};
use crate::visit::{Code, Outcome, Visit};

pub(super) struct Session<'a, S> {
    pub(super) visit: Visit,
    /// The introduction's, until a resume brings another. The console has none.
    pub(super) code: Option<Code>,
    pub(super) hold: Option<Lease<'a>>,
    pub(super) terminal: &'a mut Terminal<S>,
    pub(super) shared: &'a Shared,
    pub(super) recorder: Recorder<'a>,
    /// The server is stopping, so no game follows this one.
    pub(super) last_game: bool,
    pub(super) heard_a_line: bool,
    pub(super) interrupts: std::sync::Arc<crate::interrupt::Interrupts>,
}

impl<'a, S: Duplex> Session<'a, S> {
    pub(super) fn new(
        terminal: &'a mut Terminal<S>,
        shared: &'a Shared,
        caller: Option<Caller>,
    ) -> Self {
        Self {
            visit: Visit::new(shared.rules.variant, shared.rules.opponent),
            code: caller.map(|_| Code::random()),
            hold: None,
            terminal,
            shared,
            recorder: Recorder::new(&shared.metrics, shared.next_session(), caller),
            last_game: false,
            heard_a_line: false,
            interrupts: Default::default(),
        }
    }

    pub(super) fn narrator(&mut self) -> Narrator<'_> {
        Narrator { screen: self.terminal.screen(), visit: &self.visit }
    }

    pub(super) fn tell(&mut self, event: Event) {
        self.narrator().event(event);
        self.recorder.event(&self.visit, event);
    }

    pub(super) fn save_game(&self, outcome: Outcome) {
        if let Some(scores) = &self.shared.scores {
            scores.record(&self.visit.name, outcome);
        }
        if let Some(hold) = &self.hold {
            hold.save(&self.visit);
        }
    }

    /// The one place that says goodbye, and puts the visit away.
    pub(super) fn end(mut self, leave: Leave) {
        let named = self.visit.games > 0;
        if let (true, Some(code), Leave::IdleTimeout | Leave::Shutdown) = (named, self.code, leave)
        {
            self.terminal.screen().line(code_line(code));
        }
        if let Some(explanation) = explanation(leave) {
            self.terminal.screen().line(explanation);
        }
        if named && matches!(leave, Leave::Done | Leave::Quit) {
            self.narrator().score();
        }
        self.terminal.screen().line(GOODBYE);
        self.recorder.closed(named.then_some(&self.visit), leave);
        if let Some(hold) = self.hold {
            hold.release(self.visit);
        }
    }
}
