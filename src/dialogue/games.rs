//! A move, a resignation and the next game, in whichever game the player is.

use super::session::Session;
use crate::game::{Decision, Event, Game, Seat};
use crate::player::Activity;
use crate::say::Narration;
use crate::visit::{EndedSideGame, Mode, UnixTime};

impl Session<'_> {
    /// Tells the greeting, the dice or the piles, and who goes first.
    pub(super) fn open_game(&mut self) {
        self.narrate(Narration::Opening);
        for event in self.player.game().into_iter().flat_map(Game::events) {
            self.connection.tell(&self.player, event);
        }
    }

    /// Carries out a legal decision of the player's.
    pub(super) fn play(&mut self, decision: Decision) {
        self.begin_entry_if_due();
        self.carry_out_decision(decision);
    }

    pub(super) fn let_nimatron_move(&mut self) {
        while let Some(played) = self.player.choose_for_nimatron() {
            self.carry_out_decision(Decision::Move(played));
        }
    }

    fn carry_out_decision(&mut self, decision: Decision) {
        match self.player.activity {
            Activity::OwnGame => self.play_in_own_game(decision),
            Activity::Practice(_) => self.play_in_practice(decision),
            Activity::Duel(_) => self.play_in_duel(decision),
            Activity::Inviting(_) => {}
        }
    }

    fn play_in_own_game(&mut self, decision: Decision) {
        let event = self.player.visit.decide(decision, UnixTime::now);
        let Some(winner) = self.tell_with_any_win(event) else { return self.save_for_class() };
        let outcome = self.player.visit.settle(winner);
        self.narrate(Narration::Score);
        self.save_with_outcome(outcome);
    }

    fn play_in_practice(&mut self, decision: Decision) {
        let Activity::Practice(practice) = &mut self.player.activity else { return };
        let visit = &mut self.player.visit;
        let turn = practice.games.game.now();
        if turn.seat == Seat::HUMAN {
            visit.note_move(UnixTime::now());
        }
        let (record, known) = visit.side_record_and_known(Mode::Practice, turn.position.rules());
        let event = practice.decide(decision, record, known);
        if practice.games.game.winner().is_some() {
            let ended = EndedSideGame { game: practice.games.game.clone(), seat: Seat::HUMAN };
            visit.ended_side_game = Some(Box::new(ended));
        }
        self.tell_with_any_win(event);
        self.save_for_class();
    }

    /// Tells what the referee made of a decision, and gives the winner if it ended the game.
    fn tell_with_any_win(&mut self, event: Option<Event>) -> Option<Seat> {
        let event = event.expect("both players choose among the legal moves");
        self.connection.tell(&self.player, event);
        let winner = self.player.game()?.winner()?;
        self.connection.tell(&self.player, Event::Won(winner));
        Some(winner)
    }

    pub(super) fn play_again(&mut self) {
        match &mut self.player.activity {
            Activity::OwnGame => {
                self.player.visit.next_game();
                // The teacher sees which variant the student is on.
                self.save_for_class();
            }
            Activity::Practice(practice) => practice.again(),
            // A rematch opens only when both have said Y.
            Activity::Duel(_) => return self.say_yes_in_duel(),
            Activity::Inviting(_) => return,
        }
        self.open_game();
    }

    /// For `/back`, and for N after a side game.
    pub(super) fn leave_side_game(&mut self) {
        self.leave_duel();
        self.return_to_own_game();
    }
}
