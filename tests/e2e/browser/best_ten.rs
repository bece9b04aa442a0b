//! The best ten, on a small phone.

use serde_json::json;

use super::driver::{Browser, LOWEST, SMALLEST};
use crate::support::{Folder, WEB};

/// The words of the names that are split between lines, or cut short.
const BROKEN_NAMES: &str = "$$('#dialog td bdi').flatMap((name) => [...name.innerText.matchAll(/\\w+/g)].filter((word) => {
    const range = new Range();
    range.setStart(name.firstChild, word.index);
    range.setEnd(name.firstChild, word.index + word[0].length);
    const parts = range.getClientRects();
    return parts.length > 1 || parts[0].right > name.parentNode.getBoundingClientRect().right;
}).map(String))";

#[test]
fn names_stay_whole_and_the_players_own_row_and_board_are_in_view() {
    let rows: Vec<_> = ('A'..='L')
        .map(|initial| format!("('random', 'Christopher {initial} Worthington', 30, 2, 9, 1)"))
        .collect();
    let folder = Folder::holding(&format!("INSERT INTO players VALUES {}", rows.join(", ")));
    let server = folder.server(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "alexandrina") else { return };
    page.type_line("/resign");
    page.type_line("/practice rows 3 4");
    for screen in [LOWEST, SMALLEST] {
        page.resize(screen);
        page.menu("top");
        let board = page.eval("[$('#variant').value, $('#opponent').value]");
        assert_eq!(board, json!(["classic", "random"]));
        assert_eq!(page.count("#dialog td bdi"), 11);
        assert_eq!(page.text("[aria-current] td"), "13");
        assert!(page.is_in_view("[aria-current]"), "at {}", screen.width);
        assert_eq!(page.eval(BROKEN_NAMES), json!([]));
        page.photograph(&format!("top-{}", screen.width));
        page.press("#close");
    }
}
