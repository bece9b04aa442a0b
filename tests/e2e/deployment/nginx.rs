//! The shipped nginx configuration, which puts the page under a sub-path.

use std::fs;
use std::net::SocketAddr;
use std::process::Command;

use super::rig::{Proxy, edited};
use crate::support::{
    Client, Server, Style, WEB, assert_has, free_address, installed, project_file, scrape,
};

/// Where nginx connects from, so that the log can tell it from a player.
const NGINX: &str = "127.0.4.2";

fn behind_nginx(ip: &str) -> Option<(Server, Proxy, SocketAddr)> {
    let mut command = Command::new(installed("nginx")?);
    let server = Server::start(&[WEB, "--web-proxy-from", NGINX]);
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
         http {{ access_log off; {temporary}
             server {{ listen {address}; proxy_bind {NGINX};
                 location ~* \\.(js|css|svg)$ {{ expires 1d; }}\n{location} }} }}"
    );
    fs::write(folder.path().join("nginx.conf"), config).unwrap();
    command.args(["-c", "nginx.conf", "-p"]).arg(folder.path());
    Some((server, Proxy::start(&mut command, folder, address), address))
}

#[test]
fn the_pages_are_served_under_the_sub_path() {
    let Some((server, _nginx, address)) = behind_nginx("127.0.4.1") else { return };
    // HTTP/1.0, so that nginx closes the connection.
    let get = |path: &str| {
        let mut client = Client::connect(address);
        client.send(format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n"));
        client.until_closed()
    };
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
    let Some((mut server, _nginx, address)) = behind_nginx("127.0.4.3") else { return };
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
