//! The inside of a JSON string: taking its escapes off, and writing a changed text like it.

use crate::base::{Buffer, text::first_char};

/// The character that the escape at the start of `raw` stands for, and the escape's length. A lone
/// surrogate stands for U+FFFD.
fn escaped(raw: &[u8]) -> (char, usize) {
    let unit = |at: usize| {
        let digits = raw.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits
            .iter()
            .try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
    };
    if let Some(first) = unit(0) {
        let second = std::iter::once_with(|| unit(6)).flatten();
        return match char::decode_utf16([first].into_iter().chain(second)).next() {
            Some(Ok(c)) => (c, 6 * c.len_utf16()),
            _ => (char::REPLACEMENT_CHARACTER, 6),
        };
    }
    let c = match raw.get(1) {
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{C}',
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't') => '\t',
        Some(&other) => char::from(other),
        None => return ('\\', 1),
    };
    (c, 2)
}

/// A stretch of a string as it is written.
enum Part<'a> {
    Literal(&'a [u8]),
    Escape(&'a [u8], char),
}

fn parts(mut raw: &[u8]) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        if *raw.first()? == b'\\' {
            let (c, len) = escaped(raw);
            return Some(Part::Escape(raw.split_off(..len)?, c));
        }
        raw.split_off(..memchr::memchr(b'\\', raw).unwrap_or(raw.len())).map(Part::Literal)
    })
}

/// Whether the only escapes of `raw` are those of a quote or a slash.
pub fn is_simple(raw: &[u8]) -> bool {
    parts(raw)
        .all(|part| matches!(part, Part::Literal(_) | Part::Escape([_, b'"' | b'\\' | b'/'], _)))
}

/// Appends the text that `raw` stands for.
pub fn unescape(raw: &[u8], out: &mut Buffer) {
    for part in parts(raw) {
        match part {
            Part::Literal(text) => out.push(text),
            Part::Escape(_, c) => out.push_char(c),
        }
    }
}

/// Appends any `text`, with U+FFFD for what is not UTF-8.
pub fn escape(text: &[u8], out: &mut Buffer) {
    let quoted = serde_json::Value::from(String::from_utf8_lossy(text)).to_string();
    out.push(&quoted.as_bytes()[1..quoted.len() - 1]);
}

/// Appends `text`, which has one character for each of those in `raw`. What was a `\u` escape
/// there is one here, and an escape whose character is unchanged keeps its bytes.
pub fn escape_like(raw: &[u8], mut text: &[u8], out: &mut Buffer) {
    let mut hex_digits = None;
    for part in parts(raw) {
        let len = match part {
            Part::Literal(literal) => same_count(literal, text),
            Part::Escape(..) => first_char(text).map_or(0, |(_, len)| len),
        };
        let changed = text.split_off(..len).unwrap_or_default();
        match (part, first_char(changed)) {
            (Part::Escape(written, c), Some((now, _))) if now == c => out.push(written),
            (Part::Escape([_, b'u', ..], _), Some((now, _))) => {
                let digits = hex_digits.get_or_insert_with(|| hex_digits_of(raw));
                for &mut unit in now.encode_utf16(&mut [0; 2]) {
                    let digit = |bits: u16| digits[usize::from(unit >> bits & 15)];
                    out.push(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]);
                }
            }
            _ => out.push_prefixing(changed, [b'"', b'\\'], b'\\'),
        }
    }
}

/// The length of the start of `text` that has as many characters as `literal`.
fn same_count(literal: &[u8], text: &[u8]) -> usize {
    if literal.is_ascii() && text.get(..literal.len()).is_some_and(<[u8]>::is_ascii) {
        return literal.len();
    }
    let starts_char = |byte: &u8| byte & 0xC0 != 0x80;
    let count = literal.iter().filter(|byte| starts_char(byte)).count();
    (0..text.len()).filter(|&at| starts_char(&text[at])).nth(count).unwrap_or(text.len())
}

/// The hexadecimal digits, in the case that the escapes of `raw` have.
fn hex_digits_of(raw: &[u8]) -> &'static [u8; 16] {
    let is_capital = |part| matches!(part, Part::Escape(written, _) if written.iter().any(u8::is_ascii_uppercase));
    if parts(raw).any(is_capital) { b"0123456789ABCDEF" } else { b"0123456789abcdef" }
}
