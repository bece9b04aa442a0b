//! The shipped systemd unit and HAProxy configuration.

use std::fs;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::unix::net::UnixDatagram;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::support::{
    Client, PATIENCE, Process, Server, assert_has, eventually, installed, nimatron, output,
    project_file, uninterrupted,
};

#[test]
fn systemd_is_told_when_the_server_is_ready_and_when_it_stops() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notify");
    let socket = UnixDatagram::bind(&path).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let next_message = || {
        let mut message = [0; 64];
        let size = uninterrupted(|| socket.recv(&mut message)).unwrap();
        String::from_utf8_lossy(&message[..size]).into_owned()
    };
    let mut server = Server::spawn(nimatron(&[]).env("NOTIFY_SOCKET", &path));
    assert_eq!(next_message(), "READY=1\n");
    server.stop();
    assert_eq!(next_message(), "STOPPING=1\n");
}

#[test]
fn the_unit_is_valid_and_hardened() {
    let Some(analyze) = installed("systemd-analyze") else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nimatron.service");
    // `verify` insists that the program exists.
    let unit = project_file("config/nimatron.service");
    fs::write(&path, unit.replace("/usr/local/bin/nimatron", env!("CARGO_BIN_EXE_nimatron")))
        .unwrap();

    let verified = Command::new(&analyze).arg("verify").arg(&path).output().unwrap();
    let complaints = String::from_utf8_lossy(&verified.stderr);
    assert!(verified.status.success() && !complaints.contains("nimatron"), "{complaints}");
    let rate = ["security", "--offline=true", "--threshold=20"];
    assert_has(&output(Command::new(&analyze).args(rate).arg(&path), b""), "Overall exposure");
}

/// Plays whole games until `over`, and connects again after a goodbye. Gives the number of games.
fn keep_playing(balancer: SocketAddr, over: impl Fn() -> bool) -> usize {
    let answered =
        |text: &str| ["Ada takes", "Ada puts", "Goodbye"].iter().any(|it| text.contains(it));
    let (mut games, mut cut_off) = (0, 0);
    while !over() {
        let mut client = Client::connect(balancer);
        // The kernel resets a connection that lands between the last accept and the port's closing.
        // That can happen to a player once for each of the two restarts.
        if !matches!(uninterrupted(|| client.stream.peek(&mut [0])), Ok(1)) {
            cut_off += 1;
            assert!(cut_off <= 2, "a player who reconnects must get in");
            continue;
        }
        if client.until_prompt().ends_with("name? ") {
            client.answer("ada");
        }
        if !client.screen.contains("Welcome Ada") {
            assert_has(&client.screen, "shutting down");
            continue;
        }
        while client.in_game() {
            // People think between moves. So the notice of a restart often comes unasked.
            thread::sleep(Duration::from_millis(40));
            client.send(if client.screen.ends_with("-50): ") { "10\n" } else { "1\n" });
            while !answered(&client.until_prompt()) {}
        }
        assert_has(&client.screen, "Congratulations");
        games += 1;
    }
    games
}

#[test]
fn behind_haproxy_both_servers_restart_and_no_game_is_lost() {
    let Some(haproxy) = installed("haproxy") else { return };
    // Addresses of their own, where no other test's socket can take a freed port.
    let start = |listen: &str| {
        Server::start(&["--listen", listen, "--proxy-from=127.0.0.1", "--shutdown-grace=60s"])
    };
    let mut servers = ["127.0.2.1:0", "127.0.2.2:0"].map(start);
    let balancer = TcpListener::bind("127.0.2.3:0").unwrap().local_addr().unwrap();
    let config = project_file("config/haproxy.cfg")
        .replace(":::4000", &balancer.to_string())
        .replace("127.0.0.1:4001", &servers[0].address.to_string())
        .replace("127.0.0.1:4002", &servers[1].address.to_string());
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, config).unwrap();
    let _haproxy =
        Process(Command::new(haproxy).args(["-q", "-db", "-f"]).arg(file.path()).spawn().unwrap());
    let mut first =
        eventually(|| TcpStream::connect(balancer).ok().map(|_| Client::connect(balancer)));
    first.until_prompt();
    first.answer("first");
    first.answer("/quit");

    let (begun, done) = (Instant::now(), AtomicBool::new(false));
    let over = || done.load(Ordering::Relaxed) || begun.elapsed() > PATIENCE;
    let mut retired = Vec::new();
    let games: usize = thread::scope(|scope| {
        let players: Vec<_> =
            (0..50).map(|_| scope.spawn(|| keep_playing(balancer, over))).collect();
        for server in &mut servers {
            server.nth_event("joined", 20);
            server.stop();
            retired.push(std::mem::replace(server, start(&server.address.to_string())));
            server.nth_event("won", 20);
        }
        done.store(true, Ordering::Relaxed);
        players.into_iter().map(|player| player.join().unwrap()).sum()
    });

    servers.iter_mut().for_each(Server::stop);
    let logged =
        |message| retired.iter().chain(&servers).flat_map(move |server| server.logged(message));
    assert_eq!(logged("won").count(), games);
    assert!(logged("closed").any(|event| event["reason"] == "shutdown"));
    assert_eq!(logged("refused").count(), 0);
    let peer = &logged("joined").find(|event| event["name"] == "First").unwrap()["peer"];
    assert_eq!(*peer, first.stream.local_addr().unwrap().to_string());
}
