//! The board's list of the classes that played last.

use super::board::{texts, unlock};
use super::board_lessons::after_a_lesson_of;
use super::driver::{Browser, SMALLEST};
use crate::class::student;
use crate::support::{WEB, top};

#[test]
fn a_forgotten_or_mistyped_tag_is_found_with_the_key_and_only_with_it() {
    let folder = after_a_lesson_of(&["ada", "bob"]);
    let server = folder.server(&[WEB]);
    let longest = "W".repeat(20);
    let _leo = student(&server, &longest, "leo");
    top(&mut server.visit(), "/top");
    let address = format!("{}board", server.site());
    let Some(board) = Browser::open(SMALLEST, "about:blank") else { return };
    let lists_nothing = || board.wait("!$('#recent').textContent");

    // The address has no class, a tag that nobody has used, and one that cannot be a tag.
    for query in ["", "?class=7c", "?class=7_b"] {
        board.go(&format!("{address}{query}"));
        board.wait("$('#qr').naturalWidth || $('#status').innerText.includes('bad class tag')");
        board.tap("#view");
        board.wait_for("#unlock", "nimatron key");
        lists_nothing();
        unlock(&board, &folder);
        board.wait_for("#recent", "7B");
        assert_eq!(texts(&board, "#recent bdi"), [&longest, "7B"]);
    }
    board.inspect("board-classes");

    let summary = board.text("#recent button:last-child small");
    assert!(summary.ends_with(", 2 students"), "{summary}");
    board.tap("#recent button:last-child");
    board.wait_for("#students", "Ada");
    assert_eq!(board.text("#which"), format!("lesson of {}:", &summary[..16]));
    lists_nothing();

    // The list is read afresh when it is unfolded, and not with each poll.
    let _cy = student(&server, "8a", "cy");
    top(&mut server.visit(), "/top");
    board.eval("performance.clearResourceTimings()");
    board.tap("#list-classes");
    board.wait_for("#recent button", "8A");
    let requests = |path| {
        format!(
            "performance.getEntriesByType('resource').filter((it) => it.name.includes('{path}')).length"
        )
    };
    board.wait(&format!("{} > 2", requests("marks.json")));
    assert_eq!(board.eval(&requests("classes.json")), 1);
    board.tap("#recent button");
    board.wait_for("#students", "Cy");
    board.back();
    board.wait_for("#students", "Ada");

    for button in ["#view", "#lock"] {
        board.tap("#list-classes");
        board.wait_for("#recent", "8A");
        board.tap(button);
        lists_nothing();
        board.tap("#view");
    }
}
