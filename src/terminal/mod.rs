//! Turns a connection into a player's lines, within the limits on time and rate.
//!
//! Start at `lines.rs`. Its [`Terminal`] reads frames from a [`Wire`], which is a [`Transport`] (a
//! socket with its codec) and the [`Screen`] on which output gathers.

mod codec;
mod ending;
mod lines;
mod screen;
mod transport;
mod waiting;
mod wire;

pub(crate) use codec::{Frame, LineCodec, MAX_LINE};
pub(crate) use ending::{Ending, Leave, Refusal};
pub(crate) use lines::{Input, Terminal};
pub(crate) use screen::{Screen, Style};
pub(crate) use transport::{ByteStream, Duplex, Transport, linger};
pub(crate) use wire::Wire;
