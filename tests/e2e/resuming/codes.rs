//! Giving a code, and who then holds the visit.

use std::sync::Barrier;
use std::thread;

use crate::support::{
    Folder, HUMAN_STARTS, Server, Style, assert_fields, assert_goodbye, assert_has, code_line,
    nimatron, play, scrape,
};

#[test]
fn a_resume_shows_where_things_stand_at_every_prompt() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    let welcome = format!("Welcome back, Ada.\r\n{}", code_line());
    for (answers, score, rest) in [
        (&[][..], 0, "How many stones in the pile? (10-50): "),
        (&["10", "3"], 0, "Stones left: 6\r\n  ooooo o\r\nHow many stones do you take? (1-3): "),
        (&["2", "2", "n"], 1, "One more game? (Y/N): "),
        (&["/quit"], 1, "One more game? (Y/N): "),
    ] {
        answers.iter().for_each(|answer| drop(ada.answer(answer)));
        let code = ada.code.clone();
        drop(ada);
        let reply;
        (ada, reply) = server.resume(&code);
        assert_eq!(
            reply,
            format!(
                "{welcome}Score: Ada {score}, Nimatron 0\r\nPlaying: classic against random\r\n{rest}"
            )
        );
        assert_eq!(ada.code, code);
    }
}

#[test]
fn a_code_works_however_it_is_typed_and_is_never_logged() {
    let mut server =
        Server::spawn(nimatron(&["--metrics-listen=127.0.0.1:0"]).env("RUST_LOG", "trace"));
    let code = server.join("ada").code;
    let misread = code.to_lowercase().replace('-', "").replace('0', "o").replace('1', "l");
    for typed in [
        format!("RESUME {misread}"),
        format!(" /Resume  {code} "),
        code.clone(),
        code.replace('-', ""),
        format!("\\resume {code}"),
        format!("resume {code}."),
        format!("/resume {code}."),
        format!("/join {code}"),
        code.to_lowercase().replace('-', ""),
        code.replace('-', "ー"),
        format!("To continue later, reconnect and type: /resume {code}"),
    ] {
        assert!(server.visit().answer(&typed).starts_with("Welcome back, Ada."), "{typed}");
    }
    let metrics = scrape(server.metrics_address(), "/metrics");
    server.stop();
    let told = format!("{:?}{metrics}", server.log).to_uppercase().replace('-', "");
    assert!(!told.contains(&code.replace('-', "")));
}

#[test]
fn what_is_no_code() {
    let server = Server::start(&[]);
    let mut client = server.visit();
    let own = client.code.clone();
    for typed in [
        "/resume 00000-00000",
        "resume 0000000000",
        "/resume soon",
        "7tqdf-6qcw0",
        &format!("/resume {own}"),
        &own,
    ] {
        assert!(client.answer(typed).starts_with("That is invalid: no such code"), "{typed}");
    }
    assert_eq!(client.answer("/resume"), code_line() + "What is your name? ");
    assert!(client.answer("resume writer").starts_with("Welcome Resume Writer "));
    assert!(client.answer("/resume").starts_with(&code_line()));
    assert_eq!(client.code, own);
    for typed in [format!("/resume {own}"), format!("resume {own}")] {
        assert!(
            client
                .answer(&typed)
                .starts_with("That is invalid: that code is this connection's own.")
        );
    }
    for name in ["Christophe", "Sarah-Grace", "Player1234", "A3f9c02b1d"] {
        assert_has(&server.join(name).screen, &format!("Welcome {name} "));
    }
    let console = play(HUMAN_STARTS, "/resume\n/resume 00000-00000\n");
    assert!(console.contains("no such code") && !console.contains("To continue later"));
}

#[test]
fn the_log_ties_a_visits_sessions_together_and_a_resume_takes_no_seed() {
    let mut server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    ada.finish_game(Style::ToWin);
    let (mut again, _) = server.resume(&ada.code);
    assert_goodbye(&ada.until_closed(), "resumed on another connection");
    again.answer("n");
    server.join("bob");

    let [first, second, bob] = [0, 1, 2].map(|index| server.nth_event("joined", index));
    assert_fields(
        &second,
        &serde_json::json!({"name": "Ada", "seed": "1", "visit": first["visit"], "resumed": true}),
    );
    assert_fields(&bob, &serde_json::json!({"seed": "2", "resumed": false}));
    assert_ne!(bob["visit"], first["visit"]);
    assert_fields(
        &server.nth_event("closed", 0),
        &serde_json::json!({"wins": 1, "reason": "resumed"}),
    );
    assert_fields(
        &server.nth_event("closed", 1),
        &serde_json::json!({"wins": 0, "reason": "done"}),
    );
}

#[test]
fn a_time_out_gives_the_code_before_the_reason() {
    let server = Server::start(&["--idle-timeout=1s"]);
    let mut ada = crate::support::Client::connect(server.address);
    ada.send("ada\n");
    assert_has(&ada.until_closed(), &format!("): \r\n{}You have been idle", code_line()));
}

#[test]
fn of_claims_made_at_once_just_one_keeps_the_visit() {
    let folder = Folder::new();
    for server in [Server::start(&[HUMAN_STARTS]), folder.server(&[HUMAN_STARTS])] {
        let mut ada = server.join("ada");
        ada.answer("21");
        let (start, code) = (Barrier::new(4), &ada.code);
        let claimants = thread::scope(|scope| {
            let claim = || {
                start.wait();
                server.resume(code).0
            };
            [(); 4].map(|()| scope.spawn(claim)).map(|claimant| claimant.join().unwrap())
        });
        let holders = claimants.into_iter().chain([ada]).filter_map(|mut client| {
            assert!(client.screen.contains("ooooo ooooo ooooo ooooo o\r\n"), "{}", client.screen);
            if !client.screen.ends_with("Goodbye!\r\n")
                && client.answer("1").contains("Ada takes 1 stone, leaving 20.")
            {
                return Some(client);
            }
            assert_goodbye(&client.screen, "another connection");
            None
        });
        assert_eq!(holders.count(), 1);
    }
}

#[test]
fn no_name_or_tag_waits_for_the_disk() {
    // A burst of 20 names, so a look-up for each of these would be slowed.
    let folder = Folder::new();
    let server = folder.server(&["--max-lines-per-second=10", "--max-sessions-per-ip=8"]);
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut sam = server.join("sam7b");
    assert_has(&sam.screen, "Welcome Sam7b ");
    for _ in 0..40 {
        assert!(sam.answer("/class year-7bset").starts_with("You are in class"));
        assert!(sam.answer("/class set7b").starts_with("You are in class"));
    }
}

#[test]
fn name_and_class_say_what_their_text_is() {
    let server = Server::start(&[]);
    let mut pair = server.visit();
    let refusal = pair.answer("Sam7b Max7b");
    assert!(refusal.starts_with("That is invalid: no such code") && refusal.contains("/name"));
    assert_has(&pair.answer("/name Sam7b Max7b"), "Welcome Sam7b Max7b ");
    assert!(pair.answer("/class MATHS-7A-7B-7C").starts_with("You are in class MATHS-7A-7B-7C."));
    assert!(pair.answer("/name r2d2x").starts_with("You are now R2d2x."));
}

#[test]
fn a_code_after_a_name_resumes_if_the_new_visit_has_not_moved() {
    let mut server = Server::start(&[HUMAN_STARTS]);
    let mut dropped = server.join("bob");
    dropped.answer("21");
    dropped.answer("1");
    let code = dropped.code.clone();
    for (round, line) in [format!("/resume {code}"), code.to_lowercase()].iter().enumerate() {
        let mut bob = server.visit();
        let own = bob.code.clone();
        assert_has(&bob.answer(&own), "earlier connection");
        bob.answer("bob");
        for wrong in ["/resume 00000-00000", &code[1..]] {
            assert!(bob.answer(wrong).starts_with("That is invalid: no such code"), "{wrong}");
        }
        assert!(bob.answer(line).starts_with("Welcome back, Bob."));
        assert_eq!((&bob.code, bob.stones()), (&code, dropped.stones()));
        assert_eq!(server.nth_event("joined", 2 + 3 * round)["resumed"], true);
        // The visit that gave way is free, and whoever takes it does not disturb Bob.
        assert_has(&server.resume(&own).1, "Welcome back, Bob.");
        assert_has(&bob.answer("/pile"), "Stones left");
    }
}

#[test]
fn no_name_or_tag_may_hold_the_players_own_code() {
    let server = Server::start(&[]);
    for mut player in [server.visit(), server.join("ada")] {
        let code = player.code.clone();
        let squeezed = code.to_lowercase().replace('-', "");
        for line in [
            format!("/name Ada {code}"),
            format!("/name {}{squeezed}x", "李".repeat(28)),
            format!("/class 7b-{code}"),
            format!("/class 7b{squeezed}"),
        ] {
            assert!(player.answer(&line).starts_with("That is invalid: that looks like a secret"));
        }
    }
    let mut unnamed = server.visit();
    let name = format!("Ada{}", unnamed.code.replace('-', ""));
    assert!(unnamed.answer(&name).starts_with("That is invalid: "));
}

#[test]
fn a_code_after_a_move_or_in_a_duel_is_told_how_to_get_to_the_name_prompt() {
    let server = Server::start(&[]);
    let code = server.join("ada").code;
    let [mut in_a_duel, _rival] = crate::duels::duel(&server, "9");
    assert_has(&in_a_duel.answer(&code), "connect again");
    let mut bob = server.join("bob");
    bob.answer("/practice 50");
    bob.answer("1");
    for line in [format!("/resume {code}"), code.clone(), code[1..].to_owned()] {
        let reply = bob.answer(&line);
        assert!(reply.starts_with("That is invalid: a code goes at the name prompt."), "{reply}");
        assert_has(&reply, "connect again");
    }
}

#[test]
fn a_stop_offers_the_code_only_if_it_can_work() {
    let folder = Folder::new();
    for keeps_scores in [true, false] {
        let no_scores = format!("--no-scores={}", !keeps_scores);
        let mut server = folder.server(&[&no_scores, "--shutdown-grace=0s"]);
        let mut ada = server.join("ada");
        server.begin_to_stop();
        assert_eq!(ada.until_closed().contains("/resume"), keeps_scores);
    }
}
