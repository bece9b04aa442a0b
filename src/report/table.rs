//! Lays out a table for a terminal. Every command's table goes through here.

use unicode_width::UnicodeWidthStr;

const TERMINAL_WIDTH: usize = 80;

#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Right,
}

/// A heading may have several lines. Columns are two spaces apart, or one if that makes the table
/// fit a terminal.
pub(crate) fn table(
    columns: &[(impl AsRef<str>, Align)],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let heading_lines = columns.iter().map(|(heading, _)| heading.as_ref().lines().count()).max();
    // A shorter heading stands on the last of the lines.
    let heading_line = |from_last| {
        let cell =
            |heading: &str| heading.lines().nth_back(from_last).unwrap_or_default().to_owned();
        Vec::from_iter(columns.iter().map(|(heading, _)| cell(heading.as_ref())))
    };
    let headings = (0..heading_lines.unwrap_or(0)).rev().map(heading_line);
    let rows = Vec::from_iter(headings.chain(rows));

    let width_of = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..columns.len()).map(width_of));
    let fits = |gap: &&str| {
        widths.iter().map(|width| width + gap.len()).sum::<usize>() <= TERMINAL_WIDTH + gap.len()
    };
    let gap = ["  ", " "].into_iter().find(fits).unwrap_or("  ");

    let mut text = String::new();
    for row in &rows {
        let cells = row.iter().zip(&widths).zip(columns).map(|((cell, width), (_, align))| {
            // `format!` would count characters, and one like 李 takes two columns.
            let padding = " ".repeat(width - cell.width());
            match align {
                Align::Left => format!("{cell}{padding}"),
                Align::Right => format!("{padding}{cell}"),
            }
        });
        text += Vec::from_iter(cells).join(gap).trim_end();
        text += "\n";
    }
    text
}
