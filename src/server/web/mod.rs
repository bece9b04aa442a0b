//! The web port: the pages, and the game over a WebSocket.

mod board;
mod close;
mod forwarded;
mod handshake;
mod meter;
mod pages;
mod port;
mod routes;
mod socket;

pub(super) use port::serve;
