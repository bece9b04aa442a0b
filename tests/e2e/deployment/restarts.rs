//! A rolling restart of two servers behind HAProxy.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use super::haproxy::{await_check, config, with_statistics};
use super::rig::Proxy;
use crate::support::{
    Client, PATIENCE, Server, assert_has, free_address, installed, uninterrupted,
};

/// Plays a game to its end. The notice of a stop may come between any two moves.
fn finish_game(client: &mut Client) {
    let answered =
        |text: &str| ["Ada takes", "Ada puts", "Goodbye"].iter().any(|it| text.contains(it));
    while client.in_game() {
        client.send(if client.screen.ends_with("-50): ") { "10\n" } else { "1\n" });
        while !answered(&client.until_prompt()) {}
    }
    assert_has(&client.screen, "Congratulations");
}

/// Plays whole games until `over`, and connects again after a goodbye. Gives the number of games.
fn keep_playing(balancer: SocketAddr, over: impl Fn() -> bool) -> usize {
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
        finish_game(&mut client);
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
    let balancer = free_address("127.0.2.3");
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("socket");
    let config = with_statistics(config(balancer, &servers), &socket);
    let _haproxy = Proxy::haproxy(&haproxy, &[config], balancer);
    let mut first = Client::connect(balancer);
    first.until_prompt();
    first.answer("first");
    first.answer("/quit");

    let (begun, done) = (Instant::now(), AtomicBool::new(false));
    let over = || done.load(Ordering::Relaxed) || begun.elapsed() > PATIENCE;
    let mut retired = Vec::new();
    let games: usize = thread::scope(|scope| {
        let players: Vec<_> =
            (0..50).map(|_| scope.spawn(|| keep_playing(balancer, over))).collect();
        for (index, name) in ["a", "b"].into_iter().enumerate() {
            let server = &mut servers[index];
            server.nth_event("joined", 20);
            // This player is thinking when the stop comes, so its notice arrives unasked.
            let mut thinker = Client::connect(balancer);
            thinker.until_prompt();
            thinker.answer("ada");
            server.begin_to_stop();
            assert_has(&thinker.until_prompt(), "shutting down");
            finish_game(&mut thinker);
            drop(thinker);
            server.finish();
            await_check(&socket, name, "DOWN", "L4CON");
            retired.push(std::mem::replace(server, start(&server.address.to_string())));
            await_check(&socket, name, "UP", "L7OK");
            servers[1 - index].nth_event("won", 20);
        }
        done.store(true, Ordering::Relaxed);
        players.into_iter().map(|player| player.join().unwrap()).sum()
    });

    servers.iter_mut().for_each(Server::stop);
    let logged =
        |message| retired.iter().chain(&servers).flat_map(move |server| server.logged(message));
    let games_of_thinkers = 2;
    assert_eq!(logged("won").count(), games + games_of_thinkers);
    assert!(logged("closed").any(|event| event["reason"] == "shutdown"));
    assert_eq!(logged("refused").count(), 0);
    let peer = &logged("joined").find(|event| event["name"] == "First").unwrap()["peer"];
    assert_eq!(*peer, first.stream.local_addr().unwrap().to_string());
}
