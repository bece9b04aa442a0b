//! Who a request is from, and which host it was meant for, where a trusted proxy stands between.

use std::net::{IpAddr, SocketAddr};

use hyper::header::HOST;
use hyper::{HeaderMap, Request, Version};
use ipnet::IpNet;

use crate::limits::{canonical, is_proxy};

pub(super) struct Sender<'a> {
    /// Its port is 0 if a proxy does not tell.
    pub(super) peer: SocketAddr,
    /// As the browser named it.
    pub(super) host: &'a str,
}

pub(super) fn sender<'a>(
    headers: &'a HeaderMap,
    mut peer: SocketAddr,
    proxies: &[IpNet],
) -> Sender<'a> {
    let items = |name| items(headers, name);
    let forwarded_host = items("x-forwarded-host").next().filter(|_| is_proxy(proxies, peer.ip()));
    let host = forwarded_host.or_else(|| items(HOST.as_str()).next()).unwrap_or_default();

    // Each proxy appends its own peer. Anything to the left of the first stranger is hearsay.
    let mut hops = items("x-forwarded-for").rev().map_while(address);
    while is_proxy(proxies, peer.ip())
        && let Some(hop) = hops.next()
    {
        peer = canonical(hop);
    }
    Sender { peer, host }
}

/// The parts of a header that is a list.
pub(super) fn items<'a>(
    headers: &'a HeaderMap,
    name: &str,
) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    // As bytes, so that what a client puts at the start cannot spoil what a proxy appends.
    let values = headers.get_all(name).into_iter();
    let items = values.flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    items.map(|item| str::from_utf8(item).unwrap_or_default().trim())
}

/// Only HTTP/1.0 may leave it out (RFC 9112, 3.2).
pub(super) fn has_one_host<B>(request: &Request<B>) -> bool {
    match request.headers().get_all(HOST).iter().count() {
        0 => request.version() < Version::HTTP_11,
        count => count == 1,
    }
}

fn address(text: &str) -> Option<SocketAddr> {
    let without_port = || text.trim_matches(['[', ']']).parse::<IpAddr>().map(|ip| (ip, 0).into());
    text.parse().or_else(|_| without_port()).ok()
}

/// Either may leave out the port that is usual for the origin's scheme.
pub(super) fn is_same_site(origin: &str, host: &str) -> bool {
    let (usual_port, origin) = match origin.split_once("://") {
        Some(("http", origin)) => (":80", origin),
        Some(("https", origin)) => (":443", origin),
        _ => return false,
    };
    let [origin, host] = [origin, host].map(|it| it.strip_suffix(usual_port).unwrap_or(it));
    !host.is_empty() && origin.eq_ignore_ascii_case(host)
}
