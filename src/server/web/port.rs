//! A web connection's life: one request, which may make it a session.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::StatusCode;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};

use super::forwarded::client;
use super::routes::respond;
use super::socket::Socket;
use crate::server::address::{is_proxy, network};
use crate::server::host::Host;
use crate::server::listener::accept;
use crate::server::lobby::Lobby;
use crate::terminal::linger;
use crate::web::http::answer;

/// Room for a class of 256, whose browsers each open six connections and a socket.
const MOST_FROM_ONE_NETWORK: usize = 2048;
const REQUEST_WAIT: Duration = Duration::from_secs(10);

pub(crate) async fn serve(host: Arc<Host>, listener: TcpListener) {
    let mut lobby = Lobby::new(host.admission.lobby_size, MOST_FROM_ONE_NETWORK, REQUEST_WAIT);
    while let Some((stream, peer)) = accept(&host, &listener).await {
        // A proxy speaks for many, and we learn for whom only from the request.
        let network =
            (!is_proxy(&host.config.web_proxy_from, peer.ip())).then(|| network(peer.ip()));
        lobby.enter(network, attend(Arc::clone(&host), stream, peer)).await;
    }
}

async fn attend(host: Arc<Host>, mut stream: TcpStream, peer: SocketAddr) {
    let (host, upgraded) = (&host, &Mutex::new(None));
    let unread = answer(&mut stream, |request| async move {
        let request = request.map(drop);
        let client = client(request.headers(), peer, &host.config.web_proxy_from);
        let reply = respond(host, &request, &client).await;
        *upgraded.lock() =
            (reply.status() == StatusCode::SWITCHING_PROTOCOLS).then_some(client.peer);
        reply
    })
    .await;
    let player = *upgraded.lock();
    match unread.zip(player) {
        Some((unread, player)) => {
            host.admit(Socket::new(stream, unread).await, player, host.admission.seat())
        }
        None => linger(&mut stream).await,
    }
}
