//! `nimatron correct`: renames, moves, leaves out or puts back a class's entries.

use clap::ArgGroup;
use jiff::tz::TimeZone;

use super::dates::{self, LessonArg};
use super::output::{Error, counted, print, remark_changed};
use super::settings::Settings;
use super::{not_found, values};
use crate::report::{marks_table, sort_by_name};
use crate::store::{Change, Correction, Operator, Pick, Scope, Selection};
use crate::text::{Class, StudentName};

#[derive(clap::Args)]
#[group(skip)]
#[command(group(ArgGroup::new("change").required(true)), group(ArgGroup::new("student").multiple(true)))]
pub(super) struct Args {
    /// The class whose entries are to be corrected
    #[arg(long, value_name = "TAG", value_parser = values::class)]
    class: Class,
    /// Only in one lesson: `last`, a column's heading like "2026-12-08 09:05", or a date
    #[arg(long, value_name = "WHEN", value_parser = dates::lesson)]
    lesson: Option<LessonArg>,
    /// Only the entries with this name
    #[arg(long, group = "student")]
    name: Option<String>,
    /// Only the entry with this number, which `report --marks` shows
    #[arg(long, value_name = "NUMBER", group = "student")]
    entry: Option<i64>,
    /// Give them this name
    #[arg(long, value_name = "NAME", value_parser = Change::rename, group = "change", requires = "student")]
    rename: Option<Change>,
    /// Move them to this class
    #[arg(long, value_name = "TAG", value_parser = Change::move_to, group = "change")]
    move_to: Option<Change>,
    /// Leave them out of every lesson and report, without deleting them
    #[arg(long, group = "change")]
    leave_out: bool,
    /// Put them back, if they are left out
    #[arg(long, group = "change")]
    put_back: bool,
}

pub(super) fn run(settings: &Settings, args: &Args) -> Result<(), Error> {
    let file = settings.operator()?;
    let zone = dates::system_zone()?;
    let correction = args.correction();
    let mut changed = file.correct(&correction)?;
    if changed.is_empty() {
        return Err(Error::Failed(why_nothing_matches(&file, args, &zone)?));
    }
    remark_changed(&file);
    sort_by_name(&mut changed);
    let entries = counted(changed.len(), "entry", "entries");
    let done = match &correction.change {
        Change::Rename(name) => format!("Renamed {entries} to {}", name.as_str()),
        Change::MoveTo(class) => format!("Moved {entries} to class {}", class.as_str()),
        Change::LeaveOut => format!("Left out {entries}"),
        Change::PutBack => format!("Put back {entries}"),
    };
    print(&format!("{done}. Before that:\n\n{}", marks_table(&changed, &zone)))
}

impl Args {
    fn correction(&self) -> Correction {
        let selection = Selection {
            class: self.class.clone(),
            pick: self.pick(),
            name: self.name.as_deref().map(StudentName::of),
            entry: self.entry,
        };
        let change = match self.rename.as_ref().or(self.move_to.as_ref()) {
            Some(change) => change.clone(),
            None if self.leave_out => Change::LeaveOut,
            None => Change::PutBack,
        };
        Correction { selection, change }
    }

    fn pick(&self) -> Pick {
        self.lesson.as_ref().map_or(Pick::All, |lesson| lesson.pick.clone())
    }
}

fn why_nothing_matches(file: &Operator, args: &Args, zone: &TimeZone) -> Result<String, Error> {
    let class = &args.class;
    if !file.has_class(class)? {
        return not_found::class(file, class);
    }
    let sheet =
        file.sheet(&Scope { class: class.clone(), pick: args.pick(), left_out: args.put_back })?;
    if let Some(lesson) = args.lesson.as_ref().filter(|_| !sheet.lessons.is_empty())
        && let Some(missing) = not_found::lesson(class, lesson, &sheet.lessons, zone)
    {
        return Ok(missing);
    }
    let tag = class.as_str();
    let kind = if args.put_back { "that is left out" } else { "that counts" };
    let hint = match &args.name {
        Some(name) if !sheet.entries.is_empty() => {
            format!("the nearest names: {}", not_found::nearest_names(name, &sheet.entries))
        }
        _ => format!("`report --class {tag}` lists the entries, with --marks or --left-out"),
    };
    Ok(format!("no entry of class {tag} {kind} matches; {hint}"))
}
