//! CSV and TSV: the chosen cells of each row, found where they are written.
//!
//! The csv crate is not used: it cannot say where a cell lies, and an unclosed quote makes it
//! swallow every later row. Here a row with bad quotes is just its first line.

use std::ops::Range;
use std::sync::Arc;

use super::found::Found;
use super::lines::{Lines, is_blank, line_at};
use super::quoting::unquote;
use crate::base::{Buffer, Message, Note, Quoting, Severity};
use crate::kernel::Kernel;

/// The most cells of one row that may hold line breaks. Reading goes on at a broken row's second
/// line, so this bounds how often a line can be read.
const MOST_TALL_CELLS: usize = 100;
/// The most bytes whose delimiters are listed at a time.
const MOST_LISTED: usize = 64 << 10;

const UNCLOSED: &str = "a quote is not closed where its cell ends";
const OVERRUN: &str = "a quote runs over the line's end, into more cells than the table has";
const TWO_ROWS: &str =
    "read as one row with a quoted line break, though each of its lines could be a row";
const TOO_TALL: &str = "more than 100 cells of this row hold line breaks";

/// How a table is written.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub delimiter: u8,
    /// The number of cells in a row, once the header has been found.
    pub width: Option<usize>,
}

/// A table, and what to decode in it.
#[derive(Clone, Debug)]
pub struct Table {
    pub dialect: Dialect,
    /// From left to right: a column, counted from 0, and the number of the field that names it.
    pub columns: Arc<[(usize, u8)]>,
    /// The number of the field that holds no message, but the row's sender.
    pub sender: Option<u8>,
    /// Where its header starts in the input, if it has one.
    pub header: Option<usize>,
}

/// A cell, without the quotes around it.
#[derive(Clone, Debug)]
pub struct Cell {
    pub text: Range<usize>,
    pub quoted: bool,
}

impl Cell {
    /// Its text as the name of a column.
    pub fn label(&self, bytes: &[u8]) -> String {
        let text = String::from_utf8_lossy(&bytes[self.text.clone()]);
        if self.quoted { text.trim().replace("\"\"", "\"") } else { text.trim().to_owned() }
    }

    #[inline]
    fn message(mut self, bytes: &[u8], line: usize, field: u8) -> Message {
        let quoting = if self.quoted { Quoting::QuotedCell } else { Quoting::BareCell };
        // A database's null holds no text.
        if self.text.len() == 2 && !self.quoted && bytes[self.text.clone()] == *br"\N" {
            self.text.end = self.text.start;
        }
        Message { quoting, field, ..Message::new(self.text, line) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Where the next row starts.
    pub next: usize,
    /// The number of cells, or what is wrong with the quotes.
    pub cells: Result<usize, &'static str>,
}

/// Where the quoted text from `from` on is closed.
fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let at = from + memchr::memchr(b'"', &bytes[from..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        from = at + 2;
    }
}

fn after_spaces(bytes: &[u8], at: usize) -> usize {
    at + bytes[at..].iter().take_while(|&&byte| byte == b' ').count()
}

impl Dialect {
    /// Whether `line` of a TSV has as many tabs as the header.
    fn is_full(&self, line: &[u8]) -> bool {
        self.width
            .is_none_or(|width| memchr::memchr_iter(b'\t', line).take(width).count() + 1 == width)
    }

    /// TSV is often written with no quoting at all, so a quote is text if the `quoted` bytes hold
    /// tabs that their lines need to be rows. A cell with one line break, and tabs only after it, is
    /// likelier than two rows with a stray quote each, unless its `row` has shown one already.
    /// `None` if that takes more than `bytes` hold.
    fn hides_needed_tabs(
        &self,
        bytes: &[u8],
        row: usize,
        quoted: Range<usize>,
        at_end: bool,
    ) -> Option<bool> {
        let Some(tab) = memchr::memchr(b'\t', &bytes[quoted.clone()]) else { return Some(false) };
        let follows_stray_quote =
            || memchr::memchr_iter(b'"', &bytes[row..quoted.start]).count().is_multiple_of(2);
        let (mut count, mut is_on_first_line, mut start) = (0, false, row);
        while count < 3 && start <= quoted.end && !(at_end && start == bytes.len()) {
            let line = line_at(bytes, start, at_end)?;
            if !self.is_full(&bytes[line.text.clone()]) {
                return Some(false);
            }
            is_on_first_line |= count == 0 && quoted.start + tab < line.text.end;
            (count, start) = (count + 1, line.next);
        }
        Some(count != 2 || is_on_first_line || follows_stray_quote())
    }

    /// Reads the row at `start`, calling `each` with every cell and its number. Returns `None` if
    /// that takes more than `bytes` hold; `at_end` says that there is no more.
    pub fn row(
        &self,
        bytes: &[u8],
        start: usize,
        at_end: bool,
        mut each: impl FnMut(usize, Cell),
    ) -> Option<Row> {
        let line = line_at(bytes, start, at_end)?;
        let broken = |cause| Some(Row { next: line.next, cells: Err(cause) });
        let is_tsv = self.delimiter == b'\t';
        let (mut at, mut count, mut tall) = (start, 0, 0);
        loop {
            let inside = after_spaces(bytes, at) + 1;
            let mut quoted = None;
            if bytes.get(inside - 1) == Some(&b'"') {
                let close = closing_quote(bytes, inside);
                let text = &bytes[inside..close.unwrap_or(bytes.len())];
                let is_text = is_tsv
                    && at <= line.text.end
                    && self.hides_needed_tabs(bytes, start, inside..inside + text.len(), at_end)?;
                if !is_text {
                    let after = close.map_or(bytes.len(), |close| after_spaces(bytes, close + 1));
                    let ends_cell = match bytes.get(after) {
                        Some(&byte) => [self.delimiter, b'\n', b'\r'].contains(&byte),
                        None => at_end.then_some(close.is_some())?,
                    };
                    if !ends_cell && !is_tsv {
                        return broken(UNCLOSED);
                    }
                    quoted = ends_cell.then_some((inside..inside + text.len(), after));
                }
            }
            let cell = Cell { quoted: quoted.is_some(), text: 0..0 };
            let (text, after) = quoted.unwrap_or_else(|| {
                let len = memchr::memchr3(self.delimiter, b'\n', b'\r', &bytes[at..]);
                let end = len.map_or(bytes.len(), |len| at + len);
                (at..end, end)
            });
            if after > line.text.end {
                // A stray quote further down can seem to close an unclosed one, but the row then
                // mostly has too many cells.
                if self.width.is_some_and(|width| count >= width) && !text.is_empty() {
                    return broken(OVERRUN);
                }
                tall += usize::from(memchr::memchr2(b'\n', b'\r', &bytes[text.clone()]).is_some());
                if tall > MOST_TALL_CELLS {
                    return broken(TOO_TALL);
                }
            }
            each(count, Cell { text, ..cell });
            (at, count) = (after + 1, count + 1);
            let next = match bytes.get(after) {
                Some(&byte) if byte == self.delimiter => continue,
                Some(_) => line_at(bytes, after, at_end)?.next,
                None => at_end.then_some(after)?,
            };
            return Some(Row { next, cells: Ok(count) });
        }
    }

    pub fn boundary(
        &self,
        kernel: Kernel,
        bytes: &[u8],
        from: usize,
        at_end: bool,
    ) -> Option<usize> {
        let mut at = 0;
        while at < from.max(1) {
            // Each tidy line is a row, so those need no reading.
            let ahead = &bytes[at..from.saturating_sub(1).min(bytes.len())];
            let tidy = kernel.tidy_rows(ahead, self.delimiter, None).unwrap_or(ahead.len());
            at += memchr::memrchr2(b'\n', b'\r', &ahead[..tidy]).map_or(0, |end| end + 1);
            at = self.row(bytes, at, at_end, |_, _| {})?.next;
        }
        Some(at)
    }
}

/// Takes the cells of the field `sender` out of the messages, and gives them to their rows.
fn take_senders(bytes: &[u8], sender: u8, Found { messages, groups, .. }: &mut Found) {
    let (mut count, mut room) = (0, Buffer::default());
    for row in messages.chunk_by(|a, b| a.line == b.line) {
        let cell = row.iter().find(|cell| cell.field == sender);
        count += row.len() - usize::from(cell.is_some());
        groups.name_up_to(
            count,
            cell.map_or(&[], |cell| unquote(&bytes[cell.range()], cell.quoting, &mut room)),
        );
    }
    messages.retain(|cell| cell.field != sender);
}

impl Table {
    /// Calls `each` with every column of the header, which is in `head`, and its name.
    pub fn each_label(&self, head: &[u8], mut each: impl FnMut(usize, &str)) {
        let mut label = |column, cell: Cell| each(column, &cell.label(head));
        self.header.and_then(|start| self.dialect.row(head, start, true, &mut label));
    }

    /// The names of the columns that annotate `fields`. One given by number goes by its label.
    pub fn added_names(&self, head: &[u8], fields: &[String], suffixes: &[&str]) -> Vec<String> {
        let mut names = Vec::new();
        self.each_label(head, |column, label| {
            if let Ok(at) = self.columns.binary_search_by_key(&column, |wanted| wanted.0)
                && let Some(given) =
                    fields.get(usize::from(self.columns[at].1)).map(|own| own.trim())
            {
                let given =
                    given.strip_suffix('?').filter(|_| !label.ends_with('?')).unwrap_or(given);
                let name = if given.parse() == Ok(column + 1) && !label.is_empty() {
                    label
                } else {
                    given
                };
                names.extend(suffixes.iter().map(|suffix| format!("{name}{suffix}")));
            }
        });
        names
    }

    pub fn split(&self, kernel: Kernel, lines: &Lines, found: &mut Found) {
        let (mut line, mut delimiters) = (0, Vec::new());
        while line < lines.len() {
            let start = lines.range(line).start;
            // A row of millions of cells is read without listing them.
            let ahead = &lines.bytes[start..lines.bytes.len().min(start + MOST_LISTED)];
            delimiters.clear();
            let untidy = kernel.tidy_rows(ahead, self.dialect.delimiter, Some(&mut delimiters));
            let (tidy_end, mut rest) = (start + untidy.unwrap_or(ahead.len()), &delimiters[..]);
            while let Some(row) =
                (line < lines.len()).then(|| lines.range(line)).filter(|row| row.end < tidy_end)
            {
                let own = rest.iter().take_while(|&&at| start + (at as usize) < row.end).count();
                let own = rest.split_off(..own).unwrap_or_default();
                let has_all = self.columns.last().is_some_and(|&(column, _)| column <= own.len());
                if !has_all || lines.bytes[row.start].is_ascii_whitespace() {
                    line = self.read_row(lines, line, found);
                    continue;
                }
                for &(column, field) in &*self.columns {
                    let cut = |number: usize| own.get(number).map(|&at| start + at as usize);
                    let cell = cut(column.wrapping_sub(1)).map_or(row.start, |cut| cut + 1)
                        ..cut(column).unwrap_or(row.end);
                    let quoted = lines.bytes[cell.start] == b'"';
                    let text = cell.start + usize::from(quoted)..cell.end - usize::from(quoted);
                    found.messages.push(Cell { text, quoted }.message(lines.bytes, line, field));
                }
                line += 1;
            }
            if line < lines.len() {
                line = self.read_row(lines, line, found);
            }
        }
        if let Some(sender) = self.sender {
            take_senders(lines.bytes, sender, found);
        }
    }

    /// How many columns hold messages.
    pub fn decoded_columns(&self) -> usize {
        self.columns.iter().filter(|column| Some(column.1) != self.sender).count()
    }

    /// Reads any row, which starts on `line`. Returns the line after it.
    fn read_row(&self, lines: &Lines, line: usize, found: &mut Found) -> usize {
        let (bytes, start) = (lines.bytes, lines.range(line).start);
        let (before, mut wanted) = (found.messages.len(), self.columns.iter().peekable());
        let take = |number, cell: Cell| {
            let field = wanted.next_if(|wanted| wanted.0 == number);
            found.messages.extend(field.map(|&(_, field)| cell.message(bytes, line, field)));
        };
        let Some(row) = self.dialect.row(bytes, start, true, take) else { return lines.len() };
        match (row.cells, wanted.next()) {
            _ if is_blank(&bytes[start..row.next]) => found.messages.truncate(before),
            (Ok(_), None) => {}
            (Ok(_), Some(wanted))
                if Some(wanted.1) == self.sender && self.columns.last() == Some(wanted) => {}
            (Ok(cells), Some((column, _))) => {
                let cause = format!("the row ends at column {cells}, before column {}", column + 1);
                found.notes.push(Note::at(Severity::Broken, line, cause));
            }
            (Err(cause), _) => {
                found.messages.truncate(before);
                found.notes.push(Note::at(Severity::Broken, line, cause));
            }
        }
        let next = (line + 1..lines.len()).find(|&later| lines.range(later).start >= row.next);
        let (next, dialect) = (next.unwrap_or(lines.len()), self.dialect);
        let are_rows = || (line..next).all(|line| dialect.is_full(lines.text(line)));
        if next > line + 1 && dialect.delimiter == b'\t' && dialect.width > Some(1) && are_rows() {
            found.notes.push(Note::at(Severity::Remark, line, TWO_ROWS));
        }
        next
    }
}
