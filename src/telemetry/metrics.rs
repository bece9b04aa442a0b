//! The Prometheus metrics.

use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

/// A set of counters that differ in one label, such as `reason`. The label's values are `'static`,
/// so a player's text can never create a new series.
pub(crate) struct Labelled {
    label: &'static str,
    counters: Family<[(&'static str, &'static str); 1], Counter>,
}

impl Labelled {
    fn new(label: &'static str) -> Self {
        Self { label, counters: Family::default() }
    }

    /// Starts each series at zero, so that `rate()` sees its first event.
    pub(crate) fn declare(&self, values: impl IntoIterator<Item = &'static str>) {
        for value in values {
            self.counters.get_or_create(&[(self.label, value)]).inc_by(0);
        }
    }

    pub(crate) fn count(&self, value: &'static str) {
        self.counters.get_or_create(&[(self.label, value)]).inc();
    }
}

pub(crate) struct Metrics {
    pub(crate) active_sessions: Gauge,
    pub(crate) sessions: Counter,
    pub(crate) refusals: Labelled,
    pub(crate) endings: Labelled,
    pub(crate) games: Labelled,
    pub(crate) moves: Counter,
    pub(crate) slowed: Counter,
    pub(crate) scores_unavailable: Gauge,
    pub(super) dropped_log_lines: Counter,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            active_sessions: Gauge::default(),
            sessions: Counter::default(),
            refusals: Labelled::new("reason"),
            endings: Labelled::new("reason"),
            games: Labelled::new("winner"),
            moves: Counter::default(),
            slowed: Counter::default(),
            scores_unavailable: Gauge::default(),
            dropped_log_lines: Counter::default(),
        }
    }

    /// The current values, in Prometheus's text format.
    pub(crate) fn render(&self) -> String {
        let mut all = Registry::with_prefix("nimatron");
        all.register("sessions_active", "Sessions open now", self.active_sessions.clone());
        all.register("sessions", "Sessions begun", self.sessions.clone());
        all.register("refusals", "Connections turned away", self.refusals.counters.clone());
        all.register("endings", "Sessions ended", self.endings.counters.clone());
        all.register("games", "Games finished", self.games.counters.clone());
        all.register(
            "slowed",
            "Lines, names and requests that waited for their address's budget",
            self.slowed.clone(),
        );
        all.register("moves", "Takes, by either player", self.moves.clone());
        all.register(
            "scores_unavailable",
            "1 while scores are not being saved",
            self.scores_unavailable.clone(),
        );
        all.register("log_lines_dropped", "Log lines lost", self.dropped_log_lines.clone());
        let mut text = String::new();
        // Writing to memory cannot fail.
        let _ = prometheus_text::encode(&mut text, &all);
        text
    }
}
