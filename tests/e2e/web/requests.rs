//! Requests on the web port: the good, the bad and the forwarded.

use std::net::{Shutdown, TcpListener};

use crate::support::{Client, Server, WEB, assert_has, failure, nimatron, output, scrape};

const HANDSHAKE: &str = "GET /ws HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
    Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

fn status(server: &Server, request: &[u8]) -> String {
    let mut client = Client::connect(server.web_address());
    client.send(request);
    client.stream.shutdown(Shutdown::Write).unwrap();
    client.until_closed().split(' ').nth(1).unwrap_or_default().to_owned()
}

#[test]
fn the_web_port_is_off_by_default_and_a_bare_port_serves_every_address() {
    assert!(Server::start(&[]).logged("serving web").is_empty());
    assert!(Server::start(&["--web-listen=0"]).web_address().ip().is_unspecified());
    assert_has(&failure(&mut nimatron(&["--web-listen=localhost"])), "like 4080");
}

#[test]
fn the_page_comes_with_a_strict_policy() {
    let page = scrape(Server::start(&[WEB]).web_address(), "/?from=slides");
    for part in
        ["200 OK", "text/html; charset=utf-8", "default-src 'none'", "nosniff", "<!doctype html>"]
    {
        assert_has(&page, part);
    }
    assert!(!page.contains("unsafe-"));
}

#[test]
fn the_policy_names_the_sockets_host_but_no_host_can_add_to_it() {
    let server = Server::start(&[WEB]);
    for (host, sources) in [
        ("nim.example:4080", "'self' ws://nim.example:4080 wss://nim.example:4080"),
        ("a; script-src *", "'self'"),
        ("*", "'self'"),
    ] {
        let mut client = Client::connect(server.web_address());
        client.send(format!("HEAD / HTTP/1.1\r\nHost: {host}\r\n\r\n"));
        assert_has(&client.until_closed(), &format!("; connect-src {sources}\r\n"));
    }
}

#[test]
fn near_misses_lead_to_their_pages_by_relative_addresses() {
    let server = Server::start(&[WEB]);
    for (path, location) in [("/board/?class=7b", "../board?class=7b"), ("/index.html", "./")] {
        let reply = scrape(server.web_address(), path);
        assert!(reply.starts_with("HTTP/1.1 302"), "{reply}");
        assert_has(&reply, &format!("location: {location}\r\n"));
    }
}

#[test]
fn a_socket_that_a_proxy_has_stripped_of_its_headers_is_logged() {
    let mut server = Server::start(&[WEB]);
    assert_has(&scrape(server.web_address(), "/ws"), "426");
    assert_eq!(server.event("refused")["reason"], "upgrade");
}

#[test]
fn a_bad_request_gets_a_clean_answer() {
    let server = Server::start(&[WEB]);
    let huge = format!("GET / HTTP/1.1\r\nCookie: {}\r\n\r\n", "x".repeat(100_000));
    for (request, expected) in [
        (&b"HEAD / HTTP/1.0\r\n\r\n"[..], "200"),
        (b"GET /../Cargo.toml HTTP/1.1\r\nHost: a\r\n\r\n", "404"),
        (b"GET /metrics HTTP/1.1\r\nHost: a\r\n\r\n", "404"),
        (b"POST /board HTTP/1.1\r\nHost: a\r\nContent-Length: 99999\r\n\r\nx", "405"),
        (b"GET /ws HTTP/1.1\r\nHost: a\r\n\r\n", "426"),
        (b"GET /board.json?variant=%ff HTTP/1.1\r\nHost: a\r\n\r\n", "400"),
        (b"GET /board.json?class=7+b HTTP/1.1\r\nHost: a\r\n\r\n", "400"),
        (b"GET /qr.svg?address=javascript:x HTTP/1.1\r\nHost: a\r\n\r\n", "400"),
        (b"\x16\x03\x01\x02\x00\x01\x00", "400"),
        (b"GET / HTTP/1.1\r\n\r\n", "400"),
        (b"GET /ws HTTP/1.1\r\nHost: a\r\nHost: a\r\n\r\n", "400"),
        (huge.as_bytes(), "431"),
        (b"GET / HT", ""),
    ] {
        assert_eq!(
            status(&server, request),
            expected,
            "{:.40}",
            request.escape_ascii().to_string()
        );
    }
}

#[test]
fn only_this_host_and_port_may_be_the_origin() {
    let mut server = Server::start(&[WEB]);
    let address = server.web_address();
    let open = |host: &str, origin: &str| {
        let headers = [("host", host), ("origin", origin), ("x-forwarded-host", "evil.example")];
        Client::connect_web(address, "/ws", &headers).err()
    };
    for (host, origin) in [
        ("nim.example:4080", "http://NIM.example:4080"),
        ("nim.example", "https://nim.example"),
        ("nim.example:443", "https://nim.example"),
        ("[::1]:4080", "http://[::1]:4080"),
    ] {
        assert_eq!(open(host, origin), None, "{origin}");
    }
    for origin in
        ["https://evil.example", "http://nim.example", "http://nim.example:4081", "null", ""]
    {
        assert_eq!(open("nim.example:4080", origin), Some(403), "{origin}");
    }
    let refused = server.event("refused");
    assert_eq!(
        [&refused["reason"], &refused["origin"], &refused["host"]],
        ["origin", "https://evil.example", "nim.example:4080"]
    );
}

#[test]
fn only_a_trusted_proxy_may_name_the_client_and_the_host() {
    for (proxies, forwarded, peer) in [
        ("127.0.0.1", "192.0.2.1", "192.0.2.1:0"),
        ("127.0.0.1,10.0.0.0/8", "192.0.2.9, 2001:db8::1 ,10.1.1.1", "[2001:db8::1]:0"),
        ("127.0.0.1", "nonsense, [::ffff:192.0.2.2]:5555", "192.0.2.2:5555"),
        ("127.0.0.1", "192.0.2.9, unknown", "127.0.0.1:"),
        ("127.0.0.9", "192.0.2.1", "127.0.0.1:"),
    ] {
        let mut server = Server::start(&[WEB, "--web-proxy-from", proxies]);
        let mut client =
            Client::connect_web(server.web_address(), "/ws", &[("x-forwarded-for", forwarded)])
                .unwrap();
        client.send("ada");
        assert_has(server.event("joined")["peer"].as_str().unwrap(), peer);

        let headers = [("origin", "https://nim.example"), ("x-forwarded-host", "nim.example")];
        let let_in = Client::connect_web(server.web_address(), "/ws", &headers).is_ok();
        assert_eq!(let_in, proxies != "127.0.0.9");
    }
}

#[test]
fn a_class_of_256_with_six_connections_each_all_get_in() {
    crate::support::raise_open_file_limit();
    for proxies in ["--web-proxy-from=127.0.0.9", "--web-proxy-from=127.0.0.1"] {
        let server = Server::start(&[WEB, proxies]);
        let mut browsers: Vec<_> =
            (0..256 * 6).map(|_| Client::connect(server.web_address())).collect();
        let mut class: Vec<_> = (0..256).map(|_| Client::connect(server.web_address())).collect();
        // All are open at once, and all ask before any answer is read.
        browsers.iter_mut().for_each(|browser| browser.send("HEAD / HTTP/1.1\r\nHost: a\r\n\r\n"));
        class.iter_mut().for_each(|student| student.send(HANDSHAKE));
        class.iter_mut().for_each(|student| drop(student.until_prompt()));
        browsers.iter_mut().for_each(|browser| assert_has(&browser.until_closed(), "200 OK"));
    }
}

#[test]
fn costly_requests_stop_when_the_budget_is_spent_but_the_page_still_loads() {
    let server = Server::start(&[WEB, "--max-lines-per-second=1"]);
    let get = |path| status(&server, format!("GET {path} HTTP/1.1\r\nHost: a\r\n\r\n").as_bytes());
    assert!((0..200).any(|_| get("/qr.svg?address=http://a/") == "429"));
    assert_eq!(get("/"), "200");
    server.visit_web();
}

#[test]
fn a_bad_request_draws_on_the_budget_too() {
    for request in ["GET /qr.svg HTTP/1.1\r\n\r\n", "GET /ws HTTP/1.1\r\nHost: a\r\n\r\n"] {
        let limits = ["--max-lines-per-second=1", "--max-sessions-per-ip=1"];
        let mut server =
            Server::start(&[WEB, "--metrics-listen=127.0.0.1:0", limits[0], limits[1]]);
        // These spend the burst of 4,000 lines, and the rate is one line a second.
        (0..80).for_each(|_| drop(scrape(server.web_address(), "/qr.svg")));
        assert!((0..100).any(|_| {
            status(&server, request.as_bytes());
            server.metric("nimatron_slowed_total") > 0
        }));
    }
}

#[test]
fn a_file_is_sent_once_and_never_from_another_releases_folder() {
    let server = Server::start(&[WEB]);
    let page = scrape(server.web_address(), "/");
    let between =
        |start: &str, end: char| page.split_once(start).unwrap().1.split(end).next().unwrap();
    let script = format!("/{}", between("<script type=\"module\" src=\"", '"'));
    assert_has(&page, "cache-control: no-cache");
    assert_has(&scrape(server.web_address(), &script), "immutable");
    let tag = between("etag: ", '\r');
    for (known, expected) in [(tag, "304"), (&format!("W/{tag}"), "304"), ("\"0\"", "200")] {
        for path in ["/", &script] {
            let request =
                format!("GET {path} HTTP/1.1\r\nHost: a\r\nIf-None-Match: {known}\r\n\r\n");
            assert_eq!(status(&server, request.as_bytes()), expected);
        }
    }
    for path in ["/files-0000000000000000/main.js", "/main.js"] {
        let old = scrape(server.web_address(), path);
        assert!(old.starts_with("HTTP/1.1 404") && !old.contains("immutable"), "{old}");
    }
}

#[test]
fn health_checks_the_web_port_too() {
    let server = Server::start(&[WEB]);
    let health = |web| {
        nimatron(&[
            "health",
            &format!("--listen={}", server.address),
            &format!("--web-listen={web}"),
        ])
    };
    let healthy = output(&mut health(server.web_address()), b"");
    assert_has(&healthy, &format!("{} is healthy\n", server.web_address()));
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    assert_has(&failure(&mut health(silent.local_addr().unwrap())), "timed out");
}
