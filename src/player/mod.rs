//! A connected player: their visit, what they are doing, and so what they are asked and may do.

mod abilities;
mod activity;
mod wishes;

pub(crate) use abilities::{Ability, Forbidden};
pub(crate) use activity::{Activity, Inviting, Player, Question};
pub(crate) use wishes::{Wish, Wishes};
