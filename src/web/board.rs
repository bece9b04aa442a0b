//! What the class board asks for: the standing, and the address to join as a QR code.

use std::borrow::Cow;

use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};
use hyper::StatusCode;
use serde_json::json;

use crate::game::{Opponent, Variant};
use crate::shared::Shared;
use crate::store::{GOAL, Players, ReportRow};
use crate::text::Class;
use crate::visit::{Code, UnixTime};
use crate::web::http::{Reply, failure, reply};

/// Room for a host, the picks, and a tag whose every letter takes nine bytes.
const LONGEST_ADDRESS: usize = 300;

/// Takes a `variant` and a `class`. With `view=everyone`, it lists the class's pupils too.
pub(crate) async fn standing(shared: &Shared, query: &str) -> Reply {
    let variant = parameter(query, "variant")
        .map_or(Some(shared.settings.preferences.variant), |it| Variant::named(&it));
    // Nobody could join a class whose tag has the form of a visit's code.
    let tag = |text: Cow<str>| Class::parse(&text).filter(|_| !Code::is_issued(&text)).map(Some);
    let class = parameter(query, "class").map_or(Some(None), tag);
    let (Some(variant), Some(class)) = (variant, class) else {
        return failure(StatusCode::BAD_REQUEST, "There is no such game or class tag.");
    };
    let who = class.clone().map_or(Players::LastHour(None), Players::Class);
    let (standing, fresh) = match &shared.store {
        Some(store) => store.standing(variant, who).await.unwrap_or_default(),
        None => Default::default(),
    };

    let best = |row: &ReportRow| json!({"name": row.name, "best_run": row.best_run});
    let now = UnixTime::now();
    let pupil = |class, row: &ReportRow| {
        let last_move = row.last_move.unwrap_or(row.started);
        json!({
            "name": row.name,
            "here": shared.visits.doing(class, row.visit).is_some(),
            "moved": last_move > row.started,
            "idle_seconds": (now.seconds() - last_move.seconds()).max(0),
            "chances": row.chances,
            "found": row.found,
            "hints": row.hints,
            "best_run": row.best_run,
        })
    };
    let everyone =
        class.as_ref().filter(|_| parameter(query, "view").is_some_and(|it| it == "everyone"));
    let pupils =
        everyone.map(|class| Vec::from_iter(standing.pupils.iter().map(|row| pupil(class, row))));
    let standing = json!({
        "variant": variant.name(),
        "variants": Variant::ALL.map(Variant::name),
        "opponent": shared.settings.preferences.opponent.name(),
        "opponents": Opponent::ALL.map(Opponent::name),
        "class": class.as_ref().map(Class::as_str),
        "keeps_scores": shared.store.is_some(),
        "fresh": fresh,
        "playing": shared.visits.playing(class.as_ref()),
        "players": standing.players,
        "goal": GOAL,
        "reached_goal": standing.reached_goal,
        "best": Vec::from_iter(standing.best.iter().map(best)),
        "class_size": standing.class_size,
        "hidden": standing.hidden,
        "pupils": pupils,
    });
    reply("application/json", standing.to_string())
}

/// Takes an `address`. Only the page knows it for sure, behind a proxy or under a sub-path.
pub(crate) fn qr_code(query: &str) -> Reply {
    let address = parameter(query, "address")
        .filter(|it| it.starts_with("http") && it.len() <= LONGEST_ADDRESS);
    match address.and_then(|address| QRBuilder::new(address.as_bytes()).ecl(ECL::M).build().ok()) {
        Some(code) => reply("image/svg+xml", SvgBuilder::default().to_str(&code)),
        None => failure(StatusCode::BAD_REQUEST, "Give a web address of at most 300 bytes."),
    }
}

fn parameter<'a>(query: &'a str, name: &str) -> Option<Cow<'a, str>> {
    form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value)
}
