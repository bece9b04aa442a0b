//! `nimatron classes`: lists the classes, or deletes one.

use std::fmt::Write;

use jiff::tz::TimeZone;

use super::dates::system_zone;
use super::output::{Error, print, remark};
use super::settings::Settings;
use super::values;
use crate::report::count_students;
use crate::store::{ClassSummary, Pick, ScoreFile};
use crate::text::Class;

/// The most tags that are listed after one that no class has.
const MOST_TAGS: usize = 10;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(subcommand)]
    edit: Option<Edit>,
}

#[derive(clap::Subcommand)]
enum Edit {
    /// Delete a class, with the marks of all its lessons
    Remove {
        #[arg(value_parser = values::class)]
        tag: Class,
    },
}

pub(super) fn run(settings: &Settings, args: Args) -> Result<(), Error> {
    let file = settings.store()?;
    let zone = system_zone()?;
    match args.edit {
        Some(Edit::Remove { tag }) => remove(&file, &tag, &zone),
        None => list(&file, &zone),
    }
}

fn list(file: &ScoreFile, zone: &TimeZone) -> Result<(), Error> {
    let classes = file.classes()?;
    if classes.is_empty() {
        remark(&format!("{}: there is no class yet", file.path().display()));
    }
    let mut text = "Lessons Students  Last lesson       Class\n".to_owned();
    for summary in &classes {
        let lessons = summary.lessons.len();
        let students = count_students(&summary.names);
        let last = last_lesson(summary, zone).unwrap_or_default();
        // Writing to memory cannot fail.
        let _ = writeln!(text, "{lessons:7} {students:8}  {last}  {}", summary.class.as_str());
    }
    print(&text)
}

fn remove(file: &ScoreFile, class: &Class, zone: &TimeZone) -> Result<(), Error> {
    let removed = file.remove_class(class)?;
    let Some(last) = last_lesson(&removed, zone) else {
        return Err(Error::Failed(no_such_class(class, &file.tags()?)));
    };
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    print(&format!(
        "Removed class {}: the marks of {} in {}. Its last lesson was {last}.\n",
        class.as_str(),
        counted(count_students(&removed.names), "student"),
        counted(removed.lessons.len(), "lesson"),
    ))
}

fn last_lesson(summary: &ClassSummary, zone: &TimeZone) -> Option<String> {
    let last = Pick::Last.among(&summary.lessons).first()?;
    Some(last.began.in_zone(zone))
}

/// `known` has every class, the latest first.
pub(super) fn no_such_class(class: &Class, known: &[Class]) -> String {
    let tag = class.as_str();
    if known.is_empty() {
        return format!("there is no class {tag}, nor any other");
    }
    let recent: Vec<_> = known.iter().take(MOST_TAGS).map(Class::as_str).collect();
    format!("there is no class {tag}; recent tags: {}", recent.join(", "))
}
