//! Serves the pages' files, which are part of the binary.
//!
//! The two pages load their other files from a folder whose name is a hash of all the files. So a
//! browser can keep those files for good, and can never mix one release's files with another's.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;

use hyper::header::{CACHE_CONTROL, ETAG, HeaderValue, IF_NONE_MATCH};
use hyper::{HeaderMap, StatusCode};

use super::http::{Reply, reply};
use super::request::items;

const FILES: &[(&str, &str)] = &[
    ("actions.js", include_str!("pages/actions.js")),
    ("address.js", include_str!("pages/address.js")),
    ("base.css", include_str!("pages/base.css")),
    ("board-choices.js", include_str!("pages/board-choices.js")),
    ("board-classes.js", include_str!("pages/board-classes.js")),
    ("board-correct.css", include_str!("pages/board-correct.css")),
    ("board-correct.js", include_str!("pages/board-correct.js")),
    ("board-download.js", include_str!("pages/board-download.js")),
    ("board-everyone.js", include_str!("pages/board-everyone.js")),
    ("board-key.js", include_str!("pages/board-key.js")),
    ("board-lessons.js", include_str!("pages/board-lessons.js")),
    ("board-naming.js", include_str!("pages/board-naming.js")),
    ("board-projector.js", include_str!("pages/board-projector.js")),
    ("board-request.js", include_str!("pages/board-request.js")),
    ("board-teacher.js", include_str!("pages/board-teacher.js")),
    ("board.css", include_str!("pages/board.css")),
    ("board.html", include_str!("pages/board.html")),
    ("board.js", include_str!("pages/board.js")),
    ("cards.js", include_str!("pages/cards.js")),
    ("connection.js", include_str!("pages/connection.js")),
    ("controls.js", include_str!("pages/controls.js")),
    ("dialogs.js", include_str!("pages/dialogs.js")),
    ("dom.js", include_str!("pages/dom.js")),
    ("entry.js", include_str!("pages/entry.js")),
    ("game.css", include_str!("pages/game.css")),
    ("icon.svg", include_str!("pages/icon.svg")),
    ("index.html", include_str!("pages/index.html")),
    ("input.js", include_str!("pages/input.js")),
    ("loading.js", include_str!("pages/loading.js")),
    ("main.js", include_str!("pages/main.js")),
    ("memory.js", include_str!("pages/memory.js")),
    ("modal.js", include_str!("pages/modal.js")),
    ("notes.js", include_str!("pages/notes.js")),
    ("pause.js", include_str!("pages/pause.js")),
    ("picker.js", include_str!("pages/picker.js")),
    ("receive.js", include_str!("pages/receive.js")),
    ("refusals.js", include_str!("pages/refusals.js")),
    ("setup.js", include_str!("pages/setup.js")),
    ("sheets.js", include_str!("pages/sheets.js")),
    ("socket.js", include_str!("pages/socket.js")),
    ("state.js", include_str!("pages/state.js")),
    ("stones.js", include_str!("pages/stones.js")),
    ("storage.js", include_str!("pages/storage.js")),
    ("table.js", include_str!("pages/table.js")),
    ("transcript.js", include_str!("pages/transcript.js")),
    ("words.js", include_str!("pages/words.js")),
];

static HASH: LazyLock<String> = LazyLock::new(|| {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(FILES))
});

/// `None` if there is no such file, or if the folder is another release's.
pub(super) fn serve(path: &str, request: &HeaderMap) -> Option<Reply> {
    let folder = format!("files-{}/", *HASH);
    let in_folder = path.strip_prefix('/')?.strip_prefix(&folder);
    let name = match path {
        "/" => "index.html",
        "/board" => "board.html",
        // A page that is trying to reconnect asks for `/icon.svg`, of whichever release is there.
        "/icon.svg" => "icon.svg",
        _ => in_folder?,
    };
    let &(_, text) = FILES.iter().find(|file| file.0 == name)?;
    let mut reply = match name.rsplit_once('.')?.1 {
        "html" => reply("text/html; charset=utf-8", text.replace("files/", &folder)),
        "css" => reply("text/css; charset=utf-8", text),
        "svg" => reply("image/svg+xml", text),
        _ => reply("text/javascript; charset=utf-8", text),
    };

    let tag = format!("\"{}\"", *HASH);
    // A proxy that compresses a file puts `W/` before its tag.
    if items(request, IF_NONE_MATCH.as_str()).any(|known| known.trim_start_matches("W/") == tag) {
        *reply.status_mut() = StatusCode::NOT_MODIFIED;
        reply.body_mut().clear();
    }
    reply.headers_mut().insert(ETAG, tag.try_into().ok()?);
    let keep = if in_folder.is_some() { "max-age=31536000, immutable" } else { "no-cache" };
    reply.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static(keep));
    Some(reply)
}
