//! Who a request is from, and which host it was meant for, where a trusted proxy stands between.

use std::net::{IpAddr, SocketAddr};

use hyper::HeaderMap;
use hyper::header::HOST;
use ipnet::IpNet;

use crate::server::address::{canonical, is_proxy};

pub(super) struct Client<'a> {
    /// Its port is 0 if a proxy does not tell.
    pub(super) peer: SocketAddr,
    /// As the browser named it.
    pub(super) host: &'a str,
}

pub(super) fn client<'a>(
    headers: &'a HeaderMap,
    mut peer: SocketAddr,
    proxies: &[IpNet],
) -> Client<'a> {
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
    Client { peer, host }
}

fn address(text: &str) -> Option<SocketAddr> {
    let without_port = || text.trim_matches(['[', ']']).parse::<IpAddr>().map(|ip| (ip, 0).into());
    text.parse().or_else(|_| without_port()).ok()
}
