//! What is counted, and how it is shown.

use serde_json::{Value, json};

use super::{Folder, play_one_game, top};
use crate::support::{
    HUMAN_STARTS, Style, assert_has, entries, eventually, failure, numbers, output,
};

fn names(board: &Value) -> Vec<&str> {
    board["players"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

/// SQL for rows `Old 1` to `Old {count}`. The lower the number, the better and the older.
fn old_players(count: u32) -> String {
    format!(
        "{} INSERT INTO players SELECT 'random', 'Old ' || n, 99, 0, max(2, 99 - n), n FROM numbers;",
        numbers(count)
    )
}

#[test]
fn wins_losses_and_streaks_are_kept_for_each_opponent_across_restarts() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    // The hint splits five wins into two streaks of two.
    for command in ["/score", "/score", "/hint", "/score", "/score"] {
        ada.answer(command);
        assert!(ada.finish_game(Style::ToWin));
        ada.answer("y");
    }
    ada.answer("/opponent perfect");
    assert!(!ada.finish_game(Style::ToLose));
    server.stop();

    let server = folder.server(&[HUMAN_STARTS]);
    let mut ada = server.join("ADA");
    assert!(ada.finish_game(Style::ToWin));
    assert_has(&top(&mut ada, "/top"), "random: players won 6, Nimatron won 0\r\n");
    assert_has(&top(&mut ada, "/top PERFECT"), "perfect: players won 0, Nimatron won 1\r\n");
    assert_has(&top(&mut ada, "/top clever"), "Nobody is on this board yet.");

    let scores = folder.scores(&["--since=1h"]);
    let board = |opponent: &str, wins: u32, losses: u32, streak: u32| {
        let time = &scores[opponent]["players"][0]["last_played"];
        assert!(humantime::parse_rfc3339(time.as_str().unwrap()).is_ok());
        json!({"human_wins": wins, "nimatron_wins": losses, "players": [
            {"name": "Ada", "wins": wins, "losses": losses, "best_streak": streak, "last_played": time},
        ]})
    };
    let empty = json!({"human_wins": 0, "nimatron_wins": 0, "players": []});
    let (random, perfect) = (board("random", 6, 0, 2), board("perfect", 0, 1, 0));
    assert_eq!(scores, json!({"random": random, "clever": empty, "perfect": perfect}));
}

#[test]
fn top_shows_the_best_ten_and_scores_shows_everyone() {
    let folder = Folder::holding(&old_players(30));
    let server = folder.server(&[HUMAN_STARTS]);
    play_one_game(&server, "ada");
    let screen = top(&mut server.visit(), "/top");
    assert!(screen.lines().count() <= 24);
    let shown: Vec<_> = screen.lines().filter_map(|line| line.split_once("  Old ")).collect();
    assert_eq!(shown.len(), 10);
    assert_has(&screen, "Date (UTC)");
    assert_eq!(shown[0], (" 1     98     99      0  1970-01-01 ", "1"));
    assert_eq!(shown[9].1, "10");

    assert_eq!(names(&folder.scores(&[])["random"]).len(), 31);
    assert_eq!(names(&folder.scores(&["--since=2h"])["random"]), ["Ada"]);
    let table = output(&mut folder.command(&["scores"]), b"");
    assert_has(&table, "    69    99       0  1970-01-01T00:00:30Z  Old 30\n");
}

#[test]
fn past_100_000_rows_the_oldest_among_equals_go_but_none_of_a_best_ten() {
    let lone_veteran = "INSERT INTO players VALUES ('perfect', 'Old 11', 0, 1, 0, 0);";
    let folder = Folder::holding(&(old_players(99_999) + lone_veteran));
    let mut server = folder.server(&[]);
    play_one_game(&server, "ada");
    play_one_game(&server, "bob");
    top(&mut server.visit(), "/top");
    eventually(|| (folder.number("SELECT count(*) FROM players") == 100_000).then_some(()));
    server.stop();

    let scores = folder.scores(&[]);
    let kept = names(&scores["random"]);
    assert_eq!(kept.len(), 99_999);
    assert_eq!(kept[9..11], ["Old 10", "Old 13"]);
    assert!(kept.contains(&"Ada") && kept.contains(&"Bob"));
    assert_eq!(names(&scores["perfect"]), ["Old 11"]);
}

#[test]
fn a_flood_of_names_pushes_out_its_own_rows_and_is_logged() {
    // Fifty old players of a few games, then a flood of one game each, whose last rows have none.
    let folder = Folder::holding(
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100040)
         INSERT INTO players SELECT 'random', 'N' || n, n > 50 AND n <= 95000, 3 * (n <= 50), 0, n FROM numbers;",
    );
    let mut server = folder.server(&[]);
    play_one_game(&server, "ada");
    assert_eq!(server.event("score file pruned")["count"], 41);
    let scores = folder.scores(&[]);
    let kept: std::collections::HashSet<_> = names(&scores["random"]).into_iter().collect();
    assert!((1..=100_040).filter(|n| !kept.contains(&*format!("N{n}"))).eq(51..=91));
}

#[test]
fn a_name_of_quotes_and_sql_stays_text_and_can_be_removed_in_any_case() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let hostile = "Ü\"'); Drop Table Players;--%";
    for name in [hostile, "Strauß", "o’neil", "Ada"] {
        play_one_game(&server, name);
    }
    let mut visitor = server.visit();
    assert_has(&top(&mut visitor, "/top"), hostile);

    assert_has(&failure(&mut folder.command(&["scores", "remove", "%"])), "nobody is called %");
    for (typed, name) in
        [(&*hostile.to_lowercase(), hostile), ("STRAUSS", "Strauß"), ("o'neil", "O’Neil")]
    {
        let removed = output(&mut folder.command(&["scores", "remove", typed]), b"");
        assert_eq!(removed, format!("Removed {name}.\n"));
        assert!(!top(&mut visitor, "/top").contains(name));
    }
    assert_eq!(names(&folder.scores(&[])["random"]), ["Ada"]);
    assert_eq!(folder.games(), 4);
}

#[test]
fn equals_share_a_rank() {
    let in_order = "SELECT unicode(name), NULL, name, 'classic', unixepoch() * 1000 - last_played,
        best_streak, 9 FROM players";
    let folder = Folder::holding(&format!(
        "INSERT INTO players VALUES ('random', 'A', 5, 0, 3, 0), ('random', 'B', 2, 1, 2, 1),
            ('random', 'C', 2, 1, 2, 0), ('random', 'D', 2, 2, 2, 9);
         {}
         UPDATE own_figures SET chances = 9 WHERE entry IN (SELECT id FROM entries WHERE name = 'D')",
        entries(in_order)
    ));
    let server = folder.server(&[]);
    // D came first, and has missed more chances than B and C. That is a mark, so the order of
    // `/recent` must not show it.
    for (command, expected) in [("/top", "1 A, 2 B, 2 C, 4 D"), ("/recent", "1 A, 2 D, 2 B, 2 C")] {
        let screen = top(&mut server.visit(), command);
        let rows = screen.lines().filter_map(|line| {
            let rank: u32 = line.split_whitespace().next()?.parse().ok()?;
            Some(format!("{rank} {}", line.split_whitespace().last()?))
        });
        assert_eq!(Vec::from_iter(rows.take(4)).join(", "), expected, "{screen}");
    }
}

#[test]
fn pruning_spares_the_best_ten_that_players_see_behind_100_000_hidden_names() {
    let folder = Folder::holding(&format!(
        "{}INSERT INTO players VALUES ('random', 'Veteran', 0, 1, 0, 0); INSERT INTO hidden VALUES ('old', false);",
        old_players(99_999)
    ));
    let server = folder.server(&[]);
    for name in ["ada", "bob"] {
        play_one_game(&server, name);
        assert_has(&top(&mut server.visit(), "/top"), "Veteran");
        eventually(|| (folder.number("SELECT count(*) FROM players") == 100_000).then_some(()));
    }
    assert_eq!(folder.number("SELECT count(*) FROM players WHERE name NOT LIKE 'Old %'"), 3);
}

#[test]
fn a_player_outside_the_best_ten_sees_their_own_row_and_rank_after_them() {
    // 150 rows are better than one loss, and 50 of those are hidden. One is equal, and one worse.
    let folder = Folder::holding(&format!(
        "{} INSERT INTO players SELECT 'random', iif(n > 100, 'Spam ', 'Other ') || n, n % 7 + 1, 0, 1, 0 FROM numbers;
         INSERT INTO players VALUES ('random', 'Equal', 0, 1, 0, 0), ('random', 'Worse', 0, 5, 0, 0);
         INSERT INTO hidden VALUES ('spam', false)",
        numbers(150)
    ));
    let server = folder.server(&[]);
    let rows = |name: &str, resigns: bool| {
        let mut player = server.join(name);
        if resigns {
            player.answer("/resign");
        }
        let reply = top(&mut player, "/top");
        let rows = reply.lines().filter(|line| line.trim_start().starts_with(char::is_numeric));
        rows.map(|row| row.split_whitespace().map(str::to_owned).collect()).collect::<Vec<Vec<_>>>()
    };
    let ada = rows("ada", true);
    assert_eq!(
        (ada.len(), &ada[10][..4], &*ada[10][5]),
        (11, &["101", "0", "0", "1"].map(String::from)[..], "Ada")
    );
    assert_eq!(rows("worse", false)[10][0], "103");
    for without_a_further_row in ["newcomer", "other 13", "spam 101"] {
        assert_eq!(rows(without_a_further_row, false).len(), 10);
    }
}
