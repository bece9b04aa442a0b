//! Limits on how fast a client may send, and on how long it may stay silent. Some apply to one
//! session, and some to all the sessions of an address together.

mod address;
mod session;
mod students;
mod throttle;

pub(crate) use address::{Budget, Budgets, canonical, is_proxy, network};
pub(crate) use session::{Limits, Pace};
pub(crate) use students::{StudentsToday, TooManyStudents};
pub(crate) use throttle::Warnings;
