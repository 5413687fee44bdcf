//! The ways in which a body is made fit for transport: quoted-printable, Base64, and a mailbox's `>From`.

use std::sync::LazyLock;

use data_encoding::{BASE64, BASE64_NOPAD, Encoding, HEXUPPER, HEXUPPER_PERMISSIVE};

use crate::base::Buffer;
use crate::format::lines::lines_from;
use crate::format::splice::{Fault, Piece, Syntax};

/// The longest line that either transfer encoding allows.
const WIDTH: usize = 76;

pub struct QuotedPrintable<'a> {
    pub line_end: &'a [u8],
}

/// The byte that `=XX` at the start of `source` stands for.
fn escaped_byte(source: &[u8]) -> Option<u8> {
    let mut byte = [0];
    HEXUPPER_PERMISSIVE.decode_mut(source.get(1..3)?, &mut byte).ok().map(|_| byte[0])
}

fn line_end_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\r', b'\n', ..] => Some(2),
        [b'\n', ..] => Some(1),
        _ => None,
    }
}

impl Syntax for QuotedPrintable<'_> {
    fn pieces(&self, mut source: &[u8], mut each: impl FnMut(Piece)) {
        while let Some(at) = memchr::memchr3(b'=', b'\r', b'\n', source) {
            each(Piece::Literal(&source[..at]));
            source = &source[at..];
            let blanks = source[1..].iter().take_while(|byte| b" \t".contains(byte)).count();
            let after = &source[1 + blanks..];
            let soft_break = line_end_len(after).or(after.is_empty().then_some(0));
            let len = if source[0] != b'=' {
                each(Piece::Escape { source: &source[..1], text: &source[..1] });
                1
            } else if let Some(byte) = escaped_byte(source) {
                each(Piece::Escape { source: &source[..3], text: &[byte] });
                3
            } else if let Some(end) = soft_break {
                each(Piece::hidden(&source[..1 + blanks + end]));
                1 + blanks + end
            } else {
                // A stray `=` stands for itself, until a key turns the letters after it into hex.
                let len = 1 + source[1..]
                    .iter()
                    .take(2)
                    .take_while(|byte| byte.is_ascii_alphanumeric())
                    .count();
                each(Piece::Escape { source: &source[..len], text: &source[..len] });
                len
            };
            source = &source[len..];
        }
        each(Piece::Literal(source));
    }

    fn is_literal(&self, byte: u8) -> bool {
        matches!(byte, b' '..=b'~') && byte != b'='
    }

    fn escape(&self, mut text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), Fault> {
        let was_stray = replaced.starts_with(b"=") && escaped_byte(replaced).is_none();
        if was_stray
            && text.len() == replaced.len()
            && text[0] == b'='
            && escaped_byte(text).is_none()
            && text[1..].iter().all(u8::is_ascii_alphanumeric)
        {
            out.push(text);
            return Ok(());
        }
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
    /// Appends `new`, which was written in place of `old`, so that transport keeps it whole. A line that
    /// has outgrown those of `old` is broken. A line that `must_not_open` as it does gets an escape
    /// for its first byte, and so does a blank that has come to end a line.
    pub fn tidy(
        &self,
        old: &[u8],
        new: &[u8],
        must_not_open: impl Fn(&[u8]) -> bool,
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
            let escape = |text: &mut Vec<u8>, at: usize| {
                text.splice(at..=at, format!("={}", HEXUPPER.encode(&text[at..=at])).into_bytes());
            };
            if !had_blank_ends && ends_in_blank(&text) {
                let last = text.len() - 1;
                escape(&mut text, last);
            }
            let is_wide = text.len() > widest;
            let mut rest = &text[..];
            loop {
                // Room is left for an escape of the first byte, and for the `=` of a soft break.
                let most = if is_wide || must_not_open(rest) { WIDTH - 3 } else { rest.len() };
                let mut len = rest.len().min(most);
                if len < rest.len() {
                    len = (len - 2..len).find(|&at| rest[at] == b'=').unwrap_or(len);
                }
                let mut part = rest[..len].to_vec();
                if must_not_open(rest) {
                    escape(&mut part, 0);
                }
                out.push(&part);
                rest = &rest[len..];
                if rest.is_empty() {
                    break;
                }
                out.push(b"=");
                out.push(self.line_end);
            }
            out.push(&new[line.text.end..line.next]);
        }
    }
}

/// Base64 as mail programs write it: with blanks anywhere, and with or without padding.
static LENIENT_BASE64: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = BASE64_NOPAD.specification();
    specification.check_trailing_bits = false;
    specification.ignore = " \t\r\n".into();
    specification.encoding().unwrap_or(BASE64_NOPAD)
});

/// The bytes that `source` stands for, if it is Base64.
pub fn read_base64(source: &[u8]) -> Option<Vec<u8>> {
    let runs = source.split(|&byte| byte == b'=').map(|run| LENIENT_BASE64.decode(run).ok());
    runs.collect::<Option<Vec<_>>>().map(|runs| runs.concat())
}

/// Appends `bytes` as Base64, in the lines that `source` has.
pub fn write_base64(source: &[u8], bytes: &[u8], line_end: &[u8], out: &mut Buffer) {
    let coded = BASE64.encode(bytes);
    let mut symbols = coded.as_bytes();
    let body = source.trim_ascii_end();
    let mut line_start = out.len();
    for &byte in body {
        if symbols.is_empty() {
            break;
        } else if byte.is_ascii_whitespace() {
            out.push(&[byte]);
            line_start = out.len();
        } else {
            out.push(symbols.split_off(..1).unwrap_or_default());
        }
    }
    let room = WIDTH.saturating_sub(out.len() - line_start).min(symbols.len());
    out.push(&symbols[..room]);
    for line in symbols[room..].chunks(WIDTH) {
        out.push(line_end);
        out.push(line);
    }
    out.push(&source[body.len()..]);
}

/// The number of `>` before the `From ` that `line` opens with, if it opens with any such thing.
fn from_marks(line: &[u8]) -> Option<usize> {
    let marks = line.iter().take_while(|&&byte| byte == b'>').count();
    line[marks..].starts_with(b"From ").then_some(marks)
}

/// Appends a body from a mailbox, less the `>` that keeps each `From ` line from opening a mail.
pub fn read_from_lines(source: &[u8], text: &mut Buffer) {
    for line in source.split_inclusive(|&byte| byte == b'\n') {
        text.push(&line[from_marks(line).map_or(0, |marks| marks.min(1))..]);
    }
}

/// Appends a body to a mailbox, with one more `>` before each `From ` line.
pub fn write_from_lines(text: &[u8], out: &mut Buffer) {
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        out.push(if from_marks(line).is_some() { b">" } else { b"" });
        out.push(line);
    }
}
