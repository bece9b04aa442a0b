//! One session, top to bottom like the rules: greet, roll, pile, turns, replay.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use super::answer::yes_or_no;
use super::event::Event;
use super::notation::read_move;
use super::question::{Invalid, Question};
use super::recorder::Caller;
use super::session::Session;
use super::shared::Shared;
use crate::game::{self, Game, Move, Player, Position, Roll};
use crate::leave::Leave;
use crate::terminal::{Duplex, Terminal};
use crate::visit::UnixTime;

/// Talks with one player until they leave. The goodbye is then on the screen, still to be sent.
pub(crate) async fn converse(
    terminal: &mut Terminal<impl Duplex>,
    shared: &Shared,
    caller: Option<Caller>,
) -> Leave {
    // The session outlives the future that may unwind, so it ends in order after a panic too.
    let mut session = Session::new(terminal, shared, caller);
    let ended = AssertUnwindSafe(session.run()).catch_unwind().await;
    let Err(leave) = ended.unwrap_or(Err(Leave::Panic));
    session.end(leave);
    leave
}

impl<S: Duplex> Session<'_, S> {
    async fn run(&mut self) -> Result<Infallible, Leave> {
        self.greet_or_resume().await?;
        if self.visit.game.is_none() {
            self.new_game();
        }
        loop {
            while let Some((player, position)) = self.visit.turn() {
                let played = match player {
                    Player::Human => self.ask_move(position).await?,
                    Player::Nimatron => self.choose_move(position),
                };
                self.play(player, played);
            }
            self.ask_replay().await?;
            self.new_game();
        }
    }

    fn new_game(&mut self) {
        let variant = self.visit.next_game();
        self.tell(Event::Welcome);
        let (starter, position) = if variant.has_one_pile() {
            (self.roll_for_start(), Position::bare(variant))
        } else {
            let position = Position::set_out(variant, &mut self.visit.luck);
            self.tell(Event::SetOut(position));
            (Player::Human, position)
        };
        self.tell(Event::Starts(starter));
        self.visit.game = Some(Game::Turn(starter, position));
    }

    fn roll_for_start(&mut self) -> Player {
        loop {
            let [human, nimatron] = Player::BOTH.map(|player| {
                let roll = Roll::new(&mut self.visit.luck);
                self.tell(Event::Rolled(player, roll));
                roll
            });
            match game::starter(human, nimatron) {
                Some(starter) => return starter,
                None => self.tell(Event::Tie),
            }
        }
    }

    async fn ask_move(&mut self, position: Position) -> Result<Move, Leave> {
        self.narrator().picture(position);
        let illegal =
            if position.variant().has_one_pile() { Invalid::NotAllowed } else { Invalid::NotAMove };
        self.ask(Question::Turn(position), |text| read_move(text, position).ok_or(illegal)).await
    }

    fn choose_move(&mut self, position: Position) -> Move {
        let chosen = self.visit.opponent.choose(position, &mut self.visit.luck);
        chosen.expect("a game that goes on has a legal move")
    }

    fn play(&mut self, player: Player, played: Move) {
        let left = self
            .visit
            .play(played, UnixTime::now)
            .expect("both players choose among the legal moves");
        self.tell(Event::Played(player, played, left));
        if let Some(Game::Won(winner)) = self.visit.game {
            let outcome = self.visit.settle(winner);
            self.tell(Event::Won(outcome));
            self.save_game(outcome);
        }
    }

    async fn ask_replay(&mut self) -> Result<(), Leave> {
        if self.last_game {
            return Err(Leave::Shutdown);
        }
        let again =
            self.ask(Question::Replay, |text| yes_or_no(text).ok_or(Invalid::NotYesOrNo)).await?;
        if again { Ok(()) } else { Err(Leave::Done) }
    }
}
