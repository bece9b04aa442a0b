//! A connection that wants a session, by either port.

use std::io::Read;
use std::mem;

use socket2::SockRef;
use tokio::net::TcpStream;

use crate::say::turn_away;
use crate::terminal::{ByteStream, Refusal, Screen, Style, Transport};
use crate::web::WebSocket;

pub(super) enum Client {
    Tcp(TcpStream),
    Web(Box<WebSocket<TcpStream>>),
}

impl Client {
    pub(super) fn transport(self) -> Box<dyn Transport> {
        match self {
            Self::Tcp(stream) => ByteStream::new(stream, Style::Network),
            Self::Web(socket) => socket,
        }
    }

    /// Refuses as well as that can be done without waiting, for when a storm leaves no room to.
    pub(super) fn dismiss(self, refusal: Refusal) {
        let text = |style| {
            let mut screen = Screen::new(style);
            turn_away(&mut screen, refusal);
            mem::take(screen.bytes())
        };
        match self {
            Self::Web(mut socket) => {
                let text = text(socket.style());
                socket.dismiss(text, refusal);
            }
            Self::Tcp(stream) => {
                // Tokio would first wait to be told, but a new socket's buffer is empty.
                let socket = SockRef::from(&stream);
                let _ = socket.send(&text(Style::Network));
                // Taking what has come so far avoids most resets.
                let _ = (&*socket).read(&mut [0; 4096]);
            }
        }
    }
}
