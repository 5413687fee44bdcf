//! Opening a table: finding its delimiter, its header, and the columns that hold messages.

use std::collections::BTreeSet;

use super::cell;
use super::columns::{self, Column, Columns};
use super::row::Dialect;
use super::table::Table;
use super::top::{Field, Top, TopRow, best_row, usual_row};
use crate::base::{Note, Severity, text::BOM};
use crate::format::contract::Sight;
use crate::format::layout::{Header, Judge, Layout, Look, Split};
use crate::format::lines::count_line_ends;
use crate::kernel::Kernel;

/// The most cells of a first row that are judged, to tell whether the row is a header.
const MOST_JUDGED: usize = 32;

const GUESSED: &str = "took this row for the header and left it; --header no decodes it";
const AMBIGUOUS: &str = "the first row may be a header or a message; say which with --header yes \
                         or --header no";

/// A table whose top has been read.
pub struct OpenTable {
    pub table: Table,
    /// Where the rows start that follow the title and the header.
    pub preamble: usize,
    pub note: Option<Note>,
}

/// The first row of a table, and what it is.
struct FirstRow<'a> {
    top: &'a Top,
    row: &'a TopRow,
    /// The number of cells that the table's rows have.
    width: usize,
    role: Role,
    /// For each field, and then for the sender: its column, unless the table lacks it.
    columns: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Data,
    Header,
    /// A header that may well be data, which the user is told of.
    GuessedHeader,
    /// A header that is a message too, since it was shifted along with the rest.
    ShiftedHeader,
}

/// Whether `row` has no figure, though every top row below it has one.
fn stands_out(top: &Top, row: &TopRow) -> bool {
    let mut below = top.rows.iter().filter(|other| other.start > row.start).peekable();
    !row.has_figure && below.peek().is_some() && below.all(|other| other.has_figure)
}

/// What the first row of a table is, all of whose text is to be read.
fn role_among_all(head: &[u8], top: &Top, row: &TopRow, judge: Judge) -> Role {
    if !row.looks_like_labels() && !stands_out(top, row) {
        return Role::Data;
    }
    let Some(judge) = judge else { return Role::ShiftedHeader };
    let cells = columns::cells(top.dialect, head, row.start);
    let labels: Vec<_> = cells.iter().take(MOST_JUDGED).map(|cell| cell.label(head)).collect();
    let looks: Vec<_> = labels.iter().map(|label| judge(label.as_bytes())).collect();
    match judge(labels.join(" ").as_bytes()) {
        Look::Encrypted if !looks.contains(&Look::Plain) => Role::ShiftedHeader,
        _ if looks.contains(&Look::Encrypted) => Role::Data,
        _ => Role::Header,
    }
}

/// What the first row of a table is, whose columns are given by their numbers.
fn role_by_numbers(layout: &Layout, top: &Top, row: &TopRow) -> Result<Role, String> {
    match layout.is_encrypting {
        _ if !row.looks_like_labels() => Ok(Role::Data),
        // A wrong guess would leave a message in plaintext.
        true if !stands_out(top, row) => Err(AMBIGUOUS.into()),
        _ => Ok(Role::GuessedHeader),
    }
}

/// Finds the first row among `tops`, or returns `None` if there is none in sight.
fn first_row<'a>(
    layout: &Layout,
    head: &[u8],
    tops: &'a [Top],
    fields: &[Field],
    judge: Judge,
) -> Result<Option<FirstRow<'a>>, String> {
    let Some((top, usual)) = usual_row(tops) else { return Ok(None) };
    let row = top.first_row(usual, layout.header);
    let width = row.cells.max(top.rows[usual].cells);
    let by_number = |field: &Field| field.number.filter(|&column| column < width);
    let columns: Vec<_> = fields.iter().map(by_number).collect();
    if columns.iter().all(Option::is_some) {
        let role = match layout.header {
            Header::Yes => Role::Header,
            Header::No => Role::Data,
            Header::Auto if layout.fields.is_empty() => role_among_all(head, top, row, judge),
            Header::Auto => role_by_numbers(layout, top, row)?,
        };
        return Ok(Some(FirstRow { top, row, width, role, columns }));
    }

    let column = |row: &TopRow, field: usize| columns[field].or(row.named[field]);
    let lacking = |row: &TopRow| {
        (0..fields.len()).find(|&field| column(row, field).is_none() && !fields[field].is_optional)
    };
    let has_names = |row: &TopRow| lacking(row).is_none() && row.named.iter().any(Option::is_some);
    if let Some((top, index)) = best_row(tops, |_, row| has_names(row)) {
        // A name that comes again further down is data there.
        let is_header = |row: &&TopRow| row.filled > 1 && has_names(row);
        let row = top.rows[..index].iter().find(is_header).unwrap_or(&top.rows[index]);
        let columns = (0..fields.len()).map(|field| column(row, field)).collect();
        return Ok(Some(FirstRow { top, row, width: row.cells, role: Role::Header, columns }));
    }
    match lacking(row) {
        _ if tops.iter().any(|top| top.partial) => Ok(None),
        Some(field) => Err(top.no_column(head, row, &fields[field])),
        None if layout.fields.is_empty() => {
            let role = role_among_all(head, top, row, judge);
            Ok(Some(FirstRow { top, row, width, role, columns }))
        }
        None => Ok(Some(FirstRow { top, row, width, role: Role::Header, columns })),
    }
}

/// The columns that have text in the top rows from `start` on.
fn text_columns(head: &[u8], top: &Top, start: usize) -> Vec<Column> {
    let mut numbers = BTreeSet::new();
    for row in top.rows.iter().filter(|row| row.start >= start) {
        let cells = columns::cells(top.dialect, head, row.start).into_iter().enumerate();
        let texts = cells.filter(|(_, cell)| cell::is_text(&head[cell.text.clone()]));
        numbers.extend(texts.map(|(number, _)| number));
    }
    numbers.into_iter().map(|number| Column { number, given: None }).collect()
}

impl FirstRow<'_> {
    fn columns(&self, layout: &Layout, head: &[u8]) -> Columns {
        let has_header = self.role != Role::Data;
        let given = self.columns.iter().zip(layout.fields);
        let mut listed: Vec<_> = given
            .filter_map(|(&number, name)| {
                Some(Column { number: number?, given: Some(name.clone()) })
            })
            .collect();
        listed.sort_by_key(|column| column.number);
        listed.dedup_by_key(|column| column.number);
        if layout.fields.is_empty() && !layout.suffixes.is_empty() {
            let start = if has_header { self.row.next } else { self.row.start };
            listed = text_columns(head, self.top, start);
        }
        let cells = has_header.then(|| columns::cells(self.top.dialect, head, self.row.start));
        Columns {
            dialect: Dialect { width: Some(self.width), ..self.top.dialect },
            listed,
            are_all_read: layout.fields.is_empty(),
            sender: self.columns.get(layout.fields.len()).copied().flatten(),
            header: has_header.then_some(self.row.start),
            labels: cells.iter().flatten().map(|cell| cell.label(head)).collect(),
            is_header_read: self.role == Role::ShiftedHeader,
        }
    }
}

/// Opens the table that starts with `head`, or returns `None` to see more of it.
///
/// # Errors
/// If the table lacks a column that was asked for, or cannot be encrypted or annotated as asked.
pub fn open(
    layout: &Layout,
    head: &[u8],
    sight: Sight,
    kernel: Kernel,
    judge: Judge,
) -> Result<Option<OpenTable>, String> {
    let start = if head.starts_with(BOM) { BOM.len() } else { 0 };
    let names = layout.fields.iter().map(String::as_str).chain(layout.key_by);
    let fields: Vec<_> = names.map(Field::new).collect();
    let at_end = matches!(sight, Sight::All | Sight::Most);
    let read = |delimiter: u8| Top::read(head, start, delimiter, &fields, at_end);
    let mut tops = vec![read(b'\t')];
    // A file that is called TSV and has no tab has one column, unless it must have more.
    let has_tabs = tops[0].rows.iter().any(|row| row.cells > 1);
    let is_one_column = fields.iter().all(|field| field.number == Some(0));
    if layout.split != Split::Tsv || !(has_tabs || is_one_column) {
        tops.splice(..0, [b',', b';'].map(read));
        tops.push(read(b'|'));
    }
    let is_partial = tops.iter().any(|top| top.partial);
    if is_partial && sight == Sight::Some {
        return Ok(None);
    }
    let (columns, preamble, note) = match first_row(layout, head, &tops, &fields, judge)? {
        Some(first) => {
            let line = count_line_ends(&head[..first.row.start]);
            let is_guessed = first.role == Role::GuessedHeader;
            let note = is_guessed.then(|| Note::at(Severity::Remark, line, GUESSED));
            let preamble = if first.role == Role::Data { start } else { first.row.next };
            (first.columns(layout, head), preamble, note)
        }
        None if is_partial => return Ok(None),
        None => match fields.first().filter(|_| !head[start..].trim_ascii().is_empty()) {
            Some(field) => {
                return Err(format!("no column '{}': no header row can be read", field.name));
            }
            None => (Columns::none(layout.fields.is_empty()), start, None),
        },
    };
    Ok(Some(OpenTable { table: Table::new(columns, layout, kernel)?, preamble, note }))
}
