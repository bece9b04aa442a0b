//! Writes a report's rows as a text table, as CSV or as JSON.

use std::io;
use std::str::FromStr;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::columns::{Column, FIRST_IN_TEXT, Value};
use super::spreadsheet::{name_as_text, tag_as_text};
use super::table::{Align, table};
use crate::store::ReportRow;

/// This is what makes Excel read a file as UTF-8.
const BYTE_ORDER_MARK: char = '\u{feff}';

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
            Self::Table => Ok(text(&Vec::from_iter(columns), rows, zone)),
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
            Self::Word(get) | Self::Tag(get) | Self::Typed(get) => get(row).map(str::to_owned),
        }
    }
}

/// The text of `report`, and of `report --side-games`.
pub(crate) fn games_table(
    columns: &[Column<ReportRow>],
    rows: &[ReportRow],
    zone: &TimeZone,
) -> String {
    let mut columns = Vec::from_iter(columns);
    let place = |key| FIRST_IN_TEXT.iter().position(|&it| it == key).unwrap_or(usize::MAX);
    columns.sort_by_key(|column| place(column.key));
    text(&columns, rows, zone)
}

fn text<Row>(columns: &[&Column<Row>], rows: &[Row], zone: &TimeZone) -> String {
    let headings = columns.iter().map(|Column { key, value }| {
        let (first, rest) = key.split_at(1);
        let align = if value.is_number() { Align::Right } else { Align::Left };
        (first.to_uppercase() + &rest.replace('_', " "), align)
    });
    let cells = |row| {
        let cell = |value: &Value<Row>| match value {
            Value::Tag(_) => value.text(row, zone).unwrap_or_default(),
            _ => value.text(row, zone).unwrap_or_else(|| "-".to_owned()),
        };
        columns.iter().map(|column| cell(&column.value)).collect()
    };
    table(&Vec::from_iter(headings), rows.iter().map(cells))
}

/// One row as a JSON object, with its keys in the order of the columns.
struct Object<'a, Row> {
    columns: &'a [Column<'a, Row>],
    row: &'a Row,
    zone: &'a TimeZone,
}

impl<Row> Serialize for Object<'_, Row> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns.iter().map(|Column { key, value }| {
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
                Value::Typed(_) => name_as_text(&text, other),
                Value::Tag(_) => tag_as_text(&text),
                _ => text,
            }
        }))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}
