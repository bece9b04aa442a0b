//! One session, top to bottom like the rules: greet, roll, pile, turns, replay.

use std::convert::Infallible;

use super::connection::{Connection, despite_panic};
use super::greeting::{Arrival, ask_name};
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
    // Boxed, or the greeting's memory would stay taken for the whole session.
    let mut session = match Box::pin(greet(Connection::new(terminal, shared, caller))).await {
        Ok(session) => session,
        Err(leave) => return leave,
    };
    let Err(leave) = despite_panic(session.run()).await;
    session.end(leave)
}

/// From the introduction to the first question of a game. If the player leaves first, the goodbye
/// is on the screen.
async fn greet(mut connection: Connection<'_>) -> Result<Session<'_>, Leave> {
    let Arrival { visit, lease, returning, wishes } =
        match despite_panic(ask_name(&mut connection)).await {
            Ok(arrival) => arrival,
            Err(leave) => return Err(connection.end(None, leave)),
        };
    let mut session = Session::new(connection, visit, lease);
    let begin = async {
        match returning {
            Some(returning) => session.welcome_back(returning),
            None => session.open_game(),
        }
        session.let_nimatron_move();
        session.grant(wishes).await
    };
    match despite_panic(begin).await {
        Ok(()) => Ok(session),
        Err(leave) => Err(session.end(leave)),
    }
}

impl Session<'_> {
    /// One loop plays the ordinary game, practice and duels. They differ in who has the other seat.
    async fn run(&mut self) -> Result<Infallible, Leave> {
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

    fn let_nimatron_move(&mut self) {
        while let Some(played) = self.player.choose_for_nimatron() {
            self.play(Decision::Move(played));
        }
    }

    /// A duel outlives every way of leaving but `/quit`. An invitation outlives that too.
    fn end(mut self, leave: Leave) -> Leave {
        if leave == Leave::Quit && self.is_in_a_duel() {
            self.leave_duel();
        }
        self.close(leave)
    }
}
