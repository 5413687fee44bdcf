//! The syntax of a plain text part. Files, calendars and PGP armour that stand inside the part are
//! markup, so that a key leaves them alone.

use crate::base::Buffer;
use crate::format::lines::lines_from;
use crate::format::splice::{Segment, SpliceError, Syntax};
use crate::format::text::LineEnds;

pub struct Prose<'a>(LineEnds<'a>);

/// If `line` opens something that is not prose: the prefix of the line that closes that thing. An
/// empty prefix stands for an empty line.
fn closing_prefix(line: &[u8]) -> Option<&'static [u8]> {
    let is_mode = |digits: &[u8]| digits.iter().all(|digit| (b'0'..=b'7').contains(digit));
    let is_uuencoded = |rest: &[u8]| rest.len() > 4 && is_mode(&rest[..3]) && rest[3] == b' ';
    match line.trim_ascii_end() {
        // The signed text that follows the names of the hashes is prose.
        b"-----BEGIN PGP SIGNED MESSAGE-----" => Some(b""),
        b"BEGIN:VCALENDAR" => Some(b"END:VCALENDAR"),
        b"BEGIN:VCARD" => Some(b"END:VCARD"),
        line if line.starts_with(b"-----BEGIN ") && line.ends_with(b"-----") => Some(b"-----END "),
        line if line.starts_with(b"=ybegin ") => Some(b"=yend"),
        line if line.strip_prefix(b"begin ").is_some_and(is_uuencoded) => Some(b"end"),
        line if line.strip_prefix(b"begin-base64 ").is_some_and(is_uuencoded) => Some(b"===="),
        _ => None,
    }
}

impl<'a> Prose<'a> {
    /// A new line end is written as `line_end`.
    pub fn new(line_end: &'a [u8]) -> Self {
        Self(LineEnds { usual: line_end, has_lone_returns: false })
    }
}

impl Syntax for Prose<'_> {
    fn segments(&self, source: &[u8], mut each: impl FnMut(Segment)) {
        let mut lines = lines_from(source, 0, true);
        let mut done = 0;
        while let Some(line) = lines.next() {
            let Some(closing) = closing_prefix(&source[line.text.clone()]) else { continue };
            let closes =
                |text: &[u8]| text.starts_with(closing) && text.is_empty() == closing.is_empty();
            let last = lines.find(|line| closes(source[line.text.clone()].trim_ascii_end()));
            let end = last.map_or(source.len(), |last| last.next);
            self.0.segments(&source[done..line.text.start], &mut each);
            each(Segment::hidden(&source[line.text.start..end]));
            done = end;
        }
        self.0.segments(&source[done..], each);
    }

    fn is_literal(&self, byte: u8) -> bool {
        self.0.is_literal(byte)
    }

    fn escape(&self, text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), SpliceError> {
        self.0.escape(text, replaced, out)
    }
}
