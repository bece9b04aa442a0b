//! One session, top to bottom like the rules: greet, roll, pile, turns, replay.

use std::convert::Infallible;

use super::Shared;
use super::connection::despite_panic;
use super::greeting::greet;
use super::read::{read_move, yes_or_no};
use super::recorder::Caller;
use super::say::{Invalid, Question};
use super::session::Session;
use crate::game::{Decision, Event};
use crate::terminal::{Leave, Terminal};
use crate::visit::{Duel, UnixTime};

/// Talks with one player until they leave. The goodbye is then on the screen, still to be sent.
pub(crate) async fn converse(
    terminal: &mut Terminal,
    shared: &Shared,
    caller: Option<&Caller>,
) -> Leave {
    let mut session = match greet(terminal, shared, caller).await {
        Ok(session) => session,
        Err(leave) => return leave,
    };
    let Err(leave) = despite_panic(session.run()).await;
    session.end(leave)
}

impl Session<'_> {
    /// One loop plays the ordinary game, practice and duels. They differ in who has the other seat.
    async fn run(&mut self) -> Result<Infallible, Leave> {
        Box::pin(self.begin()).await?;
        loop {
            while let Some(played) = self.visit.choose_for_nimatron() {
                self.play(Decision::Move(played));
            }
            // `ask` gives `None` when a command or the rival has changed the game instead.
            let question = Question::open_in(&self.visit);
            match question {
                Question::Turn(position) => {
                    let played = self.ask(question, |text| read_move(text, position)).await?;
                    if let Some(played) = played {
                        self.play(Decision::Move(played));
                    }
                }
                Question::Replay | Question::Again => match self.ask(question, yes_or_no).await? {
                    Some(true) => self.play_again(),
                    Some(false) if question == Question::Again => self.leave_side_game(),
                    Some(false) => return Err(Leave::Done),
                    None => {}
                },
                Question::Wait | Question::Name => {
                    self.ask::<()>(question, |_| Err(Invalid::OutOfTurn)).await?;
                }
            }
        }
    }

    /// Tells a legal decision of the player's or of Nimatron's, and the end of the game if it is that.
    pub(super) fn play(&mut self, decision: Decision) {
        if self.visit.duel().is_some() {
            return self.play_in_duel(decision);
        }
        let event = self.visit.decide(decision, UnixTime::now);
        self.connection
            .tell(&self.visit, event.expect("both players choose among the legal moves"));
        let Some(winner) = self.visit.current().winner() else { return self.save_for_class() };
        self.connection.tell(&self.visit, Event::Won(winner));
        if self.visit.side.is_some() {
            return self.save_for_class();
        }
        let outcome = self.visit.settle(winner);
        self.narrator().score();
        self.save_game(outcome);
    }

    fn play_again(&mut self) {
        if self.visit.duel().is_some() {
            return self.change_duel(Duel::again);
        }
        self.visit.next_game();
        self.open_game();
    }

    /// The greeting, the dice or the piles, and who goes first.
    pub(super) fn open_game(&mut self) {
        self.narrator().heading();
        for event in self.visit.current().events() {
            self.connection.tell(&self.visit, event);
        }
    }
}
