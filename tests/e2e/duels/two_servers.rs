//! Two servers share a folder, and each has had its own copy of a duel.

use std::time::Instant;

use super::duel;
use crate::support::{Folder, HUMAN_STARTS, PATIENCE, assert_has};

#[test]
fn what_was_done_on_one_server_stands_on_the_other_and_the_rival_is_told() {
    for (deed, ada_sees, bob_is_told) in [
        ("3", "Score: Ada 1, Bob 0", "Congratulations, Ada! Well played.\r\nScore: Bob 0, Ada 1"),
        ("1", "Stones left: 2", "Ada takes 1 stone, leaving 2."),
        ("/resign", "Score: Ada 0, Bob 1", "Ada resigns."),
        ("/back", "Playing: classic against random", "Ada has left the duel."),
    ] {
        let folder = Folder::new();
        let mut a = folder.server(&[HUMAN_STARTS, "--shutdown-grace=0s"]);
        let b = folder.server(&[]);
        let [mut ada, bob] = duel(&a, "3");
        let code = bob.code.clone();
        drop(bob);
        ada.until_told("Bob is away.");
        let (mut bob, _) = b.resume(&code);
        ada.answer(deed);
        if deed == "/back" {
            ada.invite("");
            ada.answer("/back");
        }
        a.stop();

        assert_has(&b.resume(&ada.code).1, ada_sees);
        bob.until_told(bob_is_told);
    }
}

#[test]
fn a_damaged_visit_or_duel_is_logged_with_the_reason_and_without_the_code() {
    for (damage, reply, warning, reason) in [
        ("visits SET state = substr(state, 1, 50)", "no such code", "visit", "cut short"),
        ("visits SET state = json_set(state, '$.games', 0)", "no such code", "visit", "its game"),
        ("duels SET state = json_set(state, '$.wins', 7)", "The duel is over.", "duel", "a key"),
    ] {
        let folder = Folder::new();
        let mut server = folder.server(&[]);
        let [ada, _bob] = duel(&server, "9");
        server.stop();
        folder.database().execute_batch(&format!("UPDATE {damage}")).unwrap();

        let mut server = folder.server(&[]);
        assert_has(&server.resume(&ada.code).1, reply);
        let warning = server.event(&format!("stored {warning} unreadable"));
        assert_eq!(warning["level"], "WARN");
        assert_has(warning["reason"].as_str().unwrap(), reason);
        assert!(!warning.to_string().contains(&ada.code[..5]), "{warning}");
    }
}

#[test]
fn a_file_that_is_locked_as_a_resume_ends_sets_no_duel_back() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS]);
    let [ada, mut bob] = duel(&server, "9 second");
    let ada_code = ada.code.clone();
    drop(ada);
    bob.until_told("Ada is away.");
    bob.answer("1");
    server.stop();

    // The lock is taken as soon as the claim has been written, which is before the reply.
    let server = folder.server(&[]);
    let database = folder.database();
    let mut ada = server.visit();
    ada.send(format!("/resume {ada_code}\n"));
    let is_claimed = "SELECT max(generation) FROM visits";
    let start = Instant::now();
    while database.query_row(is_claimed, [], |row| row.get::<_, i64>(0)).unwrap() == 0 {
        assert!(start.elapsed() < PATIENCE);
    }
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let reply = ada.until_prompt();
    database.execute_batch("COMMIT").unwrap();
    assert!(reply.contains("Stones left: 8") || reply.contains("try again"), "{reply}");
    drop(ada);
    assert_has(&server.resume(&ada_code).1, "Stones left: 8");
}
