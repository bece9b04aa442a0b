//! Marks stay with the class and the lesson in which they were earned.

use serde_json::{Value, json};

use crate::class::{board, names, student};
use crate::side_games::{begin_duel, flush, type_lines};
use crate::support::rules::figures;
use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, eventually, failure,
    scrape_with, top,
};

const ROWS: &str = "--variant=rows";
const NO_GRACE: &str = "--shutdown-grace=0s";

/// Finds one chance in practice. A position earns only one mark, so each `round` has another.
fn find_one(student: &mut Client, round: usize) {
    type_lines(student, &[&format!("/practice classic {}", 7 + 4 * round), "3", "/back"]);
}

/// The name and the chances found in side games, for each entry of the class's sheet.
fn sheet(folder: &Folder, tag: &str) -> Value {
    let lines = folder.class_report(tag, &["--marks"]);
    lines.iter().map(|line| json!([line["name"], line["side_found"]])).collect()
}

fn restart_after(minutes: u32, folder: &Folder, mut server: Server) -> Server {
    server.stop();
    folder.let_minutes_pass(minutes);
    folder.server(&[ROWS, WEB, NO_GRACE])
}

#[test]
fn a_change_of_class_takes_the_entry_along_only_in_the_first_ten_minutes() {
    for (time, plays, old_class, new_class) in [
        ("09:09", true, json!([]), json!([["Ada", 1]])),
        ("09:09", false, json!([]), json!([["Ada", 0]])),
        ("09:11", true, json!([["Ada", 1]]), json!([["Ada", 0]])),
        ("09:11", false, json!([["Ada", 0]]), json!([["Ada", 0]])),
    ] {
        // The minutes count from entering the class, and not from giving the name.
        let Some(folder) = Folder::at("2027-01-11 08:00") else { return };
        let server = folder.server(&[ROWS]);
        let mut ada = server.join("ada");
        folder.set_clock("2027-01-11 09:00");
        ada.answer("/class 7b2");
        if plays {
            find_one(&mut ada, 0);
        }
        flush(&server);
        folder.set_clock(&format!("2027-01-11 {time}"));
        ada.answer("/class 7b2");
        let reply = ada.answer("/class 7b-2");
        assert_eq!(reply.contains("stay with class 7B2"), old_class != json!([]), "{reply}");
        flush(&server);
        assert_eq!([sheet(&folder, "7b2"), sheet(&folder, "7b-2")], [old_class, new_class]);
        let lesson = if time == "09:09" { "09:00" } else { time };
        assert_eq!(
            folder.class_report("7b-2", &["--marks"])[0]["lesson"],
            format!("2027-01-11 {lesson}")
        );

        // Mending the tag does not give another ten minutes.
        folder.set_clock("2027-01-11 09:12");
        assert_eq!(ada.answer("/class 8c").contains("stay with class 7B-2"), time == "09:09");
    }
}

#[test]
fn a_resume_after_three_hours_closes_a_students_entry_and_a_sooner_one_does_not() {
    for (minutes, plays, expected) in [
        (179, true, json!([["Eli", 2]])),
        (180, true, json!([["Ada", 1], ["Eli", 1]])),
        (180, false, json!([["Ada", 0], ["Eli", 1]])),
    ] {
        let folder = Folder::new();
        let server = folder.server(&[ROWS, NO_GRACE]);
        let mut ada = student(&server, "7b", "ada");
        if plays {
            find_one(&mut ada, 0);
        }
        let server = restart_after(minutes, &folder, server);
        let mut ada = server.resume(&ada.code).0;
        type_lines(&mut ada, &["/name eli", "/name eli"]);
        find_one(&mut ada, 1);
        flush(&server);
        assert_eq!(sheet(&folder, "7b"), expected);
        assert_eq!(folder.class_report("7b", &["--marks", "--since=1h"]).len(), 1);
    }
}

#[test]
fn nothing_that_a_student_does_after_a_night_connected_changes_the_day_before() {
    let next_day: [(&[&str], &[&str]); 7] = [
        (&[], &["a1"]),
        (&[], &["/hint"]),
        (&[], &["/resign"]),
        (&[], &["/name bob"]),
        (&[], &["/class 7b"]),
        (&["/practice classic 7"], &["3"]),
        (&["/practice classic 7"], &["/hint"]),
    ];
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let server = folder.server(&[ROWS]);
    let mut students = next_day.map(|(before, _)| {
        let mut ada = student(&server, "7b", "ada");
        find_one(&mut ada, 0);
        type_lines(&mut ada, before);
        ada
    });
    let [mut host, mut guest] = ["cy", "di"].map(|name| student(&server, "7b", name));
    begin_duel(&mut host, &mut guest, "classic 3");
    flush(&server);
    let marks = |day| folder.class_report("7b", &["--lesson", day]);
    let monday = marks("2027-01-11");

    folder.set_clock("2027-01-12 09:00");
    for (ada, (_, lines)) in students.iter_mut().zip(next_day) {
        type_lines(ada, lines);
    }
    host.answer("3");
    guest.until_told("Congratulations, Cy");
    flush(&server);
    assert_eq!(marks("2027-01-11"), monday);
    // Di has only been told of a move, and Bob has only given his name. Neither has come to this lesson.
    assert_eq!(names(&marks("2027-01-12")), ["Ada", "Ada", "Ada", "Ada", "Ada", "Ada", "Cy"]);
    let side_games = folder.class_report("7b", &["--side-games", "--lesson=last"]);
    assert!(side_games.iter().all(|line| line["started"].as_str() > Some("2027-01-12")));
    assert_eq!(side_games.len(), 3);
}

#[test]
fn a_resume_a_name_and_the_moves_of_others_begin_no_entry_and_count_in_none() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let mut server = folder.server(&[ROWS, WEB, NO_GRACE]);
    let mut ada = student(&server, "7b", "ada");
    let mut friend = server.join("friend");
    begin_duel(&mut ada, &mut friend, "classic 2");
    ada.answer("1");
    friend.until_told("Ada takes");
    flush(&server);
    let reports =
        || [&[][..], &["--marks"], &["--side-games"]].map(|it| folder.class_report("7b", it));
    let morning = reports();

    folder.set_clock("2027-01-11 15:00");
    friend.answer("1");
    ada.until_told("Congratulations, Friend");
    // The entry stays closed through a restart.
    server.stop();
    let server = folder.server(&[ROWS, WEB]);
    let mut ada = server.resume(&ada.code).0;
    type_lines(
        &mut ada,
        &["/back", "/name eli", "/practice classic 1 second", "/practice classic 8 second"],
    );
    assert_eq!(folder.everyone(&server, "class=7b")["students"][0]["here"], false);
    assert_eq!(reports(), morning);

    ada.answer("/hint");
    flush(&server);
    let [entry] = &folder.class_report("7b", &["--side-games", "--lesson=last"])[..] else {
        panic!()
    };
    assert_fields(entry, &json!({"name": "Eli", "hints": 1, "wins": 0, "losses": 0}));
}

#[test]
fn a_lesson_lasts_until_nobody_has_joined_or_moved_for_three_hours() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let server = folder.server(&[ROWS, WEB]);
    let projector_shows = |students: u32| {
        eventually(|| (board(&server, "class=7b")["class_size"] == students).then_some(()));
    };
    let last = || folder.class_report("7b", &["--lesson=last"]);
    let _never_moves = student(&server, "7b", "ada");
    let mut bob = student(&server, "7b", "bob");
    folder.set_clock("2027-01-11 11:50");
    find_one(&mut bob, 0);
    folder.set_clock("2027-01-11 14:40");
    let mut cy = student(&server, "7b", "cy");
    cy.move_in("rows", true);
    projector_shows(3);
    assert_has(&top(&mut cy, "/recent"), "  Cy\r\n");

    folder.set_clock("2027-01-11 17:41");
    projector_shows(0);
    assert_eq!(board(&server, "class=7b")["earlier_lessons"], true);
    assert_has(&top(&mut cy, "/recent"), "Nobody has played it in this lesson.");
    assert_eq!(names(&last()), ["Ada", "Bob", "Cy"]);
    let _next = student(&server, "7b", "di");
    projector_shows(1);
    assert_eq!(names(&last()), ["Di"]);
    assert_eq!(folder.class_report("7b", &["--lesson=2027-01-11"]).len(), 4);
    assert_eq!(folder.class_report("7b", &["--lesson=2027-01-11 09:00"]).len(), 3);
    assert_eq!(
        failure(&mut folder.command(&["report", "--class=7b", "--lesson=2027-01-12"])),
        "nimatron: no lesson of class 7B began on 2027-01-12; the nearest: 2027-01-11 09:00, 2027-01-11 17:41\n"
    );
    assert_has(
        &failure(&mut folder.command(&["report", "--class=7x", "--lesson=last"])),
        "no class 7X",
    );
    assert_has(
        &failure(&mut folder.command(&["report", "--class=7b", "--lesson=11/1"])),
        "like 2026-12-08",
    );
}

#[test]
fn a_lesson_in_the_future_is_listed_and_is_the_last_until_another_is_held() {
    let Some(folder) = Folder::at("2027-01-04 09:00") else { return };
    let server = folder.server(&[ROWS, WEB]);
    let _first = student(&server, "7b", "ada");
    folder.set_clock("2030-01-01 09:00");
    let mut bob = student(&server, "7b", "bob");
    folder.set_clock("2027-01-11 09:00");
    let last = || folder.everyone(&server, "class=7b")["students"][0].clone();
    assert_fields(&last(), &json!({"name": "Bob", "percent": null}));
    assert_eq!(folder.class_report("7b", &["--marks", "--since=2027-01-05"]).len(), 1);

    find_one(&mut bob, 0);
    assert_fields(&last(), &json!({"name": "Bob", "percent": 100}));
    assert_eq!(folder.everyone(&server, "class=7b")["lessons"].as_array().unwrap().len(), 3);
}

#[test]
fn past_an_addresss_daily_limit_a_class_is_refused_until_its_teacher_opens_everyone() {
    // Each connection can begin an entry every eleven minutes, by changing class.
    let Some(folder) = Folder::at("2027-01-11 00:01") else { return };
    let mut server = folder.server(&[ROWS, WEB, "--max-lines-per-second=100000"]);
    let mut stays = student(&server, "7b", "ada");
    let mut flood: Vec<_> = (0..101).map(|_| server.join("bot")).collect();
    for round in 1..100 {
        folder.set_clock(&format!("2027-01-11 {:02}:{:02}", round * 11 / 60, round * 11 % 60));
        flood.iter_mut().for_each(|bot| bot.send(format!("/class c{round}\n")));
        flood.iter_mut().for_each(|bot| assert_has(&bot.until_prompt(), "You are in class"));
    }
    let mut late = server.join("bob");
    let reply = late.answer("/class 7b");
    assert_has(
        &reply,
        "You cannot join class 7B just now.\r\nToo many students have joined classes from your",
    );
    assert_has(&late.answer("a1"), "Bob takes 1 stone");
    assert_eq!(server.event("too many pupils today")["limit"], "address");
    // Her next lesson is refused too, and her move goes to no class.
    assert_has(&stays.answer("a1"), "You cannot join class 7B just now.");
    flush(&server);
    assert_eq!(folder.number("SELECT count(*) FROM entries WHERE class NOT NULL"), 10_000);
    assert_eq!(folder.class_report("7b", &["--marks"])[0]["last_played"], Value::Null);

    // The teacher's key gives that class, and no other, entries of its own.
    assert_has(&reply, "Ask your teacher to open Everyone");
    scrape_with(
        server.web_address(),
        "/marks.json?class=7b",
        "Nimatron-Key: K7M2Q-9XD4T-3R8V5-H2W6X\r\n",
    );
    assert_has(&late.answer("/class 7b"), "You cannot join");
    folder.everyone(&server, "class=7b");
    assert_has(&late.answer("/class 7b"), "You are in class 7B.");
    assert_has(&stays.answer("/class 8c"), "You cannot join");

    folder.set_clock("2027-01-12 00:01");
    assert_has(&stays.answer("/class 8c"), "You are in class 8C.");
}

#[test]
fn a_visit_in_no_class_keeps_one_entry_which_comes_along_unless_it_is_three_hours_old() {
    for (moves_today, found_in_class) in [(0, 0), (1, 2)] {
        let folder = Folder::new();
        let server = folder.server(&[HUMAN_STARTS, ROWS, NO_GRACE]);
        let mut ada = server.join("ada");
        ada.move_in("rows", true);
        let server = restart_after(600, &folder, server);
        let mut ada = server.resume(&ada.code).0;
        (0..moves_today).for_each(|_| drop(ada.move_in("rows", true)));
        ada.answer("/class 7b");
        flush(&server);
        let [line] = &folder.report()[..] else { panic!("{:?}", folder.report()) };
        assert_eq!(line["class"].is_null(), moves_today == 0);
        assert_eq!(folder.class_report("7b", &["--marks"])[0]["found"], found_in_class);
    }
}

#[test]
fn closing_leaves_the_game_the_score_the_streak_and_the_logs_visit_as_they_were() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, ROWS, NO_GRACE]);
    let mut ada = student(&server, "7b", "ada");
    ada.finish_in("rows", true);
    type_lines(&mut ada, &["y", "/practice classic 7"]);
    let first = figures("rows", "Ada", ada.screen.split("Practice game.").next().unwrap());
    let visit = server.event("joined")["visit"].clone();
    let server = restart_after(11, &folder, server);
    server.resume(&ada.code).0.answer("/class 8c");
    let mut server = restart_after(0, &folder, server);

    let (mut ada, reply) = server.resume(&ada.code);
    assert_has(&reply, "Score: Ada 1, Nimatron 0\r\nPractice game.");
    assert_eq!(server.event("joined")["visit"], visit);
    ada.screen.clear();
    ada.answer("/back");
    ada.finish_in("rows", true);
    assert_has(&ada.screen, "Score: Ada 2, Nimatron 0");
    flush(&server);
    assert_eq!(folder.scores(&[ROWS])["random"]["players"][0]["best_streak"], 2);
    assert_fields(&folder.class_report("7b", &[])[0], &first);
    assert_fields(&folder.class_report("8c", &[])[0], &figures("rows", "Ada", &ada.screen));
}

#[test]
fn closing_loses_nothing_while_the_file_is_locked() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let mut server = folder.server(&[ROWS, NO_GRACE]);
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut ada = server.join("ada");
    for (tag, times) in [("7b", 1), ("8c", 2), ("7b", 3), ("9d", 4)] {
        folder.set_clock(&format!("2027-01-11 1{times}:00"));
        ada.answer(&format!("/class {tag}"));
        (0..times).for_each(|round| find_one(&mut ada, round));
    }
    server.event("score file unavailable");
    drop(lock);
    server.event("score file available again");
    server.stop();
    let sheets = ["7b", "8c", "9d"].map(|tag| sheet(&folder, tag));
    assert_eq!(json!(sheets), json!([[["Ada", 1], ["Ada", 3]], [["Ada", 2]], [["Ada", 4]]]));
    assert_has(&folder.server(&[]).resume(&ada.code).0.answer("/class"), "9D");
}

#[test]
fn a_name_typed_by_habit_before_the_code_leaves_no_entry_and_no_invitation_and_its_tag_counts() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let mut dropped = student(&server, "7b", "cy");
    find_one(&mut dropped, 0);
    for (round, tag) in [(1, "7b"), (2, "8c")] {
        let mut cy = student(&server, tag, "cy");
        let invitation = cy.invite("");
        flush(&server);
        eventually(|| cy.answer(&dropped.code).contains("Welcome back").then_some(()));
        assert_has(&server.visit().answer(&invitation), "no such invitation");
        find_one(&mut cy, round);
    }
    flush(&server);
    assert_eq!([sheet(&folder, "7b"), sheet(&folder, "8c")], [json!([]), json!([["Cy", 3]])]);
}

#[test]
fn a_code_typed_at_another_students_screen_leaves_that_student_in_their_lesson() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let server = folder.server(&[]);
    let gil = student(&server, "9a", "gil");
    let mut hal = student(&server, "9b", "hal");
    folder.set_clock("2027-01-11 09:35");
    eventually(|| hal.answer(&gil.code).contains("Welcome back, Gil").then_some(()));
    flush(&server);
    assert_eq!(
        [sheet(&folder, "9a"), sheet(&folder, "9b")],
        [json!([["Gil", 0]]), json!([["Hal", 0]])]
    );
}

#[test]
fn an_entry_that_an_earlier_release_let_span_two_nights_joins_no_lessons() {
    let folder = Folder::holding(
        "WITH rows(visit, name, first, last) AS
             (VALUES (1, 'Ann', 11, 13), (2, 'Bob', 11, 11), (3, 'Bob', 12, 12), (4, 'Bob', 13, 13))
         INSERT INTO entries (key, class, name, started, last_move, moves)
         SELECT visit, '7B', name, unixepoch('2026-01-' || first || ' 09:00') * 1000,
             unixepoch('2026-01-' || last || ' 09:40') * 1000, 1 FROM rows",
    );
    let lines = folder.class_report("7b", &["--marks"]);
    let lessons: Vec<_> = lines.iter().map(|line| &line["lesson"].as_str().unwrap()[8..]).collect();
    assert_eq!(lessons, ["13 09:00", "11 09:00", "12 09:00", "13 09:00"]);
}

#[test]
fn a_mistyped_time_zone_is_an_error() {
    let folder = Folder::holding("");
    for command in ["classes", "report"] {
        assert_has(
            &failure(folder.command(&[command]).env("TZ", "Europe/Berln")),
            "TZ=Europe/Berln is not",
        );
    }
}
