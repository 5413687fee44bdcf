//! The rows of CSV and TSV, and where their cells are written.
//!
//! The csv crate is not used: it cannot say where a cell lies, and an unclosed quote makes it
//! swallow every later row. Here a row with bad quotes is just its first line.

use std::ops::Range;

use crate::format::lines::line_at;
use crate::kernel::Kernel;

/// The most cells of one row that may hold line breaks. Reading goes on at a broken row's second
/// line, so this bounds how often a line can be read.
const MOST_TALL_CELLS: usize = 100;

const UNCLOSED: &str = "a quote is not closed where its cell ends";
const OVERRUN: &str = "a quote runs over the line's end, into more cells than the table has";
const TOO_TALL: &str = "more than 100 cells of this row hold line breaks";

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
    /// Its text as the name of a column.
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
    pub fn is_full(&self, line: &[u8]) -> bool {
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
