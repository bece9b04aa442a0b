//! The messages for a class, a lesson or a name that does not exist. Each lists some that do.

use std::collections::BTreeSet;

use jiff::tz::TimeZone;

use super::dates::LessonArg;
use super::output::Error;
use crate::store::{Lesson, Marks, Operator, Pick};
use crate::text::{Class, fold};

const MOST_TAGS: usize = 10;
/// How many lessons are listed on each side of a day that had none.
const NEAREST_LESSONS: usize = 2;
const NEAREST_NAMES: usize = 5;

pub(super) fn class(file: &Operator, class: &Class) -> Result<String, Error> {
    let tag = class.as_str();
    let recent = file.recent_tags(MOST_TAGS)?;
    let others = match Vec::from_iter(recent.iter().map(Class::as_str)).join(", ") {
        tags if tags.is_empty() => ", nor any other".to_owned(),
        tags => format!("; recent tags: {tags}"),
    };
    Ok(format!("{}: there is no class {tag}{others}", file.path().display()))
}

/// `None` if `wanted` is among the class's `lessons`.
pub(super) fn lesson(
    class: &Class,
    wanted: &LessonArg,
    lessons: &[Lesson],
    zone: &TimeZone,
) -> Option<String> {
    let Pick::Began(period) = &wanted.pick else { return None };
    if !wanted.pick.among(lessons).is_empty() {
        return None;
    }
    let earlier = lessons.partition_point(|lesson| lesson.began < period.start);
    let nearest = lessons
        .iter()
        .take(earlier + NEAREST_LESSONS)
        .skip(earlier.saturating_sub(NEAREST_LESSONS));
    let nearest = Vec::from_iter(nearest.map(|lesson| lesson.began.in_zone(zone))).join(", ");
    let tag = class.as_str();
    Some(format!("no lesson of class {tag} began on {}; the nearest: {nearest}", wanted.typed))
}

/// The names of `entries` that are most like `typed`, the nearest first.
pub(super) fn nearest_names(typed: &str, entries: &[Marks]) -> String {
    let typed = fold(typed);
    let mut names = Vec::from_iter(BTreeSet::from_iter(entries.iter().map(|it| it.name.as_str())));
    names.sort_by_cached_key(|name| strsim::osa_distance(&fold(name), &typed));
    names.truncate(NEAREST_NAMES);
    names.join(", ")
}
