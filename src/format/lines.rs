//! Finding lines, which most formats build on. LF, CRLF and CR each end a line.
//!
//! [`line_at`] finds one line at a time, which suits the search for a place to cut an input.
//! [`Lines`] finds all the lines of a batch in one vector pass.

use std::ops::Range;

use crate::base::text::safe_cut;
use crate::kernel::Kernel;

/// One line of a text.
pub struct Line {
    /// Where the line lies, without its line end.
    pub text: Range<usize>,
    /// Where the next line starts.
    pub next: usize,
}

/// The line from `start` on, if the whole line is in `bytes`. A CR at the very end of `bytes` may
/// be half a CRLF, unless `at_end` says that the input ends there.
pub fn line_at(bytes: &[u8], start: usize, at_end: bool) -> Option<Line> {
    let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
    let Some(len) = memchr::memchr2(b'\n', b'\r', rest) else {
        return at_end.then_some(Line { text: start..bytes.len(), next: bytes.len() });
    };
    let end_len = match rest[len..] {
        [b'\r'] if !at_end => return None,
        [b'\r', b'\n', ..] => 2,
        _ => 1,
    };
    Some(Line { text: start..start + len, next: start + len + end_len })
}

/// The whole lines of `bytes` from `start` on, found one at a time.
pub fn lines_from(bytes: &[u8], start: usize, at_end: bool) -> impl Iterator<Item = Line> {
    std::iter::successors(line_at(bytes, start, at_end), move |line| {
        line_at(bytes, line.next, at_end)
    })
}

/// The number of LFs, CRLFs and lone CRs in `bytes`.
pub fn count_line_ends(bytes: &[u8]) -> usize {
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

/// Where the line after the one that holds offset `at` starts.
pub fn after_line(bytes: &[u8], at: usize) -> usize {
    line_at(bytes, at, true).map_or(bytes.len(), |line| line.next)
}

/// The line end that `text` has first, or LF.
pub fn first_line_end(text: &[u8]) -> &[u8] {
    let line = line_at(text, 0, true).filter(|line| line.next > line.text.end);
    line.map_or(b"\n", |line| &text[line.text.end..line.next])
}

pub fn has_line_end(text: &[u8]) -> bool {
    memchr::memchr2(b'\n', b'\r', text).is_some()
}

pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(u8::is_ascii_whitespace)
}

/// All the lines of a batch.
pub struct Lines<'a> {
    pub bytes: &'a [u8],
    /// The offset of the last byte of each line end; for an unended last line, the batch's length.
    ends: &'a [u32],
    /// Whether the batch has a carriage return.
    pub any_cr: bool,
    /// Whether the batch may have a terminal's escape sequence.
    pub any_escape: bool,
    pub is_ascii: bool,
}

impl<'a> Lines<'a> {
    /// Finds the lines of `bytes`. `ends` is working memory, whose contents are replaced.
    pub fn new(kernel: Kernel, bytes: &'a [u8], ends: &'a mut Vec<u32>) -> Self {
        ends.clear();
        let seen = kernel.line_ends(bytes, ends);
        if bytes.last().is_some_and(|last| !b"\r\n".contains(last)) {
            ends.push(bytes.len() as u32);
        }
        Self {
            bytes,
            ends,
            any_cr: seen.carriage_return,
            any_escape: seen.escape,
            is_ascii: !seen.beyond_ascii,
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of lines that have a line end.
    pub fn ended(&self) -> usize {
        self.ends.partition_point(|&end| (end as usize) < self.bytes.len())
    }

    /// Where line number `line` lies, without its line end.
    #[inline]
    pub fn range(&self, line: usize) -> Range<usize> {
        let start = if line == 0 { 0 } else { self.ends[line - 1] as usize + 1 };
        let end = self.ends[line] as usize;
        let is_crlf = self.any_cr && end > start && self.bytes[end - 1] == b'\r';
        start..end - usize::from(is_crlf)
    }

    #[inline]
    pub fn text(&self, line: usize) -> &'a [u8] {
        &self.bytes[self.range(line)]
    }

    /// Where the line after `line` starts.
    #[inline]
    pub fn next(&self, line: usize) -> usize {
        self.bytes.len().min(self.ends[line] as usize + 1)
    }

    /// The range of each line, in order, for a batch that has no CR.
    #[inline]
    pub fn plain_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let mut next = 0;
        let range = move |&end: &u32| std::mem::replace(&mut next, end as usize + 1)..end as usize;
        self.ends.iter().map(range)
    }
}

/// Gives the line of each of a rising series of offsets, in one pass over the bytes.
pub struct LineCounter<'a> {
    bytes: &'a [u8],
    counted: usize,
    line_ends: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, counted: 0, line_ends: 0 }
    }

    /// The number of line ends before `offset`, or before the largest offset so far if that is
    /// larger.
    pub fn before(&mut self, offset: usize) -> usize {
        let end = safe_cut(self.bytes, offset).max(self.counted);
        self.line_ends += count_line_ends(&self.bytes[self.counted..end]);
        self.counted = end;
        self.line_ends
    }
}
