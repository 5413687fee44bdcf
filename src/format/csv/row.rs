//! The rows of CSV and TSV, and where their cells are written.
//!
//! The csv crate is not used: it cannot say where a cell lies, and an unclosed quote makes it
//! swallow every later row. Here a row with bad quotes is just its first line.

use std::ops::Range;

use crate::format::lines::{Line, line_at};
use crate::kernel::Kernel;

/// The most cells of one row that may hold line breaks. Reading goes on at a broken row's second
/// line, so this bounds how often a line can be read.
const MOST_MULTILINE_CELLS: usize = 100;

const UNCLOSED: &str = "a quote is not closed where its cell ends";
const OVERRUN: &str = "a quote runs over the line's end, into more cells than the table has";
const TOO_MANY_MULTILINE_CELLS: &str = "more than 100 cells of this row hold line breaks";

/// How a table is written.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub delimiter: u8,
    /// The number of cells in a row, once the header has been found.
    pub width: Option<usize>,
}

/// A cell, without the quotes around it.
#[derive(Clone, Debug)]
pub struct Cell {
    pub text: Range<usize>,
    pub quoted: bool,
}

impl Cell {
    /// The cell's text as the name of a column: trimmed, and without doubled quotes.
    pub fn label(&self, bytes: &[u8]) -> String {
        let text = String::from_utf8_lossy(&bytes[self.text.clone()]);
        if self.quoted { text.trim().replace("\"\"", "\"") } else { text.trim().to_owned() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Where the next row starts.
    pub next: usize,
    /// The number of cells, or what is wrong with the quotes.
    pub cells: Result<usize, &'static str>,
}

/// A cell that has been read.
struct ScannedCell {
    cell: Cell,
    /// The offset of the delimiter or line end after the cell, or else the end of the bytes.
    after: usize,
}

/// How a cell is quoted.
enum Quotes {
    /// The cell has no opening quote, or has one that is part of its text.
    Absent,
    /// The cell ends with its closing quote.
    Closed(ScannedCell),
    /// The cell has an opening quote, but does not end with the closing one.
    Unclosed,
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
    pub fn has_full_width(&self, line: &[u8]) -> bool {
        self.width
            .is_none_or(|width| memchr::memchr_iter(b'\t', line).take(width).count() + 1 == width)
    }

    /// Whether the `quoted` bytes of a TSV hold tabs that their lines need in order to be full
    /// rows, or `None` if `bytes` are too few to tell. The row starts at offset `row`.
    ///
    /// TSV is often written with no quoting at all, so the quotes around such bytes are taken for
    /// text. The exception is a cell with one line break, and tabs only after the break. That is
    /// likelier than two rows with a stray quote each, unless the row has a stray quote already.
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
        let mut line_count = 0;
        let mut is_tab_on_first_line = false;
        let mut start = row;
        while line_count < 3 && start <= quoted.end && !(at_end && start == bytes.len()) {
            let line = line_at(bytes, start, at_end)?;
            if !self.has_full_width(&bytes[line.text.clone()]) {
                return Some(false);
            }
            is_tab_on_first_line |= line_count == 0 && quoted.start + tab < line.text.end;
            line_count += 1;
            start = line.next;
        }
        Some(line_count != 2 || is_tab_on_first_line || follows_stray_quote())
    }

    /// How the cell at `at` is quoted, or `None` if `bytes` are too few to tell. The cell's row
    /// starts with `first_line`. Spaces may stand outside the quotes.
    #[inline(always)]
    fn quotes(&self, bytes: &[u8], first_line: &Line, at: usize, at_end: bool) -> Option<Quotes> {
        let open = after_spaces(bytes, at);
        if bytes.get(open) != Some(&b'"') {
            return Some(Quotes::Absent);
        }
        let close = closing_quote(bytes, open + 1);
        let text = open + 1..close.unwrap_or(bytes.len());
        let is_tsv = self.delimiter == b'\t';
        if is_tsv
            && at <= first_line.text.end
            && self.hides_needed_tabs(bytes, first_line.text.start, text.clone(), at_end)?
        {
            return Some(Quotes::Absent);
        }
        let after = close.map_or(bytes.len(), |close| after_spaces(bytes, close + 1));
        let ends_cell = match bytes.get(after) {
            Some(&byte) => [self.delimiter, b'\n', b'\r'].contains(&byte),
            None => at_end.then_some(close.is_some())?,
        };
        Some(if ends_cell {
            Quotes::Closed(ScannedCell { cell: Cell { text, quoted: true }, after })
        } else if is_tsv {
            Quotes::Absent
        } else {
            Quotes::Unclosed
        })
    }

    /// Reads the cell at `at` up to the next delimiter or line end, whatever quotes it has.
    #[inline(always)]
    fn unquoted_cell(&self, bytes: &[u8], at: usize) -> ScannedCell {
        let len = memchr::memchr3(self.delimiter, b'\n', b'\r', &bytes[at..]);
        let after = len.map_or(bytes.len(), |len| at + len);
        ScannedCell { cell: Cell { text: at..after, quoted: false }, after }
    }

    /// Reads the row at `start`, calling `each` with the number of every cell and the cell. Returns
    /// `None` if the row may go on past `bytes`; `at_end` says that the input ends with `bytes`.
    pub fn row(
        &self,
        bytes: &[u8],
        start: usize,
        at_end: bool,
        mut each: impl FnMut(usize, Cell),
    ) -> Option<Row> {
        let first_line = line_at(bytes, start, at_end)?;
        let broken = |cause| Some(Row { next: first_line.next, cells: Err(cause) });
        let mut at = start;
        let mut count = 0;
        let mut multiline_cells = 0;
        loop {
            let ScannedCell { cell, after } = match self.quotes(bytes, &first_line, at, at_end)? {
                Quotes::Absent => self.unquoted_cell(bytes, at),
                Quotes::Closed(scanned) => scanned,
                Quotes::Unclosed => return broken(UNCLOSED),
            };
            if after > first_line.text.end {
                // A stray quote further down can seem to close an unclosed one, but the row then
                // mostly has too many cells.
                if self.width.is_some_and(|width| count >= width) && !cell.text.is_empty() {
                    return broken(OVERRUN);
                }
                let text = &bytes[cell.text.clone()];
                multiline_cells += usize::from(memchr::memchr2(b'\n', b'\r', text).is_some());
                if multiline_cells > MOST_MULTILINE_CELLS {
                    return broken(TOO_MANY_MULTILINE_CELLS);
                }
            }
            each(count, cell);
            at = after + 1;
            count += 1;
            let next = match bytes.get(after) {
                Some(&byte) if byte == self.delimiter => continue,
                Some(_) => line_at(bytes, after, at_end)?.next,
                None => at_end.then_some(after)?,
            };
            return Some(Row { next, cells: Ok(count) });
        }
    }

    /// The start of the first row at or after `from`, not counting the row that `bytes` start with.
    pub fn boundary(
        &self,
        kernel: Kernel,
        bytes: &[u8],
        from: usize,
        at_end: bool,
    ) -> Option<usize> {
        let mut at = 0;
        while at < from.max(1) {
            // As far as the kernel finds the quoting tidy, each line is a row and needs no parsing.
            let ahead = &bytes[at..from.saturating_sub(1).min(bytes.len())];
            let tidy = kernel.tidy_rows(ahead, self.delimiter, None).unwrap_or(ahead.len());
            at += memchr::memrchr2(b'\n', b'\r', &ahead[..tidy]).map_or(0, |end| end + 1);
            at = self.row(bytes, at, at_end, |_, _| {})?.next;
        }
        Some(at)
    }
}
