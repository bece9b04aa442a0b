//! The HTTP ports: the pages, the game over a WebSocket, and the metrics. Start at `routes.rs`.

mod corrections;
mod http;
mod marks;
mod meter;
mod metrics;
mod pages;
mod projector;
mod qr_code;
mod request;
mod routes;
mod websocket;

pub(crate) use metrics::metrics;
pub(crate) use routes::{REFUSALS, Site};
pub(crate) use websocket::WebSocket;
