//! One session, top to bottom like the rules: greet, roll, pile, turns, replay.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use super::Shared;
use super::connection::Connection;
use super::greeting::greet;
use super::read::{read_move, yes_or_no};
use super::recorder::Caller;
use super::say::Question;
use super::session::Session;
use crate::game::{Event, Move, Seat, Turn};
use crate::terminal::{Leave, Terminal};
use crate::visit::UnixTime;

/// Talks with one player until they leave. The goodbye is then on the screen, still to be sent.
pub(crate) async fn converse(
    terminal: &mut Terminal,
    shared: &Shared,
    caller: Option<Caller>,
) -> Leave {
    let mut connection = Connection::new(terminal, shared, caller);
    // Boxed, so that it does not enlarge the session for good.
    let (mut session, resumed) = match despite_panic(Box::pin(greet(&mut connection))).await {
        Ok(arrived) => (Session::new(connection, arrived.visit, arrived.lease), arrived.resumed),
        Err(leave) => return connection.end(None, leave),
    };
    let Err(leave) = despite_panic(session.run(resumed)).await;
    session.end(leave)
}

/// A bug ends only its own session, and that still ends in order.
fn despite_panic<T>(
    talk: impl Future<Output = Result<T, Leave>>,
) -> impl Future<Output = Result<T, Leave>> {
    AssertUnwindSafe(talk).catch_unwind().map(|ended| ended.unwrap_or(Err(Leave::Panic)))
}

impl Session<'_> {
    async fn run(&mut self, resumed: bool) -> Result<Infallible, Leave> {
        if resumed {
            self.welcome_back()
        } else {
            self.open_game()
        }
        loop {
            match self.visit.game.turn() {
                Some(Turn { seat: Seat::NIMATRON, position }) => {
                    let chosen = self.visit.opponent.choose(position, &mut self.visit.rng);
                    self.play(chosen.expect("a game that goes on has a legal move"));
                }
                Some(Turn { seat: Seat::HUMAN, position }) => {
                    self.narrator().picture(position);
                    let played = self
                        .ask(Question::Turn(position), |text| read_move(text, position))
                        .await?;
                    self.play(played);
                }
                None if self.ask(Question::Replay, yes_or_no).await? => {
                    self.visit.next_game();
                    self.open_game();
                }
                None => return Err(Leave::Done),
            }
        }
    }

    /// The greeting, the dice, and who goes first.
    fn open_game(&mut self) {
        self.narrator().welcome();
        for event in self.visit.game.events() {
            self.connection.tell(&self.visit, event);
        }
    }

    fn play(&mut self, played: Move) {
        let event = self.visit.play(played, UnixTime::now);
        self.connection
            .tell(&self.visit, event.expect("both players choose among the legal moves"));
        if let Some(winner) = self.visit.game.winner() {
            self.connection.tell(&self.visit, Event::Won(winner));
            let outcome = self.visit.settle(winner);
            self.narrator().score();
            self.save_game(outcome);
        }
    }
}
