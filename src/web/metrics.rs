//! Serves `/metrics` to Prometheus, on a port of its own.

use std::future::ready;

use hyper::{Method, Request, StatusCode};
use tokio::net::TcpStream;

use super::http::{Reply, answer, failure, reply};
use crate::shared::Shared;

/// Answers one request.
pub(crate) async fn metrics(shared: &Shared, mut stream: TcpStream) {
    answer(&mut stream, |request| ready(scrape(shared, &request))).await;
}

fn scrape<B>(shared: &Shared, request: &Request<B>) -> Reply {
    if !matches!(
        (request.method(), request.uri().path()),
        (&Method::GET | &Method::HEAD, "/metrics")
    ) {
        return failure(StatusCode::NOT_FOUND, "Try GET /metrics");
    }
    if let Some(store) = &shared.store {
        shared.metrics.scores_unavailable.set((!store.is_saving()).into());
    }
    reply("text/plain; version=0.0.4; charset=utf-8", shared.metrics.render())
}
