//! The web port, without a browser.

mod page;
mod requests;
mod sockets;
