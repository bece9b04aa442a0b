//! `nimatron correct`.

use serde_json::{Value, json};

use super::{correct, marked_student, percents};
use crate::class::{board, names};
use crate::side_games::{flush, type_lines};
use crate::support::{
    Folder, WEB, assert_fields, assert_has, eventually, exit_code, failure, output,
    output_and_remarks, top,
};

/// Class 7B, with two Emmas and Zack's slip on the 11th, and Zack again on the 18th.
fn two_lessons() -> Option<Folder> {
    let folder = Folder::at("2027-01-11 09:00")?;
    let mut server = folder.server(&["--shutdown-grace=0s"]);
    for (name, finds) in [("zakc", true), ("emma", true), ("emma", false)] {
        drop(marked_student(&server, "7b", name, finds));
        flush(&server);
    }
    folder.set_clock("2027-01-18 09:00");
    drop(marked_student(&server, "7b", "zack", false));
    server.stop();
    Some(folder)
}

#[test]
fn it_prints_each_entry_as_it_was_and_changes_no_figure_and_no_number() {
    let Some(folder) = two_lessons() else { return };
    let before = folder.class_report("7b", &["--marks"]);
    let mut rename = folder.command(&["correct", "--class=7b", "--name=ZAKC", "--rename=zack"]);
    let (printed, remark) = output_and_remarks(&mut rename);
    assert!(printed.starts_with("Renamed 1 entry to Zack. Before that:\n"), "{printed}");
    assert_has(&printed, "Class 7B, lesson 2027-01-11 09:00\n");
    assert_has(&printed, "\n    1  Zakc  09:00");
    assert_eq!(remark, format!("nimatron: changed {}\n", folder.file().display()));
    correct(&folder, &["--class=7b", "--entry=3", "--rename=emma r"]);
    assert_eq!(
        percents(&folder, "7b", "--term"),
        json!([["Emma", 100], ["Emma R", 0], ["Zack", 50]])
    );

    correct(&folder, &["--class=7b", "--lesson=2027-01-11 09:00", "--name=zack", "--move-to=8a"]);
    assert_eq!(percents(&folder, "8a", "--marks"), json!([["Zack", 100]]));
    correct(&folder, &["--class=8a", "--move-to=7b"]);
    correct(&folder, &["--class=7b", "--entry=1", "--rename=zakc"]);
    correct(&folder, &["--class=7b", "--name=emma r.", "--rename=emma"]);
    assert_eq!(folder.class_report("7b", &["--marks"]), before);
}

#[test]
fn a_left_out_entry_is_in_no_lesson_sheet_or_report_and_can_be_put_back() {
    let Some(folder) = two_lessons() else { return };
    let reports = || {
        let of_class = [&[][..], &["--marks"], &["--term"], &["--side-games"], &["--lesson=last"]];
        let classes = output(&mut folder.command(&["classes"]), b"");
        json!([of_class.map(|args| folder.class_report("7b", args)), classes]).to_string()
    };
    let before = reports();
    let last_lesson = folder.class_report("7b", &["--lesson=last"]);
    correct(&folder, &["--class=7b", "--lesson=2027-01-18 09:00", "--leave-out"]);
    let after = reports();
    assert!(!after.contains("Zack") && !after.contains("2027-01-18"), "{after}");
    assert_eq!(folder.class_report("7b", &["--left-out"]), last_lesson);

    // An entry that is left out alone keeps the lesson that it would be in, and follows a new name.
    correct(&folder, &["--class=7b", "--entry=3", "--leave-out"]);
    correct(&folder, &["--class=7b", "--name=emma", "--rename=ema"]);
    let left_out = folder.class_report("7b", &["--left-out", "--lesson=2027-01-11"]);
    assert_eq!(left_out.len(), 1);
    assert_fields(&left_out[0], &json!({"name": "Ema", "entry": 3, "lesson": "2027-01-11 09:00"}));
    correct(&folder, &["--class=7b", "--name=ema", "--rename=emma"]);

    correct(&folder, &["--class=7b", "--leave-out"]);
    assert_has(&failure(&mut folder.command(&["report", "--class=7b", "--term"])), "--left-out");
    assert_has(&output(&mut folder.command(&["classes"]), b""), "all left out  7B");
    correct(&folder, &["--class=7b", "--lesson=2027-01-18 09:00", "--put-back"]);
    assert_eq!(percents(&folder, "7b", "--marks"), json!([["Zack", 0]]));
    correct(&folder, &["--class=7b", "--put-back"]);
    assert_eq!(reports(), before);
}

#[test]
fn no_match_exits_with_1_and_bad_flags_with_2_and_neither_changes_anything() {
    let Some(folder) = two_lessons() else { return };
    let before = std::fs::read(folder.file()).unwrap();
    for (args, code, why) in [
        ("--class=7x --leave-out", 1, "no class 7X; recent tags: 7B"),
        ("--class=7b --name=emmma --leave-out", 1, "the nearest names: Emma, "),
        (
            "--class=7b --lesson=2027-01-12 --leave-out",
            1,
            "nearest: 2027-01-11 09:00, 2027-01-18 09:00",
        ),
        ("--class=7b --lesson=last --name=emma --leave-out", 1, "the nearest names: Zack"),
        ("--class=7b --entry=99 --rename=bo", 1, "no entry of class 7B"),
        ("--class=7b --entry=1 --put-back", 1, "that is left out"),
        ("--name=emma --leave-out", 2, "--class"),
        ("--class=7b --name=emma", 2, "--leave-out"),
        ("--class=7b --lesson=last --rename=bo", 2, "--name"),
        ("--class=7b --leave-out --put-back", 2, "cannot be used with"),
        ("--class=7b --entry=1 --rename=123", 2, "needs a letter"),
        ("--class=7b --entry=1 --rename=nimatron", 2, "Nimatron's own"),
        ("--class=7b --entry=1 --rename=K7M2Q-9XD4T", 2, "secret code"),
        ("--class=7b --move-to==1+1", 2, "up to 20 letters"),
    ] {
        let mut command = folder.command(&["correct"]);
        command.args(args.split(' '));
        assert_has(&failure(&mut command), why);
        assert_eq!(exit_code(&mut command), Some(code), "{args}");
    }
    assert_eq!(std::fs::read(folder.file()).unwrap(), before);
}

#[test]
fn a_guess_at_a_command_is_not_sent_to_one_that_deletes() {
    for guess in ["scores rename", "scores move", "classes merge", "classes rename"] {
        let error = failure(Folder::new().command(&[]).args(guess.split(' ')));
        assert!(error.contains("nimatron correct") && !error.contains("remove"), "{error}");
    }
}

#[test]
fn a_correction_holds_while_the_student_plays_on_and_only_the_figures_change() {
    let folder = Folder::new();
    let server = folder.server(&[WEB, "--variant=rows"]);
    let mut leo = marked_student(&server, "8-a", "loe", true);
    flush(&server);
    let mut pest = marked_student(&server, "8a", "pest", true);
    flush(&server);
    correct(&folder, &["--class=8-a", "--name=loe", "--rename=leo"]);
    correct(&folder, &["--class=8-a", "--move-to=8a"]);
    correct(&folder, &["--class=8a", "--name=pest", "--leave-out"]);

    type_lines(&mut leo, &["/name mickey", "/class 9z", "/back"]);
    let mut leo = server.resume(&leo.code).0;
    leo.move_in("rows", true);
    pest.answer("/back");
    pest.move_in("rows", true);
    let everyone = folder.everyone(&server, "class=8a");
    let students = everyone["students"].as_array().unwrap();
    assert_eq!((names(students), &everyone["left_out"]), (vec!["Leo"], &json!(1)));
    assert_fields(&students[0], &json!({"entry": 1, "found": 1, "here": true}));
    assert_fields(
        &folder.class_report("8a", &["--left-out"])[0],
        &json!({"name": "Pest", "found": 1}),
    );
    assert_eq!(folder.class_report("9z", &["--marks"]), Vec::<Value>::new());

    let projector =
        eventually(|| Some(board(&server, "class=8a")).filter(|it| it["fresh"] == true));
    assert_eq!(names(projector["best"].as_array().unwrap()), ["Leo"]);
    assert!(!top(&mut pest, "/recent").contains("Pest"));
    assert_eq!(names(&folder.report()), ["Leo"]);
}
