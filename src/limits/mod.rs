//! How fast input may come, and how long it may take: for one session, and for a whole address.

mod address;
mod session;
mod throttle;

pub(crate) use address::{Budget, Budgets, canonical, is_proxy, network};
pub(crate) use session::{Limits, Pace};
pub(crate) use throttle::Warnings;
