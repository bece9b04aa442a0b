//! What the class board asks for: the standing, and the address to join as a QR code.

use std::borrow::Cow;
use std::collections::HashMap;

use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};
use hyper::StatusCode;
use serde_json::{Value, json};

use crate::game::{Opponent, Variant};
use crate::shared::Shared;
use crate::store::{GOAL, Players, Pupil, ReportRow, Standing};
use crate::text::Class;
use crate::visit::{Code, Doing, UnixTime};
use crate::web::http::{Reply, failure, reply};

/// Room for a host, a game, an opponent, and a tag whose every letter takes nine bytes in a link.
const LONGEST_ADDRESS: usize = 300;

/// What each connected pupil of a class is doing, by the id of their visit.
type Doings = HashMap<i64, Doing>;

/// Takes a `variant` and a `class`. With `view=everyone`, it lists the class's pupils too.
/// `pages/standing.d.ts` describes the reply.
pub(crate) async fn standing(shared: &Shared, query: &str) -> Reply {
    let variant = parameter(query, "variant")
        .map_or(Some(shared.settings.preferences.variant), |it| Variant::named(&it));
    // `/class` refuses a visit's code, so nobody could join a class with such a tag.
    let tag = |text: Cow<str>| Class::parse(&text).filter(|_| !Code::is_issued(&text)).map(Some);
    let class = parameter(query, "class").map_or(Some(None), tag);
    let (Some(variant), Some(class)) = (variant, class) else {
        return failure(StatusCode::BAD_REQUEST, "There is no such game or class tag.");
    };
    let lists_pupils =
        class.is_some() && parameter(query, "view").is_some_and(|it| it == "everyone");

    let who = class.clone().map_or(Players::LastHour(None), Players::Class);
    let read = match &shared.store {
        Some(store) => store.standing(variant, who).await,
        None => Some(Default::default()),
    };
    let doings: Doings = class.iter().flat_map(|class| shared.visits.doings(class)).collect();
    // When the disk has not answered, the reply has no figures at all. Zeros would look like an
    // empty class, and the board would draw them in place of what it has.
    let mut answer = match &read {
        Some((standing, _)) => figures(standing, lists_pupils.then_some(&doings)),
        None => json!({}),
    };
    answer["fresh"] = json!(read.is_some_and(|(_, fresh)| fresh));
    answer["keeps_scores"] = json!(shared.store.is_some());
    answer["variant"] = json!(variant.name());
    answer["variants"] = json!(Variant::ALL.map(Variant::name));
    answer["opponent"] = json!(shared.settings.preferences.opponent.name());
    answer["opponents"] = json!(Opponent::ALL.map(Opponent::name));
    answer["class"] = json!(class.as_ref().map(Class::as_str));
    answer["goal"] = json!(GOAL);
    answer["playing"] = json!(shared.visits.playing(class.as_ref()));
    answer["practising"] =
        json!(doings.values().filter(|it| matches!(it, Doing::Practice)).count());
    answer["in_pairs"] = json!(doings.values().filter(|it| matches!(it, Doing::Duel)).count());
    reply("application/json", answer.to_string())
}

/// The part of the reply that comes from the score file. Given `doings`, it lists the pupils.
fn figures(standing: &Standing, doings: Option<&Doings>) -> Value {
    let best = |row: &ReportRow| json!({"name": row.name, "best_run": row.best_run});
    let pupils = |doings| Vec::from_iter(standing.pupils.iter().map(|it| pupil(it, doings)));
    json!({
        "players": standing.players,
        "reached_goal": standing.reached_goal,
        "best": Vec::from_iter(standing.best.iter().map(best)),
        "class_size": standing.class_size,
        "hidden": standing.hidden,
        "yet_to_start": standing.yet_to_start,
        "pupils": doings.map(pupils),
    })
}

fn pupil(Pupil { row, side }: &Pupil, doings: &Doings) -> Value {
    let doing = doings.get(&row.visit).map(|doing| match doing {
        Doing::OwnGame => "own_game",
        Doing::Practice => "practice",
        Doing::Inviting => "inviting",
        Doing::Duel => "duel",
    });
    let last_move = row.last_move.unwrap_or(row.started);
    json!({
        // As text, because JavaScript would round a number this large.
        "id": row.visit.to_string(),
        "name": row.name,
        "here": doing.is_some(),
        "doing": doing,
        "moved": row.moved,
        "idle_seconds": (UnixTime::now().seconds() - last_move.seconds()).max(0),
        "chances": row.chances,
        "found": row.found,
        "hints": row.hints,
        "best_run": row.best_run,
        "side": side,
    })
}

/// Takes an `address`. The page must supply it, because behind a proxy or under a sub-path the
/// server does not know the address by which it is reached.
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
