//! A visit is one player's stay, over any number of connections. This module has the visit, its
//! side games and its codes as plain values, and the form in which they are stored.

mod code;
mod duel;
mod entry;
mod games;
mod key;
mod known;
mod practice;
mod record;
mod side_game;
mod state;
mod stored;
mod stored_game;
#[cfg(test)]
mod tests;
mod time;

pub(crate) use code::{Code, Form, InvitationCode};
pub(crate) use duel::{Duel, DuelId, DuelState, EndedDuel, Invitation, Stage, Told};
pub(crate) use entry::{Entry, LESSON_BREAK, TIME_TO_MEND_A_SLIP};
pub(crate) use games::{Match, Setup};
pub(crate) use key::TeacherKey;
pub(crate) use practice::Practice;
pub(crate) use record::{Mode, Outcome, Record, SideRecord};
pub(crate) use side_game::{Doing, EndedSideGame, SideGame};
pub(crate) use state::{Preferences, Visit};
pub(crate) use time::UnixTime;
