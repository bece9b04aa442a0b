//! Opens the ports, and sets the options of their sockets.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};

use crate::limits::canonical;

/// How many connections may wait to be accepted. The kernel lowers this to `net.core.somaxconn`.
const BACKLOG: u16 = u16::MAX;
/// Bounds the kernel memory that a client who never reads can hold.
const SEND_BUFFER: usize = 64 << 10;
/// Keepalive probes stop a router from forgetting a quiet connection. If the peer answers none of
/// them, the connection is closed after 2 minutes: 60 s, and then four probes 15 s apart.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(60))
    .with_interval(Duration::from_secs(15))
    .with_retries(4);

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {error}")]
pub(crate) struct BindError {
    address: SocketAddr,
    error: io::Error,
}

/// Where to serve browsers: a port on every address, or one address and port.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Endpoint {
    Everywhere(u16),
    At(SocketAddr),
}

pub(crate) struct Listeners {
    pub(super) game: Vec<TcpListener>,
    pub(super) web: Option<TcpListener>,
    pub(super) metrics: Option<TcpListener>,
}

impl Listeners {
    /// With no `addresses`, listens on `port` of every address that the machine has.
    pub(crate) fn bind(
        addresses: &[SocketAddr],
        port: u16,
        web: Option<Endpoint>,
        metrics: Option<SocketAddr>,
    ) -> Result<Self, BindError> {
        let bind_listed = |&address: &SocketAddr| {
            // `[::]` normally takes IPv4 connections too. If the list also has an IPv4 address with
            // the same port, the two would clash, so then `[::]` takes only IPv6.
            let clashes = |other: &SocketAddr| other.is_ipv4() && other.port() == address.port();
            bind(address, addresses.iter().any(clashes))
        };
        let game = match addresses {
            [] => vec![bind_everywhere(port)?],
            _ => addresses.iter().map(bind_listed).collect::<Result<_, _>>()?,
        };
        let web = web.map(|web| match web {
            Endpoint::Everywhere(port) => bind_everywhere(port),
            Endpoint::At(address) => bind(address, false),
        });
        Ok(Self {
            game,
            web: web.transpose()?,
            metrics: metrics.map(|address| bind(address, false)).transpose()?,
        })
    }
}

fn bind_everywhere(port: u16) -> Result<TcpListener, BindError> {
    match bind((Ipv6Addr::UNSPECIFIED, port).into(), false) {
        // Systems without IPv6 fail here with many different errors, so try IPv4 after any error but
        // a port in use. If the trouble was something else, IPv4 will report it too.
        Err(failure) if failure.error.kind() != ErrorKind::AddrInUse => {
            bind((Ipv4Addr::UNSPECIFIED, port).into(), false)
        }
        result => result,
    }
}

fn bind(address: SocketAddr, only_v6: bool) -> Result<TcpListener, BindError> {
    let attempt = || {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(only_v6)?;
        }
        socket.set_reuse_address(true)?;
        socket.set_nonblocking(true)?;
        // Accepted sockets inherit the options below from the listener.
        //
        // The kernel sends no keepalive probes while it has output that the peer has not
        // acknowledged. This time-out ends a connection whose peer vanishes in that state.
        #[cfg(target_os = "linux")]
        socket.set_tcp_user_timeout(Some(Duration::from_mins(2)))?;
        socket.set_tcp_nodelay(true)?;
        socket.set_send_buffer_size(SEND_BUFFER)?;
        // Telnet's Synch sends one byte of a two-byte command as urgent data. Without this option
        // the kernel would take that byte out of the stream, and leave us half a command.
        socket.set_out_of_band_inline(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG.into())?;
        TcpListener::from_std(socket.into())
    };
    attempt().map_err(|error| BindError { address, error })
}

/// Sets keepalive on an accepted socket, because macOS does not pass on the listener's idle time.
pub(super) fn with_keepalive(stream: TcpStream) -> TcpStream {
    // This fails only if the connection is gone already, and the first read will report that.
    let _ = SockRef::from(&stream).set_tcp_keepalive(&KEEPALIVE);
    stream
}

/// Accepts the connections that are already waiting, without waiting for more. The port closes when
/// the iterator is dropped.
pub(super) fn leftovers(listener: TcpListener) -> impl Iterator<Item = (TcpStream, SocketAddr)> {
    let listener = listener.into_std().ok();
    (0..BACKLOG).map_while(move |_| listener.as_ref()?.accept().ok()).filter_map(
        |(stream, peer)| {
            stream.set_nonblocking(true).ok()?;
            Some((TcpStream::from_std(stream).ok()?, canonical(peer)))
        },
    )
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_accepted_socket_gives_up_on_a_dead_peer_in_two_minutes() {
        let listener = bind((Ipv4Addr::LOCALHOST, 0).into(), false).unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let stream = with_keepalive(listener.accept().await.unwrap().0);
        let socket = SockRef::from(&stream);
        let probing =
            socket.tcp_keepalive_interval().unwrap() * socket.tcp_keepalive_retries().unwrap();
        assert!(socket.keepalive().unwrap());
        assert_eq!(socket.tcp_keepalive_time().unwrap() + probing, Duration::from_mins(2));
        assert_eq!(socket.tcp_user_timeout().unwrap(), Some(Duration::from_mins(2)));
    }
}
