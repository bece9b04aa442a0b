//! One session, top to bottom like the rules: greet, roll, pile, turns, replay.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use rand::SeedableRng;

use super::narrator::Narrator;
use super::question::{Invalid, Question, refusal};
use super::{House, answer, command, name, wording};
use crate::game::{self, Chance, Choice, Coach, Game, Opponent, Play, Player, Roll, Score, State};
use crate::scores::Outcome;
use crate::terminal::{Input, Leave, Screen, Stream, Terminal};

/// Talks with one player until they leave. The goodbye is then on the screen, still to be sent.
pub(crate) async fn converse(
    terminal: &mut Terminal<impl Stream>,
    house: &House,
    peer: Option<SocketAddr>,
) {
    let mut session = Session {
        terminal,
        house,
        narrator: Narrator::new(&house.metrics, house.session_id(), peer),
        next_opponent: house.opponent,
        score: Score::default(),
        coach: Coach::default(),
        stopping: false,
    };
    let ended = AssertUnwindSafe(session.run()).catch_unwind().await;
    let Err(leave) = ended.unwrap_or(Err(Leave::Panic));
    session.narrator.closed(&mut session.terminal.wire.screen, &session.score, leave);
}

pub(super) struct Session<'a, S> {
    pub(super) terminal: &'a mut Terminal<S>,
    pub(super) house: &'a House,
    pub(super) narrator: Narrator<'a>,
    pub(super) next_opponent: Opponent,
    pub(super) score: Score,
    pub(super) coach: Coach,
    /// The server is stopping, so this game is the last.
    stopping: bool,
}

impl<S: Stream> Session<'_, S> {
    async fn run(&mut self) -> Result<Infallible, Leave> {
        wording::write_introduction(self.screen());
        let name: Arc<str> = self.ask(Question::Name, name::parse).await?.into();
        self.terminal.name_accepted();
        let seed = self.house.seed();
        self.narrator.joined(&name, seed);
        let mut chance = Chance::seed_from_u64(seed);
        loop {
            let opponent = self.next_opponent;
            self.narrator.welcome(&mut self.terminal.wire.screen);
            let starter = self.roll_for_start(&mut chance);
            let winner = self.play(Game::new(starter), opponent, &mut chance).await?;
            self.settle(&name, opponent, winner);
            if self.stopping {
                return Err(Leave::Shutdown);
            }
            let again = |text: &str| answer::yes_or_no(text).ok_or(Invalid::NotYesOrNo);
            if !self.ask(Question::Replay, again).await? {
                return Err(Leave::Done);
            }
        }
    }

    fn roll_for_start(&mut self, chance: &mut Chance) -> Player {
        let screen = &mut self.terminal.wire.screen;
        loop {
            let [human, nimatron] = [Player::Human, Player::Nimatron].map(|player| {
                let roll = Roll::new(chance);
                self.narrator.rolled(screen, player, roll);
                roll
            });
            let starter = game::starter(human, nimatron);
            self.narrator.starter(screen, starter);
            if let Some(starter) = starter {
                return starter;
            }
        }
    }

    /// Plays `game` to its end, and gives the winner.
    async fn play(
        &mut self,
        mut game: Game,
        opponent: Opponent,
        chance: &mut Chance,
    ) -> Result<Player, Leave> {
        loop {
            let (player, choice) = match game.state() {
                State::Turn(player, choice) => (player, choice),
                State::Won(winner) => return Ok(winner),
            };
            let play = match player {
                Player::Human => self.human_turn(&mut game, choice).await?,
                Player::Nimatron => game
                    .play(opponent.choose(choice, chance))
                    .expect("opponents choose among the allowed numbers"),
            };
            self.narrator.played(&mut self.terminal.wire.screen, player, play);
        }
    }

    async fn human_turn(&mut self, game: &mut Game, choice: Choice) -> Result<Play, Leave> {
        if let Choice::Take { left } = choice {
            self.narrator.draw_pile(&mut self.terminal.wire.screen, left);
        }
        let attempt = |text: &str| {
            let stones = answer::number(text).ok_or(Invalid::NotAllowed)?;
            Ok((stones, game.play(stones).ok_or(Invalid::NotAllowed)?))
        };
        let (stones, play) = self.ask(Question::Turn(choice), attempt).await?;
        self.coach.watch(choice, stones);
        Ok(play)
    }

    fn settle(&mut self, name: &Arc<str>, opponent: Opponent, winner: Player) {
        let hinted = self.coach.finish_game();
        let streak = self.score.count(opponent, winner, hinted);
        let screen = &mut self.terminal.wire.screen;
        self.narrator.won(screen, winner, opponent, hinted);
        self.narrator.score(screen, &self.score);
        if let Some(scores) = &self.house.scores {
            scores.record(Outcome { opponent, name: Arc::clone(name), winner, streak });
        }
    }

    /// Asks until `accept` takes an answer, carrying out any commands on the way.
    async fn ask<T>(
        &mut self,
        question: Question,
        mut accept: impl FnMut(&str) -> Result<T, Invalid>,
    ) -> Result<T, Leave> {
        loop {
            let invalid = match self.prompt(question).await? {
                Err(invalid) => invalid,
                Ok(text) => match command::parse(&text, question) {
                    Some(Ok(command)) => {
                        // Boxed, so that a rare path does not enlarge every session.
                        Box::pin(self.obey(command, question)).await?;
                        continue;
                    }
                    Some(Err(invalid)) => invalid,
                    None => match accept(&text) {
                        Ok(answer) => return Ok(answer),
                        Err(invalid) => invalid,
                    },
                },
            };
            self.screen().line(refusal(invalid, question));
        }
    }

    /// Prompts for one line, and deals with whatever interrupts the wait for it.
    async fn prompt(&mut self, question: Question) -> Result<Result<String, Invalid>, Leave> {
        self.screen().prompt(question);
        loop {
            match self.terminal.read().await? {
                Input::Line(line) => return Ok(Ok(answer::tidy(&line))),
                Input::NotUtf8 => return Ok(Err(Invalid::NotUtf8)),
                Input::TooLong => return Ok(Err(Invalid::LongLine)),
                Input::Slowed => {
                    self.screen().line(wording::SLOWED);
                    continue;
                }
                Input::AreYouThere => self.screen().line(wording::STILL_HERE),
                Input::Stopping if matches!(question, Question::Turn(_)) => {
                    self.stopping = true;
                    let notice = wording::last_call(self.house.shutdown_grace);
                    self.screen().line(notice);
                }
                Input::Stopping => return Err(Leave::Shutdown),
            }
            self.screen().prompt(question);
        }
    }

    fn screen(&mut self) -> &mut Screen {
        &mut self.terminal.wire.screen
    }
}
