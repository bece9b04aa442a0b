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

/// The modules that `RUST_LOG` can name. Code in any other module gives one of these as the `target`
/// of its events, so that operators' filters keep working when code moves.
const MODULES: [&str; 6] = ["cli", "dialogue", "scores", "server", "telemetry", "terminal"];

/// Sends events to standard output, filtered by `RUST_LOG`. Close the writer before exiting.
///
/// `log_first_event` runs as soon as the log works, before any warning about the log itself.
pub(crate) fn start_log(
    format: LogFormat,
    metrics: &Metrics,
    log_first_event: impl FnOnce(),
) -> io::Result<Arc<Writer>> {
    // The writer must know how many bytes really went out, to count lost lines. `Stdout` has a
    // buffer that hides that, so write to a copy of its descriptor.
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let color = output.is_terminal() && env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    let style = Style { format, color, journal: is_the_journal(&output) };
    let writer = Writer::start(output, style, metrics.dropped_log_lines.clone())?;

    let rust_log = env::var_os("RUST_LOG").unwrap_or_default();
    let (filter, ignored) = parse_filter(&rust_log.to_string_lossy());
    tracing_subscriber::registry()
        .with(Lines { style, writer: Arc::clone(&writer) })
        .with(filter)
        .try_init()
        .map_err(io::Error::other)?;
    log_first_event();
    if let Some(error) = ignored {
        warn!(%error, "RUST_LOG is ignored");
    }

    // Send panics to the log. The default hook writes to standard error, and if nobody is reading
    // that, the write would block a thread that serves other players.
    std::panic::set_hook(Box::new(|panic| error!(target: PANIC, error = %panic, "panic")));
    Ok(writer)
}

/// Whether `output` goes to the systemd journal.
///
/// It is not enough that `JOURNAL_STREAM` is set, because a child inherits the variable even when
/// its output goes elsewhere. So compare the device and inode that it names with the output's.
fn is_the_journal(output: &File) -> bool {
    let Ok(stream) = env::var("JOURNAL_STREAM") else { return false };
    let Ok(file) = output.metadata() else { return false };
    stream == format!("{}:{}", file.dev(), file.ino())
}

struct Lines {
    style: Style,
    writer: Arc<Writer>,
}

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
        // A panic while formatting is logged through this same function. If the buffer were still
        // borrowed then, that would panic again, so take it out and put it back afterwards.
        let mut bytes = BUFFER.take();
        let mut line = Line::begin(&mut bytes, self.style, *event.metadata().level());
        event.record(&mut line);
        line.end();
        self.writer.push(&bytes);
        bytes.clear();
        BUFFER.set(bytes);
    }
}

/// Turns the value of `RUST_LOG` into a filter.
///
/// A typing mistake must not silence the log. So a value that makes no sense gives the default
/// filter, together with the reason why the value was ignored.
fn parse_filter(value: &str) -> (Targets, Option<String>) {
    let is_ours = |target: &str| match target.split("::").collect::<Vec<_>>()[..] {
        ["nimatron"] => true,
        ["nimatron", module, ..] => MODULES.contains(&module),
        _ => false,
    };
    let directives = value.replace(' ', "");
    let directives: Vec<_> = directives.split(',').filter(|it| !it.is_empty()).collect();
    // `Err(None)` means that the value is empty, which deserves no warning.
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
