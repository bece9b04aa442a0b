//! A failure that no client can cause, and so no test of the binary can see.

use tracing::{Event, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::*;
use crate::game::{Opponent, Variant};
use crate::shared::DialogueSettings;
use crate::telemetry::Metrics;
use crate::visit::Preferences;

/// Stands in for a bug in the accept loop, which is where a refused peer is logged.
struct PanicOnRefusal;

impl<S: Subscriber> Layer<S> for PanicOnRefusal {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        assert!(event.fields().all(|field| field.name() != "peer"), "a bug");
    }
}

#[tokio::test]
async fn a_panic_in_one_accept_loop_closes_every_port_and_gives_exit_code_1() {
    let _log =
        tracing::subscriber::set_default(tracing_subscriber::registry().with(PanicOnRefusal));
    let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
    let listeners = Listeners::bind(&[any_port, any_port], 0, None, None).unwrap();
    let _refused = TcpStream::connect(listeners.game[0].local_addr().unwrap()).await.unwrap();
    let refusing_everyone = Config {
        max_sessions: 0,
        max_sessions_per_ip: 0,
        proxy_from: Vec::new(),
        web_proxy_from: Vec::new(),
        limits: Limits::NONE,
    };
    let settings = DialogueSettings {
        preferences: Preferences::new(Variant::Classic, Opponent::Random),
        first_seed: None,
        shutdown_grace: Duration::ZERO,
        welcome: Vec::new(),
    };
    let shared = Shared::new(settings, None, Metrics::new());

    let serving = run(listeners, StopSignals::install().unwrap(), refusing_everyone, shared);
    let stopped = timeout(Duration::from_secs(60), serving).await.unwrap().unwrap();
    assert_eq!(stopped.exit_code(), 1);
}
