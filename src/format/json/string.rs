//! The syntax of a JSON string: reading its escapes, and writing a changed text back in the style
//! of the escapes that the string had.

use crate::base::Buffer;
use crate::format::change::Change;
use crate::format::contract::MessageRef;
use crate::format::splice::{self, Segment, SpliceError, Syntax};
use crate::format::values::is_null;
use crate::recipe::Direction;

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

struct JsonString {
    /// Whether new `\u` escapes have capital hex digits.
    has_capital_digits: bool,
}

impl Syntax for JsonString {
    #[inline]
    fn segments(&self, mut source: &[u8], mut each: impl FnMut(Segment)) {
        while let Some(&first) = source.first() {
            let len = if first == b'\\' {
                let (c, len) = escaped(source);
                let mut scratch = [0; 4];
                let text = c.encode_utf8(&mut scratch).as_bytes();
                each(Segment::Escape { source: &source[..len], text });
                len
            } else {
                let len = memchr::memchr(b'\\', source).unwrap_or(source.len());
                each(Segment::Literal(&source[..len]));
                len
            };
            source = &source[len..];
        }
    }

    #[inline]
    fn is_literal(&self, byte: u8) -> bool {
        (byte >= b' ') & (byte != b'"') & (byte != b'\\')
    }

    /// A character that takes the place of a `\u` escape is written as such an escape.
    fn escape(&self, text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), SpliceError> {
        let text = str::from_utf8(text).map_err(|_| not_utf8())?;
        if !replaced.starts_with(b"\\u") {
            let quoted = serde_json::Value::from(text).to_string();
            out.push(&quoted.as_bytes()[1..quoted.len() - 1]);
            return Ok(());
        }
        let digits =
            if self.has_capital_digits { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
        for unit in text.encode_utf16() {
            let digit = |bits: u16| digits[usize::from(unit >> bits & 15)];
            out.push(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]);
        }
        Ok(())
    }
}

fn not_utf8() -> SpliceError {
    SpliceError::Unwritable("the new text is not UTF-8, which JSON cannot hold".into())
}

/// Appends the text that the inside of a string stands for.
pub fn unescape(source: &[u8], text: &mut Buffer) {
    splice::read(&JsonString { has_capital_digits: false }, source, text);
}

/// Appends the inside of the string at `place`, with `change` made to its text.
pub fn splice(place: MessageRef, change: Change, out: &mut Buffer) -> Result<(), SpliceError> {
    str::from_utf8(change.new).map_err(|_| not_utf8())?;
    let source = place.source();
    let is_capital = |at: usize| {
        let escape = source[at..].first_chunk::<6>();
        escape.is_some_and(|escape| escape[1] == b'u' && escape.iter().any(u8::is_ascii_uppercase))
    };
    let has_capital_digits = memchr::memchr_iter(b'\\', source).any(is_capital);
    splice::write(&JsonString { has_capital_digits }, source, change, out, |_| {})?;
    if change.direction == Direction::Encrypt && is_null(change.new) {
        return Err(SpliceError::Misread("a null"));
    }
    Ok(())
}
