//! What must never become a name or a tag: a visit's code, the teacher's key and a password.

use crate::support::{Client, HUMAN_STARTS, Server, assert_has, nimatron};

/// A player in each state in which a line can be typed, and last the rival of the one in a duel.
fn in_every_state(server: &Server) -> Vec<Client> {
    let mut players = vec![server.visit(), server.join("ada")];
    for line in ["/resign", "/practice rows", "/invite"] {
        players.push_mut(server.join("ada")).answer(line);
    }
    players.extend(crate::duels::duel(server, "9"));
    players
}

/// Each line is refused in each state, and `secret` is in no reply and not in the log.
fn assert_kept_secret(lines: &[String], secret: &str) {
    let mut server =
        Server::spawn(nimatron(&[HUMAN_STARTS, "--shutdown-grace=0s"]).env("RUST_LOG", "trace"));
    let mut players = in_every_state(&server);
    let mut told = String::new();
    for player in &mut players {
        for line in lines {
            let reply = player.answer(line);
            assert!(reply.starts_with("That is invalid: "), "{line}: {reply}");
            told += &reply;
        }
    }
    server.stop();
    told += &format!("{:?}", server.log);
    assert!(!told.to_uppercase().contains(secret), "{told}");
}

#[test]
fn another_visits_code_among_the_words_of_a_name_or_a_tag() {
    let lines = [
        "/name ada K7M2Q-9XD4T",
        "/name k7m2q9xd4t (ada)",
        "/name ada k7m2q 9xd4t lovelace",
        "/class 7b-K7M2Q-9XD4T",
        "/class k7m2q9xd4t-7b",
    ];
    assert_kept_secret(&lines.map(String::from), "9XD4T");
}

#[test]
fn the_teachers_key_however_and_wherever_it_is_typed() {
    let key = "K7M2Q-9XD4T-3R8V5-H2W6X";
    let ways = [key, "k7m2q9xd4t3r8v5h2w6x", "K7M2Q 9XD4T 3R8V5 H2W6X", "k7m 2q9xd4t3r8v5h2w6 x"];
    let commands = ["", "Ms Lee ", "/name ", "/class ", "class ", "/join ", "/resume "];
    let lines = commands.map(|command| ways.map(|typed| format!("{command}{typed}")));
    assert_kept_secret(lines.as_flattened(), "9XD4T");
}

#[test]
fn a_mud_clients_login_line() {
    let lines = ["connect ivy plum77", "CONNECT Ivy plum77", "con ivy plum77", "co ivy plum77"];
    assert_kept_secret(&lines.map(String::from), "PLUM77");

    let server = Server::start(&[]);
    let mut con = server.visit();
    let refusal = con.answer("Con Lee Smith");
    assert!(refusal.contains("no passwords here") && refusal.contains("/name"), "{refusal}");
    assert_has(&con.answer("/name Con Lee Smith"), "Welcome Con Lee Smith ");
    for name in ["Con Murphy", "Connie Lee Smith"] {
        assert_has(&server.join(name).screen, &format!("Welcome {name} "));
    }
}
