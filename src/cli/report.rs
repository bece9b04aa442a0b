//! `nimatron report`: chooses a report and its format, and says why one is empty.

use jiff::tz::TimeZone;

use super::classes::no_such_class;
use super::dates::{self, LessonArg};
use super::output::{Error, print, remark};
use super::settings::Settings;
use super::values;
use crate::report::{
    Column, Format, MARKS, OWN_GAMES, SIDE_GAMES, Separator, sort_by_name, write_term,
};
use crate::store::{Lesson, Pick, ReportRow, ScoreFile, SheetQuery};
use crate::text::Class;
use crate::visit::UnixTime;

/// How many lessons are listed on each side of a day that had none.
const NEAREST: usize = 2;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Only those who played within this time, like 1h or 7d, or since a date or a moment,
    /// like 2026-12-08 or 2026-12-08T09:05:00+01:00
    #[arg(long, value_name = "TIME", value_parser = dates::since)]
    since: Option<UnixTime>,
    /// Only this class, with the students who have not moved
    #[arg(long, value_name = "TAG", value_parser = values::class)]
    class: Option<Class>,
    /// The class's marks: one line for each student and lesson, with games of every kind
    #[arg(long, requires = "class", conflicts_with = "side_games")]
    marks: bool,
    /// The marks of one lesson: `last`, a column's heading like "2026-12-08 09:05", or a date
    /// like 2026-12-08 for all that began on it
    #[arg(long, value_name = "WHEN", value_parser = dates::lesson)]
    #[arg(requires = "class", conflicts_with_all = ["since", "term"])]
    lesson: Option<LessonArg>,
    /// The term's sheet: a row for each name, and a column for each lesson
    #[arg(long, requires = "class", conflicts_with = "side_games")]
    term: bool,
    /// The class's practice games and duels, in place of its own games
    #[arg(long, requires = "class")]
    side_games: bool,
    /// Print CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// What the spreadsheet splits at: ',' or ';' [default: ,]
    #[arg(long, value_name = "CHAR", requires = "csv")]
    separator: Option<Separator>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(settings: &Settings, args: &Args) -> Result<(), Error> {
    let file = settings.store()?;
    let zone = dates::system_zone()?;
    let since = args.since.unwrap_or_default();
    let Some(class) = &args.class else { return args.show(OWN_GAMES, &file.report(since)?, &zone) };
    let pick =
        args.lesson.as_ref().map(|lesson| existing(&file, class, lesson, &zone)).transpose()?;
    let sheet =
        |pick| file.sheet(&SheetQuery { class: class.clone(), pick, most_lines: usize::MAX });

    let line_count = if args.term {
        // Only whole lessons, or a cell could be the percent of half a lesson.
        let sheet = sheet(Pick::Began(since..UnixTime(i64::MAX)))?;
        if sheet.lessons.is_empty() {
            return Err(Error::Failed(no_such_class(class, &file.tags()?)));
        }
        print(&write_term(&sheet, args.format(), &zone)?)?;
        sheet.lines.len()
    } else if args.side_games {
        let rows = file.side_games(class, &pick.unwrap_or(Pick::ALL), since)?;
        args.show(SIDE_GAMES, &rows, &zone)?;
        rows.len()
    } else if args.marks || pick.is_some() {
        let mut lines = sheet(pick.unwrap_or(Pick::ALL))?.lines;
        lines.retain(|marks| marks.last_active() >= since);
        sort_by_name(&mut lines);
        args.show(MARKS, &lines, &zone)?;
        lines.len()
    } else {
        let rows = file.own_games(class, since)?;
        args.show(OWN_GAMES, &rows, &zone)?;
        let is_zeros = |row: &ReportRow| [row.wins, row.losses, row.hints, row.chances] == [0; 4];
        if !rows.is_empty() && rows.iter().all(is_zeros) {
            remark("this report leaves out practice and duels; add --marks to see them");
        }
        rows.len()
    };
    if line_count == 0 {
        remark(&why_empty(class, &file.tags()?));
    }
    Ok(())
}

impl Args {
    fn show<Row>(
        &self,
        columns: &[Column<Row>],
        rows: &[Row],
        zone: &TimeZone,
    ) -> Result<(), Error> {
        print(&self.format().write(columns, rows, zone)?)
    }

    fn format(&self) -> Format {
        if self.csv {
            Format::Csv(self.separator.unwrap_or_default())
        } else if self.json {
            Format::Json
        } else {
            Format::Table
        }
    }
}

/// An empty sheet could pass for a lesson that nobody attended, so a missing lesson is an error.
fn existing(
    file: &ScoreFile,
    class: &Class,
    lesson: &LessonArg,
    zone: &TimeZone,
) -> Result<Pick, Error> {
    let lessons = file.lessons(class)?;
    match &lesson.pick {
        _ if lessons.is_empty() => Err(Error::Failed(no_such_class(class, &file.tags()?))),
        Pick::Began(period) if lesson.pick.among(&lessons).is_empty() => {
            Err(Error::Failed(format!(
                "no lesson of class {} began on {}; the nearest: {}",
                class.as_str(),
                lesson.typed,
                nearest(&lessons, period.start, zone)
            )))
        }
        pick => Ok(pick.clone()),
    }
}

fn nearest(lessons: &[Lesson], time: UnixTime, zone: &TimeZone) -> String {
    let earlier = lessons.partition_point(|lesson| lesson.began < time);
    let nearest = lessons.iter().take(earlier + NEAREST).skip(earlier.saturating_sub(NEAREST));
    Vec::from_iter(nearest.map(|lesson| lesson.began.in_zone(zone))).join(", ")
}

/// `known` has every class, the latest first.
fn why_empty(class: &Class, known: &[Class]) -> String {
    if !known.contains(class) {
        return no_such_class(class, known);
    }
    let tag = class.as_str();
    format!("class {tag} has students, but no line for this report; --marks alone lists them all")
}
