//! Puts a question, and deals with whatever comes that is not an answer to it.

use super::commands::Reader;
use super::connection::Heard;
use super::read::{Action, Command, Defaults, read_answer, read_command};
use super::session::{Asked, Session};
use crate::game::Game;
use crate::player::{Activity, Question, Wish, Wishes};
use crate::say::{Invalid, Prefix, Scene, notices};
use crate::terminal::Leave;

impl Session<'_> {
    /// Prompts, and waits for one thing to happen. If that is an answer, gives its text.
    pub(super) async fn ask(&mut self, question: Question) -> Result<Option<String>, Leave> {
        if self.stopping && !self.may_finish(question) {
            return Err(Leave::Shutdown);
        }
        self.prompt(question);
        let heard = self.connection.listen(question).await?;
        self.close_entry_if_due(Activity::side_game);
        match heard {
            Heard::Line { text, prefix } => {
                let defaults = Defaults {
                    picked: self.player.visit.preferences.variant,
                    duel: self.player.activity.next_game_of_duel(),
                };
                let command = read_command(&text, question, defaults);
                let good_command = command.as_ref().and_then(|command| command.as_ref().ok());
                self.questioned_name.take_if(|name| {
                    !matches!(good_command, Some(Command::Act(Action::Name(again))) if again == name)
                });
                // If the line has a prefix, the page has said that it is not for the duel.
                if self.since_last_line.is_late(&text, good_command) && prefix.is_none() {
                    self.refuse(Invalid::DuelJustEnded);
                    return Ok(None);
                }
                // A player who answers, or gives a command, has seen how their last duel ended.
                let may_be_the_pages_own = matches!(
                    prefix,
                    Some(Prefix::FromLink | Prefix::FirstOfTwoPicks | Prefix::Abandoning(_))
                );
                self.player.visit.unseen_end.take_if(|_| match &command {
                    Some(command) => command.is_ok() && !may_be_the_pages_own,
                    None => read_answer(&text, question).is_ok(),
                });
                match command {
                    None => return Ok(Some(text)),
                    Some(Ok(command)) => self.obey(command, prefix).await?,
                    Some(Err(Invalid::NoSuchCode | Invalid::NearlyACode)) if !self.may_resume() => {
                        self.refuse(Invalid::LateCode);
                    }
                    Some(Err(invalid)) => self.refuse(invalid),
                }
            }
            Heard::Rival => self.catch_up(),
            Heard::Stopping => {
                self.stopping = true;
                if self.may_finish(question) {
                    self.say(notices::last_call(self.connection.shared.settings.shutdown_grace));
                }
            }
            Heard::Nothing => {}
        }
        Ok(None)
    }

    /// A stop waits for the own game, if it is in progress. A side game is saved as it is.
    fn may_finish(&self, question: Question) -> bool {
        matches!(question, Question::Turn(_)) && self.player.activity.is_own_game()
    }

    fn prompt(&mut self, question: Question) {
        let player = &self.player;
        let asked = Asked {
            question,
            side_game: (!player.activity.is_own_game()).then_some(player.visit.side_games),
            game: player.game_number(),
            moves: player.game().map(Game::move_count),
            changes: match &player.activity {
                Activity::Duel(seat) => seat.duel.changes,
                _ => 0,
            },
        };
        let is_new = self.asked.replace(asked) != Some(asked);
        if player.activity.is_duel() {
            self.since_last_line.duel_asks(question);
        }
        let scene = Scene::Named {
            player,
            code: self.connection.code,
            generation: self.generation(),
            stopping: self.stopping,
        };
        self.connection.prompt(question, is_new, scene);
    }

    /// Carries out what was asked for at the name prompt.
    pub(super) async fn grant(&mut self, wishes: Wishes) -> Result<(), Leave> {
        let side_game = wishes.side_game.map(|wish| match wish {
            Wish::Practice(setup) => Action::Practice(setup),
            Wish::Invite(setup) => Action::Invite(setup),
            Wish::Join(invitation) => Action::Join(invitation.code),
        });
        let prefix = wishes.is_from_link.then_some(Prefix::FromLink);
        for action in wishes.class.map(Action::Class).into_iter().chain(side_game) {
            self.obey(Command::Act(action), prefix).await?;
        }
        Ok(())
    }

    /// Boxed, or the memory that a command needs would stay taken between commands.
    fn obey(
        &mut self,
        command: Command,
        prefix: Option<Prefix>,
    ) -> impl Future<Output = Result<(), Leave>> {
        Box::pin(self.carry_out(command, prefix))
    }

    async fn carry_out(&mut self, command: Command, prefix: Option<Prefix>) -> Result<(), Leave> {
        match command {
            Command::Show(show) => self.connection.show(show, Reader::Named(&self.player)).await?,
            Command::Set(setting) => self.set(setting, prefix),
            Command::Act(action) => self.act(action, prefix).await?,
            Command::Resume(code) => match prefix {
                Some(Prefix::Abandoning(known)) => self.connection.abandon(code, known).await?,
                _ => self.resume(code).await?,
            },
            Command::Quit => return Err(Leave::Quit),
        }
        Ok(())
    }
}
