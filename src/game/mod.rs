//! The rules of Taking Stones: no I/O, no clock, no text.

mod coach;
mod dice;
mod figures;
mod luck;
mod opponent;
mod player;
mod position;
mod referee;
mod rules;
mod score;
#[cfg(test)]
mod tests;
mod variants;

pub(crate) use coach::{Coach, Review, Slip};
pub(crate) use dice::{Roll, starter};
pub(crate) use figures::Figures;
pub(crate) use luck::Rng;
pub(crate) use opponent::Opponent;
pub(crate) use player::Player;
pub(crate) use position::{Move, Position};
pub(crate) use referee::Game;
pub(crate) use rules::Source;
pub(crate) use score::Score;
pub(crate) use variants::Variant;
