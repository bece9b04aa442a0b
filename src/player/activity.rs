//! What a player is doing, and all that follows from it: the game in front of them, who sits in
//! each seat, and the question that is open.

use std::mem;
use std::sync::Arc;

use crate::game::{BySeat, Game, Move, Opponent, Position, Seat};
use crate::store::Place;
use crate::visit::{Duel, EndedDuel, Invitation, Practice, Setup, SideGame, Visit};

pub(crate) struct Player {
    pub(crate) visit: Visit,
    pub(crate) activity: Activity,
}

/// During any activity but the first, the visit's own game waits exactly as it was.
#[derive(Default)]
pub(crate) enum Activity {
    #[default]
    OwnGame,
    Practice(Box<Practice>),
    Inviting(Box<Inviting>),
    Duel(Box<DuelSeat>),
}

pub(crate) struct Inviting {
    pub(crate) place: Place,
    pub(crate) invitation: Arc<Invitation>,
}

pub(crate) struct DuelSeat {
    pub(crate) place: Place,
    /// The duel as far as the player has been told of it. Changes go through `place`.
    pub(crate) duel: Arc<Duel>,
    /// Whether the rival was away when the player was last told.
    pub(crate) rival_away: bool,
    /// How often the rival has dropped or returned since the last move.
    pub(crate) comings_and_goings: u8,
    /// The number of the latest game that is in the player's wins and losses, or 0.
    pub(crate) counted: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Name,
    Turn(Position),
    /// Y or N, after the own game.
    Replay,
    /// Y or N, after a side game.
    Again,
    /// Nothing is asked until a friend joins, or the rival has moved or answered.
    Wait,
}

impl Activity {
    pub(crate) fn duel(place: Place, duel: Arc<Duel>, counted: u64) -> Self {
        Self::Duel(Box::new(DuelSeat {
            place,
            duel,
            rival_away: false,
            comings_and_goings: 0,
            counted,
        }))
    }

    pub(crate) fn is_own_game(&self) -> bool {
        matches!(self, Self::OwnGame)
    }

    pub(crate) fn is_duel(&self) -> bool {
        matches!(self, Self::Duel(_))
    }

    pub(crate) fn is_practising(&self, setup: Setup) -> bool {
        matches!(self, Self::Practice(practice) if practice.games.setup().is_same_game(setup))
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        match self {
            Self::OwnGame | Self::Practice(_) => None,
            Self::Inviting(inviting) => Some(&inviting.place),
            Self::Duel(seat) => Some(&seat.place),
        }
    }

    /// Between two games of a duel, the next game as far as the player has been told of it.
    pub(crate) fn next_game_of_duel(&self) -> Option<Setup> {
        let Self::Duel(seat) = self else { return None };
        seat.duel.next_game()
    }

    /// The player's duel, if as far as they have been told somebody has left it.
    pub(crate) fn ended_duel(&self) -> Option<EndedDuel> {
        let Self::Duel(seat) = self else { return None };
        let has_ended = seat.duel.left.is_some();
        has_ended.then(|| EndedDuel { duel: Arc::clone(&seat.duel), seat: seat.place.seat() })
    }

    /// Goes back to the player's own game, and gives up the place in a duel, if there was one.
    pub(crate) fn take_place(&mut self) -> Option<Place> {
        match mem::take(self) {
            Self::OwnGame | Self::Practice(_) => None,
            Self::Inviting(inviting) => Some(inviting.place),
            Self::Duel(seat) => Some(seat.place),
        }
    }

    /// What is saved with the visit.
    pub(crate) fn side_game(&self) -> Option<SideGame> {
        match self {
            Self::OwnGame => None,
            Self::Practice(practice) => Some(SideGame::Practice(practice.clone())),
            Self::Inviting(inviting) => Some(SideGame::Invitation(inviting.place.id())),
            Self::Duel(seat) => Some(SideGame::Duel {
                id: seat.place.id(),
                seat: seat.place.seat(),
                told: seat.duel.all_told(),
                counted: seat.counted,
            }),
        }
    }
}

impl DuelSeat {
    pub(crate) fn rival_said_yes(&self) -> bool {
        self.duel.left.is_none() && self.duel.wants_again[self.place.seat().other()]
    }

    pub(crate) fn has_said_yes(&self) -> bool {
        self.duel.wants_again[self.place.seat()]
    }

    fn question(&self) -> Question {
        let seat = self.place.seat();
        match self.duel.games.game.turn() {
            Some(turn) if turn.seat == seat => Question::Turn(turn.position),
            None if !self.has_said_yes() => Question::Again,
            _ => Question::Wait,
        }
    }
}

impl Player {
    /// The game in front of the player. A host has none until the friend has come.
    pub(crate) fn game(&self) -> Option<&Game> {
        match &self.activity {
            Activity::OwnGame => Some(&self.visit.games.game),
            Activity::Practice(practice) => Some(&practice.games.game),
            Activity::Inviting(_) => None,
            Activity::Duel(seat) => Some(&seat.duel.games.game),
        }
    }

    /// Which game of its match that is, from 1.
    pub(crate) fn game_number(&self) -> u64 {
        match &self.activity {
            Activity::OwnGame => self.visit.games.number,
            Activity::Practice(practice) => practice.games.number,
            Activity::Inviting(_) => 1,
            Activity::Duel(seat) => seat.duel.games.number,
        }
    }

    pub(crate) fn seat(&self) -> Seat {
        self.activity.place().map_or(Seat::HUMAN, Place::seat)
    }

    pub(crate) fn names(&self) -> BySeat<&str> {
        let name = self.visit.name.as_str();
        match &self.activity {
            Activity::OwnGame | Activity::Practice(_) => [name, "Nimatron"],
            Activity::Inviting(_) => [name, "a friend"],
            Activity::Duel(seat) => seat.duel.names.each_ref().map(|name| name.as_str()),
        }
    }

    /// How Nimatron plays, if it has the other seat.
    pub(crate) fn nimatron(&self) -> Option<Opponent> {
        match self.activity {
            Activity::OwnGame => Some(self.visit.opponent),
            Activity::Practice(_) => Some(Opponent::Perfect),
            Activity::Inviting(_) | Activity::Duel(_) => None,
        }
    }

    /// `None` unless it is Nimatron's turn.
    pub(crate) fn choose_for_nimatron(&mut self) -> Option<Move> {
        let opponent = self.nimatron()?;
        let games = match &mut self.activity {
            Activity::OwnGame => &mut self.visit.games,
            Activity::Practice(practice) => &mut practice.games,
            Activity::Inviting(_) | Activity::Duel(_) => return None,
        };
        let turn = games.game.turn().filter(|turn| turn.seat == Seat::NIMATRON)?;
        opponent.choose(turn.position, &mut games.rng)
    }

    /// What the player is to be asked, once Nimatron has moved.
    pub(crate) fn question(&self) -> Question {
        let turn_in = |game: &Game| game.turn().map(|turn| Question::Turn(turn.position));
        match &self.activity {
            Activity::OwnGame => turn_in(&self.visit.games.game).unwrap_or(Question::Replay),
            Activity::Practice(it) => turn_in(&it.games.game).unwrap_or(Question::Again),
            Activity::Inviting(_) => Question::Wait,
            Activity::Duel(seat) => seat.question(),
        }
    }
}
