//! What a player does on the game's page.

use std::net::SocketAddr;

use super::driver::{Browser, ENTER, Screen};
use crate::support::{Server, rules};

const CLOCK: &str = include_str!("clock.js");
const READY: &str = "'ready' in document.body.dataset";

impl Server {
    /// The address of the game's page.
    pub(super) fn site(&self) -> String {
        format!("http://{}/", self.web_address())
    }
}

impl Browser {
    pub fn load(screen: Screen, url: &str) -> Option<Self> {
        let page = Self::open(screen, "about:blank")?;
        page.prepare(CLOCK);
        page.go(url);
        Some(page)
    }

    /// At the name prompt.
    pub fn visit(screen: Screen, address: SocketAddr) -> Option<Self> {
        let page = Self::load(screen, &format!("http://{address}/"))?;
        page.wait_at("name");
        Some(page)
    }

    pub fn join(screen: Screen, address: SocketAddr, name: &str) -> Option<Self> {
        let page = Self::visit(screen, address)?;
        page.type_line(name);
        Some(page)
    }

    pub fn reopen(&self, url: &str) {
        self.replace_tab();
        self.prepare(CLOCK);
        self.go(url);
    }

    /// Until the page would obey a button, and tells at what stage.
    #[track_caller]
    pub fn ready(&self) -> String {
        self.wait(READY);
        self.eval("document.body.dataset.stage").as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn wait_at(&self, stage: &str) {
        self.wait(&format!("document.body.dataset.stage === '{stage}'"));
    }

    #[track_caller]
    pub fn type_line(&self, line: &str) {
        self.press("#line");
        self.keys(&format!("{line}{ENTER}"));
        self.ready();
    }

    /// Waits for the page both before and after.
    #[track_caller]
    pub fn press(&self, selector: &str) {
        self.wait(READY);
        self.tap(selector);
        self.wait(READY);
    }

    /// Presses one of the buttons below the answers, or the way back in the header.
    #[track_caller]
    pub fn tool(&self, name: &str) {
        self.press(&format!("[data-tool={name}]"));
    }

    /// Presses the button on show that has this action.
    #[track_caller]
    pub fn act(&self, name: &str) {
        self.press(&format!("[data-do={name}]:not([hidden] *)"));
    }

    #[track_caller]
    pub fn menu(&self, item: &str) {
        self.act("menu");
        self.press(&format!("#menu-{item}"));
    }

    /// Gives the menu's `item` a new text. The old text is selected, so the keys replace it.
    #[track_caller]
    pub fn enter(&self, item: &str, text: &str) {
        self.menu(item);
        self.keys(&format!("{text}{ENTER}"));
        self.ready();
    }

    /// The part of the address that holds the wishes.
    pub fn query(&self) -> String {
        self.eval("location.search").as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn select(&self, id: &str, value: &str) {
        self.press(&format!("#{id} [value='{value}']"));
    }

    #[track_caller]
    pub fn new_player(&self) {
        self.menu("newPlayer");
        self.press("#confirm");
        self.wait_at("name");
    }

    /// The visit's code, as the menu shows it.
    pub fn code(&self) -> String {
        self.menu("code");
        let code = self.text("#dialog .code [translate=no]");
        self.press("#close");
        code
    }

    /// The stones that are drawn.
    pub fn piles(&self) -> rules::Piles {
        let counts =
            "$$('#piles .stones:not(.both *)').map((it) => it.querySelectorAll('.stone').length)";
        serde_json::from_value(self.eval(counts)).unwrap()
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

    /// Taps a stone, after putting out the pile if that is asked for. A small stone needs confirming.
    #[track_caller]
    pub fn tap_a_move(&self, variant: &str) {
        if self.ready() == "pile" {
            self.tap("#put");
        }
        self.press(&format!("#piles button[data-answer='{}']", self.best_answer(variant)));
        if self.count(".stone.chosen") > 0 {
            self.press("#takes .chosen, #take:not([hidden] *)");
        }
    }

    #[track_caller]
    pub fn finish_by_taps(&self, variant: &str) {
        while self.ready() != "again" {
            self.tap_a_move(variant);
        }
    }
}
