//! What an operator sees: the log and the metrics.

mod format;
mod log;
mod metrics;
mod writer;

pub(crate) use format::LogFormat;
pub(crate) use log::start_log;
pub(crate) use metrics::Metrics;
