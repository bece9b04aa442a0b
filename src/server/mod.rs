//! The network side. Start at `run.rs`: it accepts, spawns a task for each connection, and stops.

mod admission;
mod bind;
mod client;
mod pending;
mod proxy;
mod run;
mod signals;

pub(crate) use bind::{BindError, Endpoint, Listeners};
pub(crate) use run::{Config, Stopped, run};
pub(crate) use signals::{StopSignals, show_status};
