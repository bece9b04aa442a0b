//! One connection's life, from its arrival to its close.

use std::io::Read;
use std::net::SocketAddr;
use std::sync::Arc;

use socket2::SockRef;
use tokio::net::TcpStream;
use tracing::{debug, warn};

use super::admission::Seat;
use super::proxy::{Opening, is_proxy, read_opening};
use super::{Refusal, Server, canonical};
use crate::dialogue::{GOODBYE, converse};
use crate::terminal::{Terminal, Wire};

/// Never waits, so that one connection cannot hold up the next.
pub(super) fn arrive(server: &Arc<Server>, stream: TcpStream, peer: SocketAddr) {
    let peer = canonical(peer);
    if is_proxy(&server.proxy_from, peer.ip()) {
        arrive_by_proxy(server, stream, peer);
    } else {
        admit(server, stream, peer, server.admission.seat());
    }
}

fn arrive_by_proxy(server: &Arc<Server>, mut stream: TcpStream, proxy: SocketAddr) {
    // Without a seat, the header is read at the door, so that the refusal names the real client.
    let seat = server.admission.seat();
    let place = seat.is_err().then(|| server.admission.place_at_the_door()).flatten();
    if seat.is_err() && place.is_none() {
        return turn_away(server, stream, proxy, Refusal::Full);
    }
    let shared = Arc::clone(server);
    server.tasks.spawn(async move {
        // A stopping server does not wait for the header, but goes straight to its goodbye.
        let opening = shared.shutdown.begun.run_until_cancelled(read_opening(&mut stream)).await;
        drop(place);
        match opening.unwrap_or(Opening::Header { client: None }) {
            Opening::Header { client } => admit(&shared, stream, client.unwrap_or(proxy), seat),
            Opening::Nothing => debug!(peer = %proxy, "left without a PROXY header"),
            Opening::Invalid => admit(&shared, stream, proxy, Err(Refusal::NoProxyHeader)),
        }
    });
}

fn admit(server: &Arc<Server>, stream: TcpStream, peer: SocketAddr, seat: Result<Seat, Refusal>) {
    let seat = match seat.and_then(|seat| seat.for_address(peer.ip())) {
        Ok(seat) => seat,
        Err(refusal) => return turn_away(server, stream, peer, refusal),
    };
    let mut terminal = Terminal::new(Wire::network(stream), &server.limits, &server.shutdown);
    let shared = Arc::clone(server);
    server.tasks.spawn(async move {
        converse(&mut terminal, &shared.house, Some(peer)).await;
        // Free the seat before the goodbye if possible, so that whoever reads it can come back.
        let place = shared.admission.place_at_the_door();
        if place.is_some() {
            drop(seat);
        }
        Box::pin(terminal.wire.close()).await;
    });
}

fn turn_away(server: &Server, stream: TcpStream, peer: SocketAddr, refusal: Refusal) {
    let reason = refusal.label();
    server.house.metrics.refusals.count(reason);
    if let Some(suppressed) = server.warnings.permit() {
        warn!(%peer, reason, suppressed, "refused");
    }
    // A new socket's buffer is empty, so this does not have to wait.
    let socket = SockRef::from(&stream);
    let _ = socket.send(format!("{}\r\n{GOODBYE}\r\n", refusal.explanation()).as_bytes());
    match server.admission.place_at_the_door() {
        Some(place) => {
            server.tasks.spawn(async move {
                Wire::network(stream).close().await;
                drop(place);
            });
        }
        // In a storm there is no room to linger. Taking what has come so far avoids most resets.
        None => drop((&*socket).read(&mut [0; 4096])),
    }
}
