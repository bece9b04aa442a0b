//! Marks stay with the class and the lesson in which they were earned.

use serde_json::{Value, json};

use crate::class::{board, names, pupil};
use crate::side_lines::{flush, type_lines};
use crate::support::rules::figures;
use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, eventually, top,
};

const ROWS: &str = "--variant=rows";
const NO_GRACE: &str = "--shutdown-grace=0s";
/// The first move of this practice game is a chance, and 3 finds it.
const ONE_FOUND: [&str; 3] = ["/practice classic 7", "3", "/back"];

/// The name and the chances found in side games, for each line of the class's sheet.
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
fn a_change_of_class_leaves_a_move_or_a_hint_behind_and_otherwise_nothing() {
    for (lines, old_class, new_class) in [
        (&ONE_FOUND[..], json!([["Ada", 1]]), json!([["Ada", 0]])),
        (&["/hint"], json!([["Ada", 0]]), json!([["Ada", 0]])),
        (&["/practice classic 7 second"], json!([]), json!([["Ada", 0]])),
        (&[], json!([]), json!([["Ada", 0]])),
    ] {
        let folder = Folder::new();
        let server = folder.server(&[ROWS]);
        let mut ada = pupil(&server, "7b", "ada");
        type_lines(&mut ada, lines);
        ada.answer("/class 7b");
        let reply = ada.answer("/class 8c");
        assert_eq!(reply.contains("stay with class 7B"), old_class != json!([]), "{reply}");
        flush(&server);
        assert_eq!([sheet(&folder, "7b"), sheet(&folder, "8c")], [old_class, new_class]);
    }
}

#[test]
fn a_break_of_three_hours_closes_a_pupils_lines_and_a_shorter_one_does_not() {
    for (minutes, lines, expected) in [
        (179, &ONE_FOUND[..], json!([["Eli", 2]])),
        (180, &ONE_FOUND, json!([["Ada", 1], ["Eli", 1]])),
        (180, &[], json!([["Ada", 0], ["Eli", 1]])),
    ] {
        let folder = Folder::new();
        let server = folder.server(&[ROWS, NO_GRACE]);
        let mut ada = pupil(&server, "7b", "ada");
        type_lines(&mut ada, lines);
        let server = restart_after(minutes, &folder, server);
        let mut ada = server.resume(&ada.code).0;
        ada.answer("/name eli");
        type_lines(&mut ada, &ONE_FOUND);
        flush(&server);
        assert_eq!(sheet(&folder, "7b"), expected);
        assert_eq!(folder.class_report("7b", &["--marks", "--since=1h"]).len(), 1);
    }
}

#[test]
fn a_visit_in_no_class_keeps_one_line_which_comes_along_unless_it_is_three_hours_old() {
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
    let mut ada = pupil(&server, "7b", "ada");
    ada.finish_in("rows", true);
    type_lines(&mut ada, &["y", "/practice classic 7"]);
    let first = figures("rows", "Ada", ada.screen.split("Practice game.").next().unwrap());
    let visit = server.event("joined")["visit"].clone();
    ada.answer("/class 8c");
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
fn closing_loses_nothing_while_the_file_is_locked_and_the_class_changes_at_once() {
    let folder = Folder::new();
    let mut server = folder.server(&[ROWS, NO_GRACE]);
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut ada = server.join("ada");
    for (tag, times) in [("7b", 1), ("8c", 2), ("7b", 3), ("9d", 4)] {
        ada.answer(&format!("/class {tag}"));
        (0..times).for_each(|_| type_lines(&mut ada, &ONE_FOUND));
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
fn a_name_typed_by_habit_before_the_code_leaves_no_line_and_no_invitation_and_its_tag_counts() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let mut dropped = pupil(&server, "7b", "cy");
    type_lines(&mut dropped, &ONE_FOUND);
    for tag in ["7b", "8c"] {
        let mut cy = pupil(&server, tag, "cy");
        let invitation = cy.invite("");
        flush(&server);
        eventually(|| cy.answer(&dropped.code).contains("Welcome back").then_some(()));
        assert_has(&server.visit().answer(&invitation), "no such invitation");
        type_lines(&mut cy, &ONE_FOUND);
    }
    flush(&server);
    assert_eq!(
        [sheet(&folder, "7b"), sheet(&folder, "8c")],
        [json!([["Cy", 2]]), json!([["Cy", 1]])]
    );
}

#[test]
fn new_lines_cost_the_address_what_a_name_does() {
    // The burst is 20 names, and then one comes each second.
    let server = Server::start(&["--max-lines-per-second=19", "--max-sessions-per-ip=1", ROWS]);
    let mut ada = server.join("ada");
    let mut change_class = |lines: &[&str]| {
        (0..200).any(|round| {
            type_lines(&mut ada, lines);
            ada.answer(&format!("/class c{round}")).contains("too fast")
        })
    };
    assert!(!change_class(&[]));
    assert!(change_class(&["/practice 7", "3"]));
}

/// One pupil's part in a lesson. Gives their line of the sheet, as counted from their screen.
fn take_part(student: &mut Client, name: &str, seat: usize) -> Value {
    let mut play = |command: &str, rules: &str, turns: usize| {
        student.screen.clear();
        student.answer(command);
        for turn in 0..turns {
            if !student.in_game() {
                student.answer("y");
            }
            if turn % 7 == 6 {
                student.answer("/hint");
            }
            student.move_in(rules, !(turn + seat).is_multiple_of(5));
        }
        figures(rules, name, &student.screen)
    };
    let side = play("/practice classic 23 take 4", "classic take 4", seat % 10);
    let own = play("/back", "rows", seat % 15);
    let mut line = json!({"name": name});
    for key in ["chances", "found", "hints", "best_run"] {
        line[key] = own[key].clone();
        line[format!("side_{key}")] = side[key].clone();
    }
    line
}

#[test]
fn three_lessons_of_30_each_have_a_sheet_that_agrees_with_the_screens() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, ROWS, WEB, NO_GRACE]);
    let mut codes = vec![String::new(); 30];
    let mut monday = Vec::new();
    for (day, tag) in ["7b", "7b", "7b-wed"].into_iter().enumerate() {
        let mut counted = Vec::new();
        for (seat, code) in codes.iter_mut().enumerate() {
            let name = format!("Pupil {seat:02}");
            let resumes = day > 0 && seat % 3 == 0;
            let mut student = if resumes { server.resume(code).0 } else { server.join(&name) };
            student.answer(&format!("/class {tag}"));
            counted.push(take_part(&mut student, &name, seat + day));
            *code = student.code;
        }
        flush(&server);
        let today = folder.class_report(tag, &["--marks", "--since=1h"]);
        assert_eq!(names(&today), names(&counted));
        today.iter().zip(&counted).for_each(|(line, counted)| assert_fields(line, counted));
        let query = format!("class={tag}");
        eventually(|| (board(&server, &query)["class_size"] == 30).then_some(()));
        if day == 0 {
            monday = counted;
        }

        server = restart_after(23 * 60, &folder, server);
        top(&mut server.visit(), "/top");
        assert_fields(&board(&server, &query), &json!({"class_size": 0, "earlier_lessons": true}));
    }
    let term = folder.class_report("7b", &["--marks"]);
    assert_eq!(term.len(), 60);
    term.iter().step_by(2).zip(&monday).for_each(|(line, counted)| assert_fields(line, counted));
    assert_eq!(board(&server, "class=7b&view=everyone&lessons=all")["class_size"], 60);
}
