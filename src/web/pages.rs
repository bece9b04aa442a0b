//! The pages' files, which are part of the binary.

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const JS: &str = "text/javascript; charset=utf-8";

/// The content type and the text. No path has a folder, so that relative addresses always hold.
pub(crate) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    Some(match path {
        "/" => (HTML, include_str!("pages/index.html")),
        "/base.css" => (CSS, include_str!("pages/base.css")),
        "/game.css" => (CSS, include_str!("pages/game.css")),
        "/actions.js" => (JS, include_str!("pages/actions.js")),
        "/address.js" => (JS, include_str!("pages/address.js")),
        "/cards.js" => (JS, include_str!("pages/cards.js")),
        "/connection.js" => (JS, include_str!("pages/connection.js")),
        "/controls.js" => (JS, include_str!("pages/controls.js")),
        "/dialogs.js" => (JS, include_str!("pages/dialogs.js")),
        "/dom.js" => (JS, include_str!("pages/dom.js")),
        "/entry.js" => (JS, include_str!("pages/entry.js")),
        "/input.js" => (JS, include_str!("pages/input.js")),
        "/main.js" => (JS, include_str!("pages/main.js")),
        "/memory.js" => (JS, include_str!("pages/memory.js")),
        "/modal.js" => (JS, include_str!("pages/modal.js")),
        "/pause.js" => (JS, include_str!("pages/pause.js")),
        "/receive.js" => (JS, include_str!("pages/receive.js")),
        "/setup.js" => (JS, include_str!("pages/setup.js")),
        "/sheets.js" => (JS, include_str!("pages/sheets.js")),
        "/socket.js" => (JS, include_str!("pages/socket.js")),
        "/state.js" => (JS, include_str!("pages/state.js")),
        "/stones.js" => (JS, include_str!("pages/stones.js")),
        "/table.js" => (JS, include_str!("pages/table.js")),
        "/transcript.js" => (JS, include_str!("pages/transcript.js")),
        "/words.js" => (JS, include_str!("pages/words.js")),
        "/icon.svg" => ("image/svg+xml", include_str!("pages/icon.svg")),
        "/board" => (HTML, include_str!("pages/board.html")),
        "/board.css" => (CSS, include_str!("pages/board.css")),
        "/board.js" => (JS, include_str!("pages/board.js")),
        "/board-everyone.js" => (JS, include_str!("pages/board-everyone.js")),
        "/board-naming.js" => (JS, include_str!("pages/board-naming.js")),
        "/board-projector.js" => (JS, include_str!("pages/board-projector.js")),
        "/board-request.js" => (JS, include_str!("pages/board-request.js")),
        _ => return None,
    })
}
