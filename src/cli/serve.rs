//! `nimatron`: starts the log, the ports and the scores, and serves.

use std::sync::mpsc;
use std::time::Duration;
use std::{process, thread};

use tracing::{info, warn};

use super::output::{Error, remark};
use super::settings::Settings;
use crate::limits::Limits;
use crate::server::{self, Config, Listeners, StopSignals, Stopped};
use crate::shared::Shared;
use crate::store::{StoreError, StoreHandle};
use crate::telemetry::{Metrics, start_log};

/// How many ready sockets the runtime takes from the kernel at once, and how many tasks it runs
/// before it asks for more.
const SOCKETS_AT_A_TIME: u32 = 128;
const STDERR_WAIT: Duration = Duration::from_millis(200);

/// Returns only if the server cannot start. Otherwise it ends the process when the server stops.
pub(super) fn run(settings: &Settings) -> Result<(), Error> {
    settings.warn_of_unexpanded_state_dir();
    let metrics = Metrics::new();
    let log = start_log(settings.log_format, &metrics, || log_starting(settings))?;
    let result = serve(settings, metrics);
    log.close();
    let stopped = result?;
    if stopped.scores_unsaved {
        remark_without_hanging("stopped with scores unsaved");
    }
    if stopped.port_failed {
        remark_without_hanging("stopped, because a port has failed; see the log");
    }
    process::exit(stopped.exit_code())
}

/// Tells the operator which release this is, and where it will keep the scores.
fn log_starting(settings: &Settings) {
    let scores = match settings.store() {
        Ok(file) if !settings.no_scores => file.path().display().to_string(),
        _ => "none".to_owned(),
    };
    info!(version = env!("CARGO_PKG_VERSION"), scores, "starting");
}

fn serve(settings: &Settings, metrics: Metrics) -> Result<Stopped, Error> {
    let config = Config {
        max_sessions: settings.max_sessions,
        max_sessions_per_ip: settings.max_sessions_per_ip,
        proxy_from: settings.proxy_from.clone(),
        web_proxy_from: settings.web_proxy_from.clone(),
        limits: Limits {
            name_timeout: settings.name_timeout,
            idle_timeout: settings.idle_timeout,
            lines_per_second: settings.max_lines_per_second,
        },
    };
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        // With these two equal, tokio takes no more sockets than it will serve before it asks again.
        // Under overload the other sockets then wait their turn in the kernel. Otherwise they would
        // spill into tokio's overflow queue, where a player can wait far longer than the rest.
        .event_interval(SOCKETS_AT_A_TIME)
        .max_io_events_per_tick(SOCKETS_AT_A_TIME as usize)
        .build()?;
    runtime.block_on(async {
        let signals = StopSignals::install()?;
        let listeners = Listeners::bind(
            &settings.addresses(),
            settings.port,
            settings.web_listen,
            settings.metrics_listen,
        )?;
        let shared =
            Shared::new(settings.for_dialogue(), open_scores(settings, &metrics)?, metrics);
        Ok(server::run(listeners, signals, config, shared).await?)
    })
}

fn open_scores(settings: &Settings, metrics: &Metrics) -> Result<Option<StoreHandle>, Error> {
    if settings.no_scores {
        return Ok(None);
    }
    // If the operator named the folder, a file that cannot be used there stops the start. With the
    // default folder, the game matters more than its scores, so the server starts anyway.
    let optional = settings.state_dir.is_none();
    // In an outage the server runs, keeps the scores in memory, and tries the file again and again.
    let is_outage = |error: &StoreError| error.may_pass() || optional && !error.has_no_folder();
    match settings
        .store()
        .and_then(|store| StoreHandle::start(store, is_outage).map_err(Error::Start))
    {
        Err(error) if optional => {
            warn!(%error, "playing on without scores");
            metrics.scores_unavailable.set(1);
            Ok(None)
        }
        opened => opened.map(Some),
    }
}

/// A failed stop is reported on standard error too, because the log may be on a disk that is stuck.
/// Standard error may be stuck as well, so a thread writes to it and we wait only briefly.
fn remark_without_hanging(message: &'static str) {
    let (done, written) = mpsc::channel();
    let _ = thread::Builder::new().spawn(move || {
        remark(message);
        done.send(())
    });
    let _ = written.recv_timeout(STDERR_WAIT);
}
