//! `nimatron health`: connects as a player would, and leaves without giving a name.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::output::{Error, print};
use super::settings::Settings;
use crate::dialogue::NAME_PROMPT;
use crate::server::{Refusal, is_proxy};

const ANSWER_WAIT: Duration = Duration::from_secs(3);
const MAX_ANSWER: u64 = 4096;

pub(super) fn run(settings: &Settings) -> Result<(), Error> {
    let mut addresses = settings.addresses();
    if addresses.is_empty() {
        addresses.push((Ipv4Addr::LOCALHOST, settings.port).into());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for mut address in addresses {
        if address.port() == 0 {
            return Err(Error::Failed("port 0 names no server; give the real port".to_owned()));
        }
        match address {
            _ if !address.ip().is_unspecified() => {}
            SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        let answer = async { tokio::time::timeout(ANSWER_WAIT, probe(address, settings)).await? };
        match runtime.block_on(answer) {
            Ok(state) => print(&format!("{address} is {state}\n"))?,
            Err(error) => return Err(Error::Failed(format!("{address} is not healthy: {error}"))),
        }
    }
    Ok(())
}

async fn probe(address: SocketAddr, settings: &Settings) -> io::Result<&'static str> {
    let mut stream = TcpStream::connect(address).await?;
    if is_proxy(&settings.proxy_from, stream.local_addr()?.ip()) {
        stream.write_all(b"PROXY UNKNOWN\r\n").await?;
    }
    let mut stream = stream.take(MAX_ANSWER);
    let mut answer = Vec::new();
    while stream.read_buf(&mut answer).await? > 0 {
        let says = |refusal: Refusal| answer.starts_with(refusal.explanation().as_bytes());
        if answer.ends_with(NAME_PROMPT.as_bytes()) {
            return Ok("healthy");
        } else if says(Refusal::Full) || says(Refusal::AddressFull) {
            return Ok("healthy, and full");
        }
    }
    let answer = String::from_utf8_lossy(&answer);
    let first_line = answer.lines().next().unwrap_or_default();
    Err(io::Error::other(format!("it did not ask for a name, but said \"{first_line:.80}\"")))
}
