//! An address's budget, on the real binary. The terminal's own tests pin the exact rates.

use std::io::Write;
use std::thread;

use crate::support::{Client, Folder, Server, WEB, assert_goodbye, assert_has, top};

const METRICS: &str = "--metrics-listen=127.0.0.1:0";
const SLOWED: &str = "nimatron_slowed_total";

/// Sends `lines` commands, in pieces that fit a message, and reads to the goodbye.
fn flood(mut client: Client, lines: usize) -> String {
    (0..lines / 100).for_each(|_| client.send("/score\n".repeat(100)));
    client.send("/quit\n");
    let text = client.until_closed();
    assert_eq!(text.matches("Score: ").count(), lines);
    text
}

#[test]
fn reconnecting_by_either_port_meets_the_same_budget_and_loses_no_line() {
    // A burst of 4,000 lines, then 100 a second. No one connection reaches its own burst.
    let limits = ["--max-lines-per-second=50", "--max-sessions-per-ip=64"];
    let mut server = Server::start(&[&limits[..], &[WEB, METRICS]].concat());
    let visit = |round| if round % 2 == 0 { server.visit() } else { server.visit_web() };
    let slowed = (0..500).position(|round| flood(visit(round), 100).contains("sending too fast"));
    assert!(slowed >= Some(39), "{slowed:?}");
    assert!(server.metric(SLOWED) > 0);
    server.stop();
    let [warning] = server.logged("slowing an address")[..] else { panic!("{:?}", server.log) };
    assert_eq!([&warning["level"], &warning["address"]], ["WARN", "127.0.0.1"]);
}

#[test]
fn names_have_a_budget_too_and_each_address_has_its_own() {
    // A burst of 20 names, then one a second.
    let server = Server::start(&[
        "--max-lines-per-second=10",
        "--max-sessions-per-ip=8",
        "--proxy-from=127.0.0.1",
    ]);
    let slowed = |address: &str| {
        let mut client = Client::connect(server.address);
        client.send(format!("PROXY TCP4 {address} 127.0.0.1 5555 4000\r\nada\n/quit\n"));
        let text = client.until_closed();
        assert_has(&text, "Welcome Ada");
        text.contains("sending too fast")
    };
    assert!((0..500).position(|_| slowed("192.0.2.1")) >= Some(20));
    assert!(!slowed("192.0.2.2"));
}

#[test]
fn either_limit_at_0_turns_the_budget_off() {
    for off in ["--max-lines-per-second=0", "--max-sessions-per-ip=0"] {
        let mut server = Server::start(&[off, METRICS]);
        (0..20).for_each(|_| drop(flood(server.visit(), 1500)));
        assert_eq!(server.metric(SLOWED), 0);
    }
}

#[test]
fn no_command_has_the_disk_written_more_than_five_times_a_second() {
    let folder = Folder::new();
    let server = folder.server(&["--variant=rows", "--max-lines-per-second=0"]);
    // SQLite counts a file's transactions in its header.
    let writes =
        || u32::from_be_bytes(std::fs::read(folder.file()).unwrap()[24..28].try_into().unwrap());
    let (start, before) = (std::time::Instant::now(), writes());
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let mut client = server.join("ada");
                for _ in 0..4 {
                    client.finish_in("rows", true);
                    top(&mut client, "/recent");
                    client = server.resume(&client.code).0;
                    client.answer("y");
                }
            });
        }
    });
    // A slower machine only makes this easier to pass.
    assert!(
        (4.0..=start.elapsed().as_secs_f64() * 5.0 + 1.0).contains(&f64::from(writes() - before))
    );
}

#[test]
fn a_browser_or_ssh_is_told_how_to_play_and_does_not_join() {
    let mut server = Server::start(&[METRICS]);
    let long = format!("GET /{} HTTP/1.1\r\nHost: localhost:4000\r\n\r\n", "x".repeat(2000));
    for opening in [
        "GET / HTTP/1.1\r\nHost: a\r\n\r\n",
        "PRI * HTTP/2.0\r\n",
        "SSH-2.0-OpenSSH_9.2p1 Debian-2\r\n",
        &long,
    ] {
        let mut stranger = Client::connect(server.address);
        stranger.stream.write_all(opening.as_bytes()).unwrap();
        assert_goodbye(&stranger.until_closed(), "connect to it with telnet or nc");
    }
    assert_eq!(server.metric("nimatron_endings_total{reason=\"wrong_protocol\"}"), 4);
    for name in ["Get Smart", "Ssh-Sheila"] {
        server.join(name);
    }
    assert_eq!(
        [0, 1].map(|index| server.nth_event("joined", index)["name"].clone()),
        ["Get Smart", "Ssh-Sheila"]
    );
}
