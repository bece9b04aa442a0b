//! On a poor network, the pages say what has gone wrong, and fetch nothing twice.

use serde_json::json;

use super::driver::{Browser, DESKTOP, PHONE};
use super::relay::{Fault, Relay};
use crate::support::{Server, WEB, assert_has};

#[test]
fn a_lost_file_asks_for_a_reload_and_blames_no_browser() {
    let server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    let Some(page) = Browser::load(PHONE, "about:blank") else { return };
    for (path, file) in [("", "stones.js"), ("", "main.js"), ("", "game.css"), ("board", "dom.js")]
    {
        page.devtools("Network.clearBrowserCache", json!({}));
        relay.set(Fault::LoseFile(file));
        page.go(&format!("http://{}/{path}", relay.address));
        page.wait_for("#unstarted", "did not arrive. Please reload");
        relay.set(Fault::None);
        page.reload();
        page.wait("!$('#unstarted')");
    }
}

#[test]
fn a_script_that_an_extension_or_a_filter_adds_may_fail() {
    let server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    relay.set(Fault::AddScript);
    let Some(page) = Browser::load(PHONE, "about:blank") else { return };
    for path in ["", "board"] {
        page.go(&format!("http://{}/{path}", relay.address));
        assert_eq!([page.count("[src='/filter.js']"), page.count("#unstarted")], [1, 0], "/{path}");
    }
}

#[test]
fn a_second_visit_fetches_no_file_again() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    let bytes_sent = || {
        let sum = "performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)";
        page.eval(sum).as_u64().unwrap()
    };
    assert!(bytes_sent() > 50_000);
    page.reopen(&server.site());
    page.ready();
    assert!(bytes_sent() < 1000, "{}", bytes_sent());
}

#[test]
fn after_30_seconds_out_of_reach_the_qr_codes_go_and_a_player_is_shown_their_code() {
    let server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    let Some(page) = Browser::join(PHONE, relay.address, "ada") else { return };
    let code = page.code();
    page.tool("invite");
    // A QR code that failed to load would set a timer of its own, which would be counted below.
    page.wait("$('#invitation img').naturalWidth > 0");
    relay.set(Fault::Vanish);
    // The page's own time until it gives the server up: 30 s of silence, and 4 s for a new socket.
    let skip = "(() => {
        let ms = 0;
        while (!$('#note').innerText && ms < 160000) ms += clock.skip();
        return ms / 1000;
    })()";
    let seconds = page.eval(skip).as_f64().unwrap();
    assert!((34.0..35.0).contains(&seconds), "{seconds}");
    assert_has(&page.text("#status"), "address may have changed");
    assert_has(&page.text("#note"), &code);
    assert_eq!(page.count("#invitation img, #link"), 0);
    page.inspect("phone-out-of-reach");
    relay.set(Fault::None);
    page.wait("$('#invitation img') && !$('#note').innerText");

    page.prepare("window.skipped = 0; performance.now = ((now) => () => now() + skipped)(performance.now.bind(performance))");
    page.go(&format!("http://{}/board?class=7b", relay.address));
    page.resize(DESKTOP);
    page.wait_for("#tag", "7B");
    relay.set(Fault::Vanish);
    page.wait_for("#status", "Reconnecting");
    assert_eq!(page.text("#tag"), "7B");
    page.eval("skipped += 30000");
    page.wait_for("#join", "address may have changed");
    assert_eq!(
        page.eval("$('#qr').getClientRects().length + $('#address').getClientRects().length"),
        0
    );
    page.inspect("board-out-of-reach");
    relay.set(Fault::None);
    page.wait_for("#tag", "7B");
}
