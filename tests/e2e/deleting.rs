//! What a person deletes stays deleted, and nothing else goes with it.

use std::fs;

use serde_json::json;

use crate::class::{names, student};
use crate::corrections::{marked_student, percents};
use crate::side_games::{flush, type_lines};
use crate::support::{
    Folder, assert_fields, assert_has, eventually, failure, numbers, output, output_and_remarks,
    top,
};

const ROWS: &str = "--variant=rows";

fn rows_in_the_file(folder: &Folder) -> [i64; 4] {
    let tables = ["players", "entries", "own_figures", "side_figures"];
    tables.map(|table| folder.number(&format!("SELECT count(*) FROM {table}")))
}

#[test]
fn deleted_marks_come_back_neither_with_a_connected_student_nor_with_one_who_resumes() {
    for command in [&["classes", "remove", "7b"][..], &["scores", "remove", "ada", "--class=7b"]] {
        for resumes in [false, true] {
            let folder = Folder::new();
            let server = folder.server(&[ROWS]);
            let mut ada = marked_student(&server, "7b", "ada", true);
            ada.answer("/back");
            ada.move_in("rows", true);
            flush(&server);
            output(&mut folder.command(command), b"");

            if resumes {
                ada = server.resume(&ada.code).0;
            }
            assert_has(&ada.move_in("rows", true), "Ada takes");
            assert!(!top(&mut server.visit(), "/recent").contains("Ada"));
            assert_eq!(rows_in_the_file(&folder)[1..], [0; 3]);

            // The tag gives her a new entry, which starts from zero and has a new number.
            ada.answer("/class 7b");
            if resumes {
                ada = server.resume(&ada.code).0;
            }
            flush(&server);
            assert_eq!(rows_in_the_file(&folder)[1..], [0; 3]);
            type_lines(&mut ada, &["/practice classic 7", "1"]);
            flush(&server);
            let [entry] = &folder.class_report("7b", &["--marks"])[..] else { panic!() };
            assert_fields(
                entry,
                &json!({"entry": 2, "chances": 0, "side_chances": 1, "percent": 0}),
            );
        }
    }
}

#[test]
fn a_player_who_is_removed_and_then_joins_a_class_is_marked_from_zero() {
    let folder = Folder::new();
    let mut server = folder.server(&[ROWS]);
    let mut ada = server.join("ada");
    ada.finish_in("rows", true);
    flush(&server);
    output(&mut folder.command(&["scores", "remove", "ada"]), b"");
    // The disk cannot say at first that her entry has been deleted, so her next move asks again.
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    ada.answer("/class 7b");
    server.event("score file unavailable");
    drop(lock);
    server.event("score file available again");
    type_lines(&mut ada, &["/practice classic 7", "3"]);
    flush(&server);
    type_lines(&mut ada, &["/practice classic 7", "1"]);
    flush(&server);
    assert_eq!(percents(&folder, "7b", "--marks"), json!([["Ada", 0]]));
}

#[test]
fn a_removed_name_is_nowhere_in_the_file_once_its_visits_have_gone() {
    let folder = Folder::holding(&format!(
        "PRAGMA secure_delete = true; {} INSERT INTO entries (key, class, name, started, moves)
             SELECT n, iif(n % 3, 'OTHER', 'QQ7B'), iif(n % 3, 'Other ', 'Zebedee ') || n, n, 0 FROM numbers",
        numbers(3000)
    ));
    let mut server = folder.server(&[]);
    type_lines(&mut server.join("quentin"), &["/resign", "/quit"]);
    server.stop();
    let is_in_the_file =
        |text: &str| String::from_utf8_lossy(&fs::read(folder.file()).unwrap()).contains(text);
    assert_eq!(["Zebedee", "Quentin"].map(is_in_the_file), [true; 2]);

    folder.database().execute_batch("PRAGMA secure_delete = true; DELETE FROM visits").unwrap();
    output(&mut folder.command(&["classes", "remove", "qq7b"]), b"");
    output(&mut folder.command(&["scores", "remove", "quentin"]), b"");
    assert_eq!(["Zebedee", "Quentin"].map(is_in_the_file), [false; 2]);
}

#[test]
fn remove_leaves_the_classes_alone_unless_it_is_given_one() {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    for (tag, name) in [("7b", "emma s"), ("7b", "émma s"), ("8c", "emma s."), ("9d", "emma-s")] {
        type_lines(&mut student(&server, tag, name), &["/resign", "/practice 7", "3", "/quit"]);
        flush(&server);
    }
    type_lines(&mut server.join("emma s"), &["/resign", "/quit"]);
    server.stop();
    let scores = |args: &[&str]| folder.command(&[&["scores"], args].concat());
    assert_has(&failure(&mut scores(&["--since=1h", "remove", "emma s"])), "cannot take --since");
    let error = failure(&mut scores(&["remove", "--class=8c", "emma"]));
    assert_has(&error, "nobody in class 8C is called emma; the nearest names: Emma S.");
    assert_eq!(rows_in_the_file(&folder), [4, 5, 5, 4]);

    let in_classes = "These classes have that name, and keep its marks: 7B, 8C, 9D.";
    let removed = output(&mut scores(&["remove", "EMMA", "S"]), b"");
    assert!(
        removed.starts_with(&format!("Removed Emma S and Emma S. and Emma-S.\n{in_classes}")),
        "{removed}"
    );
    assert_eq!(rows_in_the_file(&folder), [1, 4, 4, 4]);
    assert_has(&failure(&mut scores(&["remove", "emma s"])), in_classes);

    let removed = output(&mut scores(&["remove", "emma-s", "--class", "7b"]), b"");
    assert!(removed.starts_with("Removed 1 entry:\n\nClass 7B, lesson "), "{removed}");
    assert_has(&removed, "\n    1  Emma S  ");
    assert_eq!(rows_in_the_file(&folder), [1, 3, 3, 3]);
    assert_eq!(names(&folder.class_report("7b", &["--marks"])), ["Émma S"]);
}

#[test]
fn classes_lists_each_class_and_removes_only_the_one_named_with_its_left_out_entries() {
    let folder = Folder::new();
    fs::write(folder.file(), include_bytes!("../fixtures/scores-v1-term.db")).unwrap();
    folder.server(&[]).stop();
    let classes = |args: &[&str]| output(folder.command(&["classes"]).args(args), b"");
    let head = "Lessons  Students  Last lesson       Class\n";
    let first = "      3         7  2026-11-03 08:05  7B\n";
    assert_eq!(classes(&[]), format!("{head}{first}      3         5  2026-10-23 00:12  8C\n"));
    let before = folder.class_report("7b", &["--marks"]);

    let error = failure(&mut folder.command(&["classes", "remove", "8x"]));
    assert_has(&error, "there is no class 8X; recent tags: 7B, 8C");
    output(&mut folder.command(&["correct", "--class=8c", "--lesson=last", "--leave-out"]), b"");
    assert_eq!(
        classes(&["remove", "8c"]),
        "Removed class 8C: the marks of 5 students in 3 lessons. Its last lesson was 2026-10-23 00:12.\n"
    );
    assert_eq!(classes(&[]), format!("{head}{first}"));
    assert_eq!(folder.class_report("7b", &["--marks"]), before);
}

#[test]
fn a_visit_that_gives_way_to_a_resumed_one_leaves_no_figures_behind() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let earlier = server.join("ada");
    let mut ada = student(&server, "7b", "ada");
    ada.answer("/practice 8 second");
    flush(&server);
    assert_eq!(rows_in_the_file(&folder), [0, 1, 0, 1]);
    eventually(|| ada.answer(&earlier.code).contains("Welcome back").then_some(()));
    flush(&server);
    assert_eq!(rows_in_the_file(&folder), [0, 1, 0, 0]);
}

#[test]
fn each_command_that_changes_the_file_names_it() {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    for name in ["ada", "bob"] {
        type_lines(&mut student(&server, "7b", name), &["/resign", "/quit"]);
    }
    server.stop();
    for command in [
        "key",
        "key --new",
        "scores hide x",
        "scores unhide x",
        "scores remove ada",
        "scores remove ada --class=7b",
        "correct --class=7b --leave-out",
        "classes remove 7b",
    ] {
        let (_, remark) =
            output_and_remarks(&mut folder.command(&Vec::from_iter(command.split(' '))));
        assert!(
            remark.ends_with(&format!(" {}\n", folder.file().display())),
            "{command}: {remark}"
        );
    }
}
