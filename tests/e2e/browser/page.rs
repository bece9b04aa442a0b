//! What a player does on the game's page.

use std::net::SocketAddr;

use super::driver::{Browser, ENTER, Screen};
use crate::support::rules;

impl Browser {
    /// At the name prompt.
    pub fn visit(screen: Screen, address: SocketAddr) -> Option<Self> {
        let page = Self::open(screen, &format!("http://{address}/"))?;
        page.wait_at("name");
        Some(page)
    }

    pub fn join(screen: Screen, address: SocketAddr, name: &str) -> Option<Self> {
        let page = Self::visit(screen, address)?;
        page.type_line(name);
        Some(page)
    }

    /// Until the page would obey a button, and tells at what kind of prompt.
    #[track_caller]
    pub fn ready(&self) -> String {
        self.wait("'ready' in document.body.dataset");
        self.eval("document.body.dataset.stage").as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn wait_at(&self, stage: &str) {
        self.wait(&format!("document.body.dataset.stage === '{stage}'"));
    }

    #[track_caller]
    pub fn type_line(&self, line: &str) {
        self.ready();
        self.tap("#line");
        self.keys(&format!("{line}{ENTER}"));
        self.ready();
    }

    #[track_caller]
    pub fn press(&self, selector: &str) {
        self.ready();
        self.tap(selector);
    }

    /// The stones that are drawn.
    pub fn piles(&self) -> rules::Piles {
        let counts = "$$('#piles .stones:not(:has(.pair))').map((it) => it.querySelectorAll('.stone').length)";
        let mut piles: rules::Piles = serde_json::from_value(self.eval(counts)).unwrap();
        if self.count("[aria-label='Both piles']") > 0 {
            piles.truncate(2);
        }
        piles
    }

    /// The best answer by what is drawn, which must be what the transcript says.
    #[track_caller]
    pub fn best_answer(&self, variant: &str) -> String {
        self.ready();
        let log = self.text("#log");
        assert_eq!(Some(self.piles()), log.lines().rev().find_map(rules::piles_in), "{log}");
        match rules::answer(variant, &log, true).split_once(" from ") {
            Some((stones, from)) => from.replace("both", "AB") + stones,
            None => rules::answer(variant, &log, true),
        }
    }

    /// Takes stones, after putting out the pile if that is asked for.
    #[track_caller]
    pub fn tap_a_move(&self, variant: &str) {
        if self.ready() == "pile" {
            self.tap("#put");
        }
        self.tap(&format!("[data-answer='{}']", self.best_answer(variant)));
        self.ready();
    }

    #[track_caller]
    pub fn finish_by_taps(&self, variant: &str) {
        while self.ready() != "replay" {
            self.tap_a_move(variant);
        }
    }
}
