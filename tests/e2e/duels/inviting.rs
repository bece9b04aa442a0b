//! An invitation: who can use it, and for how long.

use std::sync::Barrier;
use std::thread;

use crate::support::{
    Folder, HUMAN_STARTS, Server, assert_has, code_line, eventually, nimatron, top,
};

const UNKNOWN: &str = "That is invalid: no such invitation";

#[test]
fn a_code_works_however_it_is_typed_works_once_and_is_never_logged() {
    let mut server = Server::spawn(nimatron(&[]).env("RUST_LOG", "trace"));
    let mut codes = Vec::new();
    let forms: [fn(&str) -> String; 8] = [
        |code| format!("/JOIN {}.", code.to_lowercase()),
        |code| format!("/join {}-{}", &code[..2], &code[2..]),
        |code| format!("/join http://nim.example/?join={code}"),
        |code| format!("join {code}"),
        |code| format!("Invite a friend to type: /join {code}"),
        |code| code.to_lowercase(),
        |code| format!("{}-{}", &code[..3], &code[3..]),
        |code| format!("Bob {code}"),
    ];
    for form in forms {
        let mut ada = server.join("ada");
        let code = ada.invite("");
        let mut bob = server.visit();
        assert!(bob.answer(&form(&code)).ends_with("name? "), "{}", bob.screen);
        assert_has(&bob.answer("bob"), "Duel with Ada.");
        assert!(server.join("cy").answer(&format!("/join {code}")).starts_with(UNKNOWN));
        assert_has(&server.visit().answer(&format!("/resume {code}")), "no such code");
        codes.push(code);
    }
    assert_has(&server.visit().answer("/name r2d2x"), "Welcome R2d2x ");
    server.stop();
    let texts = server.log.iter().flat_map(|event| event.as_object().unwrap());
    let log: String = texts
        .filter(|(key, _)| !["visit", "duel", "timestamp"].contains(&key.as_str()))
        .map(|(_, it)| it.to_string())
        .collect();
    assert!(codes.iter().all(|code| !log.to_uppercase().replace('-', "").contains(code)), "{log}");
}

#[test]
fn the_host_can_amend_it_or_withdraw_it_but_not_join_it() {
    let server = Server::start(&[HUMAN_STARTS]);
    let (mut ada, mut bob) = (server.join("ada"), server.join("bob"));
    let withdrawn = ada.invite("");
    assert!(ada.answer("/back").contains("no longer works.\r\nBack to your game."));
    assert!(bob.answer(&format!("/join {withdrawn}")).starts_with(UNKNOWN));

    let (code, unused) = (ada.invite(""), bob.invite(""));
    assert_has(&ada.answer(&format!("/join {code}")), "that code is for your friend");
    assert_has(&ada.answer("/practice 7"), "That is invalid:");
    assert_has(&ada.answer("/pile"), &format!("/join {code}"));
    assert_eq!(ada.invite("misere 5"), code);
    ada.answer("/name eve");
    assert!(bob.answer("/join 2a2a2").starts_with(UNKNOWN) && bob.is_waiting());
    assert_has(
        &bob.answer(&format!("/join {code}")),
        "Playing: misere against Eve\r\nRules: Take 1 to 3. The last stone loses.\r\nStones left: 5\r\n",
    );
    assert!(server.join("cy").answer(&format!("/join {unused}")).starts_with(UNKNOWN));
}

#[test]
fn it_outlives_its_hosts_connection_and_server_for_an_hour() {
    for (minutes, is_open) in [(59, true), (61, false)] {
        let folder = Folder::new();
        let mut server = folder.server(&[HUMAN_STARTS]);
        let mut ada = server.join("ada");
        let code = ada.invite("7 second");
        server.stop();
        folder.database().execute("UPDATE duels SET seen = seen - ? * 60000", [minutes]).unwrap();

        let server = folder.server(&[]);
        let mut bob = server.join("bob");
        let joined = eventually(|| {
            Some(bob.answer(&format!("/join {code}"))).filter(|it| !it.contains("try again"))
        });
        if is_open {
            assert_has(&joined, &format!("Bob goes first.\r\n{}Ada is away.\r\n", code_line()));
            bob.answer("1");
            let (_ada, missed) = server.resume(&ada.code);
            assert_has(&missed, "Bob takes 1 stone, leaving 6.");
            assert_has(&bob.until_prompt(), "Ada is back.");
        } else {
            assert!(joined.starts_with(UNKNOWN), "{joined}");
            assert_has(&server.resume(&ada.code).1, "has expired.\r\nBack to your game.");
        }
    }
}

#[test]
fn of_those_who_join_at_once_one_gets_in() {
    let folder = Folder::new();
    for (server, host_stays) in
        [(Server::start(&[]), true), (Server::start(&[]), false), (folder.server(&[]), false)]
    {
        let mut ada = server.join("ada");
        let code = ada.invite("");
        if !host_stays {
            ada.answer("/quit");
            top(&mut server.visit(), "/top");
        }
        let start = Barrier::new(8);
        let replies = thread::scope(|scope| {
            let join = || {
                let mut guest = server.join("bob");
                start.wait();
                guest.answer(&format!("/join {code}"))
            };
            [(); 8].map(|()| scope.spawn(join)).map(|guest| guest.join().unwrap())
        });
        assert_eq!(replies.iter().filter(|reply| reply.starts_with("Duel with Ada.")).count(), 1);
    }
}

#[test]
fn two_who_join_each_other_at_once_end_up_in_one_duel() {
    let mut server = Server::start(&[]);
    for _ in 0..30 {
        let mut friends = [server.join("ada"), server.join("bob")];
        let codes = friends.each_mut().map(|friend| friend.invite("9"));
        for (friend, code) in friends.iter_mut().zip(codes.iter().rev()) {
            friend.send(format!("/join {code}\n/color off\n"));
        }
        let told = friends.each_mut().map(|friend| friend.until_told("Color is off."));
        assert!(
            told.iter().all(|it| it.contains("Duel with") && !it.contains("has left")),
            "{told:?}"
        );
        assert_ne!(friends[0].in_game(), friends[1].in_game());
    }
    server.stop();
    assert_eq!(
        ["duel began", "withdrawn", "duel ended"].map(|it| server.logged(it).len()),
        [30, 30, 0]
    );
}

#[test]
fn guessing_inviting_and_renaming_draw_on_the_budget_of_names() {
    for line in ["/join 2a2a2", "/invite", "/name eve"] {
        // A burst of 20 names, then one a second.
        let server = Server::start(&["--max-lines-per-second=10", "--max-sessions-per-ip=8"]);
        let mut ada = server.join("ada");
        let slowed = (0..500).position(|_| ada.answer(line).contains("sending too fast"));
        assert!(slowed >= Some(19), "{line}: {slowed:?}");
    }
}
