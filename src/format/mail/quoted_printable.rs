//! The quoted-printable transfer encoding of a mail's body.
//!
//! `=XX` stands for the byte with that hex code. An `=` at the end of a line is a *soft break*,
//! which joins the line to the next. Any other `=` is *stray*, and is read as itself.

use data_encoding::{HEXUPPER, HEXUPPER_PERMISSIVE};

use crate::base::Buffer;
use crate::format::lines::lines_from;
use crate::format::splice::{Segment, SpliceError, Syntax};

/// The longest line that quoted-printable allows.
const WIDTH: usize = 76;

pub struct QuotedPrintable<'a> {
    /// How a new line end is written.
    pub line_end: &'a [u8],
}

/// The byte that `=XX` at the start of `source` stands for.
fn escaped_byte(source: &[u8]) -> Option<u8> {
    let mut byte = [0];
    HEXUPPER_PERMISSIVE.decode_mut(source.get(1..3)?, &mut byte).ok().map(|_| byte[0])
}

/// Replaces the byte at `at` of `line` with its `=XX` escape.
fn escape_in_place(line: &mut Vec<u8>, at: usize) {
    line.splice(at..=at, format!("={}", HEXUPPER.encode(&line[at..=at])).into_bytes());
}

/// The length of the LF or CRLF that `bytes` start with, if they start with one.
fn line_end_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\r', b'\n', ..] => Some(2),
        [b'\n', ..] => Some(1),
        _ => None,
    }
}

impl Syntax for QuotedPrintable<'_> {
    fn segments(&self, mut source: &[u8], mut each: impl FnMut(Segment)) {
        while let Some(at) = memchr::memchr3(b'=', b'\r', b'\n', source) {
            each(Segment::Literal(&source[..at]));
            source = &source[at..];
            let blanks = source[1..].iter().take_while(|byte| b" \t".contains(byte)).count();
            let after = &source[1 + blanks..];
            let soft_break = line_end_len(after).or(after.is_empty().then_some(0));
            let len = if source[0] != b'=' {
                each(Segment::Escape { source: &source[..1], text: &source[..1] });
                1
            } else if let Some(byte) = escaped_byte(source) {
                each(Segment::Escape { source: &source[..3], text: &[byte] });
                3
            } else if let Some(end) = soft_break {
                each(Segment::hidden(&source[..1 + blanks + end]));
                1 + blanks + end
            } else {
                // A key could turn the two characters after a stray `=` into hex digits. They share
                // a segment with the `=`, so that `escape` sees all three together.
                let following = source[1..].iter().take(2);
                let len = 1 + following.take_while(|byte| byte.is_ascii_alphanumeric()).count();
                each(Segment::Escape { source: &source[..len], text: &source[..len] });
                len
            };
            source = &source[len..];
        }
        each(Segment::Literal(source));
    }

    fn is_literal(&self, byte: u8) -> bool {
        matches!(byte, b' '..=b'~') && byte != b'='
    }

    fn escape(
        &self,
        mut text: &[u8],
        replaced: &[u8],
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        let was_stray = replaced.starts_with(b"=") && escaped_byte(replaced).is_none();
        let is_still_stray = || {
            text.len() == replaced.len()
                && text[0] == b'='
                && escaped_byte(text).is_none()
                && text[1..].iter().all(u8::is_ascii_alphanumeric)
        };
        if was_stray && is_still_stray() {
            out.push(text);
            return Ok(());
        }
        // One byte that takes the place of an `=XX` is written as `=XX` too.
        let was_escaped = escaped_byte(replaced).is_some() && text.len() == 1;
        while let Some(&byte) = text.first() {
            let line_end = line_end_len(text).filter(|_| !was_escaped);
            if line_end.is_some() {
                out.push(self.line_end);
            } else if self.is_literal(byte) && !was_escaped {
                out.push(&[byte]);
            } else {
                out.push(format!("={}", HEXUPPER.encode(&[byte])).as_bytes());
            }
            text = &text[line_end.unwrap_or(1)..];
        }
        Ok(())
    }
}

impl QuotedPrintable<'_> {
    /// Appends the encoded body `new`, which replaces the encoded body `old`, in a form that
    /// transport keeps whole:
    ///
    /// - A line that is wider than both [`WIDTH`] and every old line gets soft breaks.
    /// - A line that `is_boundary` takes for a boundary between parts gets its first byte escaped.
    /// - A blank at the end of a line is escaped, unless the old body had such blanks too.
    pub fn write_for_transport(
        &self,
        old: &[u8],
        new: &[u8],
        is_boundary: impl Fn(&[u8]) -> bool,
        out: &mut Buffer,
    ) {
        let ends_in_blank = |line: &[u8]| {
            matches!(line.last(), Some(b' ' | b'\t')) && !line.trim_ascii_end().ends_with(b"=")
        };
        let old_lines = || lines_from(old, 0, true).map(|line| &old[line.text]);
        let widest = old_lines().map(<[u8]>::len).fold(WIDTH, usize::max);
        let had_blank_ends = old_lines().any(ends_in_blank);
        for line in lines_from(new, 0, true) {
            let mut text = new[line.text.clone()].to_vec();
            if !had_blank_ends && ends_in_blank(&text) {
                let last = text.len() - 1;
                escape_in_place(&mut text, last);
            }
            self.write_line(&text, text.len() > widest, &is_boundary, out);
            out.push(&new[line.text.end..line.next]);
        }
    }

    /// Appends one encoded `line` without its line end, adding soft breaks if the line is too wide.
    fn write_line(
        &self,
        line: &[u8],
        is_too_wide: bool,
        is_boundary: impl Fn(&[u8]) -> bool,
        out: &mut Buffer,
    ) {
        let mut rest = line;
        loop {
            // Room is left for an escape of the first byte, and for the `=` of a soft break.
            let most = if is_too_wide || is_boundary(rest) { WIDTH - 3 } else { rest.len() };
            let mut len = rest.len().min(most);
            if len < rest.len() {
                // A soft break must not fall inside an `=XX`.
                len = (len - 2..len).find(|&at| rest[at] == b'=').unwrap_or(len);
            }
            let mut part = rest[..len].to_vec();
            if is_boundary(rest) {
                escape_in_place(&mut part, 0);
            }
            out.push(&part);
            rest = &rest[len..];
            if rest.is_empty() {
                break;
            }
            out.push(b"=");
            out.push(self.line_end);
        }
    }
}
