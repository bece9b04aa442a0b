//! The body of a reply: lines, paragraphs and tables, which each renderer lays out in its own way.

#[derive(Default)]
pub(crate) struct Text(pub(super) Vec<Block>);

pub(super) enum Block {
    Line(String),
    /// It has line breaks only to fit a terminal.
    Paragraph(String),
    Table(Table),
    /// A table that a terminal shows as this one line instead, to save room.
    Figure(Table, String),
}

pub(super) struct Table {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Vec<String>>,
    /// The reader's row.
    pub(super) own: Option<usize>,
}

/// A heading, and the width that a terminal gives the column.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Number(&'static str, usize),
    Words(&'static str, usize),
    /// Names come last, because we cannot know how wide a terminal draws them.
    Name,
}

impl Text {
    pub(super) fn of(line: impl Into<String>) -> Self {
        Self(vec![Block::Line(line.into())])
    }

    pub(super) fn line(&mut self, line: impl Into<String>) {
        self.0.push(Block::Line(line.into()));
    }

    pub(super) fn lines(&mut self, lines: &str) {
        lines.lines().for_each(|line| self.line(line));
    }

    pub(super) fn paragraph(&mut self, paragraph: impl Into<String>) {
        self.0.push(Block::Paragraph(paragraph.into()));
    }

    pub(super) fn table(&mut self, table: Table) {
        self.0.push(Block::Table(table));
    }

    /// A table of terms, each with its meaning. A term has up to `width` characters.
    pub(super) fn list(
        &mut self,
        [term, meaning]: [&'static str; 2],
        width: usize,
        rows: &[[&str; 2]],
    ) {
        let columns = vec![Column::Words(term, width), Column::Words(meaning, 0)];
        let rows = rows.iter().map(|row| row.map(String::from).into()).collect();
        self.table(Table { columns, rows, own: None });
    }

    pub(super) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Table {
    pub(super) fn headings(&self) -> Vec<&'static str> {
        let heading = |column: &Column| match *column {
            Column::Number(heading, _) | Column::Words(heading, _) => heading,
            Column::Name => "Name",
        };
        self.columns.iter().map(heading).collect()
    }

    pub(super) fn name_column(&self) -> Option<usize> {
        self.columns.iter().position(|column| matches!(column, Column::Name))
    }
}
