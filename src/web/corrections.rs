//! Reads a correction that the class board has posted, and has the store make it.

use std::net::SocketAddr;

use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::{HeaderMap, StatusCode};
use serde_json::json;

use super::http::{Reply, failure, reply};
use super::marks::{key_and_store, lesson_pick, locked};
use super::request::{class_tag, parameter};
use crate::shared::Shared;
use crate::store::{Change, Correction, Pick, Selection, WrongKey};
use crate::text::{Class, StudentName};

/// Room for two names and two tags of the greatest length, with every byte escaped.
const MOST_BYTES: usize = 4096;

/// The fields come in the body, because a proxy's log would keep the names in a URL. They are
/// `class`; any of `lesson`, `name` and `entry`; and one of `rename`, `move_to`, `leave_out` and
/// `put_back`.
pub(super) async fn serve(
    shared: &Shared,
    headers: &HeaderMap,
    body: Incoming,
    peer: SocketAddr,
) -> Reply {
    let Some((key, store)) = key_and_store(shared, headers) else { return locked() };
    let Ok(body) = Limited::new(body, MOST_BYTES).collect().await else {
        return failure(StatusCode::BAD_REQUEST, "Nothing was changed: the request is too long.");
    };
    let correction = match read(&String::from_utf8_lossy(&body.to_bytes())) {
        Ok(correction) => correction,
        Err(why) => {
            return failure(StatusCode::BAD_REQUEST, &format!("Nothing was changed: {why}."));
        }
    };
    match store.correct(key, correction, peer).await {
        Some(Ok(0)) => {
            failure(StatusCode::NOT_FOUND, "Nothing was changed: no entry matches any more.")
        }
        Some(Ok(changed)) => reply("application/json", json!({"changed": changed}).to_string()),
        Some(Err(WrongKey)) => locked(),
        None => failure(
            StatusCode::SERVICE_UNAVAILABLE,
            "Nothing was changed: the score file cannot be written just now.",
        ),
    }
}

fn read(form: &str) -> Result<Correction, &'static str> {
    let field = |name| parameter(form, name);
    let selection = Selection {
        class: field("class").and_then(|tag| class_tag(&tag)).ok_or(Class::RULE)?,
        pick: field("lesson")
            .map_or(Some(Pick::All), |it| lesson_pick(&it))
            .ok_or("the lesson is not a time")?,
        name: field("name").map(|name| StudentName::of(&name)),
        entry: field("entry")
            .map(|it| it.parse())
            .transpose()
            .or(Err("the entry is not a number"))?,
    };
    let names_a_student = selection.name.is_some() || selection.entry.is_some();
    let change = match ["rename", "move_to", "leave_out", "put_back"].map(field) {
        [Some(name), None, None, None] if names_a_student => Change::rename(&name)?,
        [Some(_), None, None, None] => return Err("a new name is for one name or one entry"),
        [None, Some(tag), None, None] => Change::move_to(&tag)?,
        [None, None, Some(_), None] => Change::LeaveOut,
        [None, None, None, Some(_)] => Change::PutBack,
        _ => return Err("a request must ask for one change"),
    };
    Ok(Correction { selection, change })
}
