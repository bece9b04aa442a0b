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

macro_rules! with_text {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("pages/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &with_text![
    "actions.js",
    "address.js",
    "base.css",
    "board-download.js",
    "board-everyone.js",
    "board-naming.js",
    "board-projector.js",
    "board-request.js",
    "board.css",
    "board.html",
    "board.js",
    "cards.js",
    "connection.js",
    "controls.js",
    "dialogs.js",
    "dom.js",
    "entry.js",
    "game.css",
    "icon.svg",
    "index.html",
    "input.js",
    "loading.js",
    "main.js",
    "memory.js",
    "modal.js",
    "pause.js",
    "receive.js",
    "setup.js",
    "sheets.js",
    "socket.js",
    "state.js",
    "stones.js",
    "storage.js",
    "table.js",
    "transcript.js",
    "words.js",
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
        _ => in_folder.or(path.strip_prefix('/'))?,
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
    if in_folder.is_some() {
        let for_a_year = HeaderValue::from_static("max-age=31536000, immutable");
        reply.headers_mut().insert(CACHE_CONTROL, for_a_year);
    }
    Some(reply)
}
