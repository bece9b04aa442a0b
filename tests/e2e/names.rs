//! Whose marks are whose, when students share a name or a screen.

use serde_json::json;

use crate::class::{board, names, student};
use crate::corrections::{marked_student, percents};
use crate::side_games::flush;
use crate::support::{
    Client, Folder, Server, WEB, assert_fields, assert_has, eventually, output, top,
};

const QUESTIONED: &str = "That is invalid: this lesson's marks here belong to Tom.\r\n\
    If you are somebody else, type /quit and connect again.\r\n\
    If they are your marks, type the same line again to change the name.\r\n";

#[test]
fn a_late_name_on_a_terminal_is_taken_only_if_it_is_typed_twice_in_a_row() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let server = folder.server(&[]);
    let mut tom = marked_student(&server, "7b", "tmo", true);
    folder.set_clock("2027-01-11 09:09");
    assert_has(&tom.answer("/name tom"), "You are now Tom");

    folder.set_clock("2027-01-11 09:11");
    assert_has(&tom.answer("/name TOM"), "You are now Tom");
    for between in ["/score", "/name bo", "9", ""] {
        assert!(tom.answer("/name kai").starts_with(QUESTIONED), "{}", tom.screen);
        tom.answer(between);
    }
    assert_has(&tom.answer("/name kai"), QUESTIONED);
    flush(&server);
    assert_eq!(percents(&folder, "7b", "--marks"), json!([["Tom", 100]]));
    assert_has(&tom.answer("/name kai"), "You are now Kai");
    flush(&server);
    assert_eq!(percents(&folder, "7b", "--marks"), json!([["Kai", 100]]));
}

#[test]
fn a_late_name_is_not_questioned_with_no_move_no_class_a_closed_entry_or_on_the_page() {
    let Some(folder) = Folder::at("2027-01-11 05:00") else { return };
    let server = folder.server(&[WEB]);
    let closed = marked_student(&server, "7b", "tom", true);
    folder.set_clock("2027-01-11 09:00");
    let idle = student(&server, "7b", "tom");
    let mut classless = server.join("tom");
    classless.answer("/resign");
    let protocol = [("Sec-WebSocket-Protocol", "nimatron.page")];
    let mut page = Client::connect_web(server.web_address(), "/ws", &protocol).unwrap();
    page.until(&["}", "}\n"]);
    let mut on_the_page = |line: &str| {
        page.send(format!("{line}\n"));
        page.until(&["}", "}\n"])
    };
    for line in ["tom", "/class 8c", "/resign"] {
        on_the_page(line);
    }
    eventually(|| {
        folder.everyone(&server, "class=8c")["students"][0]["moved"].as_bool().filter(|&it| it)
    });

    folder.set_clock("2027-01-11 09:30");
    for mut tom in [closed, idle, classless] {
        assert_has(&tom.answer("/name kai"), "You are now Kai");
    }
    on_the_page("/name kai");
    eventually(|| {
        (folder.everyone(&server, "class=8c")["students"][0]["name"] == "Kai").then_some(())
    });
    assert_eq!(percents(&folder, "7b", "--marks"), json!([["Kai", null], ["Tom", 100]]));
}

#[test]
fn a_student_is_told_of_a_namesake_who_is_connected_to_the_class() {
    let server = Server::start(&[]);
    let mut first = student(&server, "7b", "mary-jane");
    let is_told =
        |name, tag| server.join(name).answer(&format!("/class {tag}")).contains("add a letter");
    assert!(!first.answer("/class 7b").contains("add a letter"));
    assert!(!is_told("mary-jane", "8c") && !is_told("maryjane", "7b"));

    let mut second = server.visit();
    second.answer("/class 7b");
    assert_has(
        &second.answer("mary jane"),
        "add a letter to your name, like: /name Mary Jane B\r\n",
    );
    second.answer("/name mary jane b");
    first.answer("/name mj");
    assert!(!is_told("mary-jane", "7b") && is_told("M.J.", "7b"));
}

#[test]
fn names_that_differ_in_accents_or_spaces_have_a_row_each_with_a_note_that_stays_text() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    for (name, finds) in [("hùng", true), ("hưng", false), ("a;=b", true), ("á;=b", true)] {
        drop(marked_student(&server, "7b", name, finds));
    }
    flush(&server);
    let term = folder.class_report("7b", &["--term"]);
    assert_fields(
        &term[2],
        &json!({"name": "Hùng", "percent": 100, "note": "May be the same student as Hưng."}),
    );
    assert_fields(
        &term[3],
        &json!({"name": "Hưng", "percent": 0, "note": "May be the same student as Hùng."}),
    );
    let csv = output(&mut folder.command(&["report", "--class=7b", "--term", "--csv"]), b"");
    assert!(csv.contains("as Á;'=") && !csv.contains(";="), "{csv}");
}

#[test]
fn a_student_who_has_only_asked_for_a_hint_is_not_named_on_the_projector() {
    let folder = Folder::new();
    let server = folder.server(&[WEB, "--variant=rows"]);
    let mut ada = student(&server, "7b", "ada");
    ada.answer("/hint");
    assert_has(&top(&mut ada, "/recent"), "Nobody has played it");
    let projector = |players| {
        eventually(|| {
            Some(board(&server, "class=7b"))
                .filter(|it| it["class_size"] == 1 && it["players"] == players)
        })
    };
    assert_fields(&projector(0), &json!({"best": [], "yet_to_start": 1}));
    assert_eq!(folder.class_report("7b", &["--marks"])[0]["hints"], 1);
    ada.move_in("rows", true);
    assert_eq!(names(projector(1)["best"].as_array().unwrap()), ["Ada"]);
}
