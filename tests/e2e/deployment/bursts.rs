//! A class that arrives all at once through HAProxy must land on one server, by whichever port.

use std::io::{Read, Write};
use std::net::SocketAddr;

use rustix::process::Signal;
use tokio_tungstenite::tungstenite::WebSocket;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::haproxy::{await_check, config, with_statistics};
use super::rig::{Proxy, edited};
use super::tls::tls_config;
use crate::support::{Client, Server, assert_has, free_address, installed, uninterrupted};

const BURSTS: usize = 4;
const STUDENTS_IN_A_BURST: usize = 30;

const UPGRADE: &str = "GET /ws HTTP/1.1\r\nHost: nim.example\r\n\
    Connection: Upgrade\r\nUpgrade: websocket\r\n\
    Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

/// The three ports of the shipped files.
#[derive(Clone, Copy, PartialEq)]
enum Port {
    Terminals,
    TlsTerminals,
    Browsers,
}

/// Connects, without waiting for HAProxy to answer.
fn knock(port: Port, address: SocketAddr) -> Client {
    let mut client = Client::connect(address);
    if port == Port::Browsers {
        client.stream.write_all(UPGRADE.as_bytes()).unwrap();
    }
    client
}

fn give_a_name(port: Port, mut client: Client) -> Client {
    if port == Port::Browsers {
        // Byte by byte, to leave the first message for the WebSocket to read.
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            let mut byte = [0];
            assert_eq!(uninterrupted(|| client.stream.read(&mut byte)).unwrap(), 1, "{head}");
            head.push(byte[0].into());
        }
        assert_has(&head, "HTTP/1.1 101");
        let stream = client.stream.try_clone().unwrap();
        client.socket = Some(WebSocket::from_raw_socket(stream, Role::Client, None));
    }
    client.until_prompt();
    assert_has(&client.answer("ada"), "Welcome Ada");
    client
}

/// Moves everyone to `b`, brings `a` back, and sends bursts to `port`. All must still go to `b`.
/// The test listens on four addresses, from `127.0.7.{first}` up.
fn bursts_stay_on_the_second_server(port: Port, first: u8) {
    let Some(haproxy) = installed("haproxy") else { return };
    let addresses = [0, 1, 2, 3].map(|next| free_address(&format!("127.0.7.{}", first + next)));
    let [terminals, tls_terminals, browsers, own] = addresses;
    let serve = |listen: SocketAddr, web: SocketAddr| {
        let listen = format!("--listen={listen}");
        let web = format!("--web-listen={web}");
        Server::start(&[&listen, &web, "--proxy-from=127.0.0.1", "--shutdown-grace=0s"])
    };
    let any_port = SocketAddr::new(own.ip(), 0);
    let mut servers = [(); 2].map(|()| serve(any_port, any_port));

    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("socket");
    let plain = with_statistics(config(terminals, &servers), &socket);
    // Encryption plays no part in the choice of a server, and handshakes would spread a burst out.
    let tls = tls_config(tls_terminals, browsers, &servers);
    let tls = edited(tls, &[(" ssl crt /etc/haproxy/nimatron.pem", &"")]);
    let haproxy = Proxy::haproxy(&haproxy, &[plain, tls], browsers);
    let address = match port {
        Port::Terminals => terminals,
        Port::TlsTerminals => tls_terminals,
        Port::Browsers => browsers,
    };

    servers[0].stop();
    await_check(&socket, "a", "DOWN", "L4CON");
    let mut class = vec![give_a_name(port, knock(port, address))];
    servers[0] = serve(servers[0].address, servers[0].web_address());
    await_check(&socket, "a", "UP", "L7OK");

    for _ in 0..BURSTS {
        // The kernel queues the students while HAProxy is frozen, so it meets them all at once.
        haproxy.process.signal(Signal::STOP);
        let burst: Vec<_> = (0..STUDENTS_IN_A_BURST).map(|_| knock(port, address)).collect();
        haproxy.process.signal(Signal::CONT);
        class.extend(burst.into_iter().map(|student| give_a_name(port, student)));
    }

    let students = class.len();
    drop(class);
    servers.iter_mut().for_each(Server::stop);
    assert_eq!(servers.each_ref().map(|server| server.logged("joined").len()), [0, students]);
}

#[test]
fn bursts_of_terminals_are_not_split() {
    bursts_stay_on_the_second_server(Port::Terminals, 1);
}

#[test]
fn bursts_of_terminals_on_the_tls_port_are_not_split() {
    bursts_stay_on_the_second_server(Port::TlsTerminals, 5);
}

#[test]
fn bursts_of_browsers_are_not_split() {
    bursts_stay_on_the_second_server(Port::Browsers, 9);
}
