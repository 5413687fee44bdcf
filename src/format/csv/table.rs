//! The format of a table, whose messages are its cells.
//!
//! Most rows are *tidy*: each is one line, and has quotes only around whole cells. A vector search
//! lists the delimiters of tidy rows, and their cells are taken straight from that list. Any other
//! row goes through the general parser.

use std::borrow::Cow;
use std::ops::Range;

use super::annotate;
use super::cell;
use super::columns::Columns;
use super::row::Cell;
use crate::base::{Buffer, Message, Note, Quoting, Severity, text::BOM};
use crate::format::change::Change;
use crate::format::contract::{Format, Insertion, MessageRef, Overlong, Sight, Values};
use crate::format::found::{Found, MOST_MESSAGES, Record, TOO_MANY_MESSAGES};
use crate::format::layout::Layout;
use crate::format::lines::{Lines, is_blank, lines_from};
use crate::format::splice::SpliceError;
use crate::format::values::{is_null, is_text};
use crate::kernel::Kernel;
use crate::recipe::Direction;

/// The most bytes whose delimiters are listed at a time.
const MOST_LISTED: usize = 64 << 10;

const TWO_ROWS: &str =
    "read as one row with a quoted line break, though each of its lines could be a row";

pub struct Table {
    columns: Columns,
    /// What follows a column's name in the names of the columns that `--annotate` adds.
    suffixes: Vec<String>,
    /// Whether senders were asked for, which a table may lack.
    has_senders: bool,
    /// Whether the column of each message is noted, because there may be several.
    has_several_columns: bool,
    is_encrypting: bool,
    kernel: Kernel,
}

/// The cell in `column` of the tidy row that lies at `row`. `delimiters` holds the offsets of that
/// row's delimiters, counted from `origin`.
#[inline(always)]
fn tidy_cell(
    bytes: &[u8],
    row: &Range<usize>,
    origin: usize,
    delimiters: &[u32],
    column: usize,
) -> Cell {
    let delimiter = |number: usize| delimiters.get(number).map(|&at| origin + at as usize);
    let start = delimiter(column.wrapping_sub(1)).map_or(row.start, |at| at + 1);
    let end = delimiter(column).unwrap_or(row.end);
    let quoted = bytes[start] == b'"';
    Cell { text: start + usize::from(quoted)..end - usize::from(quoted), quoted }
}

impl Table {
    /// # Errors
    /// If the table has a column by one of the names that annotating it would add.
    pub(super) fn new(columns: Columns, layout: &Layout, kernel: Kernel) -> Result<Self, String> {
        let suffixes: Vec<_> = layout.suffixes.iter().map(|&suffix| suffix.into()).collect();
        annotate::check_names(&columns, &suffixes)?;
        let has_several_columns = layout.fields.len() != 1;
        Ok(Self {
            columns,
            suffixes,
            has_senders: layout.key_by.is_some(),
            has_several_columns,
            is_encrypting: layout.is_encrypting,
            kernel,
        })
    }

    /// Makes a message of `cell`, unless all columns are read and the cell holds no text or names
    /// the sender. In a column that was asked for, a null is a message that only encrypting changes.
    #[inline(always)]
    fn add_cell(
        &self,
        bytes: &[u8],
        mut cell: Cell,
        column: usize,
        line: usize,
        found: &mut Found,
    ) {
        let text = &bytes[cell.text.clone()];
        if self.columns.are_all_read && (!is_text(text) || Some(column) == self.columns.spared) {
            return;
        }
        // A database's `\N` is part of the syntax and is never a word. In quotes, it is text.
        let is_database_null = text == br"\N";
        if is_database_null && !cell.quoted {
            cell.text.end = cell.text.start;
        }
        let quoting = if is_null(text) && !is_database_null && !self.is_encrypting {
            Quoting::Null
        } else if cell::may_be_formula(text) {
            Quoting::Guarded
        } else if cell.quoted {
            Quoting::Marks
        } else {
            Quoting::None
        };
        found.messages.push(Message { quoting, ..Message::new(cell.text, line) });
        if self.has_several_columns {
            found.fields.push(column as u32);
        }
    }

    /// Notes the sender and the record of a `row`, whose messages are those from number `first` on.
    #[inline(always)]
    fn end_row(
        &self,
        bytes: &[u8],
        row: Range<usize>,
        first: usize,
        sender: Option<Cell>,
        found: &mut Found,
    ) {
        if self.has_senders {
            let name = sender.map_or(&[][..], |cell| &bytes[cell.text]);
            let mut unquoted = Buffer::default();
            if name.contains(&b'"') {
                cell::unquote(name, &mut unquoted);
            }
            let name = if unquoted.is_empty() { name } else { &unquoted };
            found.senders.name_up_to(found.messages.len(), name);
        }
        // A row with no text gets empty annotations, so that the table keeps its width.
        if found.is_detailed && !is_blank(&bytes[row.clone()]) {
            found.records.push(Record { bytes: row, messages: first..found.messages.len() });
        }
    }

    /// Reads the rows of a batch: a stretch of tidy rows, then one row by the parser, and so on.
    fn split_rows(&self, lines: &Lines, found: &mut Found) {
        let Columns { dialect, listed, are_all_read, sender, .. } = &self.columns;
        let bytes = lines.bytes;
        let last_wanted = listed.last().filter(|_| !are_all_read).map_or(0, |last| last.number);
        let mut delimiters = Vec::new();
        let mut line = 0;
        while line < lines.len() {
            let origin = lines.range(line).start;
            // The list is kept short, so a row of millions of cells goes to the parser.
            let ahead = &bytes[origin..bytes.len().min(origin + MOST_LISTED)];
            delimiters.clear();
            let untidy = self.kernel.tidy_rows(ahead, dialect.delimiter, Some(&mut delimiters));
            let tidy_end = origin + untidy.unwrap_or(ahead.len());
            let mut rest = &delimiters[..];
            while line < lines.len() && lines.range(line).end < tidy_end {
                let row = lines.range(line);
                let count = rest.iter().take_while(|&&at| origin + (at as usize) < row.end).count();
                let row_delimiters = rest.split_off(..count).unwrap_or_default();
                // The parser reports a row that is too short, and skips a blank one.
                if last_wanted > count || bytes[row.start].is_ascii_whitespace() {
                    line = self.parse_row(lines, line, found);
                    continue;
                }
                let first = found.messages.len();
                let cell = |column: usize| tidy_cell(bytes, &row, origin, row_delimiters, column);
                if *are_all_read {
                    for column in 0..count + 1 {
                        self.add_cell(bytes, cell(column), column, line, found);
                    }
                } else {
                    for column in listed.iter().map(|column| column.number) {
                        self.add_cell(bytes, cell(column), column, line, found);
                    }
                }
                let sender = sender.filter(|&column| column <= count).map(cell);
                self.end_row(bytes, row.start..lines.next(line), first, sender, found);
                line += 1;
            }
            if line < lines.len() {
                line = self.parse_row(lines, line, found);
            }
        }
    }

    /// Parses the row that starts on `line`, tidy or not. Returns the line after the row.
    fn parse_row(&self, lines: &Lines, line: usize, found: &mut Found) -> usize {
        let Columns { dialect, listed, are_all_read, .. } = &self.columns;
        let bytes = lines.bytes;
        let start = lines.range(line).start;
        let first = found.messages.len();
        let mut wanted =
            listed.iter().map(|column| column.number).filter(|_| !are_all_read).peekable();
        let mut sender = None;
        let take = |column: usize, cell: Cell| {
            if Some(column) == self.columns.sender {
                sender = Some(cell.clone());
            }
            let has_room = found.messages.len() - first <= MOST_MESSAGES;
            if has_room && (*are_all_read || wanted.next_if_eq(&column).is_some()) {
                self.add_cell(bytes, cell, column, line, found);
            }
        };
        let Some(row) = dialect.row(bytes, start, true, take) else { return lines.len() };
        let has_too_many = found.messages.len() - first > MOST_MESSAGES;
        let cells = if has_too_many { Err(TOO_MANY_MESSAGES) } else { row.cells };
        let is_empty = is_blank(&bytes[start..row.next]);
        if is_empty || cells.is_err() {
            found.messages.truncate(first);
            found.fields.truncate(first);
        }
        match (cells, wanted.next()) {
            _ if is_empty => {}
            (Ok(_), None) => {}
            (Ok(cells), Some(column)) => {
                let cause = format!("the row ends at column {cells}, before column {}", column + 1);
                found.notes.push(Note::at(Severity::Broken, line, cause));
            }
            (Err(cause), _) => found.notes.push(Note::at(Severity::Broken, line, cause)),
        }
        if found.messages.len() > first || (cells.is_ok() && *are_all_read) {
            self.end_row(bytes, start..row.next, first, sender, found);
        }
        let next = (line + 1..lines.len()).find(|&later| lines.range(later).start >= row.next);
        let next = next.unwrap_or(lines.len());
        if self.could_be_several_rows(lines, line..next) {
            found.notes.push(Note::at(Severity::Remark, line, TWO_ROWS));
        }
        next
    }

    /// Whether a row of a TSV spans several lines, each of which has the tabs of a full row.
    #[inline]
    fn could_be_several_rows(&self, lines: &Lines, mut row_lines: Range<usize>) -> bool {
        let dialect = &self.columns.dialect;
        row_lines.len() > 1
            && dialect.delimiter == b'\t'
            && dialect.width > Some(1)
            && row_lines.all(|line| dialect.has_full_width(lines.text(line)))
    }

    /// Makes a message of each line of `titles` that was reported as a broken row. A title is free
    /// text, in which a quote may well be left open.
    fn take_broken_titles(titles: &[u8], found: &mut Found) {
        let broken = found.notes.extract_if(.., |note| note.severity == Severity::Broken);
        let mut broken_lines = broken.filter_map(|note| note.line).peekable();
        for (number, line) in lines_from(titles, 0, true).enumerate() {
            if broken_lines.next_if_eq(&(number as u64 + 1)).is_some() {
                let index = found.messages.partition_point(|other| (other.line as usize) < number);
                found.messages.insert(index, Message::new(line.text, number));
                found.fields.insert(index, 0);
            }
        }
    }

    /// Whether the message at `place` is a quoted cell.
    fn is_quoted(place: MessageRef) -> bool {
        place.bytes[..place.message().start as usize].ends_with(b"\"")
    }
}

impl Format for Table {
    fn boundary(&self, bytes: &[u8], from: usize, sight: Sight) -> Option<usize> {
        self.columns.dialect.boundary(self.kernel, bytes, from, sight == Sight::All)
    }

    fn overlong(&self, _: &[u8]) -> Overlong {
        Overlong::Refused("a quote is not closed, or the row is longer than 16 MiB")
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        // A table that was shifted whole has no plain column, so its columns may share their keys.
        let Columns { are_all_read, is_header_read, .. } = self.columns;
        found.are_fields_apart = if are_all_read { !is_header_read } else { !self.has_senders };
        found.in_lines(self.kernel, bytes, |lines, found| self.split_rows(lines, found));
    }

    fn split_preamble(&self, bytes: &[u8], found: &mut Found) {
        let Some(header) = self.columns.header else { return };
        let bom_len = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
        if self.columns.are_all_read {
            let end = if self.columns.is_header_read { bytes.len() } else { header };
            let line_ends = found.line_ends;
            self.split(&bytes[bom_len..end], found);
            // In a table of one column, nothing tells a title from a broken row.
            if self.columns.dialect.width > Some(1) {
                Self::take_broken_titles(&bytes[bom_len..end], found);
            }
            for message in &mut found.messages {
                message.start += bom_len as u32;
                message.end += bom_len as u32;
            }
            found.line_ends = line_ends;
        }
        // The title and the header are one record, which a selection always keeps.
        found.records.clear();
        found.records.push(Record { bytes: 0..bytes.len(), messages: 0..found.messages.len() });
    }

    fn read(&self, place: MessageRef, text: &mut Buffer) {
        if Self::is_quoted(place) {
            cell::unquote(place.source(), text)
        } else {
            text.push(place.source())
        }
    }

    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        let is_decoding = change.direction == Direction::Decrypt;
        // Only plaintext gets a `'` before a formula, since a `'` in ciphertext would be decoded as
        // part of the message.
        let guard = is_decoding && cell::is_formula(change.new);
        cell::append(change.old, change.new, Self::is_quoted(place), guard, out);
        let is_lost = is_null(change.new) || (self.columns.are_all_read && !is_text(change.new));
        if is_lost && !is_decoding {
            Err(SpliceError::Misread("only a number or a null"))
        } else {
            Ok(())
        }
    }

    fn has_syntax(&self) -> bool {
        true
    }

    fn field_name<'a>(&'a self, place: MessageRef<'a>) -> Option<Cow<'a, str>> {
        let number = *place.found.fields.get(place.index)? as usize;
        let listed = self.columns.listed.iter().find(|column| column.number == number);
        let given = listed.and_then(|column| column.given.as_deref());
        Some(given.map_or_else(|| self.columns.label(number).into(), Cow::from))
    }

    fn annotate_preamble(&self, bytes: &[u8]) -> Option<Insertion> {
        annotate::header(&self.columns, &self.suffixes, bytes)
    }

    fn annotate(
        &self,
        bytes: &[u8],
        found: &Found,
        record: &Record,
        values: Values,
    ) -> Result<Option<Insertion>, String> {
        Ok(Some(annotate::row(&self.columns, &self.suffixes, bytes, found, record, values)))
    }
}
