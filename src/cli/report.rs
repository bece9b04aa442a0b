//! `nimatron report`: a line for each visit and variant, as a table, CSV or JSON.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::output::{Error, print};
use super::settings::Settings;
use super::values;
use crate::store::ReportRow;
use crate::text::Class;
use crate::visit::UnixTime;

/// The byte-order mark is what makes Excel read the file as UTF-8.
const CSV_HEAD: &str =
    "\u{feff}name,variant,started,last_played,wins,losses,hints,chances,found,best_run,class\r\n";

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Only those who played within this time, like 1h or 7d
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    since: Option<Duration>,

    /// Only this class, with the pupils who have not moved
    #[arg(long, value_name = "TAG", value_parser = class)]
    class: Option<Class>,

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
    let rows = settings.store()?.report(args.class.as_ref(), since)?;
    print(&if args.csv {
        csv(rows, args.separator.unwrap_or(b','))?
    } else if args.json {
        serde_json::to_string(&rows).map_err(io::Error::other)? + "\n"
    } else {
        table(&rows)
    })
}

fn table(rows: &[ReportRow]) -> String {
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0).max(4);
    let mut text = format!(
        "Best run  Found Chances  Hints   Wins Losses  Variant  Started               Last played           {:width$}  Class\n",
        "Name"
    );
    for row in rows {
        let ReportRow { name, started, wins, losses, hints, chances, found, best_run, .. } = row;
        let variant = row.variant.as_deref().unwrap_or("-");
        let last_played = row.last_played.map_or("-".to_owned(), |time| time.to_string());
        // Writing to memory cannot fail.
        let _ = write!(text, "{best_run:8} {found:6} {chances:7} {hints:6} {wins:6} {losses:6}");
        let _ = write!(text, "  {variant:7}  {started}  {last_played:20}  ");
        let _ = match &row.class {
            Some(class) => writeln!(text, "{name:width$}  {class}"),
            None => writeln!(text, "{name}"),
        };
    }
    text
}

fn csv(rows: Vec<ReportRow>, separator: u8) -> io::Result<String> {
    let head = CSV_HEAD.replace(',', &char::from(separator).to_string());
    let mut writer = WriterBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .terminator(Terminator::CRLF)
        // Always quoted, because some spreadsheets split at both separators.
        .quote_style(QuoteStyle::NonNumeric)
        .from_writer(Vec::from(head));
    for mut row in rows {
        row.name = as_text(&row.name, if separator == b',' { ';' } else { ',' });
        if let Some(class) = row.class.as_mut().filter(|class| class.starts_with('-')) {
            class.insert(0, '\'');
        }
        writer.serialize(row)?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}

/// Puts a `'` wherever a cell could begin with a formula or a number. A reader that splits at the
/// `other` separator does not see our quotes, and begins a cell after each one in the name.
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
