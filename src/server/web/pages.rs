//! The pages' files, which are part of the binary.

const HTML: &str = "text/html; charset=utf-8";

/// The content type and the text.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    Some(match path {
        "/" => (HTML, include_str!("pages/index.html")),
        _ => return None,
    })
}
