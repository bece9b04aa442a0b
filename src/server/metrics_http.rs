//! Serves `/metrics` over HTTP.

use std::sync::Arc;
use std::time::Duration;

use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use super::host::Host;
use super::listener::accept;

const MOST_CONNECTIONS: usize = 8;
const CONNECTION_WAIT: Duration = Duration::from_secs(5);
const MAX_REQUEST: usize = 16 << 10;

pub(super) async fn serve(host: Arc<Host>, listener: TcpListener) {
    let mut connections: Vec<JoinHandle<_>> = Vec::new();
    while let Some((stream, _)) = accept(&host, &listener).await {
        // The oldest makes way, so that idle connections cannot lock the scraper out.
        connections.retain(|connection| !connection.is_finished());
        if connections.len() == MOST_CONNECTIONS {
            let oldest = connections.remove(0);
            oldest.abort();
            let _ = oldest.await;
        }
        let host = Arc::clone(&host);
        let service = service_fn(move |request| std::future::ready(respond(&host, &request)));
        let connection = http1::Builder::new()
            .keep_alive(false)
            .half_close(true)
            .max_buf_size(MAX_REQUEST)
            .serve_connection(TokioIo::new(stream), service);
        connections.push(tokio::spawn(tokio::time::timeout(CONNECTION_WAIT, connection)));
    }
}

fn respond<B>(host: &Host, request: &Request<B>) -> hyper::http::Result<Response<String>> {
    if let Some(scores) = &host.house.scores {
        host.house.metrics.scores_unavailable.set((!scores.is_saving()).into());
    }
    let response = Response::builder();
    match (request.method(), request.uri().path()) {
        (&Method::GET | &Method::HEAD, "/metrics") => response
            .header(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
            .body(host.house.metrics.render()),
        _ => response.status(StatusCode::NOT_FOUND).body("Try GET /metrics\n".to_owned()),
    }
}
