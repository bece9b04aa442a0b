//! `nimatron report`: a line for each visit and variant, or for each kind of side game, as a table, CSV or JSON.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use serde::Serialize;

use super::output::{Error, print};
use super::settings::Settings;
use super::values;
use crate::store::{ReportRow, SideKind};
use crate::text::Class;
use crate::visit::UnixTime;

/// The byte-order mark is what makes Excel read the file as UTF-8.
const CSV_HEAD: &str =
    "\u{feff}name,variant,started,last_played,wins,losses,hints,chances,found,best_run,class";
const CSV_SIDE_HEAD: &str = ",mode,take";

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Only those who played within this time, like 1h or 7d
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    since: Option<Duration>,

    /// Only this class, with the pupils who have not moved
    #[arg(long, value_name = "TAG", value_parser = class)]
    class: Option<Class>,

    /// The class's practice games and duels, in place of its ordinary games
    #[arg(long, requires = "class")]
    side_games: bool,

    /// Print CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// What the spreadsheet splits at: ',' or ';' [default: ,]
    #[arg(long, value_name = "CHAR", requires = "csv", value_parser = separator)]
    separator: Option<u8>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    row: ReportRow,
    /// Every line has this with `--side-games`, and none has it without.
    #[serde(flatten)]
    side: Option<SideKind>,
}

fn class(tag: &str) -> Result<Class, &'static str> {
    Class::parse(tag).ok_or("a tag is up to 20 letters, digits and hyphens")
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match *text.as_bytes() {
        [separator @ (b',' | b';')] => Ok(separator),
        _ => Err("give ',' or ';'"),
    }
}

pub(super) fn run(settings: &Settings, args: Args) -> Result<(), Error> {
    let since = args.since.map(UnixTime::ago).unwrap_or_default();
    let file = settings.store()?;
    let lines: Vec<_> = match &args.class {
        Some(class) if args.side_games => {
            let rows = file.side_games(class, since)?;
            rows.into_iter().map(|(row, side)| Line { row, side: Some(side) }).collect()
        }
        class => {
            let rows = file.report(class.as_ref(), since)?;
            rows.into_iter().map(|row| Line { row, side: None }).collect()
        }
    };
    print(&if args.csv {
        csv(lines, args.side_games, args.separator.unwrap_or(b','))?
    } else if args.json {
        serde_json::to_string(&lines).map_err(io::Error::other)? + "\n"
    } else {
        table(&lines, args.side_games)
    })
}

fn table(lines: &[Line], side_games: bool) -> String {
    let name_width = width("Name", lines.iter().map(|line| &line.row.name));
    let class_width = width("Class", lines.iter().filter_map(|line| line.row.class.as_ref()));
    let mut text = format!(
        "Best run  Found Chances  Hints   Wins Losses  Variant  Started               Last played           {:name_width$}  ",
        "Name"
    );
    // Writing to memory cannot fail.
    let _ = match side_games {
        true => writeln!(text, "{:class_width$}  Mode      Take", "Class"),
        false => writeln!(text, "Class"),
    };
    for Line { row, side } in lines {
        let ReportRow { name, started, wins, losses, hints, chances, found, best_run, .. } = row;
        let variant = row.variant.as_deref().unwrap_or("-");
        let last_played = row.last_played.map_or("-".to_owned(), |time| time.to_string());
        let _ = write!(text, "{best_run:8} {found:6} {chances:7} {hints:6} {wins:6} {losses:6}");
        let _ = write!(text, "  {variant:7}  {started}  {last_played:20}  ");
        let _ = match (&row.class, side) {
            (None, _) => writeln!(text, "{name}"),
            (Some(class), None) => writeln!(text, "{name:name_width$}  {class}"),
            (Some(class), Some(SideKind { mode, take })) => {
                let take = take.map_or("-".to_owned(), |most| most.to_string());
                writeln!(text, "{name:name_width$}  {class:class_width$}  {mode:8}  {take:>4}")
            }
        };
    }
    text
}

/// How many characters a column needs.
fn width<'a>(heading: &str, cells: impl Iterator<Item = &'a String>) -> usize {
    cells.map(|cell| cell.chars().count()).fold(heading.len(), usize::max)
}

fn csv(lines: Vec<Line>, side_games: bool, separator: u8) -> io::Result<String> {
    let head = format!("{CSV_HEAD}{}\r\n", if side_games { CSV_SIDE_HEAD } else { "" });
    let head = head.replace(',', &char::from(separator).to_string());
    let mut writer = WriterBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .terminator(Terminator::CRLF)
        // Always quoted, because some spreadsheets split at both separators.
        .quote_style(QuoteStyle::NonNumeric)
        .from_writer(Vec::from(head));
    for Line { mut row, side } in lines {
        row.name = as_text(&row.name, if separator == b',' { ';' } else { ',' });
        // A tag has only letters, digits and hyphens, so only a hyphen can begin a formula.
        if let Some(class) = row.class.as_mut().filter(|class| class.starts_with('-')) {
            class.insert(0, '\'');
        }
        // The CSV writer cannot take a `Line`, whose fields are flattened, but it does take a pair.
        match side {
            Some(side) => writer.serialize((row, side))?,
            None => writer.serialize(row)?,
        }
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}

/// Puts a `'` wherever a spreadsheet could take part of a name for a formula or a number.
///
/// That is not only at the start. A spreadsheet that splits at the `other` separator ignores our
/// quotes, and so would make two cells of `a;=1+1`, the second of them a formula.
fn as_text(name: &str, other: char) -> String {
    let mut text = String::with_capacity(name.len() + 1);
    for piece in name.split_inclusive(other) {
        if !piece.trim_start().starts_with(char::is_alphabetic) {
            text.push('\'');
        }
        text += piece;
    }
    text
}
