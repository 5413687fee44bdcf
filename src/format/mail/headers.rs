//! The header of a mail or of one of its parts: where its fields lie, and the values of the few
//! fields that are needed. A value is parsed only when it is asked for.

use std::ops::Range;

use mailparse::{ParsedContentType, addrparse_header, parse_content_type, parse_header};

use crate::format::lines::lines_from;

/// Only this much of a field is read. mailparse takes quadratic time on some longer ones.
const LONGEST_FIELD: usize = 2048;

pub struct Headers<'a> {
    bytes: &'a [u8],
    /// Each field from its name to the end of its last line.
    fields: Vec<Range<usize>>,
    /// Where the body starts.
    pub end: usize,
}

/// The name of the field that `line` opens, if it opens one.
pub fn field_name(line: &[u8]) -> Option<&[u8]> {
    let name = line[..memchr::memchr(b':', line)?].trim_ascii_end();
    (!name.is_empty() && name.iter().all(u8::is_ascii_graphic)).then_some(name)
}

/// `value` without its line ends and its comments, which stand in parentheses.
fn without_comments(value: &[u8]) -> String {
    let mut kept = Vec::new();
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for &byte in value {
        let was_in_comment = depth > 0;
        match byte {
            _ if is_escaped => {}
            b'"' if depth == 0 => is_quoted = !is_quoted,
            b'(' if !is_quoted => depth += 1,
            b')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_escaped = !is_escaped && byte == b'\\';
        if !was_in_comment && depth == 0 && !b"\r\n".contains(&byte) {
            kept.push(byte);
        }
    }
    String::from_utf8_lossy(kept.trim_ascii()).into_owned()
}

impl<'a> Headers<'a> {
    /// Reads the header that `bytes` start with. The header ends after an empty line, or before a
    /// line that is no field.
    pub fn read(bytes: &'a [u8]) -> Self {
        let mut headers = Self { bytes, fields: Vec::new(), end: 0 };
        for line in lines_from(bytes, 0, true) {
            let text = &bytes[line.text.clone()];
            match (text.first(), headers.fields.last_mut()) {
                (None, _) => return Self { end: line.next, ..headers },
                (Some(b' ' | b'\t'), Some(field)) => field.end = line.text.end,
                _ if field_name(text).is_some() => headers.fields.push(line.text),
                _ => break,
            }
            headers.end = line.next;
        }
        headers
    }

    /// The name of each field, in order.
    pub fn names(&self) -> impl Iterator<Item = &'a [u8]> {
        self.fields.iter().filter_map(|field| field_name(&self.bytes[field.clone()]))
    }

    /// The first field that has this `name`, from the name on and cut to [`LONGEST_FIELD`] bytes.
    fn field(&self, name: &str) -> Option<&'a [u8]> {
        let position =
            self.names().position(|other| other.eq_ignore_ascii_case(name.as_bytes()))?;
        let field = &self.bytes[self.fields[position].clone()];
        Some(&field[..field.len().min(LONGEST_FIELD)])
    }

    /// The value of a MIME field, such as `Content-Type`, in small letters and with its parameters.
    pub fn structured(&self, name: &str) -> Option<ParsedContentType> {
        let field = self.field(name)?;
        let value = &field[memchr::memchr(b':', field)? + 1..];
        let mut parsed = parse_content_type(&without_comments(value));
        parsed.mimetype.retain(|c| !c.is_ascii_whitespace() && c != '"');
        Some(parsed)
    }

    /// The sender that the field `name` gives: the address alone, if the field holds one.
    pub fn sender(&self, name: &str) -> Option<String> {
        let field = self.field(name.trim().trim_end_matches(['?', ':']))?;
        let (header, _) = parse_header(field).ok()?;
        let address = addrparse_header(&header).ok().and_then(|list| list.extract_single_info());
        Some(address.map_or_else(|| header.get_value(), |single| single.addr.to_lowercase()))
    }
}
