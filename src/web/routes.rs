//! The response for each path. Only playing, and the teacher's corrections, change stored data.

use std::net::SocketAddr;
use std::sync::OnceLock;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{
    ALLOW, CACHE_CONTROL, CONTENT_SECURITY_POLICY, HeaderName, HeaderValue, LOCATION, ORIGIN,
    REFERRER_POLICY, SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION, UPGRADE,
    X_CONTENT_TYPE_OPTIONS,
};
use hyper::{Request, StatusCode};
use ipnet::IpNet;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tracing::warn;

use super::http::{Reply, answer, failure};
use super::marks::{self, Form};
use super::qr_code::qr_code;
use super::request::{Sender, has_one_host, is_same_site, items, sender};
use super::websocket::WebSocket;
use super::{corrections, pages, projector};
use crate::limits::{Budgets, Warnings};
use crate::shared::Shared;
use crate::terminal::{Style, linger};

/// The `reason` for a WebSocket that another site's page asks for.
const FOREIGN_ORIGIN: &str = "origin";
/// The `reason` for a request to `/ws` with no upgrade headers, as happens behind a proxy that does
/// not pass them on.
const NO_UPGRADE: &str = "upgrade";
pub(crate) const REFUSALS: [&str; 2] = [FOREIGN_ORIGIN, NO_UPGRADE];
/// With this subprotocol, a socket carries the page's messages in place of plain text.
const PAGE_PROTOCOL: &str = "nimatron.page";
/// The most characters of a header that are logged.
const MOST_LOGGED: usize = 100;
const LONGEST_SLOWING: Duration = Duration::from_secs(1);

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; connect-src 'self'";
const DEFAULT_HEADERS: [(HeaderName, &str); 3] = [
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "no-referrer"),
    // Only the pages' files may be kept, and `pages.rs` says so for them.
    (CACHE_CONTROL, "no-store"),
];

/// The parts of the server that the web port uses.
pub(crate) struct Site<'a> {
    pub(crate) shared: &'a Shared,
    pub(crate) budgets: &'a Budgets,
    pub(crate) warnings: &'a Warnings,
    pub(crate) proxies: &'a [IpNet],
}

impl Site<'_> {
    /// Answers one request. If that opens a WebSocket, gives it with the player's address.
    pub(crate) async fn serve(
        &self,
        mut stream: TcpStream,
        peer: SocketAddr,
    ) -> Option<(Box<WebSocket<TcpStream>>, SocketAddr)> {
        let upgraded = &OnceLock::new();
        let unread = answer(&mut stream, |request| async move {
            let (head, body) = request.into_parts();
            let request = Request::from_parts(head, ());
            let sender = sender(request.headers(), peer, self.proxies);
            // Like the introduction over TCP, a socket never waits for its address's budget.
            let reply = match request.uri().path() {
                _ if !has_one_host(&request) => {
                    failure(StatusCode::BAD_REQUEST, "Send one Host header.")
                }
                "/ws" => self.handshake(&request, &sender),
                _ => return self.route(&request, body, &sender).await,
            };
            if reply.status() == StatusCode::SWITCHING_PROTOCOLS {
                let is_page = reply.headers().contains_key(SEC_WEBSOCKET_PROTOCOL);
                let _ =
                    upgraded.set((sender.peer, if is_page { Style::Page } else { Style::Network }));
            } else {
                // Otherwise a flood of bad requests would be answered as fast as it came.
                self.draw_on_budget(&sender, 1).await;
            }
            reply
        })
        .await;
        let Some((unread, &(player, style))) = unread.zip(upgraded.get()) else {
            linger(&mut stream).await;
            return None;
        };
        Some((WebSocket::new(stream, unread, style).await, player))
    }

    async fn route(&self, request: &Request<()>, body: Incoming, sender: &Sender<'_>) -> Reply {
        let path = request.uri().path();
        let query = request.uri().query().unwrap_or_default();
        let lines = match path {
            "/qr.svg" => 50,
            "/board.json" | "/marks.json" | "/marks.csv" | "/term.csv" => 4,
            "/classes.json" | "/correct" => 4,
            _ => 1,
        };
        let paid = self.draw_on_budget(sender, lines).await;
        let marks = |form| marks::serve(self.shared, form, query, request.headers());
        let methods = if path == "/correct" { "POST" } else { "GET, HEAD" };
        let mut reply = match path {
            _ if !methods.split(", ").any(|method| method == request.method().as_str()) => {
                let advice = format!("This address takes only {methods}.");
                let mut reply = failure(StatusCode::METHOD_NOT_ALLOWED, &advice);
                reply.headers_mut().insert(ALLOW, HeaderValue::from_static(methods));
                reply
            }
            // A file costs next to nothing, and the sender's classmates may need it.
            _ if !paid && lines > 1 => {
                failure(StatusCode::TOO_MANY_REQUESTS, "Please ask less often.")
            }
            "/index.html" => redirect("./", query),
            "/board/" => redirect("../board", query),
            "/board.json" => projector::standing(self.shared, query).await,
            "/marks.json" => marks(Form::Everyone).await,
            "/marks.csv" => marks(Form::Entries).await,
            "/term.csv" => marks(Form::Term).await,
            "/classes.json" => marks::classes(self.shared, request.headers()).await,
            "/correct" => {
                corrections::serve(self.shared, request.headers(), body, sender.peer).await
            }
            "/qr.svg" => qr_code(query),
            _ => pages::serve(path, request.headers()).unwrap_or_else(|| {
                failure(StatusCode::NOT_FOUND, "There is nothing here. Try / or /board.")
            }),
        };
        for (name, value) in DEFAULT_HEADERS {
            reply.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
        }
        reply.headers_mut().insert(CONTENT_SECURITY_POLICY, policy(sender.host));
        reply
    }

    /// Takes `lines` from the budget of the sender's address, waiting up to a second for them.
    /// False if the budget did not allow it in time.
    async fn draw_on_budget(&self, sender: &Sender<'_>, lines: u32) -> bool {
        let Some(budget) = self.budgets.of(sender.peer.ip()) else { return true };
        let now = Instant::now();
        let latest = now + LONGEST_SLOWING;
        let due = budget.lines(lines, now, latest);
        if due != Some(now) {
            sleep_until(due.unwrap_or(latest)).await;
        }
        due.is_some()
    }

    /// Answers the request that opens a WebSocket (RFC 6455).
    fn handshake(&self, request: &Request<()>, sender: &Sender) -> Reply {
        // A script sends no origin. A browser always does, so another site's page cannot play here.
        let origin =
            request.headers().get(ORIGIN).map(|origin| origin.to_str().unwrap_or_default());
        if let Some(origin) = origin.filter(|origin| !is_same_site(origin, sender.host)) {
            self.shared.metrics.refusals.count(FOREIGN_ORIGIN);
            if let Some(suppressed) = self.warnings.permit() {
                let [origin, host] =
                    [origin, sender.host].map(|text| format!("{text:.MOST_LOGGED$}"));
                warn!(target: "nimatron::server", peer = %sender.peer, reason = FOREIGN_ORIGIN, suppressed, origin, host, "refused");
            }
            return failure(StatusCode::FORBIDDEN, "The page's origin is not this host and port.");
        }
        let Ok(mut reply) = create_response_with_body(request, String::new) else {
            self.shared.metrics.refusals.count(NO_UPGRADE);
            if let Some(suppressed) = self.warnings.permit() {
                warn!(target: "nimatron::server", peer = %sender.peer, reason = NO_UPGRADE, suppressed, "refused");
            }
            let mut reply =
                failure(StatusCode::UPGRADE_REQUIRED, "This address takes a WebSocket.");
            reply.headers_mut().insert(UPGRADE, HeaderValue::from_static("websocket"));
            reply.headers_mut().insert(SEC_WEBSOCKET_VERSION, HeaderValue::from_static("13"));
            return reply;
        };
        if items(request.headers(), SEC_WEBSOCKET_PROTOCOL.as_str()).any(|it| it == PAGE_PROTOCOL) {
            reply
                .headers_mut()
                .insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(PAGE_PROTOCOL));
        }
        reply
    }
}

/// The Content-Security-Policy. It names the host, because in Safari 15 `'self'` does not cover a
/// WebSocket.
fn policy(host: &str) -> HeaderValue {
    // Nothing else may stand in a policy's host, not even an IPv6 address.
    let plain = |c: char| c.is_ascii_alphanumeric() || ".-:".contains(c);
    let named = (!host.is_empty() && host.chars().all(plain))
        .then(|| format!("{POLICY} ws://{host} wss://{host}"));
    named.and_then(|policy| policy.try_into().ok()).unwrap_or(HeaderValue::from_static(POLICY))
}

/// `to` is relative, so that it holds under a sub-path.
fn redirect(to: &str, query: &str) -> Reply {
    let mut reply = failure(StatusCode::FOUND, "It is at another address.");
    let location = if query.is_empty() { to.to_owned() } else { format!("{to}?{query}") };
    reply.headers_mut().extend(location.try_into().ok().map(|location| (LOCATION, location)));
    reply
}
