//! What is known of a table's columns once its top rows have been read: their labels, and which
//! columns hold the messages and the sender.

use super::row::{Cell, Dialect};

/// The most columns whose labels are kept. A spreadsheet has no more.
pub const MOST_LABELS: usize = 1 << 14;

/// A column that holds messages.
#[derive(Clone, Debug)]
pub struct Column {
    /// The position of the column, from 0.
    pub number: usize,
    /// The column as `--field` spelled it, if the column was asked for.
    pub given: Option<String>,
}

/// The columns of one table.
#[derive(Clone, Debug)]
pub struct Columns {
    pub dialect: Dialect,
    /// The columns that were asked for, from left to right. If none were and the table is to be
    /// annotated, these are the columns that have text in the top rows.
    pub listed: Vec<Column>,
    /// Whether every text cell is a message, since no column was asked for.
    pub are_all_read: bool,
    /// The column that names each row's sender.
    pub sender: Option<usize>,
    /// The sender's column, if its cells are no messages though all other columns are read.
    pub spared: Option<usize>,
    /// Where the header starts in the input, if the table has one.
    pub header: Option<usize>,
    /// The cells of the header. A table without a header has no labels.
    pub labels: Vec<String>,
    /// Whether the header is a message like any other row.
    pub is_header_read: bool,
}

/// The cells of the row at `start`, up to [`MOST_LABELS`] of them.
pub fn cells(dialect: Dialect, head: &[u8], start: usize) -> Vec<Cell> {
    let mut cells = Vec::new();
    dialect.row(head, start, true, |column, cell| {
        cells.extend((column < MOST_LABELS).then_some(cell))
    });
    cells
}

impl Columns {
    /// The columns of a table that has no row.
    pub fn none(are_all_read: bool) -> Self {
        Self {
            dialect: Dialect { delimiter: b',', width: Some(1) },
            listed: Vec::new(),
            are_all_read,
            sender: None,
            spared: None,
            header: None,
            labels: Vec::new(),
            is_header_read: false,
        }
    }

    /// The label of a column, or else its number from 1. A label that is a message may be
    /// ciphertext, and so is not used.
    pub fn label(&self, column: usize) -> String {
        let is_usable = |label: &&String| !label.is_empty() && !self.is_header_read;
        let label = self.labels.get(column).filter(is_usable);
        label.cloned().unwrap_or_else(|| (column + 1).to_string())
    }

    /// What the names of the columns that annotate `column` start with: the name as the user
    /// spelled it, without a `?` that marks it as optional. A column that was not named uses its
    /// label.
    pub fn stem(&self, column: &Column) -> String {
        let label = self.label(column.number);
        let Some(given) = column.given.as_deref().map(str::trim) else { return label };
        let given = given.strip_suffix('?').filter(|_| !label.ends_with('?')).unwrap_or(given);
        if given.parse() == Ok(column.number + 1) { label } else { given.into() }
    }
}
