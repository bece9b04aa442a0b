//! Two people's match as a plain value, from the invitation to the end.

use std::sync::Arc;

use super::code::InvitationCode;
use super::games::{Match, Setup};
use crate::game::{BySeat, Decision, Event, Game, Seat};
use crate::text::{Name, caseless};

/// How often the next game can be changed between two games. Each change is told to the rival in
/// full, so without a limit one player could fill the other's screen.
const MOST_CHANGES: u8 = 10;

/// Names a duel in the log and the store. Unlike the invitation's code, it is no secret.
pub(crate) type DuelId = i64;

/// All that is stored of a duel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DuelState {
    pub(crate) id: DuelId,
    /// Every change raises it.
    pub(crate) version: i64,
    pub(crate) stage: Stage,
}

/// A change replaces the value behind the `Arc`. So a session can keep the one that its player
/// was last told of, and need hold no lock while it talks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Open(Arc<Invitation>),
    Withdrawn(Arc<Invitation>),
    Begun(Arc<Duel>),
}

impl DuelState {
    /// The one rule that chooses between two copies of a duel: whether this copy has got further.
    ///
    /// Two servers that share a folder can each have changed their own copy. What cannot be taken
    /// back then comes first: that a player has left, that a guest has joined, that a game is won.
    pub(crate) fn is_ahead_of(&self, other: &Self) -> bool {
        let progress = |state: &Self| match &state.stage {
            Stage::Open(_) => (false, None, state.version),
            Stage::Withdrawn(_) => (true, None, state.version),
            Stage::Begun(duel) => (duel.left.is_some(), Some(duel.games_won()), state.version),
        };
        progress(self) > progress(other)
    }
}

/// A duel that waits for its guest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Invitation {
    pub(crate) code: InvitationCode,
    pub(crate) host: Name,
    /// Its dice are rolled and its piles set out already. Nobody may see them before the duel begins.
    pub(super) games: Match,
}

impl Invitation {
    pub(crate) fn new(code: InvitationCode, host: Name, games: Match) -> Self {
        Self { code, host, games }
    }

    pub(crate) fn with_host(&self, host: Name) -> Self {
        Self { host, ..self.clone() }
    }

    pub(crate) fn setup(&self) -> Setup {
        self.games.setup()
    }

    pub(crate) fn accept(&self, guest: &Name) -> Duel {
        Duel {
            code: self.code,
            names: [self.host.clone(), shown_beside(&self.host, guest)],
            games: self.games.clone(),
            previous: None,
            wins: [0; 2],
            wants_again: [false; 2],
            next_setup: None,
            changes: 0,
            left: None,
        }
    }
}

/// The guest's name, marked if it is the host's too.
fn shown_beside(host: &Name, guest: &Name) -> Name {
    if caseless(guest.as_str()) == caseless(host.as_str()) { guest.second() } else { guest.clone() }
}

/// A duel that has begun. A change gives the events that it caused, or `None` if it is not allowed
/// now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Duel {
    /// That of the invitation that began it.
    pub(crate) code: InvitationCode,
    pub(crate) names: BySeat<Name>,
    pub(crate) games: Match,
    /// The game before the latest, for `/review`.
    pub(crate) previous: Option<Game>,
    pub(crate) wins: BySeat<u32>,
    pub(crate) wants_again: BySeat<bool>,
    /// What a player has asked for between games, in place of the same game again.
    pub(crate) next_setup: Option<Setup>,
    /// How often the next game has been changed since the latest one ended.
    pub(crate) changes: u8,
    /// Who ended the duel.
    pub(crate) left: Option<Seat>,
}

/// A duel that somebody has left, and the seat of the player who is to be told of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EndedDuel {
    pub(crate) duel: Arc<Duel>,
    pub(crate) seat: Seat,
}

/// How far a player has been told of a duel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Told {
    /// The number of a game, or 0 before the first.
    pub(crate) game: u64,
    /// How many of that game's events.
    pub(crate) events: usize,
}

impl Duel {
    pub(crate) fn decide(&mut self, seat: Seat, decision: Decision) -> Option<Vec<Event>> {
        if self.left.is_some() {
            return None;
        }
        let mut events = vec![self.games.game.decide(seat, decision)?];
        if let Some(winner) = self.games.game.winner() {
            self.wins[winner] = self.wins[winner].saturating_add(1);
            events.push(Event::Won(winner));
        }
        Some(events)
    }

    /// A player's Y to `game`, which is the game that they were told of. `None` if the rival has
    /// changed it since.
    pub(crate) fn agree(&mut self, seat: Seat, game: Setup) -> Option<Vec<Event>> {
        if self.left.is_some() || !self.next_game()?.is_same_game(game) {
            return None;
        }
        self.wants_again[seat] = true;
        if self.wants_again != [true; 2] {
            return Some(Vec::new());
        }
        self.wants_again = [false; 2];
        self.next_setup = None;
        self.changes = 0;
        self.previous = Some(self.games.begin(game));
        Some(self.games.game.events().collect())
    }

    /// A player's Y to a game of their own choice. If that changes the next game, the rival's Y to
    /// the earlier one is taken back.
    pub(crate) fn propose(&mut self, seat: Seat, game: Setup) -> Option<Vec<Event>> {
        if !self.next_game()?.is_same_game(game) {
            if !self.may_change_next_game() {
                return None;
            }
            self.changes += 1;
            self.wants_again = [false; 2];
        }
        self.next_setup = Some(game);
        self.agree(seat, game)
    }

    /// What two Ys would begin, or `None` during a game. Unless a player has changed it, it is the
    /// same game again, and the other player goes first.
    pub(crate) fn next_game(&self) -> Option<Setup> {
        let same_again = || self.games.same_setup(self.games.game.starter().other());
        self.is_between_games().then(|| self.next_setup.unwrap_or_else(same_again))
    }

    pub(crate) fn may_change_next_game(&self) -> bool {
        self.changes < MOST_CHANGES
    }

    pub(crate) fn is_between_games(&self) -> bool {
        self.games.game.winner().is_some()
    }

    /// Two servers that share a folder can each let a guest in, and only one of them keeps the seat.
    pub(crate) fn has_seat_for(&self, seat: Seat, name: &Name) -> bool {
        let [host, guest] = &self.names;
        seat == Seat::Host || *guest == shown_beside(host, name)
    }

    /// The wins of `seat`, then those of its rival.
    pub(crate) fn score(&self, seat: Seat) -> [u64; 2] {
        [seat, seat.other()].map(|seat| self.wins[seat].into())
    }

    fn games_won(&self) -> u64 {
        self.score(Seat::Host).iter().sum()
    }

    /// For a player who has been told all of it.
    pub(crate) fn all_told(&self) -> Told {
        Told { game: self.games.number, events: self.games.game.events().count() }
    }

    /// What a player who knows this copy knows of `latest`. That is all of this copy, unless
    /// `latest` comes from another server, where the game went another way.
    pub(crate) fn told_of(&self, latest: &Self) -> Told {
        let both = self.games.game.events().zip(latest.games.game.events());
        let events = both.take_while(|(known, other)| known == other).count();
        Told { game: self.games.number, events }
    }
}

#[cfg(test)]
impl Invitation {
    /// Ada's, to a game from nine stones in which she goes first.
    pub(crate) fn example(code: InvitationCode) -> Self {
        Self::new(code, Name::parse("ada").unwrap(), Match::example())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_taken_back_outranks_any_number_of_other_changes() {
        let invitation = Arc::new(Invitation::example(InvitationCode(7)));
        let begun = invitation.accept(&Name::parse("bob").unwrap());
        let mut won = begun.clone();
        won.decide(Seat::Guest, Decision::Resign).unwrap();
        let left = Duel { left: Some(Seat::Host), ..begun.clone() };
        let in_order = [
            (90, Stage::Open(invitation.clone())),
            (91, Stage::Open(invitation.clone())),
            (40, Stage::Begun(begun.into())),
            (30, Stage::Begun(won.into())),
            (20, Stage::Withdrawn(invitation)),
            (10, Stage::Begun(left.into())),
        ];
        let copies = in_order.map(|(version, stage)| DuelState { id: 1, version, stage });
        for (rank, copy) in copies.iter().enumerate() {
            for (other_rank, other) in copies.iter().enumerate() {
                assert_eq!(copy.is_ahead_of(other), rank > other_rank, "{rank}, {other_rank}");
            }
        }
    }
}
