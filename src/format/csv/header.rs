//! Opening a table: finding its delimiter, its header, and the columns that hold messages.
//!
//! If a column is asked for by name, the header is the row that has the name. Otherwise the first
//! row is chosen by the shape of the top rows, and is a header if it looks like one.

use std::collections::BTreeSet;

use super::columns::{self, Column, Columns};
use super::row::Dialect;
use super::table::Table;
use super::top::{Field, RowChoice, RowSummary, TopRows, best_row, usual_row};
use crate::base::{Note, Severity, text::BOM, text::safe_cut};
use crate::format::contract::Sight;
use crate::format::layout::{Header, Layout, Look, Split, TextProbe};
use crate::format::lines::count_line_ends;
use crate::format::values::is_text;
use crate::kernel::Kernel;

/// The most cells of a first row that are judged, to tell whether the row is a header.
const MOST_JUDGED: usize = 32;
/// A column is judged by about this many of its first bytes.
const COLUMN_SAMPLE_BYTES: usize = 200;
/// A column with fewer bytes of text than this may be too short to show its shift.
const SHORT_SAMPLE_BYTES: usize = 16;

const NOT_DECODED: &str = "took this row for the header and left it; --header no decodes it";
const NOT_ENCRYPTED: &str = "took this row for the header and left it; --header no encrypts it";
const AMBIGUOUS: &str = "the first row may be a header or a message; say which with --header yes \
                         or --header no";

/// A table whose top has been read.
pub struct OpenTable {
    pub table: Table,
    /// Where the rows start that follow the title and the header.
    pub preamble: usize,
    /// A note for the user, if the header was a guess.
    pub note: Option<Note>,
}

/// The first row of a table, below any title.
struct FirstRow<'a> {
    top: &'a TopRows,
    row: &'a RowSummary,
    /// The number of cells that the table's rows have.
    width: usize,
    role: Role,
    /// For each field, and then for the sender: its column, unless the table lacks it.
    columns: Vec<Option<usize>>,
}

/// What the first row of a table is.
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
fn stands_out(top: &TopRows, row: &RowSummary) -> bool {
    let mut below = top.rows.iter().filter(|other| other.start > row.start).peekable();
    !row.has_figure && below.peek().is_some() && below.all(|other| other.has_figure)
}

/// For each of the first columns: the text of its top cells, from the row at `start` on.
fn column_samples(head: &[u8], top: &TopRows, start: usize) -> Vec<Vec<u8>> {
    let mut samples = vec![Vec::new(); MOST_JUDGED];
    for row in top.rows.iter().filter(|row| row.start >= start) {
        top.dialect.row(head, row.start, true, |column, cell| {
            let text = &head[cell.text];
            if let Some(sample) = samples.get_mut(column)
                && sample.len() < COLUMN_SAMPLE_BYTES
                && is_text(text)
            {
                sample.extend(&text[..safe_cut(text, text.len().min(COLUMN_SAMPLE_BYTES))]);
                sample.push(b' ');
            }
        });
    }
    samples.retain(|sample| !sample.is_empty());
    samples
}

/// Whether all the `samples` of columns are under `shift`. Those that are too short to tell alone
/// are judged together, so that a long message does not speak for the short name beside it.
fn are_all_shifted(samples: Vec<Vec<u8>>, shift: u8, judge: &mut dyn FnMut(&[u8]) -> Look) -> bool {
    let mut unclear = Vec::new();
    for sample in samples {
        match judge(&sample) {
            Look::Plain => return false,
            Look::Encrypted(_) => {}
            Look::Unclear(_) if sample.len() < SHORT_SAMPLE_BYTES => unclear.extend(sample),
            Look::Unclear(guess) if guess != shift => return false,
            Look::Unclear(_) => {}
        }
    }
    unclear.is_empty() || judge(&unclear).shift() == shift
}

/// The role of the first `row` when no column was asked for, so that all text is read.
fn role_without_fields(head: &[u8], top: &TopRows, row: &RowSummary, judge: TextProbe) -> Role {
    if !row.looks_like_labels() && !stands_out(top, row) {
        return Role::Data;
    }
    let Some(judge) = judge else { return Role::ShiftedHeader };
    let cells = columns::cells(top.dialect, head, row.start);
    let labels: Vec<_> = cells.iter().take(MOST_JUDGED).map(|cell| cell.label(head)).collect();
    let looks: Vec<_> = labels.iter().map(|label| judge(label.as_bytes())).collect();
    let is_shifted_whole = match judge(labels.join(" ").as_bytes()) {
        _ if looks.contains(&Look::Plain) => false,
        Look::Plain | Look::Unclear(0) => false,
        Look::Encrypted(_) if stands_out(top, row) => true,
        Look::Encrypted(shift) => {
            are_all_shifted(column_samples(head, top, row.start), shift, judge)
        }
        // Labels that are too short to tell count as shifted if the rows below have their shift.
        Look::Unclear(shift) => {
            let below = column_samples(head, top, row.next);
            judge(&below.concat()) == Look::Encrypted(shift) && are_all_shifted(below, shift, judge)
        }
    };
    if is_shifted_whole {
        Role::ShiftedHeader
    } else if looks.iter().any(|look| matches!(look, Look::Encrypted(_))) {
        Role::Data
    } else {
        Role::Header
    }
}

/// The role of the first `row` when every column was asked for by its number.
fn role_by_numbers(layout: &Layout, top: &TopRows, row: &RowSummary) -> Result<Role, String> {
    if !row.looks_like_labels() {
        Ok(Role::Data)
    } else if layout.is_encrypting && !stands_out(top, row) {
        // A wrong guess would leave a message in plaintext.
        Err(AMBIGUOUS.into())
    } else {
        Ok(Role::GuessedHeader)
    }
}

/// The fields that were asked for, with the columns of those that were given by a valid number.
struct Request<'a> {
    fields: &'a [Field<'a>],
    /// For each field: its column, if its name is the number of a column that the table has.
    by_number: &'a [Option<usize>],
}

impl Request<'_> {
    /// The column of field number `field`, if `row` is the header.
    fn column(&self, row: &RowSummary, field: usize) -> Option<usize> {
        self.by_number[field].or(row.named[field])
    }

    /// The first field that must be there, but has no column if `row` is the header.
    fn missing_field(&self, row: &RowSummary) -> Option<&Field<'_>> {
        let is_missing =
            |&field: &usize| self.column(row, field).is_none() && !self.fields[field].is_optional;
        (0..self.fields.len()).find(is_missing).map(|field| &self.fields[field])
    }

    /// Whether `row` names some field, and leaves no field missing.
    fn is_named_in(&self, row: &RowSummary) -> bool {
        self.missing_field(row).is_none() && row.named.iter().any(Option::is_some)
    }

    /// The header that has the names of the fields, if any of the top rows has them.
    fn find_header<'a>(&self, tops: &'a [TopRows]) -> Option<FirstRow<'a>> {
        let best = best_row(tops, |_, row| self.is_named_in(row))?;
        // If a higher row has the names too, that row is the header, and the names below are data.
        let is_header = |row: &&RowSummary| row.filled > 1 && self.is_named_in(row);
        let row = best.top.rows[..best.index].iter().find(is_header).unwrap_or(best.row());
        let columns = (0..self.fields.len()).map(|field| self.column(row, field)).collect();
        Some(FirstRow { top: best.top, row, width: row.cells, role: Role::Header, columns })
    }
}

/// Finds the first row among `tops`, or returns `None` if there is none in sight.
fn first_row<'a>(
    layout: &Layout,
    head: &[u8],
    tops: &'a [TopRows],
    fields: &[Field],
    judge: TextProbe,
) -> Result<Option<FirstRow<'a>>, String> {
    let Some(RowChoice { top, index: usual }) = usual_row(tops) else { return Ok(None) };
    let row = top.first_row(usual, layout.header);
    let width = row.cells.max(top.rows[usual].cells);
    let by_number = |field: &Field| field.number.filter(|&column| column < width);
    let columns: Vec<_> = fields.iter().map(by_number).collect();
    if columns.iter().all(Option::is_some) {
        let role = match layout.header {
            Header::Yes => Role::Header,
            Header::No => Role::Data,
            Header::Auto if layout.fields.is_empty() => role_without_fields(head, top, row, judge),
            Header::Auto => role_by_numbers(layout, top, row)?,
        };
        return Ok(Some(FirstRow { top, row, width, role, columns }));
    }

    let request = Request { fields, by_number: &columns };
    if let Some(header) = request.find_header(tops) {
        return Ok(Some(header));
    }
    match request.missing_field(row) {
        _ if tops.iter().any(|top| top.is_partial) => Ok(None),
        Some(field) => Err(top.no_column_error(head, row, field)),
        // From here on, every field that has no column is optional.
        None if layout.fields.is_empty() => {
            let role = role_without_fields(head, top, row, judge);
            Ok(Some(FirstRow { top, row, width, role, columns }))
        }
        None => Ok(Some(FirstRow { top, row, width, role: Role::Header, columns })),
    }
}

/// The columns that have text in the top rows from `start` on.
fn text_columns(head: &[u8], top: &TopRows, start: usize) -> Vec<Column> {
    let mut numbers = BTreeSet::new();
    for row in top.rows.iter().filter(|row| row.start >= start) {
        let cells = columns::cells(top.dialect, head, row.start).into_iter().enumerate();
        let texts = cells.filter(|(_, cell)| is_text(&head[cell.text.clone()]));
        numbers.extend(texts.map(|(number, _)| number));
    }
    numbers.into_iter().map(|number| Column { number, given: None }).collect()
}

impl FirstRow<'_> {
    /// The columns of the table that starts with this row.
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
        let sender = self.columns.get(layout.fields.len()).copied().flatten();
        let spared = sender.filter(|_| layout.spares_senders());
        if layout.fields.is_empty() && !layout.suffixes.is_empty() {
            let start = if has_header { self.row.next } else { self.row.start };
            listed = text_columns(head, self.top, start);
            listed.retain(|column| Some(column.number) != spared);
        }
        let cells = has_header.then(|| columns::cells(self.top.dialect, head, self.row.start));
        Columns {
            dialect: Dialect { width: Some(self.width), ..self.top.dialect },
            listed,
            are_all_read: layout.fields.is_empty(),
            sender,
            spared,
            header: has_header.then_some(self.row.start),
            labels: cells.iter().flatten().map(|cell| cell.label(head)).collect(),
            is_header_read: self.role == Role::ShiftedHeader,
        }
    }
}

/// Reads the top rows from `start` on, once for each delimiter that the table may have.
fn read_tops(
    layout: &Layout,
    head: &[u8],
    start: usize,
    fields: &[Field],
    sight: Sight,
) -> Vec<TopRows> {
    let at_end = matches!(sight, Sight::All | Sight::Most);
    let read = |delimiter: u8| TopRows::read(head, start, delimiter, fields, at_end);
    let by_tabs = read(b'\t');
    let has_tabs = by_tabs.rows.iter().any(|row| row.cells > 1);
    // A file that is called TSV and has no tab has one column, unless the fields call for more.
    let may_be_one_column = fields.iter().all(|field| field.number == Some(0));
    if layout.split == Split::Tsv && (has_tabs || may_be_one_column) {
        vec![by_tabs]
    } else if has_tabs {
        vec![read(b','), read(b';'), by_tabs, read(b'|')]
    } else {
        // TSV takes a bad quote for text, so a reading with no tab in it would hide broken rows.
        vec![read(b','), read(b';'), read(b'|')]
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
    judge: TextProbe,
) -> Result<Option<OpenTable>, String> {
    let start = if head.starts_with(BOM) { BOM.len() } else { 0 };
    let names = layout.fields.iter().map(String::as_str).chain(layout.key_by);
    let fields: Vec<_> = names.map(Field::new).collect();
    let tops = read_tops(layout, head, start, &fields, sight);
    let is_partial = tops.iter().any(|top| top.is_partial);
    if is_partial && sight == Sight::Some {
        return Ok(None);
    }
    let Some(first) = first_row(layout, head, &tops, &fields, judge)? else {
        if is_partial {
            return Ok(None);
        }
        if let Some(field) = fields.first().filter(|_| !head[start..].trim_ascii().is_empty()) {
            return Err(format!("no column '{}': no header row can be read", field.name));
        }
        let table = Table::new(Columns::none(layout.fields.is_empty()), layout, kernel)?;
        return Ok(Some(OpenTable { table, preamble: start, note: None }));
    };
    let line = count_line_ends(&head[..first.row.start]);
    let guessed = if layout.is_encrypting { NOT_ENCRYPTED } else { NOT_DECODED };
    Ok(Some(OpenTable {
        table: Table::new(first.columns(layout, head), layout, kernel)?,
        preamble: if first.role == Role::Data { start } else { first.row.next },
        note: (first.role == Role::GuessedHeader)
            .then(|| Note::at(Severity::Remark, line, guessed)),
    }))
}
