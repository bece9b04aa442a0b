//! A relay between the browser and the server, which spoils the traffic on request.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::{Condvar, Mutex};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    /// Loses the server's next words, and that connection.
    LoseReply,
    /// Keeps the server's words back until the fault is lifted.
    Delay,
    /// Drops the upgrade header, as a proxy does by default.
    NoUpgrade,
    OtherVersion,
    /// Puts a word that the browser does not know in the scripts.
    UnknownSyntax,
    /// Adds a script that does not exist to each page, as a school's filter may.
    AddScript,
    /// Closes each connection that asks for a file of this name.
    LoseFile(&'static str),
    /// Passes nothing on any connection, as when the server has moved to another address.
    Vanish,
}

#[derive(Default)]
struct State {
    fault: Fault,
    /// The number of the connection that holds the latest WebSocket.
    socket: Option<usize>,
    /// The number of the connection that passes nothing, and closes nothing.
    dead: Option<usize>,
}

#[derive(Clone)]
pub struct Relay {
    pub address: SocketAddr,
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl Relay {
    pub fn to(server: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { address: listener.local_addr().unwrap(), shared: Arc::default() };
        let accepting = relay.clone();
        thread::spawn(move || accepting.accept(&listener, server));
        relay
    }

    pub fn set(&self, fault: Fault) {
        self.shared.0.lock().fault = fault;
        self.shared.1.notify_all();
    }

    /// The open WebSocket goes dead without closing. New connections work.
    pub fn go_dead(&self) {
        let mut state = self.shared.0.lock();
        state.dead = state.socket;
    }

    fn accept(&self, listener: &TcpListener, server: SocketAddr) {
        for (number, near) in listener.incoming().map_while(Result::ok).enumerate() {
            let Ok(far) = TcpStream::connect(server) else { break };
            for (from, to, down) in [(&near, &far, false), (&far, &near, true)] {
                let [from, to] = [from, to].map(|it| it.try_clone().unwrap());
                let relay = self.clone();
                thread::spawn(move || relay.pass(number, from, to, down));
            }
        }
    }

    fn pass(
        &self,
        number: usize,
        mut from: TcpStream,
        mut to: TcpStream,
        down: bool,
    ) -> io::Result<()> {
        let (state, changed) = &*self.shared;
        let mut buffer = [0; 16384];
        while let Ok(size @ 1..) = from.read(&mut buffer) {
            let bytes = &mut buffer[..size];
            let mut state = state.lock();
            changed.wait_while(&mut state, |state| down && state.fault == Fault::Delay);
            if bytes.starts_with(b"GET /ws") {
                state.socket = Some(number);
            }
            match state.fault {
                _ if state.dead == Some(number) => continue,
                Fault::LoseReply if down => {
                    state.fault = Fault::None;
                    break;
                }
                Fault::Vanish => continue,
                Fault::LoseFile(name)
                    if String::from_utf8_lossy(bytes).contains(&format!("/{name} HTTP")) =>
                {
                    break;
                }
                Fault::NoUpgrade => spoil(bytes, b"\nUpgrade"),
                Fault::OtherVersion => spoil(bytes, b"\"version\":2"),
                Fault::UnknownSyntax => spoil(bytes, b"\nexport"),
                Fault::AddScript => add_script(bytes),
                _ => {}
            }
            drop(state);
            to.write_all(bytes)?;
        }
        if state.lock().dead == Some(number) { Ok(()) } else { to.shutdown(Shutdown::Both) }
    }
}

/// The script takes the place of the page's icon, so that the length in the header stays true.
fn add_script(bytes: &mut [u8]) {
    let script = b"<script src=\"/filter.js\"></script>";
    let icon = b"<link rel=\"icon\"";
    let Some(start) = bytes.windows(icon.len()).position(|it| it == icon) else { return };
    let tag = bytes[start..].split_inclusive_mut(|&byte| byte == b'>').next().unwrap();
    tag.fill(b' ');
    tag[..script.len()].copy_from_slice(script);
}

/// Changes the last byte of `mark`, if it is there.
fn spoil(bytes: &mut [u8], mark: &[u8]) {
    if let Some(at) = bytes.windows(mark.len()).position(|it| it == mark) {
        bytes[at + mark.len() - 1] = b'9';
    }
}
