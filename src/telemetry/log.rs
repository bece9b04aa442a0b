//! Connects `tracing` to the formatter and the writer, through the filter in `RUST_LOG`.

use std::cell::RefCell;
use std::env;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use tracing::{Event, Level, Subscriber, error, warn};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use super::format::{Line, LogFormat, Style};
use super::metrics::Metrics;
use super::writer::Writer;

/// The target of a panic's event, which no filter drops.
const PANIC: &str = "panic";

/// What `RUST_LOG` can name. An event whose code lies in another module sets one of these as its target.
const MODULES: [&str; 6] = ["cli", "dialogue", "scores", "server", "telemetry", "terminal"];

/// Sends events to standard output, filtered by `RUST_LOG`. Close the writer before exiting.
pub(crate) fn start_log(format: LogFormat, metrics: &Metrics) -> io::Result<Arc<Writer>> {
    // Not `Stdout` itself, whose line buffer hides how much was written.
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let color = output.is_terminal() && env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    let style = Style { format, color, journal: is_the_journal(&output) };
    let writer = Writer::start(output, style, metrics.dropped_log_lines.clone())?;

    let (filter, ignored) =
        parse_filter(&env::var_os("RUST_LOG").unwrap_or_default().to_string_lossy());
    tracing_subscriber::registry()
        .with(Lines { style, writer: Arc::clone(&writer) })
        .with(filter)
        .try_init()
        .map_err(io::Error::other)?;
    if let Some(error) = ignored {
        warn!(%error, "RUST_LOG is ignored");
    }

    // The default hook writes to standard error, where a stuck reader would block a worker.
    std::panic::set_hook(Box::new(|panic| error!(target: PANIC, error = %panic, "panic")));
    Ok(writer)
}

/// The variable alone proves nothing: a program that systemd started passes it on to its children.
fn is_the_journal(output: &File) -> bool {
    let (Ok(stream), Ok(file)) = (env::var("JOURNAL_STREAM"), output.metadata()) else {
        return false;
    };
    stream == format!("{}:{}", file.dev(), file.ino())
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

/// The filter, and why `value` has been ignored, if it has. A slip must not silence the log.
fn parse_filter(value: &str) -> (Targets, Option<String>) {
    let is_ours = |target: &str| match target.split("::").collect::<Vec<_>>()[..] {
        ["nimatron"] => true,
        ["nimatron", module, ..] => MODULES.contains(&module),
        _ => false,
    };
    let directives = value.replace(' ', "");
    let directives: Vec<_> = directives.split(',').filter(|it| !it.is_empty()).collect();
    let parsed = match directives.join(",").parse::<Targets>() {
        _ if directives.is_empty() => Err(None),
        Ok(filter)
            if filter.default_level().is_some()
                || filter.iter().any(|(target, _)| is_ours(target)) =>
        {
            Ok(filter)
        }
        Ok(_) => Err(Some(format!("`{value}` names no level and no module of Nimatron"))),
        Err(error) => Err(Some(error.to_string())),
    };
    let filter = parsed.clone().unwrap_or_else(|_| Targets::new().with_default(Level::INFO));
    (filter.with_target(PANIC, Level::ERROR), parsed.err().flatten())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_passes_every_filter() {
        for value in ["", "off", "panic=off,off", "nimatron::server=info", "nonsense"] {
            assert!(parse_filter(value).0.would_enable(PANIC, &Level::ERROR), "{value}");
        }
    }
}
