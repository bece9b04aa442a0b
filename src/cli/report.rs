//! `nimatron report`: chooses a report and its format, and says why one is empty.

use jiff::tz::TimeZone;

use super::dates::{self, LessonArg};
use super::output::{Error, print, remark};
use super::settings::Settings;
use super::{not_found, values};
use crate::report::{
    Column, Format, MARKS, OWN_GAMES, SIDE_GAMES, Separator, games_table, marks_table,
    sort_by_name, write_term,
};
use crate::store::{Operator, Pick, ReportRow, Scope};
use crate::text::Class;
use crate::visit::UnixTime;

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
    /// The class's marks: an entry for each student and lesson, with games of every kind
    #[arg(long, requires = "class", conflicts_with = "side_games")]
    marks: bool,
    /// The marks of one lesson: `last`, a column's heading like "2026-12-08 09:05", or a date
    /// like 2026-12-08 for all that began on it
    #[arg(long, value_name = "WHEN", value_parser = dates::lesson)]
    #[arg(requires = "class", conflicts_with_all = ["since", "term"])]
    lesson: Option<LessonArg>,
    /// The term's sheet: a row for each student, and a column for each lesson
    #[arg(long, requires = "class", conflicts_with = "side_games")]
    term: bool,
    /// The marks that have been left out, in place of those that count
    #[arg(long, requires = "class", conflicts_with_all = ["term", "side_games"])]
    left_out: bool,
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
    let file = settings.operator()?;
    let zone = dates::system_zone()?;
    let since = args.since.unwrap_or_default();
    let Some(class) = &args.class else {
        return args.show_games(OWN_GAMES, &file.everyone(since)?, &zone);
    };
    let mut scope = Scope { class: class.clone(), pick: Pick::All, left_out: args.left_out };
    // An empty sheet could pass for a lesson that nobody attended, so a missing one is an error.
    if args.term || args.lesson.is_some() {
        let lessons = file.lessons(&scope)?;
        let missing = match &args.lesson {
            _ if lessons.is_empty() => Some(why_empty(&file, &scope)?),
            Some(lesson) => not_found::lesson(class, lesson, &lessons, &zone),
            None => None,
        };
        if let Some(why) = missing {
            return Err(Error::Failed(why));
        }
    }
    if let Some(lesson) = &args.lesson {
        scope.pick = lesson.pick.clone();
    }

    let row_count = if args.term {
        // Only whole lessons, or a cell could be the percent of half a lesson.
        scope.pick = Pick::Began(since..UnixTime(i64::MAX));
        let sheet = file.sheet(&scope)?;
        print(&write_term(&sheet, args.format(), &zone)?)?;
        sheet.entries.len()
    } else if args.side_games {
        let rows = file.side_games(&scope, since)?;
        args.show_games(SIDE_GAMES, &rows, &zone)?;
        rows.len()
    } else if args.marks || args.left_out || args.lesson.is_some() {
        let mut entries = file.sheet(&scope)?.entries;
        entries.retain(|marks| marks.last_active() >= since);
        sort_by_name(&mut entries);
        print(&match args.format() {
            Format::Table => marks_table(&entries, &zone),
            format => format.write(MARKS, &entries, &zone)?,
        })?;
        entries.len()
    } else {
        let rows = file.own_games(&scope, since)?;
        args.show_games(OWN_GAMES, &rows, &zone)?;
        let is_zeros = |row: &ReportRow| [row.wins, row.losses, row.hints, row.chances] == [0; 4];
        if !rows.is_empty() && rows.iter().all(is_zeros) {
            remark("this report has no practice or duels; add --marks to see them");
        }
        rows.len()
    };
    if row_count == 0 {
        remark(&why_empty(&file, &scope)?);
    }
    Ok(())
}

impl Args {
    fn show_games(
        &self,
        columns: &[Column<ReportRow>],
        rows: &[ReportRow],
        zone: &TimeZone,
    ) -> Result<(), Error> {
        print(&match self.format() {
            Format::Table => games_table(columns, rows, zone),
            format => format.write(columns, rows, zone)?,
        })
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

fn why_empty(file: &Operator, scope: &Scope) -> Result<String, Error> {
    let tag = scope.class.as_str();
    Ok(if !file.has_class(&scope.class)? {
        not_found::class(file, &scope.class)?
    } else if scope.left_out {
        format!("class {tag} has no left-out entry for this report")
    } else if file.lessons(scope)?.is_empty() {
        format!("every entry of class {tag} is left out; --left-out lists them")
    } else {
        format!(
            "class {tag} has students, but no row for this report; --marks alone lists them all"
        )
    })
}
