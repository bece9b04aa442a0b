//! What clients really send, byte for byte, over a real socket.

use std::net::Shutdown;

use socket2::SockRef;

use crate::support::{Client, HUMAN_STARTS, Server, Style, assert_goodbye, assert_has, code_line};

const WELCOME: &str = "Welcome Ada to the game of Taking Stones.\r\n";

#[test]
fn each_way_of_typing_a_name_is_one_answer() {
    let mut server = Server::start(&[]);
    let cases: [(&[u8], &[u8], &str); _] = [
        (b"ada\r\0", b"", ""),
        (b"ada\r", b"", ""),
        (b"ada\n", b"", ""),
        (b"ada\r", b"\n", ""),
        (b"ada\r", b"\0", ""),
        (b"\xff\xfb\x1f\xff\xfd\x01ada\r\n", b"", "<ff><fe>\x1f<ff><fc>\x01"),
        (b"a\xff\xfa\x1f\x00\x50\x00\x18\xff\xf0da\r\n", b"", ""),
        (b"\xff\xfe\x01\xff\xfc\x01ada\r\n", b"", ""),
        (b"adx\x08a\r\n", b"", ""),
        (b"adx\x7fa\r\n", b"", ""),
        (b"\x1b[2Jada\r\n", b"", ""),
        ("\u{202e}ada\u{202c}\r\n".as_bytes(), b"", ""),
    ];
    for (index, (typed, later, refusals)) in cases.into_iter().enumerate() {
        let mut client = server.visit();
        client.send(typed);
        let reply = client.until_prompt();
        assert!(reply.starts_with(&format!("{refusals}{WELCOME}")), "{typed:?} gave {reply:?}");
        client.send(later);
        assert!(client.answer("/score").starts_with("Score: Ada 0"), "{typed:?}");
        assert_eq!(server.nth_event("joined", index)["name"], "Ada");
    }
}

#[test]
fn ctrl_c_in_telnet_gets_its_timing_mark_before_the_goodbye() {
    let server = Server::start(&[]);
    for (keys, marks) in
        [(&b"\xff\xf4\xff\xfd\x06"[..], 1), (&b"\xff\xf4\xff\xfd\x06".repeat(2), 2)]
    {
        let mut client = server.visit();
        client.send(keys);
        assert_eq!(client.until_closed(), "<ff><fc>\x06".repeat(marks) + "\r\nGoodbye!\r\n");
    }
}

#[test]
fn keys_that_end_the_session_need_no_newline() {
    let server = Server::start(&[]);
    for keys in [&b"ad\x03"[..], b"ad\x04", b"ad\xff\xf4", b"\xff\xec"] {
        let mut client = server.visit();
        client.send(keys);
        assert_eq!(client.until_closed(), "\r\nGoodbye!\r\n", "{keys:?}");
    }
}

#[test]
fn the_game_goes_on_after_ctrl_z_are_you_there_and_synch() {
    let server = Server::start(&[]);
    let mut client = server.visit();
    client.send(b"a\xff\xed\xff\xfd\x06");
    assert_eq!(client.until(&["\x06"]), "<ff><fc>\x06");
    client.send(b"\xff\xf6");
    assert_eq!(client.until_prompt(), "\r\nYes, I am here.\r\nWhat is your name? ");
    SockRef::from(&client.stream).send_out_of_band(b"\xff").unwrap();
    assert!(answer_with(&mut client, b"\xf2da\r\n").starts_with(WELCOME));
}

fn answer_with(client: &mut Client, bytes: &[u8]) -> String {
    client.send(bytes);
    client.until_prompt()
}

#[test]
fn latin_1_is_refused_with_advice() {
    let server = Server::start(&[]);
    let reply = answer_with(&mut server.visit(), b"Jos\xe9\r\n");
    assert!(reply.starts_with("That is invalid: UTF-8 needed; try without accents."), "{reply}");
    assert!(reply.ends_with("\r\nWhat is your name? "));
}

#[test]
fn a_megabyte_line_is_refused_once_and_at_once() {
    let server = Server::start(&[]);
    let mut client = server.visit();
    assert_has(&answer_with(&mut client, &[b'x'; 1025]), "That is invalid: the line is over 1024");
    for _ in 0..1000 {
        client.send([b'x'; 1000]);
    }
    assert!(answer_with(&mut client, b"\r\nada\r\n").starts_with(WELCOME));
}

#[test]
fn a_subnegotiation_that_never_ends_is_never_text() {
    let server = Server::start(&[]);
    let mut client = server.visit();
    client.send([&b"\xff\xfa\x18"[..], &b"ada\r\n".repeat(100_000)].concat());
    client.stream.shutdown(Shutdown::Write).unwrap();
    assert_eq!(client.until_closed(), "\r\nGoodbye!\r\n");
}

#[test]
fn a_piped_game_is_answered_in_order_before_the_input_ends() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut typist = server.join("ada");
    typist.finish_game(Style::ToWin);
    typist.answer("n");
    let answers = typist.answers.trim_end();
    let expected = crate::support::play(HUMAN_STARTS, answers).replace('\n', "\r\n");

    for telnet_eof in [false, true] {
        let server = Server::start(&[HUMAN_STARTS]);
        let mut client = Client::connect(server.address);
        client.send(answers);
        if telnet_eof {
            client.send(b"\xff\xec");
        } else {
            client.stream.shutdown(Shutdown::Write).unwrap();
        }
        assert_eq!(client.until_closed().replacen(&code_line(), "", 1), expected);
    }
}

#[test]
fn the_goodbye_arrives_although_input_is_unread() {
    let server = Server::start(&[]);
    for _ in 0..20 {
        let mut client = server.join("ada");
        client.finish_game(Style::ToWin);
        client.send("n\n".repeat(2000));
        assert_goodbye(&client.until_closed(), "Score: ");
        assert!(client.stream.take_error().unwrap().is_none());
    }
}
