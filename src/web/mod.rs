//! The HTTP ports: the pages, the game over a WebSocket, and the metrics. Start at `routes.rs`.

mod board;
mod http;
mod meter;
mod pages;
mod request;
mod routes;
mod websocket;

pub(crate) use routes::{REFUSALS, Site, metrics};
pub(crate) use websocket::WebSocket;
