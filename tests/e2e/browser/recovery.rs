//! The page finds its way back to the game, or says why it cannot.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use serde_json::json;

use super::driver::{Browser, PHONE};
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, free_address};

/// What a relay does to the traffic.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    /// Loses the server's next words, and that connection.
    LoseReply,
    /// Drops the upgrade header, as a proxy does by default.
    NoUpgrade,
    OtherVersion,
}

fn relay(server: SocketAddr) -> (SocketAddr, Arc<Mutex<Fault>>) {
    let (listener, fault) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Fault::None)));
    let ends = (listener.local_addr().unwrap(), Arc::clone(&fault));
    thread::spawn(move || {
        for near in listener.incoming().map_while(Result::ok) {
            let Ok(far) = TcpStream::connect(server) else { break };
            for (from, to, down) in [(&near, &far, false), (&far, &near, true)] {
                let ([from, to], fault) =
                    ([from, to].map(|it| it.try_clone().unwrap()), Arc::clone(&fault));
                thread::spawn(move || pass(from, to, down, &fault));
            }
        }
    });
    ends
}

fn pass(
    mut from: TcpStream,
    mut to: TcpStream,
    down: bool,
    fault: &Mutex<Fault>,
) -> io::Result<()> {
    let mut buffer = [0; 16384];
    while let Ok(size @ 1..) = from.read(&mut buffer) {
        let mut spoil = |mark: &[u8]| {
            if let Some(at) = buffer[..size].windows(mark.len()).position(|it| it == mark) {
                buffer[at + mark.len() - 1] = b'9';
            }
        };
        match &mut *fault.lock() {
            fault @ Fault::LoseReply if down => {
                *fault = Fault::None;
                break;
            }
            Fault::NoUpgrade => spoil(b"\nUpgrade"),
            Fault::OtherVersion => spoil(b"\"version\":1"),
            _ => {}
        }
        to.write_all(&buffer[..size])?;
    }
    to.shutdown(Shutdown::Both)
}

#[test]
fn a_reload_a_lost_network_a_restart_and_a_closed_tab_come_back_to_the_same_game() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.1"));
    let start = || {
        folder.server(&[HUMAN_STARTS, &format!("--web-listen={address}"), "--shutdown-grace=0s"])
    };
    let (mut server, site) = (start(), format!("http://{address}/"));
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    page.tap_a_move("classic");
    let (table, secret) = (page.text("#table"), page.code());
    let is_back = || {
        page.wait_at("take");
        assert_eq!((page.ready().as_str(), page.text("#table")), ("take", table.clone()));
        assert_eq!(
            page.eval(&format!("(document.body.innerHTML + location).includes('{secret}')")),
            false
        );
    };
    assert_eq!(secret.len(), 11);
    page.reload();
    is_back();

    let network = |offline: bool| {
        let state = json!({"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
        page.devtools("Network.enable", json!({}));
        page.devtools("Network.emulateNetworkConditions", state);
    };
    network(true);
    page.wait_for("#status", "You are offline");
    network(false);
    is_back();

    server.stop();
    page.wait_for("#status", "Your game will come back");
    page.inspect("phone-restarting");
    let _server = start();
    is_back();

    page.reopen(&site);
    assert_eq!(
        (page.ready().as_str(), page.text("#continue").as_str()),
        ("choose", "Continue as Ada")
    );
    page.inspect("phone-continue");
    page.press("#continue");
    is_back();

    // A classroom's next player is not offered this visit, but its code still works.
    page.new_player();
    page.reopen(&site);
    assert_eq!(page.ready(), "name");
    page.enter("resume", &secret);
    is_back();
}

#[test]
fn a_lost_reply_is_told_and_not_asked_for_again_and_a_bad_proxy_or_version_is_named() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let (address, fault) = relay(server.web_address());
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    page.tap_a_move("classic");
    *fault.lock() = Fault::LoseReply;
    page.press("#takes [data-answer='2']");
    assert_eq!(server.nth_event("joined", 1)["resumed"], true);
    let reply = server.nth_event("move", 3);
    assert_eq!(json!(page.piles()), json!([reply["left"]]));
    assert_eq!(page.text("#news"), format!("You took 2\nNimatron took {}", reply["took"]));

    *fault.lock() = Fault::NoUpgrade;
    page.reload();
    page.wait_for("#status", "cannot open its WebSocket");
    assert_eq!(server.event("refused")["reason"], "upgrade");
    page.inspect("phone-blocked");

    *fault.lock() = Fault::OtherVersion;
    page.prepare("sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1");
    page.go(&format!("http://{address}/?again"));
    page.wait_for("#status", "out of date");
    *fault.lock() = Fault::None;
    assert_eq!((page.ready().as_str(), page.eval("sessionStorage.loads")), ("take", json!("2")));
    server.stop();
    assert_eq!(server.logged("move").len(), 4);
}

#[test]
fn a_visit_that_is_taken_waits_for_a_tap_and_one_that_is_gone_starts_afresh() {
    let address = free_address("127.0.5.2");
    let start = || {
        Server::start(&[
            HUMAN_STARTS,
            &format!("--web-listen={address}"),
            "--no-scores",
            "--shutdown-grace=0s",
        ])
    };
    let mut server = start();
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    let (mut elsewhere, _) = server.resume(&page.code());
    page.wait_at("paused");
    page.inspect("phone-taken");
    assert_has(&elsewhere.answer("13"), "Ada puts 13");
    page.press("#again");
    assert_eq!((page.ready().as_str(), page.piles()), ("take", vec![elsewhere.stones().unwrap()]));

    server.stop();
    let _server = start();
    page.wait_for("#note", "no longer on the server");
    assert_eq!(page.ready(), "name");
}

#[test]
fn a_refused_page_says_why_and_gets_in_later_and_an_idle_one_waits_for_a_tap() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.3"));
    let start = |flag| {
        folder.server(&[
            HUMAN_STARTS,
            &format!("--web-listen={address}"),
            "--shutdown-grace=0s",
            flag,
        ])
    };
    let mut server = start("--max-sessions=1");
    let other = server.visit();
    let Some(page) = Browser::load(PHONE, &format!("http://{address}/")) else { return };
    page.wait_for("#note", "full");
    page.inspect("phone-full");
    drop(other);
    page.type_line("ada");

    server.stop();
    let mut server = start("--idle-timeout=3s");
    page.wait_at("paused");
    assert_eq!(server.event("closed")["reason"], "idle_timeout");
    server.stop();
    let mut server = start("--idle-timeout=15m");
    page.press("#again");
    assert_eq!(page.ready(), "pile");
    assert_fields(&server.event("joined"), &json!({"name": "Ada", "resumed": true}));
}

#[test]
fn the_page_keeps_its_code_for_as_long_as_the_disk_is_busy() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.5"));
    let web = format!("--web-listen={address}");
    let mut server = folder.server(&[&web, "--shutdown-grace=0s"]);
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    server.stop();
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut server =
        Server::spawn(folder.command(&[&web, "--name-timeout=2s"]).env("RUST_LOG", "debug"));
    assert_eq!(server.event("left unnamed")["reason"], "name_timeout");
    drop(lock);
    assert_fields(&server.event("joined"), &json!({"name": "Ada", "resumed": true}));
    page.ready();
}
