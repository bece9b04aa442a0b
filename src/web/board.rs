//! What the class board asks for: the standing, the marks as CSV, and the address as a QR code.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};
use hyper::StatusCode;
use hyper::header::{CONTENT_DISPOSITION, HeaderValue};
use serde::Serialize;
use serde_json::{Value, json};

use crate::game::{Opponent, Variant};
use crate::report::{Format, MARKS, Separator};
use crate::shared::Shared;
use crate::store::{GOAL, Lessons, Marks, Players, ReportRow, Standing, Totals};
use crate::text::Class;
use crate::visit::{Code, Doing, UnixTime};
use crate::web::http::{Reply, failure, reply};

/// Room for a host, a game, an opponent, and a tag whose every letter takes nine bytes in a link.
const LONGEST_ADDRESS: usize = 300;

/// What each connected pupil of a class is doing, by the `lines_id` of their visit.
type Doings = HashMap<i64, Doing>;

/// What a board has chosen to show.
struct Choice {
    variant: Variant,
    class: Option<Class>,
    lessons: Lessons,
}

impl Choice {
    /// Takes a `variant`, a `class` and `lessons=all`, each of them optional. `None` if one is bad.
    fn of(shared: &Shared, query: &str) -> Option<Self> {
        let variant = match parameter(query, "variant") {
            Some(name) => Variant::named(&name)?,
            None => shared.settings.preferences.variant,
        };
        let class = match parameter(query, "class") {
            // `/class` refuses a visit's code, so nobody could join a class with such a tag.
            Some(tag) => Some(Class::parse(&tag).filter(|_| !Code::is_issued(&tag))?),
            None => None,
        };
        let is_all = parameter(query, "lessons").is_some_and(|it| it == "all");
        Some(Self { variant, class, lessons: if is_all { Lessons::All } else { Lessons::This } })
    }

    /// The standing and whether it is up to date, or `None` if the disk has not answered.
    async fn read(&self, shared: &Shared, lists_pupils: bool) -> Option<(Arc<Standing>, bool)> {
        let who = match self.class.clone() {
            Some(class) if lists_pupils => Players::Everyone(class, self.lessons),
            Some(class) => Players::Class(class),
            None => Players::LastHour(None),
        };
        match &shared.store {
            Some(store) => store.standing(self.variant, who).await,
            None => Some(Default::default()),
        }
    }
}

/// Takes a [`Choice`]. With `view=everyone`, it lists the class's pupils in place of the best runs.
/// `pages/standing.d.ts` describes the reply.
pub(crate) async fn standing(shared: &Shared, query: &str) -> Reply {
    let Some(choice) = Choice::of(shared, query) else {
        return failure(StatusCode::BAD_REQUEST, "There is no such game or class tag.");
    };
    let lists_pupils =
        choice.class.is_some() && parameter(query, "view").is_some_and(|it| it == "everyone");
    let read = choice.read(shared, lists_pupils).await;
    let Choice { variant, class, lessons } = choice;
    let doings: Doings = class.iter().flat_map(|class| shared.visits.doings(class)).collect();
    // When the disk has not answered, the reply has no figures at all. Zeros would look like an
    // empty class, and the board would draw them in place of what it has.
    let mut answer = match &read {
        Some((standing, _)) => figures(standing),
        None => json!({}),
    };
    answer["fresh"] = json!(read.as_ref().is_some_and(|&(_, fresh)| fresh));
    answer["keeps_scores"] = json!(shared.store.is_some());
    answer["variant"] = json!(variant.name());
    answer["variants"] = json!(Variant::ALL.map(Variant::name));
    answer["opponent"] = json!(shared.settings.preferences.opponent.name());
    answer["opponents"] = json!(Opponent::ALL.map(Opponent::name));
    answer["class"] = json!(class.as_ref().map(Class::as_str));
    answer["all_lessons"] = json!(lessons == Lessons::All);
    answer["goal"] = json!(GOAL);
    answer["playing"] = json!(shared.visits.playing(class.as_ref()));
    answer["practising"] =
        json!(doings.values().filter(|it| matches!(it, Doing::Practice)).count());
    answer["in_pairs"] = json!(doings.values().filter(|it| matches!(it, Doing::Duel)).count());
    let listed = read.as_ref().filter(|_| lists_pupils).map(|(standing, _)| &standing.pupils);
    let pupils = listed.map(|listed| listed.iter().map(|it| Pupil::of(it, &doings)).collect());
    let json = serde_json::to_string(&Answer { rest: answer, pupils });
    reply("application/json", json.expect("plain data is always valid JSON"))
}

/// The part of the reply that comes from the score file.
fn figures(standing: &Standing) -> Value {
    let best = |row: &ReportRow| json!({"name": row.name, "best_run": row.best_run});
    json!({
        "players": standing.players,
        "reached_goal": standing.reached_goal,
        "best": Vec::from_iter(standing.best.iter().map(best)),
        "class_size": standing.class_size,
        "hidden": standing.hidden,
        "yet_to_start": standing.yet_to_start,
        "earlier_lessons": standing.has_only_earlier_lessons,
    })
}

/// A thousand pupils are written far faster from a struct than from a [`Value`].
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    rest: Value,
    pupils: Option<Vec<Pupil<'a>>>,
}

#[derive(Serialize)]
struct Pupil<'a> {
    /// As text, because JavaScript would round a number this large.
    id: String,
    name: &'a str,
    started: i64,
    here: bool,
    doing: Option<&'static str>,
    variant: Option<&'a str>,
    moved: bool,
    idle_seconds: i64,
    percent: Option<i64>,
    #[serde(flatten)]
    own: Totals,
    side: Totals,
}

impl<'a> Pupil<'a> {
    fn of(marks: &'a Marks, doings: &Doings) -> Self {
        let doing = doings.get(&marks.lines_id);
        let last_move = marks.last_played.unwrap_or(marks.started);
        Self {
            id: marks.lines_id.to_string(),
            name: &marks.name,
            started: marks.started.0,
            here: doing.is_some(),
            doing: doing.map(|doing| match doing {
                Doing::OwnGame(_) => "own_game",
                Doing::Practice => "practice",
                Doing::Inviting => "inviting",
                Doing::Duel => "duel",
            }),
            variant: match doing {
                Some(Doing::OwnGame(variant)) => Some(variant.name()),
                _ => marks.variant.as_deref(),
            },
            moved: marks.last_played.is_some(),
            idle_seconds: (UnixTime::now().seconds() - last_move.seconds()).max(0),
            percent: marks.percent(),
            own: marks.own,
            side: marks.side,
        }
    }
}

/// Takes a [`Choice`] with a class, and a `separator`. Gives what *Everyone* lists, as the CSV of
/// `report --marks`.
pub(crate) async fn marks(shared: &Shared, query: &str) -> Reply {
    let choice = Choice::of(shared, query).filter(|choice| choice.class.is_some());
    let separator = parameter(query, "separator").map_or(Ok(Separator::Comma), |it| it.parse());
    let (Some(choice), Ok(separator)) = (choice, separator) else {
        return failure(StatusCode::BAD_REQUEST, "Give a class tag, and ',' or ';' to split at.");
    };
    // A teacher keeps this file, so old figures must not pass for the latest.
    let lists_pupils = true;
    let read = choice.read(shared, lists_pupils).await;
    let csv = read.filter(|&(_, fresh)| fresh).and_then(|(standing, _)| {
        let mut sheet = standing.pupils.clone();
        Marks::sort(&mut sheet);
        Format::Csv(separator).write(MARKS, &sheet).ok()
    });
    let Some(csv) = csv else {
        return failure(StatusCode::SERVICE_UNAVAILABLE, "The marks cannot be read just now.");
    };
    let mut reply = reply("text/csv; charset=utf-8", csv);
    reply.headers_mut().insert(CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    reply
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
