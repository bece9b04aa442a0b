//! The shipped HAProxy configuration for TLS, with `ncat --ssl` as the client.

use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::haproxy::{config, dual_stack};
use super::rig::{Proxy, edited};
use crate::docs::block;
use crate::support::{
    PATIENCE, Process, Server, WEB, assert_has, free_address, installed, output, piped_game,
    project_file, uninterrupted,
};

const PLAYER: &str = "127.0.6.99";

struct Site {
    servers: [Server; 2],
    terminals: SocketAddr,
    browsers: SocketAddr,
    ncat: PathBuf,
    _haproxy: Proxy,
    _keys: TempDir,
}

impl Site {
    /// On three addresses, from `127.0.6.{first}` up.
    fn start(first: u8) -> Option<Self> {
        let (haproxy, ncat, _) = (installed("haproxy")?, installed("ncat")?, installed("openssl")?);
        let keys = tempfile::tempdir().unwrap();
        let pem = keys.path().join("nimatron.pem");
        let pem = ("/etc/haproxy/nimatron.pem", &pem.display() as &dyn ToString);
        let script = edited(block("docs/proxies.md", "self-signed", "sh"), &[pem, ("sudo ", &"")]);
        output(Command::new("sh").args(["-c", &script]), b"");

        let trust = ["--proxy-from=127.0.0.1", "--web-proxy-from=127.0.0.1", WEB];
        let servers = [(); 2].map(|()| Server::start(&trust));
        let [plain, terminals, browsers] =
            [0, 1, 2].map(|next| free_address(&format!("127.0.6.{}", first + next)));
        let tls = edited(
            project_file("config/haproxy-tls.cfg"),
            &[
                pem,
                (":::4992", &dual_stack(terminals)),
                (":::443", &dual_stack(browsers)),
                ("127.0.0.1:4081", &servers[0].web_address()),
                ("127.0.0.1:4082", &servers[1].web_address()),
            ],
        );
        let _haproxy = Proxy::haproxy(&haproxy, &[config(plain, &servers), tls], browsers);
        Some(Self { servers, terminals, browsers, ncat, _haproxy, _keys: keys })
    }

    fn ncat(&self, address: SocketAddr) -> Command {
        let mut command = Command::new(&self.ncat);
        command.args(["--ssl", "--source", PLAYER]);
        command.args([address.ip().to_string(), address.port().to_string()]);
        command
    }

    /// A WebSocket through ncat, with forged headers. `None` if it is refused.
    fn open_socket(&self, origin: &str) -> Option<(WebSocket<Patient>, Process)> {
        let (ours, theirs) = UnixStream::pair().unwrap();
        ours.set_read_timeout(Some(PATIENCE)).unwrap();
        let theirs = OwnedFd::from(theirs);
        let ncat =
            self.ncat(self.browsers).stdin(theirs.try_clone().unwrap()).stdout(theirs).spawn();
        let ncat = Process(ncat.unwrap());
        let mut request = "ws://nim.example/ws".into_client_request().unwrap();
        for (name, value) in [
            ("origin", origin),
            ("x-forwarded-for", "192.0.2.1"),
            ("x-forwarded-host", "other.example"),
        ] {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        match tungstenite::client(request, Patient(ours)) {
            Ok((socket, _)) => Some((socket, ncat)),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(_))) => None,
            Err(error) => panic!("{error}"),
        }
    }

    /// Stops the servers, and gives the address and the way of the one player who joined.
    fn only_player(&mut self) -> (String, String) {
        self.servers.iter_mut().for_each(Server::stop);
        let joined: Vec<_> = self.servers.iter().flat_map(|it| it.logged("joined")).collect();
        let [event] = joined[..] else { panic!("{joined:?}") };
        let peer: SocketAddr = event["peer"].as_str().unwrap().parse().unwrap();
        (peer.ip().to_string(), event["via"].as_str().unwrap().to_owned())
    }
}

/// A stream whose reads outlast signals, which the handshake would take for failures.
struct Patient(UnixStream);

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        uninterrupted(|| self.0.read(buffer))
    }
}

impl Write for Patient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[test]
fn a_terminal_plays_over_tls_under_its_own_address() {
    let Some(mut site) = Site::start(1) else { return };
    let text = output(site.ncat(site.terminals).arg("--no-shutdown"), piped_game().as_bytes());
    assert_has(&text, "Congratulations");
    assert!(text.ends_with("Goodbye!\r\n"), "{text}");
    assert_eq!(site.only_player(), (PLAYER.into(), "tcp".into()));
}

#[test]
fn a_browser_plays_over_tls_under_its_own_address_and_only_from_this_site() {
    let Some(mut site) = Site::start(4) else { return };
    let request = b"GET / HTTP/1.1\r\nHost: nim.example\r\nConnection: close\r\n\r\n";
    let page = output(site.ncat(site.browsers).arg("--no-shutdown"), request);
    assert_has(&page, "200 OK");
    assert_has(&page, "text/html");
    assert!(site.open_socket("https://other.example").is_none());

    let (mut socket, _ncat) = site.open_socket("https://nim.example").unwrap();
    socket.send(Message::text(piped_game())).unwrap();
    let mut text = String::new();
    while !text.ends_with("Goodbye!\r\n") {
        text += socket.read().unwrap().to_text().unwrap();
    }
    assert_has(&text, "Congratulations");
    assert_eq!(site.only_player(), (PLAYER.into(), "web".into()));
}
