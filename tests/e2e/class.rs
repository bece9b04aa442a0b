//! Classes, the report, `/recent`, the board's data, and hiding names.

use std::thread;

use serde_json::{Value, json};

use crate::support::rules::{VARIANTS, figures};
use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has, entries, eventually,
    failure, numbers, output, scrape, top,
};

const ROWS: &str = "--variant=rows";

pub fn board(server: &Server, query: &str) -> Value {
    let response = scrape(server.web_address(), &format!("/board.json?{query}"));
    serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
}

pub fn names(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| line["name"].as_str().unwrap()).collect()
}

/// Plays one game of rows and leaves. It is saved when this returns.
fn play(server: &Server, name: &str, well: bool) {
    let mut client = server.join(name);
    client.finish_in("rows", well);
    client.answer("n");
    top(&mut server.visit(), "/top");
}

#[test]
fn the_figures_agree_with_the_transcripts_through_hints_a_resume_and_a_hang_up() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS]);
    let mut client = server.visit();
    let mut expected = Vec::new();
    for variant in VARIANTS {
        client.answer(&format!("/variant {variant}"));
        client.screen.clear();
        client.answer(if expected.is_empty() { "ada" } else { "y" });
        for turn in 0..60 {
            if !client.in_game() {
                client.answer("y");
            }
            (0..[0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 2][turn % 11])
                .for_each(|_| drop(client.answer("/hint")));
            if turn % 33 == 3 {
                let seen = client.screen.clone();
                client = server.resume(&client.code).0;
                client.screen.insert_str(0, &seen);
            }
            client.move_in(variant, turn % 7 != 5);
        }
        if variant != "rows" {
            client.finish_in(variant, true);
        } else if !client.in_game() {
            client.answer("y");
            client.move_in(variant, true);
        }
        let counted = figures(variant, "Ada", &client.screen);
        let Value::Object(it) = &counted else { panic!() };
        let summary = format!(
            "Your {variant} figures: found {} of {} chances, best run {}, hints {}.",
            it["found"], it["chances"], it["best_run"], it["hints"]
        );
        assert_eq!(client.answer("/review").lines().rev().nth(1), Some(&*summary));
        expected.push(counted);
    }
    assert!(client.in_game());
    drop((client, server.join("never moved")));
    server.stop();

    let report = folder.report();
    assert_eq!(report.len(), 4);
    for counted in expected {
        assert_fields(
            report.iter().find(|line| line["variant"] == counted["variant"]).unwrap(),
            &counted,
        );
    }
}

#[test]
fn a_lesson_of_120_from_one_address_half_on_the_web() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, WEB, "--metrics-listen=127.0.0.1:0"]);
    let mut class: Vec<_> = (0..120)
        .map(|seat| if seat % 2 == 0 { server.visit() } else { server.visit_web() })
        .collect();
    let name = |seat: usize| format!("Emma {}", seat / 2);
    thread::scope(|scope| {
        for (seat, student) in class.iter_mut().enumerate() {
            scope.spawn(move || {
                student.answer(&name(seat));
                for _ in 0..6 {
                    student.finish_in("classic", seat % 3 == 0);
                    student.answer("y");
                }
            });
        }
    });
    let mut counted: Vec<_> = class
        .iter()
        .enumerate()
        .map(|(seat, it)| figures("classic", &name(seat), &it.screen))
        .collect();
    let reached = counted.iter().filter(|line| line["best_run"].as_u64() >= Some(15)).count();
    assert!((30..=40).contains(&reached), "{reached}");
    assert_has(&top(&mut class[0], "/recent"), "120 people are playing now.");
    assert_fields(
        &board(&server, ""),
        &json!({"playing": 120, "players": 120, "reached_goal": reached}),
    );
    assert_eq!(server.metric("nimatron_slowed_total"), 0);

    let mut report = folder.report();
    assert!(report.iter().rev().is_sorted_by_key(|line| line["best_run"].as_u64()));
    report.iter_mut().for_each(|line| {
        line.as_object_mut().unwrap().retain(|key, _| counted[0].get(key).is_some())
    });
    [&mut report, &mut counted].into_iter().for_each(|lines| lines.sort_by_key(Value::to_string));
    assert_eq!(report, counted);
}

#[test]
fn the_csv_keeps_names_as_text_and_no_report_holds_a_code() {
    let folder = Folder::new();
    let server = folder.server(&[ROWS]);
    let report = |args: &[&str]| output(folder.command(&["report"]).args(args), b"");
    let head = "\u{feff}name,variant,started,last_played,wins,losses,hints,chances,found,best_run,class\r\n";
    assert_eq!((report(&["--csv"]), report(&["--json"])), (head.to_owned(), "[]\n".to_owned()));
    let cells = [
        ("=HYPERLINK(\"x\",\"a\")", r#""'=Hyperlink(""X"",""A"")""#),
        ("-2+a", "\"'-2+A\""),
        ("@sum(a1)", "\"'@Sum(A1)\""),
        ("1e5", "\"'1e5\""),
        ("a;=1+1", "\"A;'=1+1\""),
        ("zoë", "\"Zoë\""),
    ];
    let codes = cells.map(|(typed, _)| {
        let mut client = server.join(typed);
        client.move_in("rows", true);
        client.answer("/quit");
        client.code
    });
    top(&mut server.visit(), "/top");

    let csv = report(&["--csv"]);
    assert!(csv.starts_with(head) && csv.lines().count() == 7);
    for (_, cell) in cells {
        let (_, rest) = csv.split_once(&format!("\r\n{cell},\"rows\",\"")).expect(cell);
        assert!(humantime::parse_rfc3339(&rest[..20]).is_ok());
        assert!(rest[20..].lines().next().unwrap().ends_with("Z\",0,0,0,1,1,1,\"\""));
    }
    assert!(names(&folder.report()).contains(&"-2+A"));
    let all = csv + &report(&["--json"]) + &report(&[]);
    assert!(codes.iter().all(|code| !all.contains(code)));
    assert_has(
        &failure(&mut folder.command(&["report", "--csv", "--json"])),
        "cannot be used with",
    );
}

#[test]
fn players_leave_recent_after_an_hour_and_the_report_after_90_days() {
    let folder = Folder::new();
    let server = folder.server(&[ROWS]);
    for (name, hours) in
        [("Now", 0), ("Earlier", 2), ("Last Term", 89 * 24), ("Last Year", 91 * 24)]
    {
        play(&server, name, true);
        let age = format!(
            "UPDATE own_figures SET last_played = last_played - {hours} * 3600000
             WHERE entry IN (SELECT id FROM entries WHERE name = '{name}')"
        );
        folder.database().execute_batch(&age).unwrap();
    }
    assert_eq!(folder.report().len(), 3);
    let recently = output(&mut folder.command(&["report", "--since=1h"]), b"");
    assert!(recently.lines().count() == 2 && recently.ends_with("  Now\n"), "{recently}");
    let mut visitor = server.visit();
    let recent = top(&mut visitor, "/recent");
    assert!(recent.contains("  Now\r\n") && !recent.contains("Earlier"), "{recent}");
    visitor.answer("/variant classic");
    assert_has(&top(&mut visitor, "/recent"), "at classic, by players in no class\r\nNobody");
}

#[test]
fn better_runs_of_another_game_never_empty_a_board() {
    let folder = Folder::holding(&entries(&format!(
        "{} SELECT n, NULL, 'Bot', 'classic', unixepoch() * 1000, 99, 99 FROM numbers",
        numbers(10_500)
    )));
    let server = folder.server(&[ROWS, WEB]);
    play(&server, "later", false);
    play(&server, "better", true);
    assert_has(&top(&mut server.visit(), "/recent"), "Better");
    let rows = eventually(|| Some(board(&server, "")).filter(|it| it["players"] == 2));
    assert_eq!(names(rows["best"].as_array().unwrap()), ["Better", "Later"]);
    let classic =
        eventually(|| Some(board(&server, "variant=classic")).filter(|it| it["fresh"] == true));
    assert_fields(&classic, &json!({"players": 10_500, "reached_goal": 10_500}));
}

#[test]
fn hiding_keeps_names_from_players_now_and_later_and_deletes_nothing() {
    let folder = Folder::new();
    let server = folder.server(&[HUMAN_STARTS, ROWS, WEB]);
    let scores = |args: &[&str]| output(folder.command(&["scores"]).args(args), b"");
    (1..=10).for_each(|number| play(&server, &format!("visit o’spam.example {number}"), true));
    play(&server, "ada", false);
    let mut visitor = server.visit();
    let mut shows = |name: &str| {
        [top(&mut visitor, "/top"), top(&mut visitor, "/recent"), board(&server, "").to_string()]
            .map(|it| it.contains(name))
    };
    assert_eq!(shows("Ada"), [false, false, true]);

    scores(&["hide", "O'SPAM.ex"]);
    play(&server, "new o'spam.example", true);
    eventually(|| (shows("Spam") == [false; 3]).then_some(()));
    assert_eq!(shows("Ada"), [true; 3]);
    assert_eq!(scores(&["hide"]), "O'SPAM.ex\n");
    assert_has(&scores(&[ROWS]), "New O'Spam.Example");
    assert_eq!(folder.report().len(), 12);

    assert_has(&failure(&mut folder.command(&["scores", "hide", " "])), "would hide everybody");
    assert_has(&failure(&mut folder.command(&["scores", "unhide", "ada"])), "is not hidden");
    scores(&["unhide", "o’spam.EX"]);
    eventually(|| (shows("Spam") == [true; 3]).then_some(()));
    assert_eq!(scores(&["hide"]), "");
    scores(&["remove", "ADA"]);
    assert!(!names(&folder.report()).contains(&"Ada"));
}

#[test]
fn hiding_sees_through_styles_lists_what_it_hides_and_can_keep_to_whole_words() {
    let folder = Folder::new();
    let server = folder.server(&[ROWS]);
    let scores = |args: &[&str]| output(folder.command(&["scores"]).args(args), b"");
    let shown = || top(&mut server.visit(), "/recent");
    assert_has(&scores(&["hide", "poop"]), "None of the last week's names matches yet.");
    for name in ["𝐩𝐨𝐨𝐩", "pöop", "cassandra", "big ass", "कामल"] {
        play(&server, name, true);
    }
    assert!(shown().contains("Big Ass") && !shown().contains("𝐨𝐨") && !shown().contains("öo"));
    assert_has(&scores(&["hide", "कमल"]), "matches yet");

    assert!(scores(&["hide", "ass"]).ends_with("that is:\n  Big Ass\n  Cassandra\n"));
    assert!(!shown().contains("Cassandra"));
    assert!(scores(&["hide", "--word", "ASS"]).ends_with("that is:\n  Big Ass\n"));
    assert!(shown().contains("Cassandra") && shown().contains("कामल") && !shown().contains("Big"));
    assert_eq!(scores(&["hide"]), "poop\nकमल\nASS (as a whole word)\n");
    scores(&["unhide", "ass"]);
    assert_has(&shown(), "Big Ass");
    assert_has(
        &failure(&mut folder.command(&["scores", "hide", "\u{301}"])),
        "would hide everybody",
    );
}

pub fn student(server: &Server, class: &str, name: &str) -> Client {
    let mut client = server.join(name);
    client.answer(&format!("/class {class}"));
    client
}

/// The one student of class 7B, once what the teacher sees of them has these fields.
pub fn seen_with(folder: &Folder, server: &Server, fields: Value) -> Value {
    eventually(|| {
        let student = folder.everyone(server, "class=7b")["students"][0].clone();
        fields
            .as_object()
            .unwrap()
            .iter()
            .all(|(key, value)| student[key] == *value)
            .then_some(student)
    })
}

#[test]
fn the_teacher_sees_a_student_from_the_start_in_mid_game_in_practice_and_away() {
    let folder = Folder::new();
    let server = folder.server(&[ROWS, WEB]);
    let mut ada = student(&server, "7b", "ada");
    seen_with(&folder, &server, json!({"name": "Ada", "here": true, "moved": false, "chances": 0}));
    ada.answer("/hint");
    seen_with(&folder, &server, json!({"hints": 1}));
    (0..2).for_each(|_| drop(ada.move_in("rows", true)));
    assert!(ada.in_game());
    let counted = figures("rows", "Ada", &ada.screen);
    seen_with(
        &folder,
        &server,
        json!({"moved": true, "chances": counted["chances"], "found": counted["found"]}),
    );

    folder.database().execute_batch("UPDATE entries SET last_move = last_move - 600000").unwrap();
    let idle = || seen_with(&folder, &server, json!({}))["idle_seconds"].as_u64().unwrap();
    eventually(|| (idle() >= 600).then_some(()));
    let before = folder.number("SELECT last_played FROM own_figures");
    ada.answer("/practice classic 50");
    ada.answer("1");
    eventually(|| (idle() < 600).then_some(()));
    assert!(folder.number("SELECT last_move FROM entries") > before);
    assert_eq!(folder.number("SELECT last_played FROM own_figures"), before);

    let code = ada.code.clone();
    drop(ada);
    seen_with(&folder, &server, json!({"here": false}));
    let _ada = server.resume(&code);
    seen_with(&folder, &server, json!({"here": true}));
}

#[test]
fn a_class_counts_alone_and_a_visit_takes_its_figures_into_its_first_class_and_new_name() {
    let folder = Folder::new();
    let server = folder.server(&[ROWS, WEB]);
    let report = |args: &[&str]| output(folder.command(&["report"]).args(args), b"");
    let class = |tag| folder.class_report(tag, &[]);
    play(&server, "stranger", true);
    let (mut bob, _still) = (server.join("bbo"), student(&server, "7b", "still"));
    bob.finish_in("rows", true);
    bob.answer("/class 7B");
    bob.answer("/name bob");

    let recent = top(&mut bob, "/recent");
    assert!(recent.contains("  Bob\r\n") && !recent.contains("Stranger"), "{recent}");
    assert_has(&recent, "2 people");
    assert_has(&top(&mut bob, "/top"), "  Bbo\r\n");
    assert_fields(
        &board(&server, "class=7b"),
        &json!({"players": 1, "class_size": 2, "playing": 2}),
    );
    assert_fields(
        &board(&server, "class=8c"),
        &json!({"players": 0, "class_size": 0, "playing": 0, "earlier_lessons": false}),
    );

    let [bob, still] = &class("7b")[..] else { panic!("{}", report(&[])) };
    assert_fields(bob, &json!({"name": "Bob", "wins": 1, "class": "7B"}));
    assert_fields(
        still,
        &json!({"name": "Still", "variant": null, "last_played": null, "chances": 0}),
    );
    assert!(class("8C").is_empty());
    assert_eq!(folder.report().len(), 2);
    assert!(report(&["--json", "--class=7b"]).ends_with(",\"class\":\"7B\"}]\n"));
    let table = report(&["--class=7b"]);
    assert!(table.contains("  Name   Class\n") && table.ends_with("  Still  7B\n"), "{table}");

    output(&mut folder.command(&["scores", "remove", "--class=7b", "still"]), b"");
    assert_eq!(names(&class("7b")), ["Bob"]);
    assert_has(&failure(&mut folder.command(&["report", "--class=7 b"])), "up to 20 letters");
}

#[test]
fn the_board_takes_just_the_tags_that_a_student_can_join() {
    let server = Server::start(&[WEB]);
    let mut ada = server.join("ada");
    for (tag, is_one) in [
        ("year7-maths", true),
        ("MATHS-7A-7B-7C", true),
        ("year7b-set2a", true),
        ("K7M2Q-9XD4T", false),
        ("7b-K7M2Q-9XD4T", false),
        ("7_b", false),
    ] {
        let joined = ada.answer(&format!("/class {tag}")).starts_with("You are in class");
        let board = scrape(server.web_address(), &format!("/board.json?class={tag}"));
        assert_eq!([joined, board.starts_with("HTTP/1.1 200")], [is_one; 2], "{tag}");
    }
}

#[test]
fn a_flooded_class_shows_its_latest_2000_and_downloads_them_all() {
    let folder = Folder::holding(&format!(
        "{} INSERT INTO entries (key, class, name, started, last_move, moves)
         SELECT n, '7B', iif(n > 2500, 'Spam ', 'Student ') || n,
             unixepoch() * 1000, unixepoch() * 1000 + n, 1 FROM numbers;
         INSERT INTO hidden VALUES ('spam', false)",
        numbers(3000)
    ));
    let server = folder.server(&[WEB]);
    let class = eventually(|| Some(board(&server, "class=7b")).filter(|it| it["fresh"] == true));
    assert_fields(&class, &json!({"class_size": 1500, "hidden": 500}));
    let everyone = folder.everyone(&server, "class=7b");
    let listed = names(everyone["students"].as_array().unwrap());
    assert_eq!((listed.len(), listed[0], listed[1999]), (2000, "Spam 2501", "Student 2500"));
    assert_eq!(everyone["picked"][0]["students"], 3000);
    assert_eq!(folder.for_teacher(&server, "/marks.csv?class=7b").lines().count(), 3001);
}

#[test]
fn no_name_or_tag_is_a_formula_whichever_separator_the_reader_splits_at() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let typed = ["a;=1+1;b", "a,=1+1,b", "a; +1;\"-1", "a,\"@b\"", "=a;", "smith, jo"];
    let _students = typed.map(|name| student(&server, "-1-a1", name));
    top(&mut server.visit(), "/top");
    for written in [";", ","] {
        let args = ["report", "--class=-1-a1", "--csv", "--separator", written];
        let text = output(&mut folder.command(&args), b"");
        for split_at in [b';', b','] {
            let mut reader = csv::ReaderBuilder::new();
            let reader = reader.delimiter(split_at).flexible(true).from_reader(text.as_bytes());
            let rows: Vec<_> = reader.into_records().map(Result::unwrap).collect();
            for cell in rows.iter().flatten() {
                assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{cell} in\n{text}");
            }
            if written.as_bytes() == [split_at] {
                assert!(rows.len() == 6 && rows.iter().all(|row| row.len() == 11));
                assert!(rows.iter().any(|row| &row[0] == "Smith, Jo"));
            }
        }
    }
    assert_has(
        &failure(&mut folder.command(&["report", "--csv", "--separator=|"])),
        "give ',' or ';'",
    );
    assert_has(&failure(&mut folder.command(&["report", "--separator=;"])), "--csv");
}
