//! Two people play, one or both on the page.

use serde_json::json;

use super::driver::{Browser, DESKTOP, ENTER, PHONE};
use crate::clients::{open, press};
use crate::support::{Server, WEB, assert_has};

#[test]
fn chromium_invites_real_telnet_and_each_sees_the_others_moves() {
    let server = Server::start(&[WEB]);
    let Some(mut telnet) = open("inetutils-telnet 127.0.0.1 PORT", &server) else { return };
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    let own_game = page.text("#table");
    page.tool("invite");
    let code = page.text("#invitation .code [translate=no]");
    let link = format!("http://{}/?join={code}", server.web_address());
    page.wait("$('#invitation img').naturalWidth");
    let shown = "[$('#link').value, new URL($('#invitation img').src).searchParams.get('address')]";
    assert_eq!(page.eval(shown), json!([link, link]));
    page.eval("addEventListener('copy', () => { window.copied = String(getSelection()) })");
    page.act("copy");
    assert_eq!(page.eval("window.copied"), link);
    page.tool("change");
    page.select("pile0", "7");
    page.select("starter", "second");
    page.press("#confirm");
    page.inspect("phone-invitation");
    page.reload();
    page.wait_for("#invitation", &code);
    page.tool("change");
    assert_eq!(page.eval("[$('#pile0').value, $('#starter').value]"), json!(["7", "second"]));
    page.press("#close");

    let mut bob = |keys: &str, expected: &str| {
        press(&mut telnet, keys);
        telnet.exp_string(expected).unwrap();
    };
    bob(&format!("bob\r/join {code}\r"), "Duel with Ada.");
    page.wait_at("rival");
    assert_eq!(page.eval("document.title"), "Bob's turn… · Taking Stones");
    assert_eq!(page.text("#score .turn bdi"), "Bob");
    page.inspect("phone-their-turn");
    page.press("#takes button");
    bob("2\r", "Waiting for Ada");
    page.wait_for("[role=log]", "Bob takes 2 stones, leaving 5.");
    assert_eq!(page.eval("document.title"), "Your turn · Taking Stones");
    assert_eq!([page.text("#score .turn bdi"), page.text("#news")], ["Ada", "Bob took 2"]);
    assert_eq!(page.text("[data-tool=hint]") + &page.text("#note"), "");
    page.inspect("phone-my-turn");
    page.tap_a_move("classic");
    bob("", "Ada takes 1 stone, leaving 4.");
    bob("1\r", "Waiting for Ada");
    page.wait_at("take");
    page.tap_a_move("classic");
    bob("", "Score: Bob 0, Ada 1");
    assert_eq!(page.text("#result"), "You win!");

    page.press("[data-answer=y]");
    assert_has(&page.text("#ask"), "Waiting for Bob");
    bob("y\r", "Ada goes first.");
    page.wait_at("take");
    bob("/back\r", "Back to your game.");
    page.wait_for("#parting", "Bob has left the duel");
    page.tool("back");
    assert_eq!(page.text("#table"), own_game);
}

#[test]
fn a_guest_joins_by_link_as_anyone_or_by_hand_and_is_told_when_the_host_is_away() {
    let server = Server::start(&[WEB]);
    let site = server.site();
    let invite = |name: &str| {
        let mut host = server.join(name);
        let code = host.invite("wythoff 3 5");
        (host, code)
    };
    let (mut host, code) = invite("emma");
    let Some(page) = Browser::load(DESKTOP, &format!("{site}?join={code}")) else { return };
    page.wait_for("#welcome", "Emma has invited you");
    page.type_line("emma");
    assert_eq!(
        (page.ready().as_str(), page.text("#score .you bdi").as_str()),
        ("rival", "Emma (2)")
    );
    host.until_prompt();
    let secret = host.code.clone();
    drop(host);
    page.wait_for("#ask", "Emma is away");
    page.inspect("desktop-away");
    let (mut host, _) = server.resume(&secret);
    host.answer("1 from both");
    page.wait_for("#news", "Emma took 1 from both");
    page.tool("back");
    page.press("#confirm");

    // The link has been used, and says so.
    page.go(&format!("{site}?join={code}"));
    page.wait_for("#note", "This link has been used");

    let (_host, code) = invite("bob");
    page.reopen(&format!("{site}?join={code}"));
    page.press("#continue");
    page.wait_for("#score .rival", "Bob");
    page.type_line("/back");

    // Both tapped Play a friend, and one types the other's code.
    let (mut host, code) = invite("cy");
    page.tool("invite");
    page.tool("join");
    page.keys(&format!("0{ENTER}"));
    page.wait_for("#error", "no such invitation");
    assert_has(&page.text("#error"), "If you were in that duel");
    page.keys(&format!("{}{ENTER}", code.to_lowercase()));
    page.wait_for("#score .rival", "Cy");
    assert_eq!(page.text("#dialog"), "");

    page.menu("newPlayer");
    assert_has(&page.text("#dialog"), "This ends your duel with Cy.");
    page.press("#confirm");
    host.until_told("Emma has left the duel.");
}
