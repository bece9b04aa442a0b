//! `nimatron report`: chooses a report and its format, and says why one is empty.

use std::time::Duration;

use super::output::{Error, print, remark};
use super::settings::Settings;
use super::values;
use crate::report::{Column, Format, MARKS, OWN_GAMES, SIDE_GAMES, Separator};
use crate::store::{ReportRow, ScoreFile};
use crate::text::Class;
use crate::visit::UnixTime;

/// The most tags that are listed after one that has no pupils.
const MOST_TAGS: usize = 10;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Only those who played within this time, like 1h or 7d
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    since: Option<Duration>,

    /// Only this class, with the pupils who have not moved
    #[arg(long, value_name = "TAG", value_parser = values::class)]
    class: Option<Class>,

    /// The class's marks: one line for each pupil and lesson, with games of every kind
    #[arg(long, requires = "class", conflicts_with = "side_games")]
    marks: bool,

    /// The class's practice games and duels, in place of its ordinary games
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
    let since = args.since.map(UnixTime::ago).unwrap_or_default();
    let file = settings.store()?;
    match &args.class {
        Some(class) if args.marks => args.show(&file, MARKS, &file.marks(class, since)?),
        Some(class) if args.side_games => {
            args.show(&file, SIDE_GAMES, &file.side_games(class, since)?)
        }
        class => {
            let rows = file.report(class.as_ref(), since)?;
            args.show(&file, OWN_GAMES, &rows)?;
            let is_zeros =
                |row: &ReportRow| [row.wins, row.losses, row.hints, row.chances] == [0; 4];
            if class.is_some() && !rows.is_empty() && rows.iter().all(is_zeros) {
                remark("this report leaves out practice and pairs; add --marks to see them");
            }
            Ok(())
        }
    }
}

impl Args {
    fn show<Row>(
        &self,
        file: &ScoreFile,
        columns: &[Column<Row>],
        rows: &[Row],
    ) -> Result<(), Error> {
        print(&self.format().write(columns, rows)?)?;
        if let Some(class) = self.class.as_ref().filter(|_| rows.is_empty()) {
            remark(&why_empty(class.as_str(), &file.classes()?));
        }
        Ok(())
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

/// `known` has the tag of every class that is kept, the latest first.
fn why_empty(tag: &str, known: &[String]) -> String {
    if known.iter().any(|known| known == tag) {
        format!("class {tag} has pupils, but no line for this report; --marks alone lists them all")
    } else if known.is_empty() {
        format!("there is no class {tag}, nor any other")
    } else {
        let recent = known[..known.len().min(MOST_TAGS)].join(", ");
        format!("there is no class {tag}; recent tags: {recent}")
    }
}
