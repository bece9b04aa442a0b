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
/// The command byte of a version 2 header for a connection that the balancer makes for itself.
const V2_LOCAL: u8 = 0x20;

/// What a balancer sent at the start of a connection.
pub(super) enum Opening {
    /// A valid header. `client` is `None` if it names nobody, as in the balancer's own health check.
    Header { client: Option<SocketAddr> },
    /// The peer closed the connection without sending a byte, as a plain TCP health check does.
    Nothing,
    /// Not a header, or one that was too long, cut short or too slow to come.
    Invalid,
}

/// Reads the header from `stream`, and leaves whatever the player sent after it unread.
///
/// The header's length is not known in advance. So this peeks at what has come, and then reads only
/// the bytes that belong to the header.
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
                // Only part of the header has come. Read that part, or the next peek would return
                // the same bytes at once and this loop would spin.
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
    // Version 2 gives the length of the rest of the header. `beyond` counts the bytes after that.
    let beyond = rest.len().checked_sub(u16::from_be_bytes([high, low]).into());
    let header = &bytes[..bytes.len() - beyond.ok_or(Error::BufferTooShort)?];
    match command {
        // The specification says to ignore the address family in a LOCAL header. The library checks
        // the family anyway, so it is not asked.
        V2_LOCAL => Ok((header.len(), None)),
        // The whole header is here. If the library finds it too short for its addresses, waiting for
        // more bytes would not help, so every error means an invalid header.
        _ => by_library(header).map_err(|_| Error::Invalid),
    }
}
