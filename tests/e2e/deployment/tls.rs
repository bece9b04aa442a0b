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

use super::haproxy::{await_check, config, dual_stack, with_statistics};
use super::marks::assert_only_the_key_opens_the_marks;
use super::rig::{Proxy, edited};
use crate::docs::block;
use crate::support::{
    Client, Folder, PATIENCE, Process, Server, assert_has, eventually, free_address, installed,
    output, piped_game, project_file, uninterrupted,
};

const PLAYER: &str = "127.0.6.99";

struct Site {
    servers: [Server; 2],
    state: Folder,
    plain: SocketAddr,
    terminals: SocketAddr,
    browsers: SocketAddr,
    ncat: PathBuf,
    _haproxy: Proxy,
    folder: TempDir,
}

fn serve(state: &Folder, terminals: SocketAddr, web: SocketAddr) -> Server {
    let ports = [format!("--listen={terminals}"), format!("--web-listen={web}")];
    let trust = ["--proxy-from=127.0.0.1", "--web-proxy-from=127.0.0.1", "--shutdown-grace=0s"];
    Server::spawn(state.command(&trust).args(ports))
}

/// The shipped file, moved to these addresses.
pub fn tls_config(terminals: SocketAddr, browsers: SocketAddr, servers: &[Server; 2]) -> String {
    edited(
        project_file("config/haproxy-tls.cfg"),
        &[
            (":::4992", &dual_stack(terminals)),
            (":::443", &dual_stack(browsers)),
            ("127.0.0.1:4081", &servers[0].web_address()),
            ("127.0.0.1:4082", &servers[1].web_address()),
        ],
    )
}

impl Site {
    /// On five addresses, from `127.0.6.{first}` up.
    fn start(first: u8) -> Option<Self> {
        let (haproxy, ncat, _) = (installed("haproxy")?, installed("ncat")?, installed("openssl")?);
        let (folder, state) = (tempfile::tempdir().unwrap(), Folder::new());
        let pem = folder.path().join("nimatron.pem");
        let pem = ("/etc/haproxy/nimatron.pem", &pem.display() as &dyn ToString);
        let script = edited(block("docs/proxies.md", "self-signed", "sh"), &[pem, ("sudo ", &"")]);
        output(Command::new("sh").args(["-c", &script]), b"");

        let [plain, terminals, browsers, a, b] =
            [0, 1, 2, 3, 4].map(|next| free_address(&format!("127.0.6.{}", first + next)));
        let servers = [a, b].map(|it| serve(&state, it, SocketAddr::new(it.ip(), 0)));
        let first = with_statistics(config(plain, &servers), &folder.path().join("socket"));
        let tls = edited(tls_config(terminals, browsers, &servers), &[pem]);
        let _haproxy = Proxy::haproxy(&haproxy, &[first, tls], browsers);
        Some(Self { servers, state, plain, terminals, browsers, ncat, _haproxy, folder })
    }

    fn ncat(&self, address: SocketAddr) -> Command {
        let mut command = Command::new(&self.ncat);
        command.args(["--ssl", "--source", PLAYER]);
        command.args([address.ip().to_string(), address.port().to_string()]);
        command
    }

    fn request(&self, method: &str, path: &str, headers: &str, body: &str) -> String {
        let request = format!(
            "{method} {path} HTTP/1.1\r\nHost: nim.example\r\nConnection: close\r\n{headers}\r\n{body}"
        );
        output(self.ncat(self.browsers).arg("--no-shutdown"), request.as_bytes())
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

    /// Returns when HAProxy has seen the server go and come back.
    fn restart(&mut self, index: usize, meanwhile: impl FnOnce(&mut Self)) {
        let (socket, name) = (self.folder.path().join("socket"), ["a", "b"][index]);
        self.servers[index].stop();
        meanwhile(self);
        await_check(&socket, name, "DOWN", "L4CON");
        let old = &self.servers[index];
        self.servers[index] = serve(&self.state, old.address, old.web_address());
        await_check(&socket, name, "UP", "L7OK");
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
    let Some(mut site) = Site::start(6) else { return };
    let page = site.request("GET", "/", "", "");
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

#[test]
fn the_key_opens_the_marks_over_tls() {
    let Some(site) = Site::start(21) else { return };
    let mut student = Client::connect(site.plain);
    student.until_prompt();
    assert_only_the_key_opens_the_marks(&site.state, student, |method, path, headers, body| {
        site.request(method, path, headers, body)
    });
}

#[test]
fn terminals_and_browsers_move_together_and_only_when_their_server_stops() {
    let Some(mut site) = Site::start(11) else { return };
    // Each newcomer must show up in this server's log.
    let arrive = |site: &mut Site, index: usize, web: bool| {
        let earlier = site.servers[index].logged("joined").len();
        if web {
            let (mut socket, _ncat) = site.open_socket("https://nim.example").unwrap();
            socket.send(Message::text("bob")).unwrap();
            assert_eq!(site.servers[index].nth_event("joined", earlier)["via"], "web");
        } else {
            let mut client = Client::connect(site.plain);
            client.until_prompt();
            client.answer("ada");
            assert_eq!(site.servers[index].nth_event("joined", earlier)["via"], "tcp");
        }
    };
    let all_arrive = |site: &mut Site, index| {
        [false, true, true, false].into_iter().for_each(|web| arrive(site, index, web));
    };
    all_arrive(&mut site, 0);
    // One newcomer of either kind decides for both kinds.
    site.restart(0, |site| arrive(site, 1, true));
    all_arrive(&mut site, 1);
    site.restart(1, |site| arrive(site, 0, false));
    all_arrive(&mut site, 0);
}

#[test]
fn a_duel_between_a_terminal_and_a_browser_outlasts_a_restart_of_both_servers() {
    let Some(mut site) = Site::start(16) else { return };
    let terminal = |site: &Site, line: &str| {
        let mut client = Client::connect(site.plain);
        client.until_prompt();
        eventually(|| Some(()).filter(|()| !client.answer(line).contains("try again")));
        client
    };
    let browser = |site: &Site| site.open_socket("https://nim.example").unwrap();
    let say = |socket: &mut WebSocket<Patient>, line: &str, expected: &str| {
        socket.send(Message::text(line)).unwrap();
        let mut text = String::new();
        while !text.contains(expected) {
            text += socket.read().unwrap().to_text().unwrap();
        }
        text
    };
    let after = |text: &str, mark: &str| {
        text.rsplit_once(mark).unwrap().1.lines().next().unwrap().to_owned()
    };

    let mut ada = terminal(&site, "ada");
    let invitation = after(&ada.answer("/invite 7"), "/join ");
    let mut bob = browser(&site);
    let greeting = say(&mut bob.0, &format!("bob\n/join {invitation}"), "Waiting for Ada");
    let resumes =
        [ada.code.clone(), after(&greeting, "/resume ")].map(|code| format!("/resume {code}"));
    ada.until(&["(1-3): "]);

    for (index, left) in [(0, 5), (1, 3)] {
        ada.answer("1");
        say(&mut bob.0, "1", &format!("Bob takes 1 stone, leaving {left}."));
        // One comes back while the server is down, and the other when it is up again.
        site.restart(index, |site| ada = terminal(site, &resumes[0]));
        bob = browser(&site);
        let caught_up = say(&mut bob.0, &resumes[1], "Waiting for Ada");
        assert_has(&caught_up, &format!("Stones left: {left}"));
        assert_has(&ada.until_prompt(), "Bob is back.");
    }
    assert_has(&ada.answer("3"), "Congratulations, Ada!");
    say(&mut bob.0, "/score", "Score: Bob 0, Ada 1");
}
