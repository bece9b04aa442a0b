//! The second lesson, on a shared machine.

use super::driver::{Browser, ENTER, PHONE, SMALLEST};
use crate::class::student;
use crate::support::{Server, WEB, assert_has};

#[test]
fn a_returning_browser_shows_its_class_and_a_new_class_drops_the_last_students_game() {
    let server = Server::start(&[WEB]);
    let site = server.site();
    let first_lesson = format!("{site}?class=7b&variant=rows&opponent=perfect");
    let Some(page) = Browser::load(SMALLEST, &first_lesson) else { return };
    page.type_line("ada");
    let give_tag = |tag: &str| {
        page.press("#tag");
        page.keys(&format!("{tag}{ENTER}"));
        page.wait_for("#joining", &tag.to_uppercase());
    };
    page.reopen(&site);
    page.wait_for("#welcome", "Ada is in class 7B.");
    assert_eq!(page.text("#tag"), "Change class");
    page.ready();
    page.inspect("smallest-returning");
    give_tag("7c");
    page.press("#continue");
    assert_eq!([page.text("#class"), page.text("#playing")], ["Class 7C", "Rows against perfect"]);

    // The next student of another class: by a typed tag, by a bare link, and with a pick of their own.
    for (way, game) in [
        ("tag", "Classic against random"),
        ("link", "Classic against random"),
        ("pick", "Misère against perfect"),
    ] {
        page.eval("(localStorage.clear(), sessionStorage.clear())");
        page.go(&first_lesson);
        page.type_line("ada");
        page.reopen(&if way == "link" { format!("{site}?class=8c") } else { site.clone() });
        page.act("newPlayer");
        page.press("#confirm");
        if way == "pick" {
            page.type_line("/variant misere");
        }
        if way != "link" {
            give_tag("8c");
        }
        page.type_line("bob");
        assert_eq!([page.text("#class"), page.text("#playing")], ["Class 8C", game], "{way}");
    }
}

#[test]
fn in_a_class_renaming_and_practice_say_what_they_do_to_the_marks() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::load(PHONE, &format!("{}?class=7b", server.site())) else { return };
    page.type_line("ada");
    page.tool("practice");
    assert_has(&page.text("#dialog"), "your teacher sees");
    page.press("#close");
    page.menu("name");
    assert_has(&page.text("#dialog"), "This renames Ada's marks in class 7B.");
    page.inspect("phone-rename-in-class");
    page.press("#somebody-else");
    page.press("#confirm");
    assert_eq!((page.ready().as_str(), page.text("#class").as_str()), ("name", "Class 7B"));
}

#[test]
fn a_student_with_a_classmates_name_is_told_where_to_add_a_letter() {
    let server = Server::start(&[WEB]);
    let _first = student(&server, "7b", "emma");
    let Some(page) = Browser::load(SMALLEST, &format!("{}?class=7b", server.site())) else {
        return;
    };
    page.type_line("emma");
    page.wait_for("#note", "add a letter to your name, under Menu.");
    page.inspect("smallest-namesake");
}
