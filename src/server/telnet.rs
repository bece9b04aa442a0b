//! The game's port: plain TCP, perhaps behind a balancer.

use std::io::Read;
use std::net::SocketAddr;
use std::sync::Arc;

use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tracing::debug;

use super::address::is_proxy;
use super::host::Host;
use super::listener::{accept, leftovers};
use super::proxy::{Opening, read_opening};
use super::refusal::Refusal;
use super::transport::Transport;
use crate::terminal::Wire;

impl Transport for TcpStream {
    const VIA: &'static str = "tcp";

    fn into_wire(self) -> Wire<Self> {
        Wire::network(self)
    }

    fn dismiss(self, text: &str) {
        // A new socket's buffer is empty, so the text fits.
        let socket = SockRef::from(&self);
        let _ = socket.send(text.as_bytes());
        // Taking what has come so far avoids most resets.
        let _ = (&*socket).read(&mut [0; 4096]);
    }
}

/// Hands on every connection until the server stops, then closes the port.
pub(super) async fn welcome_all(host: Arc<Host>, listener: TcpListener) {
    while let Some((stream, peer)) = accept(&host, &listener).await {
        arrive(&host, stream, peer);
    }
    // Closing would reset those whom the kernel has let in already. They are owed a goodbye.
    for (stream, peer) in leftovers(listener) {
        arrive(&host, stream, peer);
    }
}

fn arrive(host: &Arc<Host>, stream: TcpStream, peer: SocketAddr) {
    if is_proxy(&host.config.proxy_from, peer.ip()) {
        arrive_by_proxy(host, stream, peer);
    } else {
        host.admit(stream, peer, host.admission.seat());
    }
}

fn arrive_by_proxy(host: &Arc<Host>, mut stream: TcpStream, proxy: SocketAddr) {
    // Without a seat, the header is read at the door, so that the refusal names the real client.
    let seat = host.admission.seat();
    let place = seat.is_err().then(|| host.admission.place_at_the_door()).flatten();
    if seat.is_err() && place.is_none() {
        return host.admit(stream, proxy, seat);
    }
    let shared = Arc::clone(host);
    host.tasks.spawn(async move {
        // A stopping server does not wait for the header, but goes straight to its goodbye.
        let opening = shared.shutdown.begun.run_until_cancelled(read_opening(&mut stream)).await;
        drop(place);
        match opening.unwrap_or(Opening::Header { client: None }) {
            Opening::Header { client } => shared.admit(stream, client.unwrap_or(proxy), seat),
            Opening::Nothing => debug!(peer = %proxy, "left without a PROXY header"),
            Opening::Invalid => shared.admit(stream, proxy, Err(Refusal::NoProxyHeader)),
        }
    });
}
