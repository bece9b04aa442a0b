//! Connects `tracing` to the formatter and the writer.

use std::cell::RefCell;
use std::env;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::sync::Arc;

use tracing::{Event, Level, Subscriber, error, warn};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use super::format::{Line, LogFormat, Style};
use super::metrics::Metrics;
use super::writer::Writer;

/// Sends events to standard output, filtered by `RUST_LOG`. Close the writer before exiting.
pub(crate) fn start_log(format: LogFormat, metrics: &Metrics) -> io::Result<Arc<Writer>> {
    // Not `Stdout` itself, whose line buffer hides how much was written.
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let color = output.is_terminal() && env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    let style = Style { format, color };
    let writer = Writer::start(output, style, metrics.dropped_log_lines.clone())?;

    let directives = env::var("RUST_LOG").unwrap_or_default().replace(' ', "");
    let directives = Some(directives.trim_matches(',')).filter(|text| !text.is_empty());
    let filter = directives.unwrap_or("info").parse::<Targets>();
    let fallback = Targets::new().with_default(Level::INFO);
    tracing_subscriber::registry()
        .with(Lines { style, writer: Arc::clone(&writer) })
        .with(filter.as_ref().cloned().unwrap_or(fallback))
        .try_init()
        .map_err(io::Error::other)?;
    if let Err(error) = filter {
        warn!(%error, "RUST_LOG is ignored");
    }

    // The default hook writes to standard error, where a stuck reader would block a worker.
    std::panic::set_hook(Box::new(|panic| error!(error = %panic, "panic")));
    Ok(writer)
}

struct Lines {
    style: Style,
    writer: Arc<Writer>,
}

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
        // Taken rather than borrowed, so that a panic while formatting can be logged too.
        let mut bytes = BUFFER.take();
        let mut line = Line::begin(&mut bytes, self.style, *event.metadata().level());
        event.record(&mut line);
        line.end();
        self.writer.push(&bytes);
        bytes.clear();
        BUFFER.set(bytes);
    }
}
