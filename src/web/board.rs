//! What the class board asks for: the standing, and the address to join as a QR code.

use std::borrow::Cow;

use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};
use hyper::StatusCode;
use serde_json::json;

use crate::dialogue::Shared;
use crate::game::Variant;
use crate::visit::UnixTime;
use crate::web::http::{Reply, failure, reply};

/// A run this long shows that the player knows the strategy.
const GOAL: i64 = 15;
/// More than any screen has room for.
const MOST_SHOWN: usize = 60;
const LONGEST_ADDRESS: usize = 200;

/// Takes a `variant`, and `since`: `now`, or a time that an earlier answer gave.
pub(crate) async fn standing(shared: &Shared, query: &str) -> Reply {
    let variant = parameter(query, "variant")
        .map_or(Some(shared.settings.preferences.variant), |it| Variant::named(&it));
    let since = match parameter(query, "since").as_deref() {
        None => Some(UnixTime::default()),
        Some("now") => Some(UnixTime::now()),
        Some(time) => time.parse().ok().map(UnixTime),
    };
    let (Some(variant), Some(since)) = (variant, since) else {
        return failure(StatusCode::BAD_REQUEST, "There is no such variant or time.");
    };
    let (recent, fresh) = match &shared.scores {
        Some(scores) => scores.recent(false).await,
        None => Default::default(),
    };
    let lines = recent.lines(variant, since);
    let standing = json!({
        "variant": variant.name(),
        "variants": Variant::ALL.map(Variant::name),
        "since": since.0,
        "keeps_scores": shared.scores.is_some(),
        "fresh": fresh,
        "playing": shared.visits.playing(since),
        "players": lines.clone().count(),
        "goal": GOAL,
        "reached_goal": lines.clone().filter(|line| line.best_run >= GOAL).count(),
        "best": lines.take(MOST_SHOWN).collect::<Vec<_>>(),
    });
    reply("application/json", standing.to_string())
}

/// Takes an `address`. Only the page knows it for sure, behind a proxy or under a sub-path.
pub(crate) fn qr_code(query: &str) -> Reply {
    let address = parameter(query, "address")
        .filter(|it| it.starts_with("http") && it.len() <= LONGEST_ADDRESS);
    match address.and_then(|address| QRBuilder::new(address.as_bytes()).ecl(ECL::M).build().ok()) {
        Some(code) => reply("image/svg+xml", SvgBuilder::default().to_str(&code)),
        None => failure(StatusCode::BAD_REQUEST, "Give a web address of at most 200 bytes."),
    }
}

fn parameter<'a>(query: &'a str, name: &str) -> Option<Cow<'a, str>> {
    form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value)
}
