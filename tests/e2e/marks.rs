//! The teacher's sheet, on the command line and from the board, and mending a class's lines.

use serde_json::json;

use crate::class::{names, pupil, seen_with};
use crate::side_lines::{flush, type_lines};
use crate::support::{
    Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, eventually, failure, output,
    output_and_remarks, scrape,
};

const KEYS: &str = "name,class,started,last_played,percent,chances,found,hints,best_run,\
    side_chances,side_found,side_hints,side_best_run";

#[test]
fn the_sheet_adds_up_every_game_and_lists_everyone_by_name() {
    let folder = Folder::new();
    let server = folder.server(&[HUMAN_STARTS, WEB]);
    let mut zoe = pupil(&server, "7b", "zoe");
    // In her own games she finds a chance in classic, resigns on another, and has a hint in rows.
    type_lines(&mut zoe, &["10", "2", "/variant rows", "/resign", "y", "/hint"]);
    type_lines(&mut zoe, &["/practice classic 7", "3", "/practice misere 7", "2"]);
    type_lines(&mut zoe, &["/practice misere 7", "2", "/back"]);
    let side = json!({"chances": 3, "found": 3, "hints": 0, "best_run": 2});
    seen_with(&server, json!({"found": 1, "hints": 1, "side": side, "variant": "rows"}));
    let _others = ["émile", "=eve", "ada"].map(|name| pupil(&server, "7b", name));
    flush(&server);

    let sheet = folder.class_report("7b", &["--marks"]);
    assert_eq!(names(&sheet), ["=Eve", "Ada", "Émile", "Zoe"]);
    assert_fields(&sheet[1], &json!({"class": "7B", "last_played": null, "percent": null}));
    let report = |args: &[&str]| {
        output(folder.command(&["report", "--class=7b", "--marks"]).args(args), b"")
    };
    let csv = report(&["--csv"]);
    assert!(csv.starts_with(&format!("\u{feff}{KEYS}\r\n\"'=Eve\",\"7B\",\"")), "{csv}");
    assert!(csv.ends_with("Z\",80,2,1,1,1,3,3,0,2\r\n"), "{csv}");
    let json = report(&["--json"]);
    assert!(KEYS.split(',').map(|key| json.find(&format!("\"{key}\":")).unwrap()).is_sorted());
    let table = report(&[]);
    assert!(table.starts_with("Name   Class  Started  ") && table.lines().count() == 5, "{table}");
    assert!(table.lines().all(|line| line.chars().count() == table.find('\n').unwrap()), "{table}");
    assert_has(&failure(&mut folder.command(&["report", "--marks"])), "--class");
}

#[test]
fn the_download_is_the_same_csv_of_the_lessons_shown_without_hidden_names() {
    let folder = Folder::new();
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    drop(pupil(&server, "7b", "yesterday"));
    server.stop();
    folder.let_minutes_pass(24 * 60);
    let server = folder.server(&[WEB]);
    let _pupils = ["rude", "a,=1+1", "ada"].map(|name| pupil(&server, "7b", name));
    flush(&server);
    output(&mut folder.command(&["scores", "hide", "rude"]), b"");

    let get = |query: &str| scrape(server.web_address(), &format!("/marks.csv?{query}"));
    for (query, args) in [
        ("class=7b", &["--since=3h"][..]),
        ("class=7b&lessons=all&separator=%3B", &["--separator=;"]),
    ] {
        let mut report = folder.command(&["report", "--class=7b", "--marks", "--csv"]);
        let csv = output(report.args(args), b"");
        let shown: String = csv.split_inclusive('\n').filter(|it| !it.contains("Rude")).collect();
        assert_eq!(shown.contains("Yesterday"), query.contains("all"));
        let reply = eventually(|| Some(get(query)).filter(|it| it.starts_with("HTTP/1.1 200")));
        assert_eq!(reply.split_once("\r\n\r\n").unwrap().1, shown);
    }
    for bad in ["", "class=7+b", "class=7b&separator=x"] {
        assert!(get(bad).starts_with("HTTP/1.1 400"), "{bad}");
    }
}

#[test]
fn an_empty_report_or_one_of_zeros_says_why_on_standard_error() {
    let folder = Folder::new();
    let server = folder.server(&["--variant=rows"]);
    let report = |args: &[&str]| output_and_remarks(folder.command(&["report"]).args(args));
    assert_has(&report(&["--class=7b"]).1, "no class 7B, nor any other");
    let mut ada = pupil(&server, "7b", "ada");
    let _bob = pupil(&server, "8c", "bob");
    flush(&server);
    type_lines(&mut ada, &["/practice 7", "3"]);
    flush(&server);

    let remark = "nimatron: there is no class 7X; recent tags: 7B, 8C\n";
    assert_eq!(report(&["--class=7x", "--json"]), ("[]\n".to_owned(), remark.to_owned()));
    assert_eq!(report(&["--class=7x", "--marks"]).1, remark);
    assert_has(&report(&["--class=8c", "--side-games"]).1, "class 8C has pupils");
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
        type_lines(&mut pupil(&server, tag, name), &["/resign", "/practice 7", "3", "/quit"]);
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
fn only_a_pupil_is_told_that_the_teacher_sees_practice() {
    let server = Server::start(&[]);
    assert!(!server.join("ada").answer("/practice 7").contains("teacher"));
    assert_has(&pupil(&server, "7b", "bob").answer("/practice 7"), "Your teacher sees");
    let mut cy = server.join("cy");
    cy.answer("/practice 7");
    assert_has(&cy.answer("/class 7b"), "Your teacher sees");
}
