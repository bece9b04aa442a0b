//! What each address on the web port gives. None of them changes anything that is stored.

use std::time::Duration;

use hyper::header::{
    ALLOW, CACHE_CONTROL, CONTENT_SECURITY_POLICY, HeaderName, HeaderValue, REFERRER_POLICY,
    X_CONTENT_TYPE_OPTIONS,
};
use hyper::{Method, Request, StatusCode};
use tokio::time::{Instant, sleep_until};

use super::forwarded::Client;
use super::handshake;
use crate::server::host::Host;
use crate::web::http::{Reply, failure, reply};
use crate::web::{board, pages};

const LONGEST_SLOWING: Duration = Duration::from_secs(1);

const HEADERS: [(HeaderName, &str); 4] = [
    (
        CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "no-referrer"),
    (CACHE_CONTROL, "no-cache"),
];

pub(super) async fn respond(host: &Host, request: &Request<()>, client: &Client<'_>) -> Reply {
    let (path, query) = (request.uri().path(), request.uri().query().unwrap_or_default());
    // Like the introduction over TCP, this never waits.
    if path == "/ws" {
        return handshake::respond(host, request, client);
    }
    let lines = match path {
        "/qr.svg" => 50,
        "/board.json" => 4,
        _ => 1,
    };
    let paid = draw_on_budget(host, client, lines).await;
    let mut reply = match path {
        _ if !matches!(*request.method(), Method::GET | Method::HEAD) => {
            let mut reply = failure(StatusCode::METHOD_NOT_ALLOWED, "Only GET and HEAD work here.");
            reply.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
            reply
        }
        // A file costs next to nothing, and the sender's classmates may need it.
        _ if !paid && lines > 1 => failure(StatusCode::TOO_MANY_REQUESTS, "Please ask less often."),
        "/board.json" => board::standing(&host.shared, query).await,
        "/qr.svg" => board::qr_code(query),
        _ => match pages::find(path) {
            Some((content_type, body)) => reply(content_type, body),
            None => failure(StatusCode::NOT_FOUND, "There is nothing here. Try / or /board."),
        },
    };
    reply
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    reply
}

/// Waits for the address to have this many lines, and tells whether it did in time.
async fn draw_on_budget(host: &Host, client: &Client<'_>, lines: u32) -> bool {
    let Some(budget) = host.budgets.of(client.peer.ip()) else { return true };
    let now = Instant::now();
    let latest = now + LONGEST_SLOWING;
    let due = (0..lines).try_fold(now, |_, _| budget.line(now, latest));
    if due != Some(now) {
        sleep_until(due.unwrap_or(latest)).await;
    }
    due.is_some()
}
