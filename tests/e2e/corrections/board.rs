//! The corrections that the board posts, and its list of classes.

use serde_json::{Value, json};

use super::{marked_student, percents, post};
use crate::class::{board, names};
use crate::side_games::flush;
use crate::support::{Folder, WEB, assert_fields, assert_has, eventually, scrape_with};

#[test]
fn a_correction_shows_at_once_on_the_projector_and_is_logged() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB, "--variant=rows"]);
    let key = folder.key();
    let mut zack = marked_student(&server, "7b", "zakc", true);
    zack.answer("/back");
    zack.move_in("rows", true);
    let best = || Some(board(&server, "class=7b")).filter(|it| it["fresh"] == true);
    eventually(|| best().filter(|it| it["best"][0]["name"] == "Zakc"));

    assert_has(
        &post(&server, &key, "class=7b&name=zakc&rename=z%C3%A4ck+o%27neil"),
        "{\"changed\":1}",
    );
    assert_eq!(eventually(best)["best"][0]["name"], "Zäck O'Neil");
    let expected = json!({
        "class": "7B", "change": "rename", "to": "Zäck O'Neil", "was": "Zakc", "count": 1, "entries": "1",
    });
    assert_fields(&server.event("corrected"), &expected);
}

#[test]
fn a_bad_correction_says_why_and_changes_nothing() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB]);
    let key = folder.key();
    let _ada = marked_student(&server, "7b", "ada", true);
    let too_long = format!("class=7b&leave_out=&padding={}", "x".repeat(5000));
    for (form, status, why) in [
        ("", 400, "a tag is"),
        ("class=7b", 400, "one change"),
        ("class=7b&leave_out=&put_back=", 400, "one change"),
        ("class=7b&rename=bo", 400, "one name or one entry"),
        ("class=7b&entry=1&rename=123", 400, "needs a letter"),
        (&format!("class=7b&entry=1&rename=bo+{key}"), 400, "secret code"),
        ("class=7b&move_to=7+b", 400, "a tag is"),
        ("class=7b&entry=x&leave_out=", 400, "not a number"),
        ("class=7b&lesson=&leave_out=", 400, "not a time"),
        (&too_long, 400, "too long"),
        ("class=7b&lesson=5&leave_out=", 404, "no entry"),
        ("class=7b&name=&leave_out=", 404, "no entry"),
        ("class=8c&entry=1&leave_out=", 404, "no entry"),
    ] {
        let reply = post(&server, &key, form);
        assert!(reply.starts_with(&format!("HTTP/1.1 {status}")), "{form}: {reply}");
        assert_has(&reply, why);
    }
    let header = format!("Nimatron-Key: {key}\r\n");
    let by_get = scrape_with(server.web_address(), "/correct?class=7b&leave_out=", &header);
    assert!(by_get.starts_with("HTTP/1.1 405") && by_get.contains("allow: POST"), "{by_get}");
    assert_eq!(percents(&folder, "7b", "--marks"), json!([["Ada", 100]]));
    server.stop();
    assert!(server.logged("corrected").is_empty());
}

#[test]
fn a_correction_that_cannot_be_written_is_refused_and_is_not_made_later() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB]);
    let key = folder.key();
    let _ada = marked_student(&server, "7b", "ada", true);
    flush(&server);
    let lock = folder.database();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    let reply = post(&server, &key, "class=7b&leave_out=");
    assert!(reply.starts_with("HTTP/1.1 503") && reply.contains("Nothing was changed"), "{reply}");
    drop(lock);
    server.event("score file available again");
    server.stop();
    assert_eq!(percents(&folder, "7b", "--marks"), json!([["Ada", 100]]));
    assert!(server.logged("corrected").is_empty());
}

#[test]
fn the_classes_that_played_last_are_listed_with_their_last_lessons() {
    let Some(folder) = Folder::at("2027-01-11 09:00") else { return };
    let server = folder.server(&[WEB]);
    for (time, tag, students) in
        [("11 09:00", "7b", 3), ("12 09:00", "8-a", 1), ("13 09:00", "7b", 2)]
    {
        folder.set_clock(&format!("2027-01-{time}"));
        (0..students).for_each(|_| drop(marked_student(&server, tag, "ada", true)));
    }
    let listed = || -> Value {
        let answer: Value =
            serde_json::from_str(&folder.for_teacher(&server, "/classes.json")).unwrap();
        let day = |class: &Value| class["last_lesson"].as_i64().unwrap() / 86_400_000 - 20_818;
        let classes = answer["classes"].as_array().unwrap().iter();
        classes.map(|class| json!([class["class"], day(class), class["students"]])).collect()
    };
    assert_eq!(listed(), json!([["7B", 13, 2], ["8-A", 12, 1]]));

    assert_has(&post(&server, &folder.key(), "class=8-a&leave_out="), "200 OK");
    assert_eq!(listed(), json!([["7B", 13, 2], ["8-A", 12, 0]]));
    let left_out = folder.everyone(&server, "class=8-a&lesson=left-out");
    assert_fields(&left_out, &json!({"lessons": [], "picked": [], "left_out": 1}));
    assert_eq!(names(left_out["students"].as_array().unwrap()), ["Ada"]);
}
