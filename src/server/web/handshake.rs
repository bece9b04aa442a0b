//! The request that opens a WebSocket (RFC 6455).

use hyper::header::{HeaderValue, ORIGIN, SEC_WEBSOCKET_VERSION, UPGRADE};
use hyper::{Request, StatusCode};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tracing::warn;

use super::forwarded::Client;
use crate::server::host::Host;
use crate::server::refusal::FOREIGN_ORIGIN;
use crate::web::http::{Reply, failure};

/// Of a header's text in the log.
const MOST_LOGGED: usize = 100;

pub(super) fn respond(host: &Host, request: &Request<()>, client: &Client) -> Reply {
    // A script sends no origin. A browser always does, so another site's page cannot play here.
    let origin = request.headers().get(ORIGIN).map(|origin| origin.to_str().unwrap_or_default());
    if let Some(origin) = origin.filter(|origin| !is_same_site(origin, client.host)) {
        host.shared.metrics.refusals.count(FOREIGN_ORIGIN);
        if let Some(suppressed) = host.warnings.permit() {
            let [origin, host] = [origin, client.host].map(|text| format!("{text:.MOST_LOGGED$}"));
            warn!(peer = %client.peer, reason = FOREIGN_ORIGIN, suppressed, origin, host, "refused");
        }
        return failure(StatusCode::FORBIDDEN, "The page's origin is not this host and port.");
    }
    create_response_with_body(request, String::new).unwrap_or_else(|_| {
        let mut reply = failure(StatusCode::UPGRADE_REQUIRED, "This address takes a WebSocket.");
        reply.headers_mut().insert(UPGRADE, HeaderValue::from_static("websocket"));
        reply.headers_mut().insert(SEC_WEBSOCKET_VERSION, HeaderValue::from_static("13"));
        reply
    })
}

/// Either may leave out the port that is usual for the origin's scheme.
fn is_same_site(origin: &str, host: &str) -> bool {
    let (usual_port, origin) = match origin.split_once("://") {
        Some(("http", origin)) => (":80", origin),
        Some(("https", origin)) => (":443", origin),
        _ => return false,
    };
    let [origin, host] = [origin, host].map(|it| it.strip_suffix(usual_port).unwrap_or(it));
    !host.is_empty() && origin.eq_ignore_ascii_case(host)
}
