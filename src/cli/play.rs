//! `nimatron play`: the same dialogue, on the console.

use super::{Error, Settings};
use crate::dialogue::{House, converse};
use crate::terminal::{Limits, Shutdown, Terminal, Wire};

pub(super) fn run(settings: &Settings) -> Result<(), Error> {
    let house = House::new(settings.opponent, settings.seed);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        let wire = Wire::console(tokio::io::join(tokio::io::stdin(), tokio::io::stdout()));
        let mut terminal = Terminal::new(wire, &Limits::NONE, &Shutdown::default());
        converse(&mut terminal, &house, None).await;
        // If nobody reads the goodbye, nobody would read about that either.
        let _ = terminal.wire.send().await;
    });
    // A read of standard input cannot be cancelled, so do not wait for one.
    runtime.shutdown_background();
    Ok(())
}
