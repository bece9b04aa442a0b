//! One player's connection: plain TCP, or just enough of a WebSocket.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::time::Duration;

use mio::net::TcpStream;
use socket2::SockRef;

const HANDSHAKE: &str = "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
const PAGE: &str = "Sec-WebSocket-Protocol: nimatron.page\r\n";
const TEXT: u8 = 0x81;
const FIRST_PART: u8 = 0x01;
const NEXT_PART: u8 = 0x00;
const LAST_PART: u8 = 0x80;
const PING: u8 = 0x89;
const PONG: u8 = 0x8a;

#[derive(Clone, Copy)]
pub enum Door {
    Tcp(SocketAddr),
    Web(SocketAddr),
    Page(SocketAddr),
}

pub struct Line {
    pub stream: TcpStream,
    /// What has come of an unfinished frame, on a WebSocket.
    frames: Option<Vec<u8>>,
    /// And of a message in several frames.
    parts: Vec<u8>,
}

impl Line {
    pub fn connect(door: Door) -> io::Result<Self> {
        let (stream, frames) = match door {
            Door::Tcp(address) => (TcpStream::connect(address)?, None),
            Door::Web(address) | Door::Page(address) => {
                let mut stream = std::net::TcpStream::connect(address)?;
                let protocol = if let Door::Page(_) = door { PAGE } else { "" };
                stream.write_all(format!("{HANDSHAKE}{protocol}\r\n").as_bytes())?;
                stream.set_nonblocking(true)?;
                (TcpStream::from_std(stream), Some(Vec::new()))
            }
        };
        stream.set_nodelay(true)?;
        // Leaving by a reset keeps this machine's ports out of TIME_WAIT for the next run.
        SockRef::from(&stream).set_linger(Some(Duration::ZERO))?;
        Ok(Self { stream, frames, parts: Vec::new() })
    }

    pub fn send(&mut self, text: &str) -> io::Result<()> {
        match self.frames {
            Some(_) => self.stream.write_all(&frame(TEXT, text.trim_end())),
            None => self.stream.write_all(text.as_bytes()),
        }
    }

    /// Adds the text in `bytes` to `heard`.
    pub fn hear(&mut self, bytes: &[u8], heard: &mut String) -> io::Result<()> {
        let Some(frames) = &mut self.frames else {
            *heard += str::from_utf8(bytes).map_err(io::Error::other)?;
            return Ok(());
        };
        frames.extend_from_slice(bytes);
        loop {
            let (kind, start, length) = match frames[..] {
                [b'H', ..] => match frames.windows(4).position(|it| it == b"\r\n\r\n") {
                    Some(end) => (b'H', 4, end),
                    None => return Ok(()),
                },
                [kind, 126, high, low, ..] => (kind, 4, u16::from_be_bytes([high, low]).into()),
                [kind, length @ ..126, ..] => (kind, 2, length.into()),
                _ => return Ok(()),
            };
            let Some(payload) = frames.get(start..start + length) else { return Ok(()) };
            match kind {
                FIRST_PART | NEXT_PART => self.parts.extend(payload),
                TEXT | LAST_PART => {
                    self.parts.extend(payload);
                    match str::from_utf8(&self.parts).map_err(io::Error::other)? {
                        message if message.starts_with('{') => as_text(message, heard),
                        text => *heard += text,
                    }
                    self.parts.clear();
                }
                PING => self.stream.write_all(&frame(PONG, ""))?,
                _ => {}
            }
            frames.drain(..start + length);
        }
    }
}

/// Adds the lines and the prompt in one of the page's messages. Parsing it all would slow the driver.
fn as_text(message: &str, heard: &mut String) {
    let between = |start, end| message.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    let [lines, prompt] = [between(r#""text":[""#, r#""],""#), between(r#""prompt":""#, "\"")];
    *heard += &lines.unwrap_or_default().0.replace(r#"",""#, "\n");
    *heard += "\n";
    *heard += prompt.unwrap_or_default().0;
}

/// A short one, masked with zeros.
fn frame(kind: u8, text: &str) -> Vec<u8> {
    [&[kind, 0x80 | text.len() as u8, 0, 0, 0, 0], text.as_bytes()].concat()
}
