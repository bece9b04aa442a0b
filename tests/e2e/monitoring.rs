//! `nimatron health` and `/metrics`.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::thread;

use crate::support::{
    HUMAN_STARTS, Server, Style, assert_has, failure, installed, nimatron, output, scrape,
};

const METRICS: &str = "--metrics-listen=127.0.0.1:0";

fn health(server: &Server, args: &[&str]) -> Command {
    let mut command = nimatron(&["health", "--port", &server.address.port().to_string()]);
    command.args(args);
    command
}

#[test]
fn a_server_that_asks_for_a_name_or_is_full_is_healthy() {
    for limit in ["--max-sessions=1", "--max-sessions-per-ip=1"] {
        let mut server = Server::start(&[limit]);
        let mut ada = server.join("ada");
        assert_has(&output(&mut health(&server, &[]), b""), "healthy, and full");
        ada.answer("/quit");
        assert_has(&output(&mut health(&server, &["--listen=0.0.0.0"]), b""), "is healthy\n");
        server.stop();
        assert_eq!(server.logged("closed").len(), 1);
    }
}

#[test]
fn health_sends_a_proxy_header_only_where_one_is_required() {
    for proxies in ["--proxy-from=127.0.0.0/8", "--proxy-from=127.0.0.9"] {
        let mut server = Server::start(&[proxies]);
        output(&mut health(&server, &[proxies]), b"");
        server.stop();
        assert!(server.logged("joined").is_empty());
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs loopback addresses beyond 127.0.0.1")]
fn a_stopping_silent_or_foreign_server_is_not_healthy() {
    let mut server = Server::start(&["--listen=127.0.1.2:0"]);
    let _ada = server.join("ada");
    server.begin_to_stop();
    assert_has(&failure(&mut health(&server, &["--listen=127.0.1.2"])), "refused");

    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = format!("--listen={}", other.local_addr().unwrap());
    thread::scope(|scope| {
        scope.spawn(|| other.accept().unwrap().0.write_all(b"220 mail\r\nGoodbye!\r\n"));
        assert_has(&failure(&mut nimatron(&["health", &listen])), "220 mail");
    });
    assert_has(&failure(&mut nimatron(&["health", &listen])), "timed out");
}

#[test]
fn metrics_count_what_happened() {
    let mut server = Server::start(&[METRICS, HUMAN_STARTS]);
    let mut ada = server.join("ada");
    assert!(ada.finish_game(Style::ToWin));
    ada.answer("n");
    let _visitor = server.visit();
    for (series, expected) in [
        ("sessions_active", 1),
        ("sessions_total", 2),
        ("endings_total{reason=\"done\"}", 1),
        ("endings_total{reason=\"quit\"}", 0),
        ("refusals_total{reason=\"max_sessions\"}", 0),
        ("games_total{winner=\"human\"}", 1),
        ("games_total{winner=\"nimatron\"}", 0),
        ("moves_total", ada.screen.matches("leaving").count() as u64),
        ("log_lines_dropped_total", 0),
    ] {
        assert_eq!(server.metric(&format!("nimatron_{series}")), expected, "{series}");
    }
}

#[test]
fn idle_connections_do_not_lock_the_scraper_out() {
    let mut server = Server::start(&[METRICS]);
    let address = server.metrics_address();
    let _idle: Vec<_> = (0..50).map(|_| TcpStream::connect(address).unwrap()).collect();
    assert!(scrape(address, "/metrics").starts_with("HTTP/1.1 200 "));
    assert!(scrape(address, "/").starts_with("HTTP/1.1 404 "));
}

#[test]
fn promtool_accepts_the_metrics() {
    let Some(promtool) = installed("promtool") else { return };
    let mut server = Server::start(&[METRICS]);
    let response = scrape(server.metrics_address(), "/metrics");
    let (_, body) = response.split_once("\r\n\r\n").unwrap();
    assert_has(body, "nimatron_moves_total 0");
    output(Command::new(promtool).args(["check", "metrics"]), body.as_bytes());
}
