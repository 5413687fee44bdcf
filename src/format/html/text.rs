//! The text of HTML, with its tags as markup and its character references as escapes.

use super::tags::{resolve, tags};
use crate::base::Buffer;
use crate::format::splice::{Fault, Piece, Syntax};

/// The longest name of a character reference has 31 letters.
const LONGEST_NAME: usize = 32;

pub struct HtmlText;

/// Calls `each` with the pieces of `text`, which has no tags.
fn text_pieces(mut text: &[u8], each: &mut impl FnMut(Piece)) {
    let mut from = 0;
    while let Some(start) = memchr::memchr(b'&', &text[from..]).map(|at| from + at) {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'#';
        let name = text[start + 1..].iter().take(LONGEST_NAME).take_while(is_in_name).count();
        from = start + 1 + name + usize::from(text.get(start + 1 + name) == Some(&b';'));
        let written = &text[start..from];
        let resolved = resolve(written);
        if resolved == written {
            continue;
        }
        // A reference such as `&nbsp` needs no semicolon, and so may have a word straight after it.
        let ends = written.iter().rev().zip(resolved[1..].iter().rev());
        let after = ends.take_while(|(a, b)| a == b).count();
        each(Piece::Literal(&text[..start]));
        each(Piece::Escape {
            source: &written[..written.len() - after],
            text: &resolved[..resolved.len() - after],
        });
        text = &text[from - after..];
        from = 0;
    }
    each(Piece::Literal(text));
}

impl Syntax for HtmlText {
    fn pieces(&self, source: &[u8], mut each: impl FnMut(Piece)) {
        let mut done = 0;
        let mut is_hidden = false;
        // Whether text has come that a line end must part from the next block's.
        let mut is_line_open = false;
        let mut is_block_ended = false;
        for tag in tags(source).map(Some).chain([None]) {
            let start = tag.as_ref().map_or(source.len(), |tag| tag.bytes.start);
            let between = &source[done..start];
            if is_hidden {
                each(Piece::hidden(between));
            } else if let (Some(first), Some(last)) = (between.first(), between.last()) {
                if is_block_ended && is_line_open && !first.is_ascii_whitespace() {
                    each(Piece::Markup { source: b"", text: b"\n" });
                }
                text_pieces(between, &mut each);
                is_line_open = !last.is_ascii_whitespace();
                is_block_ended = false;
            }
            let Some(tag) = tag else { break };
            each(Piece::hidden(&source[tag.bytes.clone()]));
            is_block_ended |= tag.ends_block();
            is_hidden = tag.hides_content();
            done = tag.bytes.end;
        }
    }

    fn is_literal(&self, byte: u8) -> bool {
        byte != b'<' && byte != b'&'
    }

    /// A character that takes the place of a numeric reference is written as such a reference.
    fn escape(&self, text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), Fault> {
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
