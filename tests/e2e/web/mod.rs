//! The web port, without a browser.

mod requests;
mod sockets;
