//! The page finds its way back to the game, or says why it cannot.

use serde_json::json;

use super::driver::{Browser, ENTER, PHONE, SMALLEST};
use super::relay::{Fault, Relay};
use super::site::Site;
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, free_address};

#[test]
fn a_reload_a_lost_network_a_restart_and_a_closed_tab_come_back_to_the_same_game() {
    let site = Site::at("127.0.5.1");
    let mut server = site.start(&[]);
    let Some(page) = Browser::join(PHONE, site.address, "ada") else { return };
    page.tap_a_move("classic");
    let (table, secret) = (page.text("#table"), page.code());
    let is_back = || {
        page.wait_at("take");
        assert_eq!((page.ready().as_str(), page.text("#table")), ("take", table.clone()));
        assert_eq!(
            page.eval(&format!("(document.body.innerHTML + location).includes('{secret}')")),
            false
        );
    };
    assert_eq!(secret.len(), 11);
    page.reload();
    is_back();

    let network = |offline: bool| {
        let state = json!({"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
        page.devtools("Network.enable", json!({}));
        page.devtools("Network.emulateNetworkConditions", state);
    };
    network(true);
    page.wait_for("#status", "You are offline");
    network(false);
    is_back();

    page.menu("name");
    server.stop();
    page.wait_for("#status", "Your game will come back");
    page.inspect("phone-restarting");
    assert_eq!(page.eval("$('#confirm').disabled"), true, "it would do nothing");
    assert_has(&page.text("#dialog"), "Not connected");
    let _server = site.start(&[]);
    page.wait("!$('#confirm').disabled");
    page.press("#close");
    is_back();

    page.reopen(&site.url());
    assert_eq!(
        (page.ready().as_str(), page.text("#continue").as_str()),
        ("choose", "Continue as Ada")
    );
    page.inspect("phone-continue");
    page.press("#continue");
    is_back();

    // A classroom's next player is not offered this visit, but its code still works.
    page.new_player();
    page.reopen(&site.url());
    assert_eq!(page.ready(), "name");
    page.enter("resume", &secret);
    is_back();

    // A device that has a name takes a code too, and a wrong one costs nothing.
    page.new_player();
    page.type_line("bob");
    page.enter("resume", "AAAA1-AAAA1");
    assert_has(&page.text("#error"), "no such code");
    assert_eq!(page.text("#score .you bdi"), "Bob");
    page.keys(&format!("{secret}{ENTER}"));
    page.wait_for("#score .you", "Ada");
    is_back();
}

#[test]
fn a_lost_reply_is_told_and_not_asked_for_again_and_a_bad_proxy_or_version_is_named() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let relay = Relay::to(server.web_address());
    let address = relay.address;
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    page.tap_a_move("classic");
    relay.set(Fault::LoseReply);
    page.press("#takes [data-answer='2']");
    assert_eq!(server.nth_event("joined", 1)["resumed"], true);
    let reply = server.nth_event("move", 3);
    assert_eq!(json!(page.piles()), json!([reply["left"]]));
    assert_eq!(page.text("#news"), format!("You took 2\nNimatron took {}", reply["took"]));

    relay.set(Fault::NoUpgrade);
    page.reload();
    page.wait_for("#status", "cannot open its WebSocket");
    assert_eq!(server.event("refused")["reason"], "upgrade");
    page.inspect("phone-blocked");

    relay.set(Fault::OtherVersion);
    page.prepare("sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1");
    page.go(&format!("http://{address}/?again"));
    page.wait_for("#status", "out of date");
    relay.set(Fault::None);
    assert_eq!((page.ready().as_str(), page.eval("sessionStorage.loads")), ("take", json!("2")));
    server.stop();
    assert_eq!(server.logged("move").len(), 4);
}

#[test]
fn a_visit_that_is_taken_waits_for_a_tap_and_one_that_is_gone_starts_afresh() {
    let address = free_address("127.0.5.2");
    let start = || {
        Server::start(&[
            HUMAN_STARTS,
            &format!("--web-listen={address}"),
            "--no-scores",
            "--shutdown-grace=0s",
        ])
    };
    let mut server = start();
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    let (mut elsewhere, _) = server.resume(&page.code());
    page.wait_at("paused");
    page.inspect("phone-taken");
    assert_has(&elsewhere.answer("13"), "Ada puts 13");
    page.press("#again");
    assert_eq!((page.ready().as_str(), page.piles()), ("take", vec![elsewhere.stones().unwrap()]));

    server.stop();
    let _server = start();
    page.wait_for("#note", "no longer on the server");
    assert_eq!(page.ready(), "name");
}

#[test]
fn a_refused_page_says_why_and_gets_in_later_and_an_idle_one_waits_for_a_tap() {
    let site = Site::at("127.0.5.3");
    let mut server = site.start(&["--max-sessions=1"]);
    let other = server.visit();
    let Some(page) = Browser::load(PHONE, &site.url()) else { return };
    page.wait_for("#status", "full");
    page.inspect("phone-full");
    drop(other);
    page.type_line("ada");
    assert_eq!(page.text("#status"), "");

    // Somebody else takes the only place while the page is away.
    page.type_line("/quit");
    site.restart(&mut server, &["--max-sessions=1"]);
    let other = server.visit();
    page.tap("#again");
    page.wait_for("#status", "Your game is kept");
    page.inspect("phone-full-in-mid-game");
    drop(other);
    assert_eq!(page.ready(), "pile");

    site.restart(&mut server, &["--idle-timeout=1s"]);
    page.wait_at("paused");
    assert_eq!(server.event("closed")["reason"], "idle_timeout");
    site.restart(&mut server, &[]);
    page.press("#again");
    assert_eq!(page.ready(), "pile");
    assert_fields(&server.event("joined"), &json!({"name": "Ada", "resumed": true}));
}

#[test]
fn the_page_keeps_its_code_for_as_long_as_the_disk_is_busy() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.5"));
    let web = format!("--web-listen={address}");
    let mut server = folder.server(&[&web, "--shutdown-grace=0s"]);
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    server.stop();
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut server =
        Server::spawn(folder.command(&[&web, "--name-timeout=2s"]).env("RUST_LOG", "debug"));
    assert_eq!(server.event("left unnamed")["reason"], "name_timeout");
    drop(lock);
    assert_fields(&server.event("joined"), &json!({"name": "Ada", "resumed": true}));
    page.ready();
}

#[test]
fn a_waiting_page_notices_a_line_that_has_died_without_closing() {
    let mut server = Server::start(&[WEB]);
    let relay = Relay::to(server.web_address());
    let mut bob = server.join("bob");
    let code = bob.invite("20");
    let Some(page) = Browser::join(PHONE, relay.address, "ada") else { return };
    page.enter("join", &code);
    bob.until_told("How many stones");
    // Skips from timer to timer until the page gives its socket up, and gives the page's own time for that.
    let seconds_to_notice = || {
        let skip = "(() => {
            let ms = 0;
            while (!$('#status').innerText && ms < 160000) ms += clock.skip();
            return ms / 1000;
        })()";
        page.eval(skip).as_f64().unwrap()
    };

    // A quiet line that is alive is kept.
    let quiet = page.eval("clock.running()");
    for _ in 0..3 {
        page.eval("clock.skip()");
        page.wait(&format!("JSON.stringify(clock.running()) === '{quiet}'"));
    }
    assert!(!page.text("#log").contains("Welcome back"));

    relay.go_dead();
    bob.answer("1");
    assert_eq!(seconds_to_notice(), 30.0);
    page.wait_for("#news", "Bob took 1");
    page.press("#takes [data-answer='1']");
    bob.until_told("leaving 18");

    relay.go_dead();
    bob.send("2\n");
    bob.until_told("leaving 16");
    page.eval("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))");
    assert_eq!(seconds_to_notice(), 4.0);
    page.wait_for("#news", "Bob took 2");
    server.stop();
    assert_eq!(server.logged("joined").len(), 4, "Bob, Ada, and her two returns");
}

#[test]
fn a_player_who_times_out_on_the_rivals_turn_is_not_called_idle() {
    let site = Site::at("127.0.5.21");
    let mut server = site.start(&[]);
    let code = server.join("bob").invite("20");
    let Some(page) = Browser::load(PHONE, &format!("{}?join={code}", site.url())) else { return };
    page.type_line("ada");
    site.restart(&mut server, &["--idle-timeout=1s"]);
    page.wait_at("paused");
    let reason = page.text("#ask");
    assert!(!reason.is_empty() && !reason.contains("idle"), "{reason}");
    site.restart(&mut server, &[]);
    page.press("#again");
    assert_eq!([page.ready(), page.text("#score .rival bdi")], ["rival", "Bob"]);
}

#[test]
fn after_a_crash_the_page_says_that_moves_may_have_been_lost() {
    let site = Site::at("127.0.5.22");
    let mut server = site.start(&[]);
    let Some(page) = Browser::join(SMALLEST, site.address, "ada") else { return };
    page.tap_a_move("classic");
    site.restart(&mut server, &[]);
    assert_eq!(server.event("joined")["resumed"], true);
    assert_eq!((page.ready().as_str(), page.text("#note").as_str()), ("take", ""));

    page.tap_a_move("classic");
    drop(server);
    let _server = site.start(&[]);
    page.wait_for("#note", "moves may have been lost");
    assert!(page.is_in_view("#note p"));
}

/// While `sessionStorage.isSlow` is set, the answer to a `/resume` never comes.
const SLOW_RESUMES: &str = "{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
        if (sessionStorage.isSlow && text.includes('/resume')) this.onmessage = null;
        send.call(this, text);
    };
}";

#[test]
fn a_resume_that_a_reload_has_interrupted_is_not_taken_for_another_device() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.prepare(SLOW_RESUMES);
    page.eval("sessionStorage.isSlow = 'yes'");
    for reloads in 1..=2 {
        page.reload();
        assert_eq!(server.nth_event("joined", reloads)["resumed"], true);
    }
    page.eval("sessionStorage.isSlow = ''");
    page.reload();
    assert_eq!([page.ready(), page.text("#note")], ["pile", ""]);
}
