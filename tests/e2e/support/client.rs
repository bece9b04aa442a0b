//! A player on a plain socket, or on a WebSocket.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};

use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::{PATIENCE, uninterrupted};

const CODE_LINE: &str = "To continue later, reconnect and type: /resume ";
const MASK: &str = "K7M2Q-9XD4T";

/// How a test plays.
#[derive(Clone, Copy)]
pub enum Style {
    ToWin,
    ToLose,
}

pub struct Client {
    pub stream: TcpStream,
    /// What a terminal would show: the server's text, and the answers echoed.
    pub screen: String,
    pub answers: String,
    /// The latest code that the server gave. In all text, codes are masked.
    pub code: String,
    pub socket: Option<WebSocket<TcpStream>>,
    pub close_code: Option<u16>,
}

impl Client {
    pub fn connect(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self {
            stream,
            screen: String::new(),
            answers: String::new(),
            code: String::new(),
            socket: None,
            close_code: None,
        }
    }

    /// Opens a WebSocket at `path`, with these extra headers. A refusal gives its HTTP status.
    pub fn connect_web(
        address: SocketAddr,
        path: &str,
        headers: &[(&'static str, &str)],
    ) -> Result<Self, u16> {
        let mut client = Self::connect(address);
        let mut request = format!("ws://{address}{path}").into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        match tungstenite::client(request, client.stream.try_clone().unwrap()) {
            Ok((socket, _)) => client.socket = Some(socket),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
                return Err(refusal.status().into());
            }
            Err(error) => panic!("{error}"),
        }
        Ok(client)
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        match &mut self.socket {
            Some(socket) => {
                socket.send(Message::text(str::from_utf8(bytes.as_ref()).unwrap())).unwrap()
            }
            None => self.stream.write_all(bytes.as_ref()).unwrap(),
        }
    }

    /// One read's bytes, or one message's. None at the end of the stream.
    fn receive(&mut self) -> io::Result<Vec<u8>> {
        let Some(socket) = &mut self.socket else {
            let mut piece = [0; 4096];
            let size = uninterrupted(|| self.stream.read(&mut piece))?;
            return Ok(piece[..size].to_vec());
        };
        loop {
            match socket.read() {
                Ok(Message::Text(text)) => return Ok(text.as_bytes().to_vec()),
                Ok(Message::Close(frame)) => self.close_code = frame.map(|frame| frame.code.into()),
                Ok(other) => assert!(other.is_ping() || other.is_pong(), "{other:?}"),
                Err(tungstenite::Error::ConnectionClosed) => return Ok(Vec::new()),
                Err(tungstenite::Error::Io(error))
                    if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }

    /// Types a line, and gives the reply up to the next prompt or the goodbye.
    #[track_caller]
    pub fn answer(&mut self, line: &str) -> String {
        let line = format!("{line}\r\n");
        self.send(&line);
        self.screen += &line;
        self.answers += &line;
        self.until_prompt()
    }

    #[track_caller]
    pub fn until_prompt(&mut self) -> String {
        self.until(&["name? ", "): ", "Goodbye!\r\n"])
    }

    /// Reads until the text ends in one of `endings`. Bytes that are not UTF-8 show as `<ff>`.
    #[track_caller]
    pub fn until(&mut self, endings: &[&str]) -> String {
        let mut bytes = Vec::new();
        while !endings.iter().any(|ending| readable(&bytes).ends_with(ending)) {
            match self.receive() {
                Ok(piece) if !piece.is_empty() => bytes.extend(piece),
                end => panic!("{end:?} after:\n{}{}", self.screen, readable(&bytes)),
            }
        }
        self.show(&bytes)
    }

    /// Reads to a clean end of the stream. A reset fails the test.
    #[track_caller]
    pub fn until_closed(&mut self) -> String {
        let pieces = std::iter::repeat_with(|| self.receive().unwrap());
        let bytes: Vec<_> = pieces.take_while(|piece| !piece.is_empty()).flatten().collect();
        self.show(&bytes)
    }

    fn show(&mut self, bytes: &[u8]) -> String {
        let text = readable(bytes);
        if let Some((_, rest)) = text.rsplit_once(CODE_LINE) {
            self.code = rest[..MASK.len()].to_owned();
        }
        let text = mask_codes(&text);
        self.screen += &text;
        text
    }

    pub fn is_waiting(&self) -> bool {
        self.screen.ends_with("(or /back): ")
    }

    /// Whether the prompt asks for a move.
    pub fn in_game(&self) -> bool {
        self.screen.ends_with("): ") && !self.screen.ends_with("(Y/N): ") && !self.is_waiting()
    }

    /// Types `/invite` with these words, and gives the code.
    #[track_caller]
    pub fn invite(&mut self, words: &str) -> String {
        let reply = self.answer(format!("/invite {words}").trim());
        let code = reply.strip_prefix("Invite a friend to type: /join ");
        code.and_then(|it| it.strip_suffix("\r\nWaiting for a friend (or /back): "))
            .expect(&reply)
            .to_owned()
    }

    /// Reads prompt after prompt, until `part` has come.
    #[track_caller]
    pub fn until_told(&mut self, part: &str) -> String {
        let mut text = String::new();
        while !text.contains(part) {
            text += &self.until_prompt();
        }
        text
    }

    /// The stones left, if the prompt asks for a take.
    pub fn stones(&self) -> Option<usize> {
        let picture = self.screen.lines().rfind(|line| line.starts_with("  o"));
        picture.filter(|_| !self.screen.ends_with("-50): ")).map(|line| line.matches('o').count())
    }

    pub fn take_turn(&mut self, style: Style) -> String {
        let answer = match (style, self.stones()) {
            (Style::ToWin, None) => 21,
            (Style::ToLose, None) => 12,
            (Style::ToWin, Some(left)) => (left % 4).max(1),
            (Style::ToLose, Some(left)) if left % 4 == 1 => left.min(2),
            (Style::ToLose, Some(_)) => 1,
        };
        self.answer(&answer.to_string())
    }

    /// Takes a turn in any variant, keeping a win if `well`, and otherwise letting it go.
    pub fn move_in(&mut self, variant: &str, well: bool) -> String {
        self.answer(&super::rules::answer(variant, &self.screen, well))
    }

    pub fn finish_in(&mut self, variant: &str, well: bool) {
        while self.in_game() {
            self.move_in(variant, well);
        }
    }

    /// Plays the current game out, and tells whether the player won.
    pub fn finish_game(&mut self, style: Style) -> bool {
        while self.in_game() {
            self.take_turn(style);
        }
        !self.screen.rsplit_once("Congratulations, ").unwrap().1.starts_with("Nimatron!")
    }
}

/// Puts one fixed code in place of each well-formed one.
pub fn mask_codes(text: &str) -> String {
    let mut pieces = text.split(CODE_LINE);
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |masked, piece| {
        let (code, rest) = piece.split_at(MASK.len());
        let shape = code.replace(|c| "0123456789ABCDEFGHJKMNPQRSTVWXYZ".contains(c), "x");
        assert_eq!(shape, "xxxxx-xxxxx");
        masked + CODE_LINE + MASK + rest
    })
}

/// The line that gives a code, as it reads once masked.
pub fn code_line() -> String {
    format!("{CODE_LINE}{MASK}\r\n")
}

fn readable(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("<{byte:02x}>")));
    }
    text
}
