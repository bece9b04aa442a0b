//! `nimatron report`: a line for each visit and variant, as a table, CSV or JSON.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::output::{Error, print};
use super::settings::Settings;
use super::values;
use crate::store::Line;
use crate::visit::UnixTime;

/// The byte-order mark is what makes Excel read the file as UTF-8.
const CSV_HEAD: &str =
    "\u{feff}name,variant,started,last_played,wins,losses,hints,chances,found,best_run\r\n";

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Only those who played within this time, like 1h or 7d
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    since: Option<Duration>,

    /// Print CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(settings: &Settings, args: Args) -> Result<(), Error> {
    let lines = settings.store()?.report(args.since.map(UnixTime::ago).unwrap_or_default())?;
    print(&if args.csv {
        csv(lines)?
    } else if args.json {
        serde_json::to_string(&lines).map_err(io::Error::other)? + "\n"
    } else {
        table(&lines)
    })
}

fn table(lines: &[Line]) -> String {
    let mut text = String::from(
        "Best run  Found Chances  Hints   Wins Losses  Variant  Started               Last played           Name\n",
    );
    for Line {
        name,
        variant,
        started,
        last_played,
        wins,
        losses,
        hints,
        chances,
        found,
        best_run,
    } in lines
    {
        // Writing to memory cannot fail.
        let _ = write!(text, "{best_run:8} {found:6} {chances:7} {hints:6} {wins:6} {losses:6}");
        let _ = writeln!(text, "  {variant:7}  {started}  {last_played}  {name}");
    }
    text
}

fn csv(lines: Vec<Line>) -> io::Result<String> {
    let mut writer = WriterBuilder::new()
        .has_headers(false)
        .terminator(Terminator::CRLF)
        // Always quoted, because in many countries a spreadsheet splits at semicolons too.
        .quote_style(QuoteStyle::NonNumeric)
        .from_writer(Vec::from(CSV_HEAD));
    for mut line in lines {
        // A spreadsheet may take any other start for that of a formula or a number.
        if !line.name.starts_with(char::is_alphabetic) {
            line.name.insert(0, '\'');
        }
        writer.serialize(line)?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}
