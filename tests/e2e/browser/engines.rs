//! Both pages in each engine, and in a browser that is too old.

use super::driver::{Browser, DESKTOP, PHONE};
use super::launch::Engine;
use super::relay::{Fault, Relay};
use crate::support::{Folder, HUMAN_STARTS, Server, WEB};

fn a_full_server_a_game_a_reload_and_the_board(engine: Engine) {
    let folder = Folder::new();
    let server = folder.server(&[WEB, HUMAN_STARTS]);
    let full = Server::start(&[WEB, "--max-sessions=1"]);
    let (address, seated) = (server.web_address(), full.visit());
    let Some(page) = Browser::open_in(engine, DESKTOP, "about:blank") else { return };
    // Firefox loses the reason on most tries, unless the server waits for its side of the closing.
    for _ in 0..3 {
        page.go(&format!("http://{}/", full.web_address()));
        page.wait_at("refused");
        page.wait_for("#status", "full");
    }
    drop(seated);
    page.wait_at("name");

    page.go(&format!("http://{address}/"));
    page.type_line("ada");
    page.tap_a_move("classic");
    let table = page.text("#table");
    page.reload();
    assert_eq!((page.ready().as_str(), page.text("#table")), ("take", table));
    page.photograph(&format!("{engine:?}-game"));
    page.finish_by_taps("classic");
    assert_eq!(page.text("#result"), "You win!");
    page.menu("top");
    page.wait_for("#dialog [aria-current]", "Ada");
    page.photograph(&format!("{engine:?}-top"));
    assert_eq!(page.count("#unstarted"), 0);

    page.go(&format!("http://{address}/board"));
    page.wait_for("main", "Ada");
    assert_eq!(page.count("#unstarted"), 0);
    page.photograph(&format!("{engine:?}-board"));
}

#[test]
fn firefox() {
    a_full_server_a_game_a_reload_and_the_board(Engine::Firefox);
}

#[test]
fn webkit() {
    a_full_server_a_game_a_reload_and_the_board(Engine::WebKit);
}

#[test]
fn both_pages_take_a_login_in_the_address_and_tell_an_old_browser_that_it_is_old() {
    let folder = Folder::new();
    let server = folder.server(&[WEB, HUMAN_STARTS]);
    let site = format!("http://teacher:secret@{}/", server.web_address());
    let Some(page) = Browser::load(PHONE, &format!("{site}?variant=classic")) else { return };
    page.type_line("ada");
    page.finish_by_taps("classic");
    page.tool("invite");
    assert_eq!(page.eval("$('#link').value.includes('secret')"), false);
    page.go(&format!("{site}board"));
    page.wait_for("main", "Ada");

    // A browser that cannot read a script runs none of it.
    let relay = Relay::to(server.web_address());
    relay.set(Fault::UnknownSyntax);
    for path in ["", "board"] {
        page.go(&format!("http://{}/{path}", relay.address));
        page.wait_for("#unstarted", "no older than Safari 15");
    }
}
