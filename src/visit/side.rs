//! A side game: a practice game or a duel. It sets the ordinary game aside, and counts for nothing.

use std::mem;

use super::code::Invitation;
use crate::game::{Decision, Event, Game, Opening, Rng, Seat, Turn, Variant};
use crate::text::{Name, caseless};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    /// Against `perfect`.
    Practice { games: Match, hinted_turn: bool },
    /// The duel as far as this seat has been told of it.
    Duel { seat: Seat, duel: Duel },
}

impl Side {
    pub(crate) fn games(&self) -> &Match {
        let (Self::Practice { games, .. } | Self::Duel { duel: Duel { games, .. }, .. }) = self;
        games
    }
}

/// How a side game starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setup {
    Usual(Variant),
    Given(Turn),
}

/// One game after another from the same set-up, with a generator of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Match {
    pub(crate) rng: Rng,
    /// Of the latest game, from 1.
    pub(crate) number: u32,
    pub(crate) game: Game,
    /// Kept for `/review`.
    pub(super) previous: Option<Game>,
}

impl Match {
    pub(crate) fn new(setup: Setup, mut rng: Rng) -> Self {
        let game = match setup {
            Setup::Usual(variant) => Game::usual(variant, Seat::Host, &mut rng),
            Setup::Given(first) => Game::new(Opening::Given, first),
        };
        Self { rng, number: 1, game, previous: None }
    }

    /// Begins the next game. Unless dice decide, `starter` tells who goes first from who did before.
    pub(crate) fn again(&mut self, starter: fn(Seat) -> Seat) {
        let (opening, Turn { seat, position }) = self.game.opening();
        let next = match opening {
            Opening::Given => Game::new(Opening::Given, Turn { seat: starter(seat), position }),
            _ => Game::usual(position.variant(), starter(seat), &mut self.rng),
        };
        self.number = self.number.saturating_add(1);
        self.previous = Some(mem::replace(&mut self.game, next));
    }

    pub(crate) fn last_finished(&self) -> Option<&Game> {
        self.game.winner().map(|_| &self.game).or(self.previous.as_ref())
    }
}

/// Two people's match, from the invitation on. Each change gives the events that it caused, or
/// `None` if it is not allowed now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Duel {
    /// Names it in the log and the store. It is no secret.
    pub(crate) id: i64,
    /// Every change raises it.
    pub(crate) version: i64,
    pub(super) invitation: Invitation,
    pub(crate) host: Name,
    pub(crate) guest: Option<Name>,
    pub(crate) games: Match,
    /// This and the next are by seat.
    pub(crate) wins: [u32; 2],
    pub(crate) wants_again: [bool; 2],
    pub(crate) left: Option<Seat>,
}

impl Duel {
    pub(crate) fn new(host: Name, invitation: Invitation, games: Match) -> Self {
        let (id, wins, wants_again) = (rand::random(), [0; 2], [false; 2]);
        Self { id, version: 0, invitation, host, guest: None, games, wins, wants_again, left: None }
    }

    /// While it is open.
    pub(crate) fn invitation(&self) -> Option<Invitation> {
        (self.guest.is_none() && self.left.is_none()).then_some(self.invitation)
    }

    /// The host changes the name or the set-up, before anybody has joined.
    pub(crate) fn amend(&mut self, change: impl FnOnce(&mut Self)) -> Option<Vec<Event>> {
        self.invitation()?;
        change(self);
        Some(Vec::new())
    }

    pub(crate) fn join(&mut self, guest: &Name) -> Option<Vec<Event>> {
        self.invitation()?;
        let same = caseless(guest.as_str()) == caseless(self.host.as_str());
        self.guest = Some(if same { guest.second() } else { guest.clone() });
        Some(self.games.game.events().collect())
    }

    pub(crate) fn decide(&mut self, seat: Seat, decision: Decision) -> Option<Vec<Event>> {
        let game = self.is_on().then_some(&mut self.games.game)?;
        let mut events = vec![game.decide(seat, decision)?];
        if let Some(winner) = game.winner() {
            self.wins[winner as usize] = self.wins[winner as usize].saturating_add(1);
            events.push(Event::Won(winner));
        }
        Some(events)
    }

    /// The second Y begins the next game.
    pub(crate) fn again(&mut self, seat: Seat) -> Option<Vec<Event>> {
        self.games.game.winner().filter(|_| self.is_on())?;
        self.wants_again[seat as usize] = true;
        if self.wants_again != [true; 2] {
            return Some(Vec::new());
        }
        self.wants_again = [false; 2];
        self.games.again(Seat::other);
        Some(self.games.game.events().collect())
    }

    /// Ends the duel, or withdraws the invitation.
    pub(crate) fn leave(&mut self, seat: Seat) -> Option<Vec<Event>> {
        self.left.is_none().then(|| {
            self.left = Some(seat);
            Vec::new()
        })
    }

    fn is_on(&self) -> bool {
        self.guest.is_some() && self.left.is_none()
    }

    /// How many of the latest game's events were in `earlier`. `None` if that had another game.
    pub(crate) fn events_in(&self, earlier: &Self) -> Option<usize> {
        let same_game = earlier.guest.is_some() && earlier.games.number == self.games.number;
        let known = earlier.games.game.events().count();
        // After a crash, the duel may have gone back a step and then another way.
        (same_game && earlier.games.game.events().eq(self.games.game.events().take(known)))
            .then_some(known)
    }
}
