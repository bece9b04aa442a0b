//! The shipped nginx configuration, which puts the page under a sub-path.

use std::fs;
use std::net::SocketAddr;
use std::process::Command;

use super::marks::assert_only_the_key_opens_the_marks;
use super::rig::{Proxy, edited};
use crate::support::{
    Client, Folder, Server, Style, WEB, assert_has, free_address, installed, project_file, scrape,
};

/// Where nginx connects from, so that the log can tell it from a player.
const NGINX: &str = "127.0.4.2";

/// What a site might set for all its pages, to have them stored by nginx and by browsers.
const CACHE_EVERYTHING: &str = "expires 7d; proxy_cache site; proxy_cache_valid any 1h;
    proxy_ignore_headers Cache-Control; proxy_hide_header Cache-Control;";
/// The name `staff` and the password `chalk`, as nginx keeps them and as a browser sends them.
const LOGIN_FILE: &str = "staff:{PLAIN}chalk\n";
const LOGIN: &str = "Authorization: Basic c3RhZmY6Y2hhbGs=\r\n";

/// `site` has further settings for nginx's `server` block.
fn behind_nginx(ip: &str, state: &Folder, site: &str) -> Option<(Server, Proxy, SocketAddr)> {
    let mut command = Command::new(installed("nginx")?);
    let server = state.server(&[WEB, "--web-proxy-from", NGINX]);
    let (folder, address) = (tempfile::tempdir().unwrap(), free_address(ip));
    let location =
        edited(project_file("config/nginx.conf"), &[("127.0.0.1:4080", &server.web_address())]);
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    // The site has a rule of its own for static files, as many do.
    // One process, so that killing it leaves no worker behind.
    let config = format!(
        "daemon off; master_process off; pid pid; error_log stderr; events {{}}
         http {{ access_log off; {temporary} proxy_cache_path cache keys_zone=site:1m;
             server {{ listen {address}; proxy_bind {NGINX}; {site}
                 location ~* \\.(js|css|svg)$ {{ expires 1d; }}\n{location} }} }}"
    );
    fs::write(folder.path().join("nginx.conf"), config).unwrap();
    fs::write(folder.path().join("logins"), LOGIN_FILE).unwrap();
    command.args(["-c", "nginx.conf", "-p"]).arg(folder.path());
    Some((server, Proxy::start(&mut command, folder, address), address))
}

/// By HTTP/1.0, so that nginx closes the connection.
fn request(address: SocketAddr, method: &str, path: &str, headers: &str, body: &str) -> String {
    let mut client = Client::connect(address);
    client.send(format!("{method} {path} HTTP/1.0\r\nHost: {address}\r\n{headers}\r\n{body}"));
    client.until_closed()
}

#[test]
fn the_pages_are_served_under_the_sub_path() {
    let state = Folder::new();
    let Some((server, _nginx, address)) = behind_nginx("127.0.4.1", &state, "") else { return };
    let get = |path: &str| request(address, "GET", path, "", "");
    let body = |response: String| response.split_once("\r\n\r\n").unwrap().1.to_owned();
    assert_has(&get("/nim/"), "200 OK");
    assert_eq!(body(get("/nim/")), body(scrape(server.web_address(), "/")));
    let page = get("/nim/");
    let script = page.split('"').find(|part| part.ends_with("/main.js")).unwrap();
    assert_has(&get(&format!("/nim/{script}")), "connection.restart()");
    assert_has(&get("/nim/board.json?variant=rows"), "200 OK");
    // Without its slash, the page's relative URLs would miss.
    assert_has(&get("/nim"), &format!("Location: http://{address}/nim/\r\n"));
}

#[test]
fn a_game_is_played_under_the_players_own_address_and_only_from_this_site() {
    let state = Folder::new();
    let Some((mut server, _nginx, address)) = behind_nginx("127.0.4.3", &state, "") else { return };
    let open = |origin: &str| {
        let claims = [("x-forwarded-for", "192.0.2.1"), ("x-forwarded-host", "other.example")];
        Client::connect_web(address, "/nim/ws", &[("origin", origin), claims[0], claims[1]])
    };
    assert_eq!(open("http://other.example").err(), Some(403));

    let mut ada = open(&format!("http://{address}")).unwrap();
    ada.until_prompt();
    ada.answer("ada");
    ada.finish_game(Style::ToWin);
    let joined = server.event("joined");
    assert_eq!(joined["peer"], format!("{}:0", ada.stream.local_addr().unwrap().ip()));
    assert_eq!(joined["via"], "web");
}

#[test]
fn a_site_that_caches_everything_stores_neither_the_board_nor_the_marks() {
    let state = Folder::new();
    let Some((server, _nginx, address)) = behind_nginx("127.0.4.4", &state, CACHE_EVERYTHING)
    else {
        return;
    };
    assert_only_the_key_opens_the_marks(&state, server.visit(), |method, path, headers, body| {
        request(address, method, &format!("/nim{path}"), headers, body)
    });
}

#[test]
fn the_key_works_behind_a_basic_login_and_neither_stands_in_for_the_other() {
    let state = Folder::new();
    let site = "auth_basic School; auth_basic_user_file logins;";
    let Some((server, _nginx, address)) = behind_nginx("127.0.4.5", &state, site) else { return };
    assert_only_the_key_opens_the_marks(&state, server.visit(), |method, path, headers, body| {
        let path = format!("/nim{path}");
        assert_has(&request(address, method, &path, headers, body), "401 Unauthorized");
        request(address, method, &path, &format!("{LOGIN}{headers}"), body)
    });
}
