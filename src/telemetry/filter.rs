//! Reads `RUST_LOG`, in such a way that a slip cannot silence the log.

use tracing::Level;
use tracing_subscriber::filter::Targets;

/// The target of a panic's event, which no filter drops.
pub(super) const PANIC: &str = "panic";

/// Those that log.
const MODULES: [&str; 6] = ["cli", "dialogue", "scores", "server", "telemetry", "terminal"];

/// The filter, and why `value` has been ignored, if it has.
pub(super) fn parse(value: &str) -> (Targets, Option<String>) {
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
            assert!(parse(value).0.would_enable(PANIC, &Level::ERROR), "{value}");
        }
    }
}
