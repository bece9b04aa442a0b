//! `nimatron classes`: lists the classes, or deletes one.

use std::collections::HashSet;

use jiff::tz::TimeZone;

use super::dates::system_zone;
use super::output::{Error, counted, print, remark, remark_changed};
use super::settings::Settings;
use super::{not_found, values};
use crate::report::Align::{Left, Right};
use crate::report::table;
use crate::store::{ClassSummary, Operator, Pick};
use crate::text::{Class, StudentName};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(subcommand)]
    edit: Option<Edit>,
}

#[derive(clap::Subcommand)]
enum Edit {
    /// Delete a class for good, with the marks of all its lessons
    Remove {
        #[arg(value_parser = values::class)]
        tag: Class,
    },
}

pub(super) fn run(settings: &Settings, args: Args) -> Result<(), Error> {
    let file = settings.operator()?;
    let zone = system_zone()?;
    match args.edit {
        Some(Edit::Remove { tag }) => remove(&file, &tag, &zone),
        None => list(&file, &zone),
    }
}

fn list(file: &Operator, zone: &TimeZone) -> Result<(), Error> {
    let classes = file.classes()?;
    if classes.is_empty() {
        remark(&format!("{}: there is no class yet", file.path().display()));
    }
    let columns = [("Lessons", Right), ("Students", Right), ("Last lesson", Left), ("Class", Left)];
    let rows = classes.iter().map(|ClassSummary { class, lessons, students }| {
        let last = Pick::Last.among(lessons).first();
        let last = last.map_or_else(|| "all left out".to_owned(), |it| it.began.in_zone(zone));
        vec![lessons.len().to_string(), students.to_string(), last, class.as_str().to_owned()]
    });
    print(&table(&columns, rows))
}

fn remove(file: &Operator, class: &Class, zone: &TimeZone) -> Result<(), Error> {
    let removed = file.remove_entries(class, None)?;
    let lessons = HashSet::<_>::from_iter(removed.iter().map(|marks| marks.lesson));
    let Some(last) = removed.iter().map(|marks| marks.lesson).max() else {
        return Err(Error::Failed(not_found::class(file, class)?));
    };
    remark_changed(file);
    let students =
        HashSet::<_>::from_iter(removed.iter().map(|marks| StudentName::of(&marks.name)));
    print(&format!(
        "Removed class {}: the marks of {} in {}. Its last lesson was {}.\n",
        class.as_str(),
        counted(students.len(), "student", "students"),
        counted(lessons.len(), "lesson", "lessons"),
        last.in_zone(zone),
    ))
}
