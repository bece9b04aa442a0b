//! The teacher's sheet, on the command line and from the board.

use serde_json::json;

use crate::class::{names, seen_with, student};
use crate::side_games::{flush, type_lines};
use crate::support::{
    Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, failure, output,
    output_and_remarks, scrape_with,
};

const KEYS: &str = "name,class,started,last_played,percent,chances,found,hints,best_run,\
    side_chances,side_found,side_hints,side_best_run,lesson,entry";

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
fn a_lessons_table_has_local_times_and_fits_80_columns_with_long_and_wide_names() {
    let folder = Folder::holding(
        "INSERT INTO entries (id, key, class, name, started, last_move, moves) VALUES
             (1234567, 1, '7B', 'Maximiliana Reed', 1796717100000, 1796719800000, 999),
             (8, 2, '7B', '李雷雷', 1796717160000, NULL, 0);
         INSERT INTO own_figures VALUES (1234567, 'rows', 0, 0, 0, 120, 400, 400, 400, 999);
         INSERT INTO side_figures VALUES (1234567, 'duel', 'rows', 0, 0, 0, 0, 130, 300, 300, 300)",
    );
    let mut report = folder.command(&["report", "--class=7b", "--lesson=last"]);
    let table = output(report.env("TZ", "Europe/Berlin"), b"");
    let expected = "\
Class 7B, lesson 2026-12-08 09:05
                                Last          Own   Own Own    Side  Side Side
  Entry Name             Joined move    %   found hints run   found hints  run
1234567 Maximiliana Reed 09:05  09:50 100 400/400   120 400 300/300   130  300
      8 李雷雷           09:06  -       -     0/0     0   0     0/0     0    0
";
    assert_eq!(table, expected);
    assert!(table.lines().all(|line| line.chars().count() <= 80));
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

    let remark = &*format!(
        "nimatron: {}: there is no class 7X; recent tags: 7B, 8C\n",
        folder.file().display()
    );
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
fn only_a_student_is_told_that_the_teacher_sees_practice() {
    let server = Server::start(&[]);
    assert!(!server.join("ada").answer("/practice 7").contains("teacher"));
    assert_has(&student(&server, "7b", "bob").answer("/practice 7"), "Your teacher sees");
    let mut cy = server.join("cy");
    cy.answer("/practice 7");
    assert_has(&cy.answer("/class 7b"), "Your teacher sees");
}
