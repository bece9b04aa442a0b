//! One player's side of a duel: moving, catching up with the rival, and leaving.
//!
//! Catching up compares the shared duel with what the player has been told, and narrates the
//! difference. So nothing queues for a slow reader, and a rival's move, a resume and a restart are
//! all the same case. Whoever causes an event is the one who logs it.
//!
//! A player's moves and results are counted as they are told. A saved visit holds both its figures
//! and how far it has been told, so after a crash the resume counts just what the figures lack.
//!
//! A `Seat` is the host's or the guest's side of the game. A `Place` is this session's hold on its
//! seat in the shared duel. A `DuelSeat` is that place, with what the player has been told.

use std::mem;
use std::sync::Arc;

use super::late_lines::SinceLastLine;
use super::session::Session;
use crate::game::{Decision, Event, Seat, Turn};
use crate::player::{Activity, Forbidden};
use crate::say::{Invalid, Narration, Reply, RivalNews, notices};
use crate::visit::{Duel, EndedDuel, EndedSideGame, Mode, Setup, Stage, Told, UnixTime};

/// The first nine times that the rival drops or returns are told. The tenth notice says that the
/// rival keeps coming and going, and then no more come until somebody moves.
const MOST_NOTICES: u8 = 10;

impl Session<'_> {
    pub(super) fn play_in_duel(&mut self, decision: Decision) {
        self.change_duel(|duel, seat| duel.decide(seat, decision), Invalid::GameJustEnded);
    }

    /// Y between two games. It is for the next game as the player has been told of it.
    pub(super) fn say_yes_in_duel(&mut self) {
        let Some(told) = self.player.activity.next_game_of_duel() else { return };
        self.change_duel(|duel, seat| duel.agree(seat, told), Invalid::NextGameJustChanged);
    }

    /// `/invite` with a set-up, between two games.
    pub(super) fn propose_in_duel(&mut self, setup: Setup) {
        let Activity::Duel(duel_seat) = &self.player.activity else { return };
        let setup = setup.typed_by(duel_seat.place.seat());
        // A player who has said Y may be too late, if the rival's Y has just begun the game.
        let refusal = match duel_seat.duel.may_change_next_game() {
            true if duel_seat.has_said_yes() => Invalid::Forbidden(Forbidden::DuringADuelsGame),
            _ => Invalid::TooManyChanges,
        };
        self.change_duel(|duel, seat| duel.propose(seat, setup), refusal);
    }

    /// Applies `change` to the shared duel, and then narrates and logs the result. If the duel does
    /// not allow the change, it tells what the rival has done, and refuses the player's line.
    fn change_duel(
        &mut self,
        change: impl FnOnce(&mut Duel, Seat) -> Option<Vec<Event>>,
        refusal: Invalid,
    ) {
        let changed = self.player.activity.place().and_then(|place| place.change(change));
        let Some((events, latest)) = changed else {
            self.catch_up();
            // If the rival has left, this line is the late one, and the next must not be refused too.
            return match mem::take(&mut self.since_last_line) {
                SinceLastLine::DuelEnded(..) => self.refuse(Invalid::DuelJustEnded),
                _ => self.refuse(refusal),
            };
        };
        self.tell_up_to(latest);
        for event in events {
            self.connection.recorder.event(&self.player, event);
        }
    }

    /// Tells the player all that the rival has done since the last time.
    pub(super) fn catch_up(&mut self) {
        let Some(place) = self.player.activity.place() else { return };
        let (stage, rival_away) = place.look();
        match stage {
            Stage::Open(_) => {}
            Stage::Begun(latest) if latest.has_seat_for(place.seat(), &self.player.visit.name) => {
                self.tell_up_to(latest);
                self.tell_any_end();
                self.tell_presence(rival_away);
            }
            // On another server, the host withdrew the invitation or a different guest accepted it.
            Stage::Withdrawn(_) | Stage::Begun(_) => {
                self.say(notices::duel_is_gone());
                self.be_put_back_in_own_game();
            }
        }
    }

    /// Tells all of `latest` that is new to the player, except that somebody has left.
    fn tell_up_to(&mut self, latest: Arc<Duel>) {
        if let Activity::Duel(duel_seat) = &mut self.player.activity {
            // `latest` may come from another server, where the game went another way. Only the
            // events that both copies share count as told.
            let told = duel_seat.duel.told_of(&latest);
            let knew_of_yes = duel_seat.rival_said_yes();
            let knew_next_game = duel_seat.duel.next_setup == latest.next_setup
                && duel_seat.duel.changes == latest.changes;
            duel_seat.duel = latest;
            self.tell_events(told);
            if !knew_of_yes {
                self.tell_any_yes();
            }
            if !knew_next_game {
                self.tell_any_next_game();
            }
        } else if let Some(place) = self.player.activity.take_place() {
            // The friend has accepted the invitation.
            self.player.activity = Activity::duel(place, latest, 0);
            self.open_duel();
        }
    }

    pub(super) fn open_duel(&mut self) {
        // The end of an earlier duel, perhaps with the same rival, would be taken for this one's.
        self.player.visit.unseen_end = None;
        self.tell_events(Told::default());
        // The introduction's code has scrolled away by now, and a duel is where a drop hurts most.
        self.connection.remind_of_code();
        self.save();
    }

    /// Narrates what has happened in the duel's latest game since `told`.
    pub(super) fn tell_events(&mut self, told: Told) {
        let Activity::Duel(duel_seat) = &mut self.player.activity else { return };
        let duel = Arc::clone(&duel_seat.duel);
        let is_new_game = told.game != duel.games.number;
        let known = if is_new_game { 0 } else { told.events };
        let game = &duel.games.game;
        // Each event with the turn on which it happened. Only a move leads to another turn.
        let mut turns = game.moves().map(|(turn, _)| turn);
        let events = game.events().map(|event| match event {
            Event::Played(..) => (event, turns.next().unwrap_or(game.now())),
            _ => (event, game.now()),
        });
        let mut news = events.skip(known).peekable();
        let has_news = news.peek().is_some();
        if has_news {
            duel_seat.comings_and_goings = 0;
            // The time that the rival took is not this player's idleness.
            self.connection.terminal.renew_idle_timeout();
        }
        if is_new_game {
            self.narrate(Narration::Opening);
        }
        let own_seat = self.player.seat();
        for (event, turn) in news {
            self.narrate(Narration::Event(event));
            match event {
                Event::Played(seat, played, _) if seat == own_seat => {
                    self.count_move(turn, Decision::Move(played));
                }
                Event::Resigned(seat) if seat == own_seat => {
                    self.count_move(turn, Decision::Resign)
                }
                Event::Won(winner) => {
                    self.narrate(Narration::Score);
                    self.count_game(winner);
                    let ended = EndedSideGame { game: game.clone(), seat: own_seat };
                    self.player.visit.ended_side_game = Some(Box::new(ended));
                }
                _ => {}
            }
        }
        if has_news {
            self.save_for_class();
        }
    }

    fn count_move(&mut self, turn: Turn, decision: Decision) {
        let is_own_turn = turn.seat == self.player.seat();
        let visit = &mut self.player.visit;
        visit.note_move(UnixTime::now());
        let (record, known) = visit.side_record_and_known(Mode::Duel, turn.position.rules());
        record.count_move(decision);
        // The coach marks only the player's own turns. Resigning on the rival's turn must not count
        // as missing a winning move.
        if is_own_turn {
            known.watch(turn.position, decision, &mut record.figures);
        }
    }

    /// If two servers have each ended the game, its end is told twice, but it must count once.
    fn count_game(&mut self, winner: Seat) {
        let Activity::Duel(duel_seat) = &mut self.player.activity else { return };
        let games = &duel_seat.duel.games;
        if games.number > duel_seat.counted {
            duel_seat.counted = games.number;
            let rules = games.game.position().rules();
            let (record, _) = self.player.visit.side_record_and_known(Mode::Duel, rules);
            record.count_game(winner == duel_seat.place.seat());
        }
    }

    fn tell_any_end(&mut self) {
        let Some(end) = self.player.activity.ended_duel() else { return };
        // It can be this player who left, if a crash has since set their visit back.
        if end.duel.left != Some(end.seat) {
            self.narrate(Narration::Rival(RivalNews::Left));
        }
        self.player.visit.unseen_end = Some(end);
        self.be_put_back_in_own_game();
    }

    pub(super) fn tell_any_next_game(&mut self) {
        let Activity::Duel(duel_seat) = &self.player.activity else { return };
        if let Some(setup) = duel_seat.duel.next_setup.filter(|_| duel_seat.duel.left.is_none()) {
            self.narrate(Narration::NextGame(setup));
        }
    }

    pub(super) fn tell_any_yes(&mut self) {
        if matches!(&self.player.activity, Activity::Duel(duel_seat) if duel_seat.rival_said_yes())
        {
            self.narrate(Narration::Rival(RivalNews::SaidYes));
        }
    }

    fn tell_presence(&mut self, away: bool) {
        let Activity::Duel(duel_seat) = &mut self.player.activity else { return };
        if duel_seat.rival_away == away {
            return;
        }
        duel_seat.rival_away = away;
        duel_seat.comings_and_goings = duel_seat.comings_and_goings.saturating_add(1);
        match duel_seat.comings_and_goings {
            ..MOST_NOTICES if away => self.narrate(Narration::Rival(RivalNews::Away)),
            ..MOST_NOTICES => self.narrate(Narration::Rival(RivalNews::Back)),
            MOST_NOTICES => self.narrate(Narration::Rival(RivalNews::ComesAndGoes)),
            // This prints nothing, but keeps the page's view up to date.
            _ => self.say(Reply::SilentChange),
        }
    }

    /// Returns the player to their own game after the rival has ended the duel.
    fn be_put_back_in_own_game(&mut self) {
        self.since_last_line.duel_ends();
        self.connection.terminal.renew_idle_timeout();
        self.return_to_own_game();
    }

    /// Ends the duel or withdraws the invitation, if the player has either. Gives a duel as it ended.
    pub(super) fn leave_duel(&mut self) -> Option<EndedDuel> {
        let place = self.player.activity.place()?;
        let id = place.id();
        let seat = place.seat();
        let left = place.leave();
        // The rival's last move may have crossed the player's line. Nothing can change the duel now,
        // so this is the moment to tell that move, and to count a game that it ended.
        if let (Stage::Begun(latest), _) = place.look()
            && latest.has_seat_for(seat, &self.player.visit.name)
        {
            self.tell_up_to(latest);
        }
        if let Some(stage) = left {
            self.connection.recorder.left(id, &stage);
            match stage {
                Stage::Begun(_) => self.player.visit.left_duel = Some(id),
                _ => self.say(notices::invitation_withdrawn()),
            }
        }
        let end = self.player.activity.ended_duel();
        self.player.activity = Activity::OwnGame;
        end.inspect(|end| self.say(Reply::LeftDuel(end)))
    }

    /// For a command whose own reply would not show that it has ended a duel.
    pub(super) fn leave_duel_with_its_score(&mut self) {
        if let Some(end) = self.leave_duel() {
            self.narrate(Narration::DuelEnd(&end));
        }
    }
}
