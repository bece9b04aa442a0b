//! The loop of question and answer, from the name to the goodbye. It holds no rules: those are in
//! `game/referee.rs`.
//!
//! The way to a duel's game is `Place`, `SharedDuel`, `DuelState`, `Stage`, `Duel`, `Match`, `Game`:
//! each holds the next.

use std::convert::Infallible;

use super::goodbye::despite_panic;
use super::greeting::{Start, greet};
use super::read::{Answer, read_answer};
use super::recorder::Caller;
use super::session::Session;
use crate::game::Decision;
use crate::player::Question;
use crate::shared::Shared;
use crate::terminal::{Leave, Terminal};

/// Talks with one player until they leave. The goodbye is then on the screen, still to be sent.
pub(crate) async fn converse(
    terminal: &mut Terminal,
    shared: &Shared,
    caller: Option<&Caller>,
) -> Leave {
    let (mut session, start) = match greet(terminal, shared, caller).await {
        Ok(greeted) => greeted,
        Err(leave) => return leave,
    };
    // Boxed, or its memory would stay taken for the whole session.
    let Err(leave) = despite_panic(session.run(Box::new(start))).await;
    session.end(leave)
}

impl Session<'_> {
    /// One loop plays the own game, practice and duels. They differ in who has the other seat.
    async fn run(&mut self, start: Box<Start>) -> Result<Infallible, Leave> {
        self.begin(start).await?;
        loop {
            self.let_nimatron_move();
            let question = self.player.question();
            // There is no answer if a command or the rival's move came instead.
            let Some(text) = self.ask(question).await? else { continue };
            match read_answer(&text, question) {
                Ok(Answer::Move(played)) => self.play(Decision::Move(played)),
                Ok(Answer::Yes) => self.play_again(),
                Ok(Answer::No) if question == Question::Replay => return Err(Leave::Done),
                Ok(Answer::No) => self.leave_side_game(),
                Err(invalid) => self.refuse(invalid),
            }
        }
    }

    async fn begin(&mut self, start: Box<Start>) -> Result<(), Leave> {
        match start.returning {
            Some(returning) => self.welcome_back(returning),
            None => self.open_game(),
        }
        self.let_nimatron_move();
        self.grant(start.wishes).await
    }

    /// A duel outlives every way of leaving but `/quit`. An invitation outlives that too.
    fn end(mut self, leave: Leave) -> Leave {
        if leave == Leave::Quit && self.player.activity.is_duel() {
            self.leave_duel_with_its_score();
        }
        self.close(leave)
    }
}
