//! The text of HTML, with its tags as markup and its character references as escapes.

use super::tags::tags;
use crate::base::Buffer;
use crate::base::entities::{LONGEST_REFERENCE, resolve};
use crate::format::splice::{Segment, SpliceError, Syntax};

pub struct HtmlText;

/// Calls `each` with the segments of `text`, which has no tags.
fn text_segments(mut text: &[u8], each: &mut impl FnMut(Segment)) {
    let mut from = 0;
    while let Some(start) = memchr::memchr(b'&', &text[from..]).map(|at| from + at) {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'#';
        let name = text[start + 1..].iter().take(LONGEST_REFERENCE).take_while(is_in_name).count();
        from = start + 1 + name + usize::from(text.get(start + 1 + name) == Some(&b';'));
        let written = &text[start..from];
        let resolved = resolve(written);
        if resolved == written {
            continue;
        }
        // A reference such as `&nbsp` needs no semicolon, and so may have a word straight after it.
        let from_the_ends = written.iter().rev().zip(resolved[1..].iter().rev());
        let trailing = from_the_ends.take_while(|(a, b)| a == b).count();
        each(Segment::Literal(&text[..start]));
        each(Segment::Escape {
            source: &written[..written.len() - trailing],
            text: &resolved[..resolved.len() - trailing],
        });
        text = &text[from - trailing..];
        from = 0;
    }
    each(Segment::Literal(text));
}

impl Syntax for HtmlText {
    fn segments(&self, source: &[u8], mut each: impl FnMut(Segment)) {
        let mut done = 0;
        let mut is_hidden = false;
        // The texts of two blocks are parted by a line feed, unless a blank already parts them.
        let mut ends_in_word = false;
        let mut is_block_ended = false;
        for tag in tags(source).map(Some).chain([None]) {
            let start = tag.as_ref().map_or(source.len(), |tag| tag.bytes.start);
            let between = &source[done..start];
            if is_hidden {
                each(Segment::hidden(between));
            } else if let (Some(first), Some(last)) = (between.first(), between.last()) {
                if is_block_ended && ends_in_word && !first.is_ascii_whitespace() {
                    each(Segment::Markup { source: b"", text: b"\n" });
                }
                text_segments(between, &mut each);
                ends_in_word = !last.is_ascii_whitespace();
                is_block_ended = false;
            }
            let Some(tag) = tag else { break };
            each(Segment::hidden(&source[tag.bytes.clone()]));
            is_block_ended |= tag.ends_block();
            is_hidden = tag.hides_content();
            done = tag.bytes.end;
        }
    }

    fn is_literal(&self, byte: u8) -> bool {
        byte != b'<' && byte != b'&'
    }

    /// A character that takes the place of a numeric reference is written as such a reference.
    fn escape(&self, text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), SpliceError> {
        for chunk in text.utf8_chunks() {
            for c in chunk.valid().chars() {
                match c {
                    '<' => out.push(b"&lt;"),
                    '&' => out.push(b"&amp;"),
                    _ if c.is_control() => out.push_char(c),
                    _ if replaced.starts_with(b"&#x") => {
                        out.push(format!("&#x{:x};", u32::from(c)).as_bytes());
                    }
                    _ if replaced.starts_with(b"&#") => {
                        out.push(format!("&#{};", u32::from(c)).as_bytes());
                    }
                    _ => out.push_char(c),
                }
            }
            out.push(chunk.invalid());
        }
        Ok(())
    }
}
