//! What must hold for a class's board and marks behind every shipped proxy.

use crate::support::{Client, Folder, Style, assert_has, eventually};

const MARKS: [&str; 3] =
    ["/marks.json?class=7b", "/marks.csv?class=7b&zone=UTC", "/term.csv?class=7b&zone=UTC"];

/// `ada` is at the name prompt. `get` takes a path and further header lines, and gives
/// the proxy's whole response.
pub fn assert_only_the_key_opens_the_marks(
    state: &Folder,
    mut ada: Client,
    get: impl Fn(&str, &str) -> String,
) {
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
}

#[track_caller]
fn assert_not_to_be_stored(response: &str) {
    let head = response.split_once("\r\n\r\n").unwrap().0.to_lowercase();
    let is_about_caching =
        |line: &&str| line.starts_with("cache-control:") || line.starts_with("expires:");
    assert_eq!(Vec::from_iter(head.lines().filter(is_about_caching)), ["cache-control: no-store"]);
}
