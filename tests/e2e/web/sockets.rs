//! `/ws`: a session like any other.

use std::io::Write;

use tokio_tungstenite::tungstenite::Message;

use crate::support::referee::judge;
use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, Style, WEB, assert_goodbye, assert_has, eventually,
    piped_game,
};

/// A frame from a client, masked with zeros.
fn frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    let length = match u8::try_from(payload.len()) {
        Ok(short @ ..126) => vec![0x80 | short],
        _ => [&[0xfe][..], &u16::try_from(payload.len()).unwrap().to_be_bytes()].concat(),
    };
    [&[first_byte][..], &length, &[0; 4], payload].concat()
}

#[test]
fn the_same_seed_and_answers_give_the_same_text_as_over_tcp() {
    let (mut server, twin) = (Server::start(&[HUMAN_STARTS, WEB]), Server::start(&[HUMAN_STARTS]));
    let mut clients = [server.visit_web(), twin.visit()];
    for client in &mut clients {
        client.answer("zoë");
        for again in ["y", "n"] {
            client.finish_game(Style::ToWin);
            client.answer(again);
        }
        client.until_closed();
    }
    assert_eq!(clients[0].screen, clients[1].screen);
    judge(&clients[0].screen, "Zoë");
    assert_eq!(clients[0].close_code, Some(1000));
    let joined = server.event("joined");
    assert_eq!(joined["via"], "web");
    assert_eq!(joined["peer"], clients[0].stream.local_addr().unwrap().to_string());
}

#[test]
fn a_message_is_one_or_more_lines_and_a_turn_is_one_message() {
    let server = Server::start(&[HUMAN_STARTS, WEB]);
    let mut socket = server.visit_web().socket.unwrap();
    for (message, first, last) in [
        ("ada", "Welcome Ada", "(10-50): "),
        ("", "That is invalid", "(10-50): "),
        ("/score\r\n/pile\n20", "Score: ", "(1-3): "),
        ("1\n", "Ada takes 1 stone", "(1-3): "),
        ("1\r", "Ada takes 1 stone", "(1-3): "),
    ] {
        socket.send(Message::text(message)).unwrap();
        let reply = socket.read().unwrap().into_text().unwrap();
        assert!(reply.starts_with(first) && reply.ends_with(last), "{message:?} gave {reply:?}");
    }
}

#[test]
fn fragments_make_one_message_even_inside_a_character_and_around_a_ping() {
    let server = Server::start(&[WEB]);
    let mut client = server.visit_web();
    let pieces =
        [frame(0x01, b"zo\xc3"), frame(0x89, b"hi"), frame(0x00, b""), frame(0x80, b"\xab")];
    client.stream.write_all(&pieces.concat()).unwrap();
    assert_eq!(client.socket.as_mut().unwrap().read().unwrap(), Message::Pong("hi".into()));
    assert!(client.until_prompt().starts_with("Welcome Zoë "));
}

#[test]
fn a_bad_message_ends_only_its_own_session_and_with_its_own_code() {
    let server = Server::start(&[WEB]);
    let mut ada = server.join("ada");
    for (bytes, code) in [
        (frame(0x82, b"1"), 1003),
        (frame(0x81, b"\xff"), 1007),
        (frame(0x81, &[b'x'; 16 * 1024 + 1]), 1009),
        ([frame(0x01, &[b'x'; 9000]), frame(0x80, &[b'x'; 9000])].concat(), 1009),
        (b"\x81\xff\x7f\xff\xff\xff\xff\xff\xff\xff\0\0\0\0".to_vec(), 1009),
        (b"\x81\x011".to_vec(), 1002),
    ] {
        let mut client = server.visit_web();
        client.answer("bob");
        client.stream.write_all(&bytes).unwrap();
        assert!(client.until_closed().ends_with("Goodbye!\r\n"));
        assert_eq!(client.close_code, Some(code));
        assert_has(&server.visit_web().answer(&format!("/resume {}", client.code)), "Welcome back");
    }
    assert_has(&server.visit_web().answer(&"x".repeat(16_000)), "the line is over 1024 bytes");
    ada.finish_game(Style::ToWin);
}

#[test]
fn each_ending_has_its_words_and_its_code() {
    let ending = |args: &[&str], act: &dyn Fn(&mut Server, &mut Client)| {
        let mut server = Server::start(&[&[WEB], args].concat());
        let mut client = Client::connect_web(server.web_address(), "/ws", &[]).unwrap();
        act(&mut server, &mut client);
        client.until_closed();
        (client.screen, client.close_code.unwrap())
    };
    let join = |client: &mut Client| {
        client.until_prompt();
        client.answer("ada");
    };
    for ((text, code), words, expected) in [
        (ending(&[], &|_, client| client.send("ada\n/quit")), "Score: ", 4000),
        (ending(&["--name-timeout=50ms"], &|_, _| {}), "giving a name", 4002),
        (ending(&["--idle-timeout=50ms"], &|_, _| {}), "idle for too long", 4003),
        (ending(&[], &|_, client| client.send("GET / HTTP/1.1")), "telnet", 4005),
        (
            ending(&[], &|server, client| {
                join(client);
                server.visit().answer(&format!("/resume {}", client.code));
            }),
            "another connection",
            4004,
        ),
        (
            ending(&["--shutdown-grace=0s"], &|server, client| {
                join(client);
                server.begin_to_stop();
            }),
            "shutting down",
            1012,
        ),
    ] {
        assert_goodbye(&text, words);
        assert_eq!(code, expected);
    }
}

#[test]
fn sockets_and_telnet_share_their_seats() {
    for (limit, words, code) in [
        ("--max-sessions=1", "server is full", 1013),
        ("--max-sessions-per-ip=1", "your address", 4006),
    ] {
        let server = Server::start(&[WEB, limit]);
        let mut seated = server.join("ada");
        let mut refused = server.visit_web();
        refused.until_closed();
        assert_goodbye(&refused.screen, words);
        assert_eq!(refused.close_code, Some(code));
        seated.answer("/quit");
        let _seated = server.visit_web();
        assert_goodbye(&server.visit().screen, words);
    }
}

#[test]
fn a_close_from_the_client_is_answered_and_its_visit_is_saved() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, WEB]);
    let mut ada = server.visit_web();
    for answer in ["ada", "21", "1"] {
        ada.answer(answer);
    }
    ada.socket.as_mut().unwrap().close(None).unwrap();
    assert_eq!(ada.until_closed(), "");
    assert_eq!(server.event("closed")["reason"], "hangup");
    assert_eq!(eventually(|| folder.report().pop())["found"], 1);
}

#[test]
fn a_client_that_never_reads_is_ended_and_disturbs_nobody() {
    let mut server = Server::start(&[WEB, "--idle-timeout=2s", "--max-lines-per-second=0"]);
    let mut deaf = server.visit_web();
    deaf.answer("deaf");
    let flood = frame(0x81, "/help\n".repeat(1000).as_bytes());
    let flooding =
        std::thread::spawn(move || (0..100_000).any(|_| deaf.stream.write_all(&flood).is_err()));
    // Piped, so that the short time-out cannot catch this player.
    let mut ada = Client::connect(server.address);
    ada.send(piped_game());
    assert_has(&ada.until_closed(), "Congratulations");
    assert!(flooding.join().unwrap());
    server.nth_event("closed", 1);
    assert!(
        server
            .logged("closed")
            .iter()
            .any(|it| it["name"] == "Deaf" && it["reason"] == "idle_timeout")
    );
}

#[test]
fn pings_and_empty_fragments_count_against_the_rate() {
    let server = Server::start(&[WEB, "--max-lines-per-second=50"]);
    let fragments = [frame(0x01, b""), frame(0x00, b"").repeat(600_000)].concat();
    for flood in [frame(0x89, b"").repeat(3000), frame(0x8a, b"").repeat(3000), fragments] {
        let mut client = server.visit_web();
        let mut stream = client.stream.try_clone().unwrap();
        std::thread::spawn(move || stream.write_all(&flood));
        client.until(&["Nothing is lost.\r\n"]);
    }
}
