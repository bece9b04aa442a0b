//! The web port: the pages, and the game over a WebSocket.

mod close;
mod forwarded;
mod handshake;
mod meter;
mod port;
mod routes;
mod socket;

pub(super) use port::serve;
