//! All that a visit holds, and the few ways in which it changes.

use rand::SeedableRng;

use crate::game::{Coach, Figures, Game, Move, Opponent, Player, Position, Rng, Score, Variant};
use crate::text::Name;
use crate::visit::UnixTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Preferences {
    /// These two are for the next game.
    pub(crate) variant: Variant,
    pub(crate) opponent: Opponent,
    pub(crate) color: bool,
    pub(crate) picture: bool,
    pub(crate) line_prompts: bool,
}

/// What the visit has come to in one variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) variant: Variant,
    pub(crate) score: Score,
    pub(crate) figures: Figures,
    /// The player's own takes.
    pub(crate) moves: u32,
    pub(crate) last_played: UnixTime,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    /// Names the visit in the log and the reports. Unlike the code, it is no secret.
    pub(crate) id: i64,
    pub(crate) name: Name,
    pub(crate) began: UnixTime,
    pub(crate) seed: u64,
    pub(crate) luck: Rng,
    /// How many games have begun.
    pub(crate) games: u64,
    /// The latest game, its variant and its opponent. There is none before the name.
    pub(crate) game: Option<Game>,
    pub(crate) variant: Variant,
    pub(crate) opponent: Opponent,
    pub(crate) coach: Coach,
    /// One for each variant that has been played.
    pub(crate) records: Vec<Record>,
    pub(crate) preferences: Preferences,
}

impl Visit {
    /// Someone at the name prompt, who can only set preferences.
    pub(crate) fn new(variant: Variant, opponent: Opponent) -> Self {
        Self {
            id: 0,
            name: Name::you(),
            began: UnixTime::default(),
            seed: 0,
            luck: Rng::seed_from_u64(0),
            games: 0,
            game: None,
            variant,
            opponent,
            coach: Coach::default(),
            records: Vec::new(),
            preferences: Preferences {
                variant,
                opponent,
                color: false,
                picture: true,
                line_prompts: false,
            },
        }
    }

    pub(crate) fn begin(&mut self, name: Name, seed: u64, now: UnixTime) {
        (self.id, self.began) = (rand::random(), now);
        (self.name, self.seed, self.luck) = (name, seed, Rng::seed_from_u64(seed));
    }

    /// Whose move it is, and from what. `None` between games.
    pub(crate) fn turn(&self) -> Option<(Player, Position)> {
        match self.game? {
            Game::Turn(player, position) => Some((player, position)),
            Game::Won(_) => None,
        }
    }

    /// The game in progress, or else the next one.
    pub(crate) fn playing(&self) -> (Variant, Opponent) {
        match self.turn() {
            Some(_) => (self.variant, self.opponent),
            None => (self.preferences.variant, self.preferences.opponent),
        }
    }

    /// Wins and losses, in all variants together.
    pub(crate) fn score(&self) -> (u64, u64) {
        let sum = |count: fn(&Score) -> u32| {
            self.records.iter().map(|it| u64::from(count(&it.score))).sum()
        };
        (sum(|score| score.wins), sum(|score| score.losses))
    }

    /// The player's own takes, in all variants together.
    pub(crate) fn moves(&self) -> i64 {
        self.records.iter().map(|record| i64::from(record.moves)).sum()
    }

    /// For a visit that may have gone back a step, and so may have undone a loss.
    pub(crate) fn end_streaks(&mut self) {
        for record in &mut self.records {
            record.score.streaks = Default::default();
            record.figures.run = 0;
        }
    }

    /// Takes up the preferred variant and opponent, and gives the variant.
    pub(crate) fn next_game(&mut self) -> Variant {
        self.games = self.games.saturating_add(1);
        (self.variant, self.opponent) = (self.preferences.variant, self.preferences.opponent);
        self.variant
    }

    /// Counts a hint, and tells whether this turn has had one already.
    pub(crate) fn hint(&mut self) -> bool {
        self.coach.hint(&mut record(&mut self.records, self.variant).figures)
    }

    /// Puts a move to the referee, with the coach looking on. Tells what it leaves, if it is legal.
    pub(crate) fn play(&mut self, played: Move, now: impl Fn() -> UnixTime) -> Option<Position> {
        let (player, position) = self.turn()?;
        let left = self.game.as_mut()?.play(played)?;
        if player == Player::Human {
            let record = record(&mut self.records, self.variant);
            self.coach.watch(position, played, &mut record.figures);
            record.moves = record.moves.saturating_add((!position.is_bare()).into());
            record.last_played = now();
        }
        Some(left)
    }

    /// Counts the game that has just been won.
    pub(crate) fn settle(&mut self, winner: Player) -> Outcome {
        let (variant, opponent, hinted) = (self.variant, self.opponent, self.coach.finish_game());
        let streak = record(&mut self.records, variant).score.count(opponent, winner, hinted);
        Outcome { variant, opponent, won: winner == Player::Human, hinted, streak }
    }
}

fn record(records: &mut Vec<Record>, variant: Variant) -> &mut Record {
    let index = records.iter().position(|record| record.variant == variant).unwrap_or_else(|| {
        // Most visits play one variant, and a `Vec` would make room for four.
        records.reserve_exact(1);
        records.push(Record { variant, ..Record::default() });
        records.len() - 1
    });
    &mut records[index]
}

/// One finished game.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) variant: Variant,
    pub(crate) opponent: Opponent,
    /// By the player.
    pub(crate) won: bool,
    pub(crate) hinted: bool,
    pub(crate) streak: u32,
}

#[cfg(test)]
impl Visit {
    /// Ada, in a classic game, after this many moves of her own.
    pub(crate) fn example(moves: u32) -> Self {
        let mut visit = Self::new(Variant::Classic, Opponent::Random);
        visit.begin(Name::parse("ada").unwrap(), 1, UnixTime::now());
        visit.next_game();
        visit.game = Some(Game::Turn(Player::Human, Position::classic(21)));
        visit.records.push(Record { moves, last_played: visit.began, ..Record::default() });
        visit
    }
}
