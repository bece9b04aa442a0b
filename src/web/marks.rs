//! What the class board shows only to the teacher: *Everyone*, the list of classes, and the two
//! downloads.
//!
//! The key comes in a header of its own. In a URL it would reach logs and the browser's history, and
//! `Authorization` may be taken by a proxy's own login.

use std::collections::HashMap;

use hyper::header::{CONTENT_DISPOSITION, HeaderValue};
use hyper::{HeaderMap, StatusCode};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use serde::Serialize;
use serde_json::json;
use tokio::task::spawn_blocking;

use super::http::{Reply, failure, reply};
use super::request::{class_tag, parameter};
use crate::report::{Format, MARKS, Separator, sort_by_name, write_term};
use crate::shared::Shared;
use crate::store::{BoardSheet, Filter, Lesson, Marks, Pick, Scope, StoreHandle, Totals, WrongKey};
use crate::visit::{Doing, TeacherKey, UnixTime};

const KEY_HEADER: &str = "nimatron-key";
/// *Everyone* is asked for every second, so it lists only this many entries. A download has no limit.
const MOST_LISTED: usize = 2000;
const MOST_CLASSES: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// JSON, which `pages/standing.d.ts` describes.
    Everyone,
    /// The CSV of `report --marks`.
    Entries,
    /// The CSV of `report --term`.
    Term,
}

/// Takes a `class`, and a `lesson`: `all`, `left-out`, or when one began, or else the last. A CSV also
/// takes a `separator` and a time `zone`.
pub(super) async fn serve(shared: &Shared, form: Form, query: &str, headers: &HeaderMap) -> Reply {
    let Some((key, store)) = key_and_store(shared, headers) else { return locked() };
    let (Some(scope), Some((separator, zone))) = (scope(form, query), csv_options(query)) else {
        let advice =
            "The class tag, the lesson, the separator or the time zone is not one that I know.";
        return failure(StatusCode::BAD_REQUEST, advice);
    };
    let most = if form == Form::Everyone { MOST_LISTED } else { usize::MAX };
    let mut read = match store.sheet(key, scope.clone(), most).await {
        Some(Ok(read)) => read,
        Some(Err(WrongKey)) => return locked(),
        None => return unavailable(),
    };
    if form == Form::Everyone {
        shared.students_today.watch(&scope.class);
        sort_by_name(&mut read.sheet.entries);
        if scope.left_out {
            read.sheet.picked.clear();
        }
        return everyone(&read, &shared.visits.doings_by_entry());
    }
    let mut sheet = read.sheet;
    // An empty file could pass for a lesson that nobody attended.
    if sheet.picked.is_empty() {
        return failure(StatusCode::NOT_FOUND, "The class has no such lesson.");
    }

    // A sheet may be so long that writing it here would hold up the players' turns.
    let written = spawn_blocking(move || match form {
        Form::Term => write_term(&sheet, Format::Csv(separator), &zone),
        _ => {
            sort_by_name(&mut sheet.entries);
            Format::Csv(separator).write(MARKS, &sheet.entries, &zone)
        }
    });
    let Ok(Ok(csv)) = written.await else { return unavailable() };
    let mut reply = reply("text/csv; charset=utf-8", csv);
    reply.headers_mut().insert(CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    reply
}

/// The classes that played last.
pub(super) async fn classes(shared: &Shared, headers: &HeaderMap) -> Reply {
    let Some((key, store)) = key_and_store(shared, headers) else { return locked() };
    let classes = match store.classes(key, MOST_CLASSES).await {
        Some(Ok(classes)) => classes,
        Some(Err(WrongKey)) => return locked(),
        None => return unavailable(),
    };
    let classes = classes.iter().map(|it| {
        json!({"class": it.class.as_str(), "last_lesson": it.last_lesson.0, "students": it.entries})
    });
    reply("application/json", json!({"classes": Vec::from_iter(classes)}).to_string())
}

/// The key that was given, and the store that can check it. A server with no store has no key.
pub(super) fn key_and_store<'a>(
    shared: &'a Shared,
    headers: &HeaderMap,
) -> Option<(TeacherKey, &'a StoreHandle)> {
    TeacherKey::parse(headers.get(KEY_HEADER)?.to_str().ok()?).zip(shared.store.as_ref())
}

fn scope(form: Form, query: &str) -> Option<Scope> {
    let (pick, left_out) = match parameter(query, "lesson").as_deref() {
        _ if form == Form::Term => (Pick::All, false),
        None => (Pick::Last, false),
        Some("all") => (Pick::All, false),
        Some("left-out") => (Pick::All, true),
        Some(began) => (lesson_pick(began)?, false),
    };
    Some(Scope { class: class_tag(&parameter(query, "class")?)?, pick, left_out })
}

/// The board knows a lesson by the millisecond in which it began.
pub(super) fn lesson_pick(began: &str) -> Option<Pick> {
    let began: i64 = began.parse().ok()?;
    Some(Pick::Began(UnixTime(began)..UnixTime(began.checked_add(1)?)))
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

pub(super) fn locked() -> Reply {
    let advice = "The marks need the teacher's key, which `nimatron key` prints. \
        If the server has a --state-dir, that command needs the same one.";
    failure(StatusCode::FORBIDDEN, advice)
}

fn unavailable() -> Reply {
    failure(StatusCode::SERVICE_UNAVAILABLE, "The marks cannot be read just now.")
}

/// `doings` has what each connected student is doing, by the key of their entry.
fn everyone(
    BoardSheet { sheet, left_out, filter }: &BoardSheet,
    doings: &HashMap<i64, Doing>,
) -> Reply {
    let student = |marks| Student::of(marks, filter, doings);
    let answer = Everyone {
        lessons: sheet.lessons.iter().map(LessonView::of).collect(),
        picked: sheet.picked.iter().map(LessonView::of).collect(),
        students: sheet.entries.iter().map(student).collect(),
        left_out: *left_out,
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
    left_out: i64,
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
            students: lesson.entries,
            in_progress: lesson.is_in_progress(),
        }
    }
}

#[derive(Serialize)]
struct Student<'a> {
    entry: i64,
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
    fn of(marks: &'a Marks, filter: &Filter, doings: &HashMap<i64, Doing>) -> Self {
        let doing = doings.get(&marks.key);
        let last_move = marks.last_played.unwrap_or(marks.started);
        Self {
            entry: marks.id,
            name: &marks.name,
            hidden: !filter.shows(&marks.name),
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
