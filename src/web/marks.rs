//! What the class board shows only to the teacher: *Everyone*, and the two downloads.
//!
//! The key comes in a header of its own. In a URL it would reach logs and the browser's history, and
//! `Authorization` may be taken by a proxy's own login.

use std::collections::HashMap;

use hyper::header::{CONTENT_DISPOSITION, HeaderValue};
use hyper::{HeaderMap, StatusCode};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use serde::Serialize;
use tokio::task::spawn_blocking;

use super::http::{Reply, failure, reply};
use super::request::{class_tag, parameter};
use crate::report::{Format, MARKS, Separator, sort_by_name, write_term};
use crate::shared::Shared;
use crate::store::{Lesson, Marks, Pick, Sheet, SheetQuery, Totals, WrongKey};
use crate::visit::{Doing, TeacherKey, UnixTime};

const KEY_HEADER: &str = "nimatron-key";
/// *Everyone* is asked for every second, so it lists only this many lines. A download has no limit.
const MOST_LISTED: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// JSON, which `pages/standing.d.ts` describes.
    Everyone,
    /// The CSV of `report --marks`.
    Lines,
    /// The CSV of `report --term`.
    Term,
}

/// Takes a `class`, and a `lesson`: `all`, or when one began, or else the last. A CSV also takes a
/// `separator` and a time `zone`.
pub(super) async fn serve(shared: &Shared, form: Form, query: &str, headers: &HeaderMap) -> Reply {
    let key = headers.get(KEY_HEADER).and_then(|key| TeacherKey::parse(key.to_str().ok()?));
    let Some(key) = key else { return locked() };
    let (Some(wanted), Some((separator, zone))) = (sheet_query(form, query), csv_options(query))
    else {
        let advice =
            "The class tag, the lesson, the separator or the time zone is not one that I know.";
        return failure(StatusCode::BAD_REQUEST, advice);
    };
    let Some(store) = &shared.store else { return locked() };
    let doings = shared.visits.doings(&wanted.class).into_iter().collect();
    let mut sheet = match store.sheet(key, wanted).await {
        Some(Ok(sheet)) => sheet,
        Some(Err(WrongKey)) => return locked(),
        None => return unavailable(),
    };
    if form == Form::Everyone {
        sort_by_name(&mut sheet.lines);
        return everyone(&sheet, &doings);
    }
    // An empty file could pass for a lesson that nobody attended.
    if sheet.picked.is_empty() {
        return failure(StatusCode::NOT_FOUND, "The class has no such lesson.");
    }

    // A sheet may be so long that writing it here would hold up the players' turns.
    let written = spawn_blocking(move || match form {
        Form::Term => write_term(&sheet, Format::Csv(separator), &zone),
        _ => {
            sort_by_name(&mut sheet.lines);
            Format::Csv(separator).write(MARKS, &sheet.lines, &zone)
        }
    });
    let Ok(Ok(csv)) = written.await else { return unavailable() };
    let mut reply = reply("text/csv; charset=utf-8", csv);
    reply.headers_mut().insert(CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    reply
}

fn sheet_query(form: Form, query: &str) -> Option<SheetQuery> {
    let pick = match parameter(query, "lesson").as_deref() {
        _ if form == Form::Term => Pick::ALL,
        None => Pick::Last,
        Some("all") => Pick::ALL,
        Some(began) => {
            let began: i64 = began.parse().ok()?;
            Pick::Began(UnixTime(began)..UnixTime(began.checked_add(1)?))
        }
    };
    let most_lines = if form == Form::Everyone { MOST_LISTED } else { usize::MAX };
    Some(SheetQuery { class: class_tag(&parameter(query, "class")?)?, pick, most_lines })
}

fn csv_options(query: &str) -> Option<(Separator, TimeZone)> {
    let separator = parameter(query, "separator").map_or(Ok(Separator::Comma), |it| it.parse());
    // Browsers give old names like `Asia/Calcutta`, which the host's zone files may no longer have,
    // and offsets like `+08:00`.
    let read_zone =
        |name: &str| DateTimeParser::new().parse_time_zone_with(&TimeZoneDatabase::bundled(), name);
    let zone = parameter(query, "zone").map_or(Ok(TimeZone::UTC), |name| read_zone(&name));
    Some((separator.ok()?, zone.ok()?))
}

fn locked() -> Reply {
    let advice = "The marks need the teacher's key, which `nimatron key` prints. \
        If the server has a --state-dir, that command needs the same one.";
    failure(StatusCode::FORBIDDEN, advice)
}

fn unavailable() -> Reply {
    failure(StatusCode::SERVICE_UNAVAILABLE, "The marks cannot be read just now.")
}

/// `doings` has what each connected student is doing, by the `lines_id` of their visit.
fn everyone(sheet: &Sheet, doings: &HashMap<i64, Doing>) -> Reply {
    let answer = Everyone {
        lessons: sheet.lessons.iter().map(LessonView::of).collect(),
        picked: sheet.picked.iter().map(LessonView::of).collect(),
        students: sheet.lines.iter().map(|it| Student::of(it, doings.get(&it.lines_id))).collect(),
    };
    reply(
        "application/json",
        serde_json::to_string(&answer).expect("plain data is always valid JSON"),
    )
}

#[derive(Serialize)]
struct Everyone<'a> {
    lessons: Vec<LessonView>,
    picked: Vec<LessonView>,
    students: Vec<Student<'a>>,
}

#[derive(Serialize)]
struct LessonView {
    began: i64,
    students: usize,
    in_progress: bool,
}

impl LessonView {
    fn of(lesson: &Lesson) -> Self {
        Self {
            began: lesson.began.0,
            students: lesson.students,
            in_progress: lesson.is_in_progress(),
        }
    }
}

#[derive(Serialize)]
struct Student<'a> {
    /// As text, because JavaScript would round a number this large.
    id: String,
    name: &'a str,
    hidden: bool,
    lesson: i64,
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

impl<'a> Student<'a> {
    fn of(marks: &'a Marks, doing: Option<&Doing>) -> Self {
        let last_move = marks.last_played.unwrap_or(marks.started);
        Self {
            id: marks.lines_id.to_string(),
            name: &marks.name,
            hidden: marks.is_hidden,
            lesson: marks.lesson.0,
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
            percent: marks.totals().percent(),
            own: marks.own,
            side: marks.side,
        }
    }
}
