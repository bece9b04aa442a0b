//! Old and surplus rows go, but never at the cost of a save or on the word of a wrong clock.

use rustix::process::Signal;

use super::{Folder, play_one_game, top};
use crate::support::{HUMAN_STARTS, assert_has, entries, eventually, numbers, output};

/// SQL for this many visits and as many entries in no class, all `days` old.
fn visits_and_entries(count: u32, days: i64) -> String {
    let (numbers, time) = (numbers(count), format!("(unixepoch() - {days} * 86400) * 1000"));
    format!("{numbers} INSERT INTO visits SELECT n, 0, 0, {time}, 1, '' FROM numbers;")
        + &entries(&format!(
            "{numbers} SELECT n, NULL, 'Other', 'classic', {time}, 0, 1 FROM numbers"
        ))
}

#[test]
fn a_start_with_the_clock_100_days_fast_deletes_nothing_and_shows_nothing_old() {
    let folder = Folder::holding(&visits_and_entries(500, 100));
    let mut server = folder.server(&[]);
    play_one_game(&server, "ada");
    assert!(!top(&mut server.visit(), "/recent").contains("Other"));
    server.stop();
    assert_eq!(folder.report().len(), 1);
    assert_eq!(folder.number("SELECT count(*) FROM visits"), 501);
    assert_eq!(folder.number("SELECT count(*) FROM entries"), 501);
}

#[test]
fn an_entry_from_the_future_is_not_recent() {
    let folder = Folder::holding(&visits_and_entries(1, -100));
    assert_has(&top(&mut folder.server(&[]).visit(), "/recent"), "Nobody");
    assert_eq!(output(&mut folder.command(&["report", "--json", "--since=1h"]), b""), "[]\n");
    assert_eq!(folder.report().len(), 1);

    let in_100_days =
        "INSERT INTO players VALUES ('random', 'Ada', 1, 0, 1, unixepoch() + 8640000)";
    folder.database().execute_batch(in_100_days).unwrap();
    let listed = |args| folder.scores(args)["random"]["players"].as_array().unwrap().len();
    assert_eq!([listed(&["--since=1h"]), listed(&[])], [0, 1]);
}

#[test]
fn a_save_does_not_depend_on_pruning() {
    let no_pruning =
        "CREATE TRIGGER stuck BEFORE DELETE ON visits BEGIN SELECT raise(ABORT, 'stuck'); END";
    let folder = Folder::holding(&(visits_and_entries(100_000, 0) + no_pruning));
    let mut server = folder.server(&[]);
    play_one_game(&server, "ada");
    assert_has(server.event("score file unavailable")["error"].as_str().unwrap(), "stuck");
    eventually(|| (folder.number("SELECT count(*) FROM players") == 1).then_some(()));
}

#[test]
fn a_hurried_stop_saves_everyone_on_a_disk_that_is_slow_but_not_stuck() {
    // Some tens of milliseconds for each, and so seconds for all.
    let folder = Folder::holding(
        "CREATE TRIGGER slow BEFORE INSERT ON visits WHEN NOT new.held BEGIN SELECT randomblob(5000000); END",
    );
    let mut server = folder.server(&[HUMAN_STARTS, "--shutdown-grace=60s"]);
    let mut players: Vec<_> = (0..120).map(|_| server.join("ada")).collect();
    players.iter_mut().for_each(|player| drop(player.answer("21")));
    server.begin_to_stop();
    server.process.signal(Signal::TERM);
    server.finish();
    assert_eq!(folder.number("SELECT count(*) FROM visits WHERE NOT held"), 120);
    assert!(server.logged("stopping with scores unsaved").is_empty());
}

#[test]
fn past_100_000_visits_or_entries_those_with_the_fewest_moves_go_but_not_the_most_recent() {
    // A thousand old players with many moves, then a flood, whose last rows have none.
    let rows = "WITH RECURSIVE rows(n, moves, time) AS (SELECT 1, 50, unixepoch() * 1000 - 3600000
        UNION ALL SELECT n + 1, CASE WHEN n < 1000 THEN 50 ELSE n < 95000 END, time + 1 FROM rows WHERE n < 100000)";
    let folder = Folder::holding(&format!(
        "{rows} INSERT INTO visits SELECT n, 0, 0, time, moves, '' FROM rows; {}",
        entries(&format!("{rows} SELECT n, NULL, 'X', 'rows', time, 0, moves FROM rows"))
    ));
    let mut server = folder.server(&["--variant=rows"]);
    server.join("ada").move_in("rows", true);
    assert_eq!(server.event("score file pruned")["count"], 2002);
    for (table, key) in [("visits", "code"), ("entries", "key")] {
        let sql = format!(
            "SELECT count(*), sum({key} BETWEEN 1 AND 1000), sum({key} BETWEEN 1001 AND 2001) FROM {table}"
        );
        let kept = eventually(|| folder.database().query_row(&sql, [], |row| row.try_into()).ok());
        assert_eq!((99_000, 1000, 0), kept);
    }
}

#[test]
fn no_flood_pushes_out_a_row_of_a_class() {
    // The students' rows are older than the others, and have fewer moves. One student has entered the
    // class only after playing.
    let numbers = numbers(101_000);
    let folder = Folder::holding(&format!(
        "{} UPDATE entries SET class = 'X' WHERE key = -1;
         INSERT INTO side_figures SELECT id, 'duel', 'rows', 0, 5, 0, 0, 0, 0, 0, 0 FROM entries;
         {}",
        entries(&format!(
            "{numbers} SELECT -n, iif(n > 1, 'X', NULL), 'Student', 'rows', 5, 0, 0 FROM numbers"
        )),
        visits_and_entries(100_001, 0)
    ));
    let mut server = folder.server(&[]);
    server.join("bob").answer("/quit");
    server.event("score file pruned");
    let count = |rows| folder.number(&format!("SELECT count(*) FROM {rows}"));
    assert_eq!(["entries WHERE class = 'X'", "side_figures"].map(count), [101_000; 2]);
    assert_eq!(["entries WHERE class IS NULL", "own_figures"].map(count), [99_000, 200_000]);
}
