//! Who a request is from, and which host it was meant for, where a trusted proxy stands between.

use std::net::{IpAddr, SocketAddr};

use hyper::HeaderMap;
use hyper::header::HOST;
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
    // As bytes, so that what a client puts at the start cannot spoil what the proxy appends.
    let items = |name| {
        let items = headers
            .get_all(name)
            .iter()
            .flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
        items.map(|item| str::from_utf8(item).unwrap_or_default().trim())
    };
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
