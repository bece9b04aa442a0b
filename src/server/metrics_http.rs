//! Serves `/metrics` over HTTP.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use hyper::{Method, Request, StatusCode};
use tokio::net::TcpListener;

use super::host::Host;
use super::listener::accept;
use super::lobby::Lobby;
use crate::dialogue::Shared;
use crate::web::http::{Reply, answer, failure, reply};

const MOST_CONNECTIONS: usize = 8;
const CONNECTION_WAIT: Duration = Duration::from_secs(5);

pub(super) async fn serve(host: Arc<Host>, listener: TcpListener) {
    let mut lobby = Lobby::new(MOST_CONNECTIONS, MOST_CONNECTIONS, CONNECTION_WAIT);
    while let Some((mut stream, _)) = accept(&host, &listener).await {
        let host = Arc::clone(&host);
        let scrape = async move {
            answer(&mut stream, |request| ready(respond(&host.shared, &request))).await;
        };
        lobby.enter(None, scrape).await;
    }
}

fn respond<B>(shared: &Shared, request: &Request<B>) -> Reply {
    if !matches!(
        (request.method(), request.uri().path()),
        (&Method::GET | &Method::HEAD, "/metrics")
    ) {
        return failure(StatusCode::NOT_FOUND, "Try GET /metrics");
    }
    if let Some(scores) = &shared.scores {
        shared.metrics.scores_unavailable.set((!scores.is_saving()).into());
    }
    reply("text/plain; version=0.0.4; charset=utf-8", shared.metrics.render())
}
