//! `nimatron`: starts the log, the ports and the scores, and serves.

use std::sync::Arc;

use tracing::warn;

use super::output::Error;
use super::settings::Settings;
use crate::dialogue::House;
use crate::scores::Keeper;
use crate::server::{self, Config, Listeners, StopSignals};
use crate::telemetry::{Metrics, start_log};
use crate::terminal::Limits;

const SOCKETS_AT_A_TIME: u32 = 128;

pub(super) fn run(settings: &Settings) -> Result<(), Error> {
    let metrics = Metrics::new();
    let log = start_log(settings.log_format, &metrics)?;
    let result = serve(settings, metrics);
    log.close();
    result
}

fn serve(settings: &Settings, metrics: Metrics) -> Result<(), Error> {
    let config = Config {
        max_sessions: settings.max_sessions,
        max_sessions_per_ip: settings.max_sessions_per_ip,
        proxy_from: settings.proxy_from.clone(),
        limits: Limits {
            name_timeout: settings.name_timeout,
            idle_timeout: settings.idle_timeout,
            lines_per_second: settings.max_lines_per_second,
        },
    };
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        // Take no more ready sockets than will be served before the next look. Under overload the
        // rest then wait in the kernel, in order, and not in tokio's overflow queue, which starves.
        .event_interval(SOCKETS_AT_A_TIME)
        .max_io_events_per_tick(SOCKETS_AT_A_TIME as usize)
        .build()?;
    runtime.block_on(async {
        let signals = StopSignals::install()?;
        let listeners =
            Listeners::bind(&settings.addresses(), settings.port, settings.metrics_listen)?;
        let house = House::new(settings.house_rules(), open_scores(settings)?, metrics);
        Ok(server::run(listeners, signals, config, house).await?)
    })
}

fn open_scores(settings: &Settings) -> Result<Option<Arc<Keeper>>, Error> {
    if settings.no_scores {
        return Ok(None);
    }
    let opened = settings.store().and_then(|store| Ok(Keeper::start(store)?));
    match opened {
        // The operator did not ask for this folder, and the game matters more than its scores.
        Err(error) if settings.state_dir.is_none() => {
            warn!(%error, "playing on without scores");
            Ok(None)
        }
        opened => opened.map(Some),
    }
}
