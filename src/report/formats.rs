//! Writes a report's rows as a text table, as CSV or as JSON.

use std::io;
use std::str::FromStr;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::columns::{Column, Value};
use super::spreadsheet::{name_as_text, tag_as_text};

/// This is what makes Excel read a file as UTF-8.
const BYTE_ORDER_MARK: char = '\u{feff}';
/// The width of a time like `2026-12-27T10:34:43Z`.
const TIME_WIDTH: usize = 20;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Table,
    Csv(Separator),
    Json,
}

/// What a spreadsheet splits a line of CSV at.
#[derive(Clone, Copy, Default)]
pub(crate) enum Separator {
    #[default]
    Comma,
    Semicolon,
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "," => Ok(Self::Comma),
            ";" => Ok(Self::Semicolon),
            _ => Err("give ',' or ';'"),
        }
    }
}

impl Format {
    pub(crate) fn write<Row>(
        self,
        columns: &[Column<Row>],
        rows: &[Row],
        zone: &TimeZone,
    ) -> io::Result<String> {
        match self {
            Self::Table => Ok(table(columns, rows, zone)),
            Self::Csv(separator) => csv(columns, rows, zone, separator),
            Self::Json => {
                let objects: Vec<_> =
                    rows.iter().map(|row| Object { columns, row, zone }).collect();
                Ok(serde_json::to_string(&objects)? + "\n")
            }
        }
    }
}

impl<Row> Value<Row> {
    fn is_number(&self) -> bool {
        matches!(self, Self::Number(_) | Self::NumberFor(..))
    }

    fn number(&self, row: &Row) -> Option<i64> {
        match self {
            Self::Number(get) => get(row),
            Self::NumberFor(time, get) => get(row, *time),
            _ => None,
        }
    }

    fn text(&self, row: &Row, zone: &TimeZone) -> Option<String> {
        match self {
            Self::Number(_) | Self::NumberFor(..) => self.number(row).map(|it| it.to_string()),
            Self::LocalTime(get) => Some(get(row).in_zone(zone)),
            Self::Time(get) => get(row).map(|time| time.to_string()),
            Self::Word(get) | Self::Tag(get) => get(row).map(str::to_owned),
            Self::Name(get) => Some(get(row).to_owned()),
        }
    }
}

fn table<Row>(columns: &[Column<Row>], rows: &[Row], zone: &TimeZone) -> String {
    let mut columns = Vec::from_iter(columns);
    columns.sort_by_key(|column| column.place);
    let mut lines = vec![String::new(); 1 + rows.len()];
    for (index, Column { heading, value, .. }) in columns.into_iter().enumerate() {
        let missing = if let Value::Tag(_) = value { "" } else { "-" };
        let mut cells = vec![(*heading).to_owned()];
        cells.extend(
            rows.iter().map(|row| value.text(row, zone).unwrap_or_else(|| missing.to_owned())),
        );
        let least = if let Value::Time(_) = value { TIME_WIDTH } else { 0 };
        let width = cells.iter().map(|cell| cell.chars().count()).fold(least, usize::max);
        for (line, cell) in lines.iter_mut().zip(cells) {
            let (gap, padded) = match value.is_number() {
                true => (" ", format!("{cell:>width$}")),
                false => ("  ", format!("{cell:width$}")),
            };
            line.extend([if index == 0 { "" } else { gap }, &padded]);
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// One row as a JSON object, with its keys in the order of the columns.
struct Object<'a, Row> {
    columns: &'a [Column<'a, Row>],
    row: &'a Row,
    zone: &'a TimeZone,
}

impl<Row> Serialize for Object<'_, Row> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns.iter().map(|Column { key, value, .. }| {
            match value.is_number() {
                true => (key, json!(value.number(self.row))),
                false => (key, json!(value.text(self.row, self.zone))),
            }
        }))
    }
}

fn csv<Row>(
    columns: &[Column<Row>],
    rows: &[Row],
    zone: &TimeZone,
    separator: Separator,
) -> io::Result<String> {
    let (separator, other) = match separator {
        Separator::Comma => (',', ';'),
        Separator::Semicolon => (';', ','),
    };
    let keys: Vec<_> = columns.iter().map(|column| column.key).collect();
    let head = format!("{BYTE_ORDER_MARK}{}\r\n", keys.join(&separator.to_string()));
    let mut writer = WriterBuilder::new()
        .delimiter(separator as u8)
        .terminator(Terminator::CRLF)
        // Always quoted, because some spreadsheets split at both separators.
        .quote_style(QuoteStyle::NonNumeric)
        .from_writer(Vec::from(head));
    for row in rows {
        writer.write_record(columns.iter().map(|Column { value, .. }| {
            let text = value.text(row, zone).unwrap_or_default();
            match value {
                Value::Name(_) => name_as_text(&text, other),
                Value::Tag(_) => tag_as_text(&text),
                _ => text,
            }
        }))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}
