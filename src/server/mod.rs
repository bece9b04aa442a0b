//! The network side: listening, admission, one connection's life, and stopping.

mod address;
mod admission;
mod budgets;
mod host;
mod lifetime;
mod listener;
mod lobby;
mod metrics_http;
mod proxy;
mod refusal;
mod signals;
mod telnet;
mod transport;
mod web;

pub(crate) use address::is_proxy;
pub(crate) use host::Config;
pub(crate) use lifetime::{Ending, run};
pub(crate) use listener::{BindError, Endpoint, Listeners};
pub(crate) use refusal::Refusal;
pub(crate) use signals::StopSignals;
