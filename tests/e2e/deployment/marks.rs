//! What must hold for a class's board and marks behind every shipped proxy.

use crate::support::{Client, Folder, Style, assert_has, eventually};

const MARKS: [&str; 3] =
    ["/marks.json?class=7b", "/marks.csv?class=7b&zone=UTC", "/term.csv?class=7b&zone=UTC"];

/// `ada` is at the name prompt. `send` takes a method, a path, further header lines and a body, and
/// gives the proxy's whole response.
pub fn assert_only_the_key_opens_the_marks(
    state: &Folder,
    mut ada: Client,
    send: impl Fn(&str, &str, &str, &str) -> String,
) {
    let get = |path, headers: &str| send("GET", path, headers, "");
    let projector = || get("/board.json?class=7b", "");
    // A cache would keep this empty board, and Ada would never show on it.
    assert_not_to_be_stored(&projector());
    ada.answer("ada");
    ada.answer("/class 7b");
    ada.finish_game(Style::ToWin);
    eventually(|| projector().contains("Ada").then_some(()));

    let with_key = format!("Nimatron-Key: {}\r\n", state.key());
    for path in MARKS {
        let marks = eventually(|| Some(get(path, &with_key)).filter(|it| it.contains("Ada")));
        assert_not_to_be_stored(&marks);
        // A cache would now give the teacher's copy to anybody.
        let refusal = get(path, "");
        assert_has(&refusal, "403 Forbidden");
        assert!(!refusal.contains("Ada"), "{refusal}");
    }

    let form = "class=7b&name=ada&rename=eve";
    let length = format!("Content-Length: {}\r\n", form.len());
    assert_has(&send("POST", "/correct", &length, form), "403 Forbidden");
    assert_has(&send("POST", "/correct", &(length + &with_key), form), "200 OK");
    assert_has(&get(MARKS[0], &with_key), "Eve");
    assert_has(&get("/classes.json", &with_key), "7B");
    assert_has(&get("/classes.json", ""), "403 Forbidden");
}

#[track_caller]
fn assert_not_to_be_stored(response: &str) {
    let head = response.split_once("\r\n\r\n").unwrap().0.to_lowercase();
    let is_about_caching =
        |line: &&str| line.starts_with("cache-control:") || line.starts_with("expires:");
    assert_eq!(Vec::from_iter(head.lines().filter(is_about_caching)), ["cache-control: no-store"]);
}
