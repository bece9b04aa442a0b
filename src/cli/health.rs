//! `nimatron health`: connects as a player would, and leaves without giving a name.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use futures::StreamExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::Message;

use super::output::{Error, print};
use super::settings::Settings;
use crate::limits::is_proxy;
use crate::say::NAME_PROMPT;
use crate::server::Endpoint;
use crate::terminal::Refusal;

const ANSWER_WAIT: Duration = Duration::from_secs(3);
const MAX_ANSWER: u64 = 4096;

pub(super) fn run(settings: &Settings) -> Result<(), Error> {
    let mut addresses = settings.addresses();
    if addresses.is_empty() {
        addresses.push((Ipv4Addr::LOCALHOST, settings.port).into());
    }
    let web = settings.web_listen.map(|web| match web {
        Endpoint::Everywhere(port) => (Ipv4Addr::LOCALHOST, port).into(),
        Endpoint::At(address) => address,
    });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for address in addresses {
        runtime.block_on(check(address, async |stream| probe_tcp(stream, settings).await))?;
    }
    web.map_or(Ok(()), |address| runtime.block_on(check(address, probe_web)))
}

/// Connects to `address`, and prints the state that `probe` finds the server in.
async fn check(
    mut address: SocketAddr,
    probe: impl AsyncFnOnce(TcpStream) -> io::Result<&'static str>,
) -> Result<(), Error> {
    if address.port() == 0 {
        return Err(Error::Failed("port 0 names no server; give the real port".to_owned()));
    }
    // A server that listens on every address is reached on loopback.
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    let answer = timeout(ANSWER_WAIT, async { probe(TcpStream::connect(address).await?).await });
    match answer.await.unwrap_or_else(|late| Err(late.into())) {
        Ok(state) => print(&format!("{address} is {state}\n")),
        Err(error) => Err(Error::Failed(format!("{address} is not healthy: {error}"))),
    }
}

/// Reads from the terminals' port until the text shows a healthy server, or ends.
async fn probe_tcp(mut stream: TcpStream, settings: &Settings) -> io::Result<&'static str> {
    if is_proxy(&settings.proxy_from, stream.local_addr()?.ip()) {
        stream.write_all(b"PROXY UNKNOWN\r\n").await?;
    }
    let mut stream = stream.take(MAX_ANSWER);
    let mut answer = Vec::new();
    while judge(&answer).is_err() && stream.read_buf(&mut answer).await? > 0 {}
    judge(&answer)
}

/// Opens the WebSocket, and judges its first message.
async fn probe_web(stream: TcpStream) -> io::Result<&'static str> {
    let url = format!("ws://{}/ws", stream.peer_addr()?);
    let (mut socket, _) = client_async(url, stream).await.map_err(io::Error::other)?;
    let first = socket.next().await.transpose().map_err(io::Error::other)?;
    judge(&first.map(Message::into_data).unwrap_or_default())
}

/// A server is healthy if it asks for a name. So is a full server: a restart would not help it.
fn judge(answer: &[u8]) -> io::Result<&'static str> {
    let says = |refusal: Refusal| answer.starts_with(refusal.explanation().as_bytes());
    if answer.ends_with(NAME_PROMPT.as_bytes()) {
        return Ok("healthy");
    } else if says(Refusal::Full) || says(Refusal::AddressFull) {
        return Ok("healthy, and full");
    }
    let answer = String::from_utf8_lossy(answer);
    let first_line = answer.lines().next().unwrap_or_default();
    Err(io::Error::other(format!("it did not ask for a name, but said \"{first_line:.80}\"")))
}
