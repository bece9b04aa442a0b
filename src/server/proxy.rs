//! Reads the PROXY protocol header (v1 or v2) in which a balancer names the real client.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use ipnet::IpNet;
use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

use super::canonical;

const HEADER_WAIT: Duration = Duration::from_secs(5);
const MAX_HEADER: usize = 4096;

pub(crate) fn is_proxy(proxies: &[IpNet], address: IpAddr) -> bool {
    proxies.iter().any(|network| network.contains(&address.to_canonical()))
}

pub(super) enum Opening {
    /// A header, and the input that came behind it. A balancer's own check names no client.
    Header {
        client: Option<SocketAddr>,
        read_ahead: Vec<u8>,
    },
    /// The peer left without a word, as a plain TCP check does.
    Nothing,
    Invalid,
}

pub(super) async fn read_opening(stream: &mut TcpStream) -> Opening {
    let read = async {
        let mut bytes = Vec::new();
        loop {
            match ProxyHeader::parse(&bytes, ParseConfig::default()) {
                Ok((header, length)) => {
                    let client = header.proxied_address().map(|address| canonical(address.source));
                    return Opening::Header { client, read_ahead: bytes.split_off(length) };
                }
                Err(Error::BufferTooShort) if bytes.len() < MAX_HEADER => {}
                Err(_) => return Opening::Invalid,
            }
            match stream.read_buf(&mut bytes).await {
                Ok(1..) => {}
                _ if bytes.is_empty() => return Opening::Nothing,
                _ => return Opening::Invalid,
            }
        }
    };
    tokio::time::timeout(HEADER_WAIT, read).await.unwrap_or(Opening::Invalid)
}
