//! The rules of Taking Stones: no I/O, no clock, no text.

mod coach;
mod dice;
mod opponent;
mod position;
mod referee;
mod rules;
#[cfg(test)]
mod tests;

pub(crate) use coach::{Coach, Figures, Review, Slip, is_chance, keeps_the_win};
pub(crate) use dice::{Rng, Roll};
pub(crate) use opponent::Opponent;
pub(crate) use position::{Move, Position};
pub(crate) use referee::{BySeat, Decision, Event, Game, Opening, Seat, Turn};
pub(crate) use rules::{Rules, Source, Variant};
