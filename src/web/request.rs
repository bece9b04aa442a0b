//! Works out who sent a request and which host it was meant for, even through trusted proxies,
//! and reads its query.

use std::borrow::Cow;
use std::net::{IpAddr, SocketAddr};

use hyper::header::HOST;
use hyper::{HeaderMap, Request, Version};
use ipnet::IpNet;

use crate::limits::{canonical, is_proxy};
use crate::text::Class;
use crate::visit::Code;

pub(super) struct Sender<'a> {
    /// The browser's address. The port is 0 if a proxy passed on the address without it.
    pub(super) peer: SocketAddr,
    /// The host, and any port, that the browser asked for.
    pub(super) host: &'a str,
}

/// The `X-Forwarded-*` headers are believed only if `peer` is one of the trusted `proxies`.
pub(super) fn sender<'a>(
    headers: &'a HeaderMap,
    mut peer: SocketAddr,
    proxies: &[IpNet],
) -> Sender<'a> {
    let items = |name| items(headers, name);
    let forwarded_host = items("x-forwarded-host").next().filter(|_| is_proxy(proxies, peer.ip()));
    let host = forwarded_host.or_else(|| items(HOST.as_str()).next()).unwrap_or_default();

    // Each proxy appends the address that it got the request from. So read from the right, and stop
    // at the first address that is not a trusted proxy. The client could have forged any before it.
    let mut hops = items("x-forwarded-for").rev().map_while(address);
    while is_proxy(proxies, peer.ip())
        && let Some(hop) = hops.next()
    {
        peer = canonical(hop);
    }
    Sender { peer, host }
}

/// The items of a comma-separated header, in order, over all the lines with that name.
pub(super) fn items<'a>(
    headers: &'a HeaderMap,
    name: &str,
) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    // Split first and decode afterwards. Otherwise a client could send a byte that is not text, and
    // make the whole header unreadable, with the address that a proxy appended to it.
    let values = headers.get_all(name).into_iter();
    let items = values.flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    items.map(|item| str::from_utf8(item).unwrap_or_default().trim())
}

/// A request must have exactly one `Host` header. Only HTTP/1.0 may have none (RFC 9112, 3.2).
pub(super) fn has_one_host<B>(request: &Request<B>) -> bool {
    match request.headers().get_all(HOST).iter().count() {
        0 => request.version() < Version::HTTP_11,
        count => count == 1,
    }
}

/// Reads an item of `X-Forwarded-For`: an IP address, with or without a port.
fn address(text: &str) -> Option<SocketAddr> {
    let without_port = || text.trim_matches(['[', ']']).parse::<IpAddr>().map(|ip| (ip, 0).into());
    text.parse().or_else(|_| without_port()).ok()
}

/// Whether an `Origin` header names the same host and port as `host`. Either of them may leave out
/// the usual port of the origin's scheme: 80 for http, and 443 for https.
pub(super) fn is_same_site(origin: &str, host: &str) -> bool {
    let (usual_port, origin) = match origin.split_once("://") {
        Some(("http", origin)) => (":80", origin),
        Some(("https", origin)) => (":443", origin),
        _ => return false,
    };
    let [origin, host] = [origin, host].map(|it| it.strip_suffix(usual_port).unwrap_or(it));
    !host.is_empty() && origin.eq_ignore_ascii_case(host)
}

pub(super) fn parameter<'a>(query: &'a str, name: &str) -> Option<Cow<'a, str>> {
    form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value)
}

/// `/class` refuses a tag with a visit's code in it, so nobody could join such a class.
pub(super) fn class_tag(typed: &str) -> Option<Class> {
    Class::parse(typed).filter(|_| !Code::is_among_words(typed))
}
