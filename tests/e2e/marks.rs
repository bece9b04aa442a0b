//! The teacher's sheet, on the command line and from the board, and mending a class's lines.

use std::fs;

use serde_json::json;

use crate::class::{names, seen_with, student};
use crate::side_lines::{flush, type_lines};
use crate::support::{
    Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, failure, output,
    output_and_remarks, scrape_with,
};

const KEYS: &str = "name,class,started,last_played,percent,chances,found,hints,best_run,\
    side_chances,side_found,side_hints,side_best_run,lesson";

#[test]
fn the_sheet_adds_up_every_game_and_lists_everyone_by_name() {
    let folder = Folder::new();
    let server = folder.server(&[HUMAN_STARTS, WEB]);
    let mut zoe = student(&server, "7b", "zoe");
    // In her own games she finds a chance in classic, resigns on another, and has a hint in rows.
    type_lines(&mut zoe, &["10", "2", "/variant rows", "/resign", "y", "/hint"]);
    type_lines(&mut zoe, &["/practice classic 7", "3", "/practice misere 7", "2"]);
    // A position that she has found earns no second mark.
    type_lines(&mut zoe, &["/practice misere 7", "2", "/back"]);
    let side = json!({"chances": 2, "found": 2, "hints": 0, "best_run": 1});
    seen_with(&folder, &server, json!({"found": 1, "hints": 1, "side": side, "variant": "rows"}));
    let _others = ["émile", "=eve", "ada"].map(|name| student(&server, "7b", name));
    flush(&server);

    let sheet = folder.class_report("7b", &["--marks"]);
    assert_eq!(names(&sheet), ["=Eve", "Ada", "Émile", "Zoe"]);
    assert_fields(&sheet[1], &json!({"class": "7B", "last_played": null, "percent": null}));
    let report = |args: &[&str]| {
        output(folder.command(&["report", "--class=7b", "--marks"]).args(args), b"")
    };
    let csv = report(&["--csv"]);
    assert!(csv.starts_with(&format!("\u{feff}{KEYS}\r\n\"'=Eve\",\"7B\",\"")), "{csv}");
    assert!(csv.lines().last().unwrap().contains("Z\",75,2,1,1,1,2,2,0,1,\"20"), "{csv}");
    let json = report(&["--json"]);
    assert!(KEYS.split(',').map(|key| json.find(&format!("\"{key}\":")).unwrap()).is_sorted());
    let table = report(&[]);
    assert!(table.starts_with("Name   Class  Started  ") && table.lines().count() == 5, "{table}");
    let lesson_column = table.find("Lesson").unwrap();
    assert!(
        table.lines().skip(1).all(|line| line.chars().count() == lesson_column + 16),
        "{table}"
    );
    assert_has(&failure(&mut folder.command(&["report", "--marks"])), "--class");
}

#[test]
fn the_download_is_the_same_csv_as_the_command_lines_hidden_names_included() {
    let folder = Folder::new();
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    drop(student(&server, "7b", "yesterday"));
    server.stop();
    folder.let_minutes_pass(24 * 60);
    let server = folder.server(&[WEB]);
    let _students = ["rude", "a,=1+1", "ada"].map(|name| student(&server, "7b", name));
    flush(&server);
    output(&mut folder.command(&["scores", "hide", "rude"]), b"");

    for (query, args) in [
        ("class=7b", &["--lesson=last"][..]),
        ("class=7b&lesson=all&separator=%3B", &["--separator=;"]),
    ] {
        let mut report = folder.command(&["report", "--class=7b", "--marks", "--csv"]);
        let csv = output(report.args(args), b"");
        assert_eq!(
            (csv.contains("Yesterday"), csv.contains("Rude")),
            (query.contains("all"), true)
        );
        assert_eq!(folder.for_teacher(&server, &format!("/marks.csv?{query}")), csv);
    }
    let header = format!("Nimatron-Key: {}\r\n", folder.key());
    for (query, status) in [
        ("", 400),
        ("class=7+b", 400),
        ("class=7b&separator=x", 400),
        ("class=7b&zone=../../etc/passwd", 400),
        ("class=7b&lesson=9223372036854775807", 400),
        ("class=7b&lesson=5", 404),
        ("class=8c", 404),
    ] {
        let reply = scrape_with(server.web_address(), &format!("/marks.csv?{query}"), &header);
        assert!(reply.starts_with(&format!("HTTP/1.1 {status}")), "{query}: {reply}");
    }
}

#[test]
fn names_are_in_the_order_of_a_dictionary_and_tags_stay_text() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let sorted = ["Ægir", "Ann-Marie", "Anna", "Łukasz", "Lydia", "Øystein", "Þór", "Ωmega"];
    let _students: Vec<_> = sorted.iter().rev().map(|name| student(&server, "007", name)).collect();
    let everyone = folder.everyone(&server, "class=007");
    assert_eq!(names(everyone["students"].as_array().unwrap()), sorted);
    assert_eq!(names(&folder.class_report("007", &["--marks"])), sorted);
    assert_eq!(names(&folder.class_report("007", &["--term"])), sorted);
    assert_has(&folder.for_teacher(&server, "/marks.csv?class=007"), "\"Anna\",\"'007\",");
}

#[test]
fn classes_lists_each_class_and_removes_only_the_one_named() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../fixtures/scores-v1-term.db")).unwrap();
    let classes = |args: &[&str]| output(folder.command(&["classes"]).args(args), b"");
    let head = "Lessons Students  Last lesson       Class\n";
    let first = "      3        6  2026-11-03 08:05  7B\n";
    assert_eq!(classes(&[]), format!("{head}{first}      3        4  2026-10-23 00:12  8C\n"));
    let before = folder.class_report("7b", &["--marks"]);

    let error = failure(&mut folder.command(&["classes", "remove", "8x"]));
    assert_has(&error, "there is no class 8X; recent tags: 7B, 8C");
    assert_eq!(
        classes(&["remove", "8c"]),
        "Removed class 8C: the marks of 4 students in 3 lessons. Its last lesson was 2026-10-23 00:12.\n"
    );
    assert_eq!(classes(&[]), format!("{head}{first}"));
    assert_eq!(folder.class_report("7b", &["--marks"]), before);
    let orphans = "SELECT count(*) FROM (SELECT visit FROM side_lines
        UNION ALL SELECT visit FROM lines WHERE name != 'Walter') WHERE visit NOT IN (SELECT visit FROM members)";
    assert_eq!(folder.number(orphans), 0);
}

#[test]
fn an_empty_report_or_one_of_zeros_says_why_on_standard_error() {
    let folder = Folder::new();
    let server = folder.server(&["--variant=rows"]);
    let report = |args: &[&str]| output_and_remarks(folder.command(&["report"]).args(args));
    assert_has(&report(&["--class=7b"]).1, "no class 7B, nor any other");
    let mut ada = student(&server, "7b", "ada");
    let _bob = student(&server, "8c", "bob");
    flush(&server);
    type_lines(&mut ada, &["/practice 7", "3"]);
    flush(&server);

    let remark = "nimatron: there is no class 7X; recent tags: 7B, 8C\n";
    assert_eq!(report(&["--class=7x", "--json"]), ("[]\n".to_owned(), remark.to_owned()));
    assert_eq!(report(&["--class=7x", "--marks"]).1, remark);
    assert_has(&report(&["--class=8c", "--side-games"]).1, "class 8C has students");
    assert_has(&report(&["--class=7b"]).1, "--marks");
    ada.answer("/back");
    ada.move_in("rows", true);
    flush(&server);
    for args in [&["--class=7b"][..], &["--class=7b", "--marks"], &[]] {
        assert_eq!(report(args).1, "");
    }
}

#[test]
fn remove_names_the_classes_that_lose_lines_and_can_keep_to_one() {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    for (tag, name) in [("7b", "emma"), ("7b", "bob"), ("8c", "emma"), ("9d", "emma")] {
        type_lines(&mut student(&server, tag, name), &["/resign", "/practice 7", "3", "/quit"]);
    }
    server.stop();
    let scores = |args: &[&str]| {
        let mut command = folder.command(&["scores"]);
        command.args(args);
        command
    };
    let rows = || {
        ["players", "members", "lines", "side_lines"]
            .map(|table| folder.number(&format!("SELECT count(*) FROM {table}")))
    };
    assert_has(&failure(&mut scores(&["--since=1h", "remove", "emma"])), "cannot take --since");
    assert_has(&failure(&mut scores(&["remove", "--class=8c", "bob"])), "nobody in class 8C");
    assert_eq!(rows(), [2, 4, 4, 4]);

    let removed = output(&mut scores(&["remove", "EMMA", "--class", "7b"]), b"");
    assert_eq!(removed, "Removed Emma.\nClasses that lost lines: 7B\n");
    assert_eq!(rows(), [2, 3, 3, 3]);
    assert_eq!(names(&folder.class_report("7b", &["--marks"])), ["Bob"]);
    let removed = output(&mut scores(&["remove", "emma"]), b"");
    assert_eq!(removed, "Removed Emma.\nClasses that lost lines: 8C, 9D\n");
    assert_eq!(rows(), [1, 1, 1, 1]);
}

#[test]
fn only_a_student_is_told_that_the_teacher_sees_practice() {
    let server = Server::start(&[]);
    assert!(!server.join("ada").answer("/practice 7").contains("teacher"));
    assert_has(&student(&server, "7b", "bob").answer("/practice 7"), "Your teacher sees");
    let mut cy = server.join("cy");
    cy.answer("/practice 7");
    assert_has(&cy.answer("/class 7b"), "Your teacher sees");
}
