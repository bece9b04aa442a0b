//! All that a visit holds, and the few ways in which it changes.

use rand::SeedableRng;

use crate::game::{Chance, Coach, Game, Move, Opponent, Player, Position, Score};
use crate::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Preferences {
    /// For the next game.
    pub(crate) opponent: Opponent,
    pub(crate) color: bool,
    pub(crate) picture: bool,
    pub(crate) line_prompts: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    pub(crate) name: Name,
    pub(crate) seed: u64,
    pub(crate) chance: Chance,
    /// How many games have begun.
    pub(crate) games: u64,
    /// The latest game, and Nimatron's way of playing it. There is none before the name.
    pub(crate) game: Option<Game>,
    pub(crate) opponent: Opponent,
    pub(crate) coach: Coach,
    pub(crate) score: Score,
    pub(crate) preferences: Preferences,
}

impl Visit {
    /// Someone at the name prompt, who can only set preferences.
    pub(crate) fn new(opponent: Opponent) -> Self {
        Self {
            name: Name::you(),
            seed: 0,
            chance: Chance::seed_from_u64(0),
            games: 0,
            game: None,
            opponent,
            coach: Coach::default(),
            score: Score::default(),
            preferences: Preferences { opponent, color: false, picture: true, line_prompts: false },
        }
    }

    pub(crate) fn begin(&mut self, name: Name, seed: u64) {
        (self.name, self.seed, self.chance) = (name, seed, Chance::seed_from_u64(seed));
    }

    /// Whose move it is, and from what. `None` between games.
    pub(crate) fn turn(&self) -> Option<(Player, Position)> {
        match self.game? {
            Game::Turn(player, position) => Some((player, position)),
            Game::Won(_) => None,
        }
    }

    /// Puts a move to the referee, with the coach looking on. Tells what it leaves, if it is legal.
    pub(crate) fn play(&mut self, played: Move) -> Option<Position> {
        let (player, position) = self.turn()?;
        let left = self.game.as_mut()?.play(played)?;
        if player == Player::Human {
            self.coach.watch(position, played);
        }
        Some(left)
    }

    /// Counts the game that has just been won.
    pub(crate) fn settle(&mut self, winner: Player) -> Outcome {
        let hinted = self.coach.finish_game();
        let streak = self.score.count(self.opponent, winner, hinted);
        Outcome { opponent: self.opponent, winner, hinted, streak }
    }
}

/// One finished game.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) opponent: Opponent,
    pub(crate) winner: Player,
    pub(crate) hinted: bool,
    pub(crate) streak: u32,
}
