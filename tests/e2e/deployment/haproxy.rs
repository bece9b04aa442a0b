//! The shipped HAProxy configuration: its health check, and its cap on one address.

use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream};
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::process::Signal;
use socket2::{Domain, Socket, Type};

use super::rig::{Proxy, edited};
use crate::support::{
    Client, PATIENCE, Server, assert_has, eventually, free_address, installed, project_file,
    raise_open_file_limit, uninterrupted,
};

const CAP: usize = 600;

pub fn config(balancer: SocketAddr, servers: &[Server; 2]) -> String {
    edited(
        project_file("config/haproxy.cfg"),
        &[
            (":::4000", &dual_stack(balancer)),
            ("127.0.0.1:4001", &servers[0].address),
            ("127.0.0.1:4002", &servers[1].address),
        ],
    )
}

/// So that HAProxy sees IPv4 clients as it does on `::`. A host without IPv6 does without.
pub fn dual_stack(address: SocketAddr) -> String {
    match Socket::new(Domain::IPV6, Type::STREAM, None) {
        Ok(_) => format!("::ffff:{address}"),
        Err(_) => address.to_string(),
    }
}

fn two_servers(setting: &str) -> [Server; 2] {
    [(); 2].map(|()| Server::start(&["--proxy-from=127.0.0.1", setting]))
}

/// A connection from `source`, unless HAProxy cuts it off. Silence fails the test.
fn admitted(source: [u8; 4], balancer: SocketAddr) -> Option<TcpStream> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::new(IpAddr::from(source), 0).into()).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.connect(&balancer.into()).ok()?;
    let stream = TcpStream::from(socket);
    match uninterrupted(|| stream.peek(&mut [0])) {
        Ok(size) => (size > 0).then_some(stream),
        Err(error) => {
            assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
            None
        }
    }
}

/// Adds a socket on which [`await_check`] can ask.
pub fn with_statistics(config: String, socket: &Path) -> String {
    edited(config, &[("\nglobal\n", &format!("\nglobal\n    stats socket {}\n", socket.display()))])
}

/// Waits until HAProxy has this state and latest result for a server. `L7OK` is a passed check.
pub fn await_check(socket: &Path, server: &str, state: &str, result: &str) {
    eventually(|| {
        let (mut stream, mut table) = (UnixStream::connect(socket).ok()?, String::new());
        stream.write_all(b"show stat\n").unwrap();
        stream.read_to_string(&mut table).unwrap();
        let row = table.lines().find(|row| row.starts_with(&format!("nimatron,{server},")))?;
        [state, result].iter().all(|it| row.contains(&format!("{it},"))).then_some(())
    });
}

#[test]
fn a_frozen_server_gets_no_players_and_takes_none_back_when_it_thaws() {
    let Some(haproxy) = installed("haproxy") else { return };
    let (mut servers, folder) = (two_servers("--no-scores"), tempfile::tempdir().unwrap());
    let (balancer, socket) = (free_address("127.0.3.1"), folder.path().join("socket"));
    let config = with_statistics(config(balancer, &servers), &socket);
    let _haproxy = Proxy::haproxy(&haproxy, &[config], balancer);
    let join = |_| {
        let mut client = Client::connect(balancer);
        client.until_prompt();
        client.answer("ada");
        client
    };

    servers[0].process.signal(Signal::STOP);
    await_check(&socket, "a", "DOWN", "L7TOUT");
    let _players: Vec<_> = (0..10).map(join).collect();
    servers[1].nth_event("joined", 9);

    servers[0].process.signal(Signal::CONT);
    await_check(&socket, "a", "UP", "L7OK");
    let _newcomer = join(0);
    servers[1].nth_event("joined", 10);
}

#[test]
fn a_full_server_passes_the_check_and_so_can_explain_itself() {
    let Some(haproxy) = installed("haproxy") else { return };
    let servers = ["--max-sessions=1", "--max-sessions-per-ip=1"]
        .map(|limit| Server::start(&["--proxy-from=127.0.0.1", limit]));
    let _seated = servers.each_ref().map(|server| {
        let mut client = Client::connect(server.address);
        client.send("PROXY UNKNOWN\r\n");
        client.until_prompt();
        client
    });
    let folder = tempfile::tempdir().unwrap();
    let (balancer, socket) = (free_address("127.0.3.2"), folder.path().join("socket"));
    let config = with_statistics(config(balancer, &servers), &socket);
    let _haproxy = Proxy::haproxy(&haproxy, &[config], balancer);
    await_check(&socket, "a", "UP", "L7OK");
    await_check(&socket, "b", "UP", "L7OK");
    assert_has(&Client::connect(balancer).until_prompt(), "Please try again");
}

#[test]
fn one_address_has_room_for_a_class_but_cannot_fill_haproxy() {
    let Some(haproxy) = installed("haproxy") else { return };
    raise_open_file_limit();
    let (servers, balancer) = (two_servers("--max-sessions-per-ip=0"), free_address("127.0.3.3"));
    let _haproxy = Proxy::haproxy(&haproxy, &[config(balancer, &servers)], balancer);

    let (crowd, neighbour) = ([127, 0, 3, 10], [127, 0, 3, 11]);
    // More than `maxconn`.
    let mut held: Vec<_> = (0..8300).filter_map(|_| admitted(crowd, balancer)).collect();
    assert_eq!(held.len(), CAP);
    assert!(admitted(neighbour, balancer).is_some());
    held.pop();
    eventually(|| admitted(crowd, balancer));
}

#[test]
fn an_ipv6_network_counts_as_one_address() {
    let Some(haproxy) = installed("haproxy") else { return };
    raise_open_file_limit();
    let (servers, balancer) = (two_servers("--max-sessions-per-ip=0"), free_address("127.0.3.4"));
    // Loopback has only one IPv6 address, so HAProxy is told to take these clients for others.
    let clients = [(20, "2001:db8::1"), (21, "2001:db8::ffff:0:0:2"), (22, "2001:db8:0:1::1")];
    let disguises = clients.map(|(host, ipv6)| {
        let ipv4 = Ipv4Addr::new(127, 0, 3, host);
        format!("tcp-request connection set-src ipv6({ipv6}) if {{ src {ipv4} }}\n")
    });
    let frontend = "frontend players\n";
    let config = edited(
        config(balancer, &servers),
        &[(frontend, &(frontend.to_owned() + &disguises.concat()))],
    );
    let _haproxy = Proxy::haproxy(&haproxy, &[config], balancer);

    let [first, same_network, next_network] = clients.map(|(host, _)| [127, 0, 3, host]);
    let _held: Vec<_> = (0..CAP).map(|_| admitted(first, balancer).unwrap()).collect();
    assert!(admitted(same_network, balancer).is_none());
    assert!(admitted(next_network, balancer).is_some());
}
