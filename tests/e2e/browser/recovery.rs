//! The page finds its way back to the game, or says why it cannot.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;

use super::driver::{Browser, PHONE};
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, free_address};

fn code(page: &Browser) -> String {
    page.eval("Object.values(sessionStorage).join('')").as_str().unwrap().to_owned()
}

/// A network that, once the flag is set, loses the server's next words and that connection.
fn unreliable(server: SocketAddr) -> (SocketAddr, Arc<AtomicBool>) {
    let (listener, lose) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<AtomicBool>::default());
    let ends = (listener.local_addr().unwrap(), Arc::clone(&lose));
    thread::spawn(move || {
        for mut near in listener.incoming().map_while(Result::ok) {
            let (Ok(mut far), lose) = (TcpStream::connect(server), Arc::clone(&lose)) else {
                break;
            };
            let [mut from, mut to] = [&near, &far].map(|it| it.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
            thread::spawn(move || {
                let mut words = [0; 4096];
                while let Ok(size @ 1..) = far.read(&mut words)
                    && !lose.swap(false, Ordering::SeqCst)
                    && near.write_all(&words[..size]).is_ok()
                {}
                near.shutdown(Shutdown::Both)
            });
        }
    });
    ends
}

#[test]
fn a_reload_and_a_restart_come_back_to_the_same_game() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.1"));
    let start = || {
        folder.server(&[HUMAN_STARTS, &format!("--web-listen={address}"), "--shutdown-grace=0s"])
    };
    let mut server = start();
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    page.tap_a_move("classic");
    let (piles, visit, secret) =
        (page.piles(), server.event("joined")["visit"].clone(), code(&page));
    for _ in 0..2 {
        page.reload();
        assert_eq!(
            (page.ready().as_str(), page.piles(), code(&page)),
            ("take", piles.clone(), secret.clone())
        );
    }
    assert_eq!(secret.len(), 11);
    assert_eq!(
        page.eval(&format!("(document.body.innerHTML + location).includes('{secret}')")),
        false
    );

    server.stop();
    page.wait_for("#status", "Reconnecting");
    page.inspect("phone-reconnecting");
    let mut server = start();
    assert_fields(&server.event("joined"), &json!({"visit": visit, "resumed": true}));
    assert_eq!(
        (page.ready().as_str(), page.piles(), page.text("#status")),
        ("take", piles, String::new())
    );
    page.finish_by_taps("classic");
    assert_eq!(page.text("#result"), "You win!");

    // A classroom's next player must not get this visit.
    page.press("#new");
    page.reload();
    assert_eq!((page.ready().as_str(), code(&page)), ("name", String::new()));
}

#[test]
fn an_answer_whose_reply_is_lost_is_not_sent_again() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let (address, lose) = unreliable(server.web_address());
    let Some(page) = Browser::join(PHONE, address, "ada") else { return };
    page.tap_a_move("classic");
    lose.store(true, Ordering::SeqCst);
    page.press("[data-answer='1']");
    assert_eq!(server.nth_event("joined", 1)["resumed"], true);
    page.type_line("/score");
    let piles = page.piles();
    page.press("#new");
    server.nth_event("closed", 1);
    let moves = server.logged("move");
    assert_eq!((moves.len(), json!(piles)), (4, json!([moves[3]["left"]])));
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
    let (mut elsewhere, _) = server.resume(&code(&page));
    page.wait_at("paused");
    page.inspect("phone-taken");
    assert_has(&elsewhere.answer("13"), "Ada puts 13");
    page.tap("#continue");
    assert_eq!((page.ready().as_str(), page.piles()), ("take", vec![elsewhere.stones().unwrap()]));

    server.stop();
    let _server = start();
    page.wait_for("#note", "no longer on the server");
    assert_eq!(page.ready(), "name");
}

#[test]
fn a_refused_page_says_why_and_gets_in_later_and_an_idle_one_waits_for_a_tap() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.3"));
    let start = |flag| {
        folder.server(&[
            HUMAN_STARTS,
            &format!("--web-listen={address}"),
            "--shutdown-grace=0s",
            flag,
        ])
    };
    let mut server = start("--max-sessions=1");
    let other = server.visit();
    let Some(page) = Browser::open(PHONE, &format!("http://{address}/")) else { return };
    page.wait_for("#note", "full");
    page.inspect("phone-full");
    drop(other);
    page.type_line("ada");

    server.stop();
    let mut server = start("--idle-timeout=3s");
    page.wait_at("paused");
    assert_eq!(server.event("closed")["reason"], "idle_timeout");
    server.stop();
    let mut server = start("--idle-timeout=15m");
    page.tap("#continue");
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
