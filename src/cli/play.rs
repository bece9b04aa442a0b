//! `nimatron play`: the same dialogue, on the console.

use super::output::Error;
use super::settings::Settings;
use crate::dialogue::{Shared, converse};
use crate::shutdown::Shutdown;
use crate::telemetry::Metrics;
use crate::terminal::{Limits, Terminal, Wire};

pub(super) fn run(settings: &Settings) -> Result<(), Error> {
    let shared = Shared::new(settings.house_rules(), None, Metrics::new());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        let wire = Wire::console(tokio::io::join(tokio::io::stdin(), tokio::io::stdout()));
        let mut terminal = Terminal::new(wire, &Limits::NONE, None, &Shutdown::default());
        converse(&mut terminal, &shared, None).await;
        // If nobody reads the goodbye, nobody would read about that either.
        let _ = terminal.into_wire().send().await;
    });
    // A read of standard input cannot be cancelled, so do not wait for one.
    runtime.shutdown_background();
    Ok(())
}
