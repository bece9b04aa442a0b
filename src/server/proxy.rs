//! Reads the PROXY protocol header (v1 or v2) in which a balancer names the real client.

use std::net::SocketAddr;
use std::time::Duration;

use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

use crate::limits::canonical;

const HEADER_WAIT: Duration = Duration::from_secs(5);
const MAX_HEADER: usize = 4096;
const V2_SIGNATURE: &[u8] = b"\r\n\r\n\0\r\nQUIT\n";
const V2_LOCAL: u8 = 0x20;

pub(super) enum Opening {
    /// A balancer's own check names no client.
    Header {
        client: Option<SocketAddr>,
    },
    /// The peer left without a word, as a plain TCP check does.
    Nothing,
    Invalid,
}

/// Takes the header from `stream`, and not a byte of what the player sent behind it.
pub(super) async fn read_opening(stream: &mut TcpStream) -> Opening {
    let read = async {
        let mut bytes = vec![0; MAX_HEADER];
        let mut taken = 0;
        while taken < MAX_HEADER
            && let Ok(peeked @ 1..) = stream.peek(&mut bytes[taken..]).await
        {
            let seen = taken + peeked;
            let (end, opening) = match parse(&bytes[..seen]) {
                Ok((length, client)) => (length, Some(Opening::Header { client })),
                Err(Error::BufferTooShort) => (seen, None),
                Err(_) => return None,
            };
            stream.read_exact(bytes.get_mut(taken..end)?).await.ok()?;
            if opening.is_some() {
                return opening;
            }
            taken = end;
        }
        (taken == 0).then_some(Opening::Nothing)
    };
    tokio::time::timeout(HEADER_WAIT, read).await.ok().flatten().unwrap_or(Opening::Invalid)
}

/// The header's length, and the client that it names.
fn parse(bytes: &[u8]) -> Result<(usize, Option<SocketAddr>), Error> {
    let by_library = |bytes| {
        let (header, length) = ProxyHeader::parse(bytes, ParseConfig::default())?;
        Ok((length, header.proxied_address().map(|address| canonical(address.source))))
    };
    let Some(&[command, _family, high, low, ref rest @ ..]) = bytes.strip_prefix(V2_SIGNATURE)
    else {
        return by_library(bytes);
    };
    let beyond = rest.len().checked_sub(u16::from_be_bytes([high, low]).into());
    let header = &bytes[..bytes.len() - beyond.ok_or(Error::BufferTooShort)?];
    match command {
        // The specification says to ignore a LOCAL header's family, which the library does not.
        V2_LOCAL => Ok((header.len(), None)),
        // All of it is here, so one that is too short for its family will stay so.
        _ => by_library(header).map_err(|_| Error::Invalid),
    }
}
