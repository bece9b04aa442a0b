//! The PROXY protocol.

use crate::support::{Client, Server, assert_goodbye, assert_has};

const TRUST_LOOPBACK: &str = "--proxy-from=127.0.0.1";

fn v1(source: &str) -> Vec<u8> {
    let (family, destination) = if source.contains(':') { (6, "::1") } else { (4, "127.0.0.1") };
    format!("PROXY TCP{family} {source} {destination} 5555 4000\r\n").into()
}

fn v2(command: u8, body: &[u8]) -> Vec<u8> {
    let length = u16::try_from(body.len()).unwrap().to_be_bytes();
    [&b"\r\n\r\n\0\r\nQUIT\n"[..], &[0x20 | command, 0x11], &length, body].concat()
}

const V2_ADDRESSES: [u8; 12] = [192, 0, 2, 7, 127, 0, 0, 1, 0x15, 0xb3, 0x0f, 0xa0];

fn arrive(server: &Server, opening: &[u8]) -> Client {
    let mut client = Client::connect(server.address);
    client.send(opening);
    client.until_prompt();
    client
}

#[test]
fn the_header_gives_the_address_in_the_log_and_what_follows_it_is_input() {
    let mut server = Server::start(&[TRUST_LOOPBACK]);
    let with_extension = [&V2_ADDRESSES[..], b"\x04\x00\x03pad"].concat();
    let cases = [
        (v1("192.0.2.1"), "192.0.2.1:5555"),
        (v1("2001:db8::1"), "[2001:db8::1]:5555"),
        (v1("::ffff:192.0.2.2"), "192.0.2.2:5555"),
        (v2(1, &with_extension), "192.0.2.7:5555"),
        (v2(0, &V2_ADDRESSES), "127.0.0.1:"),
        (v2(0, b""), "127.0.0.1:"),
        ([&v2(0, b"")[..13], b"\xff\0\x02hi"].concat(), "127.0.0.1:"),
        (b"PROXY UNKNOWN\r\n".into(), "127.0.0.1:"),
    ];
    for (index, (header, peer)) in cases.into_iter().enumerate() {
        let mut client = Client::connect(server.address);
        let (first, rest) = header.split_at(9);
        client.send(first);
        // A round trip on another connection gives the server time to read the first piece alone.
        arrive(&server, b"PROXY UNKNOWN\r\n");
        client.send([rest, b"ada\n"].concat());
        let joined = server.nth_event("joined", index);
        assert_eq!(joined["name"], "Ada");
        assert_has(joined["peer"].as_str().unwrap(), peer);
    }
}

#[test]
fn the_header_gives_the_address_for_the_limits() {
    let mut server =
        Server::start(&[TRUST_LOOPBACK, "--max-sessions-per-ip=1", "--max-sessions=3"]);
    let mut seated = Vec::new();
    for (source, expected) in [
        ("192.0.2.1", "your name"),
        ("::ffff:192.0.2.1", "your address"),
        ("2001:db8::1", "your name"),
        ("2001:db8::2", "your address"),
        ("2001:db8:0:1::1", "your name"),
        ("192.0.2.9", "server is full"),
    ] {
        seated.push(arrive(&server, &v1(source)));
        assert_has(&seated.last().unwrap().screen, expected);
    }
    assert_eq!(server.nth_event("refused", 2)["peer"], "192.0.2.9:5555");
}

#[test]
fn a_proxy_must_send_a_sound_header_in_time() {
    let mut server = Server::start(&[TRUST_LOOPBACK]);
    let endless = v2(1, &[0; 20_000]);
    for opening in
        [&b"ada\r\n"[..], b"PROXY TCP4 nonsense 1 2 3\r\n", &endless, &v2(1, b""), b"PROXY "]
    {
        assert_goodbye(&arrive(&server, opening).screen, "PROXY header");
    }
    assert_eq!(server.event("refused")["reason"], "proxy_header");
}

#[test]
fn a_stop_does_not_wait_for_a_header() {
    let mut server = Server::start(&[TRUST_LOOPBACK, "--shutdown-grace=1h"]);
    let mut silent = Client::connect(server.address);
    server.begin_to_stop();
    assert_goodbye(&silent.until_closed(), "shutting down");
}

#[test]
fn from_anybody_else_a_header_is_ordinary_input() {
    let mut server = Server::start(&["--proxy-from=127.0.0.9"]);
    let mut client = server.visit();
    assert_has(&client.answer("PROXY TCP4 1.1.1.1 1.1.1.1 1 1"), "Welcome Proxy Tcp4 ");
    assert_eq!(server.event("joined")["peer"], client.stream.local_addr().unwrap().to_string());
}
