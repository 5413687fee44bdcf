//! The format of a web page. A message is the text of one paragraph, heading, cell or the like,
//! with the inline tags that stand in it. In preformatted text, each line is a message.

use std::ops::Range;

use super::declaration::{self, Declaration};
use super::tags::{Kind, Tag, tags};
use super::text::HtmlText;
use crate::base::{Buffer, Message, Quoting};
use crate::format::change::Change;
use crate::format::charset::Charset;
use crate::format::contract::{Ending, Format, MessageRef, Overlong, Sight};
use crate::format::found::Found;
use crate::format::lines::{LineCounter, lines_from};
use crate::format::splice::{self, SpliceError};
use crate::recipe::Direction;

pub struct WebPage {
    /// The charset that the page declares, if that is not UTF-8.
    charset: Option<Charset>,
    /// Whether the page's first bytes are not UTF-8. Otherwise the declaration may be out of date,
    /// as it is when a page was saved again as UTF-8, or has been transcoded by `--encoding`.
    is_charset_certain: bool,
}

impl WebPage {
    /// The format of the page that opens with `head`, or `None` to see more of the page.
    pub fn open(head: &[u8], sight: Sight) -> Option<Self> {
        let charset = match declaration::find(head) {
            _ if sight == Sight::Some => return None,
            Declaration::NotYet if sight == Sight::Live => return None,
            Declaration::Charset(charset) => Some(charset),
            _ => None,
        };
        // An error with no length is only a character that the end of `head` cuts in two.
        let is_charset_certain = str::from_utf8(head).is_err_and(|bad| bad.error_len().is_some());
        Some(Self { charset, is_charset_certain })
    }

    /// The charset to read a message's `source` in, or `None` to take its bytes as they are.
    fn charset_of(&self, source: &[u8]) -> Option<Charset> {
        self.charset.filter(|_| self.is_charset_certain || str::from_utf8(source).is_err())
    }

    /// Appends `source`, which is taken as UTF-8, with `change` made to its text.
    fn write_without_charset(
        &self,
        source: &[u8],
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        if self.charset.is_none() || !source.is_ascii() {
            return splice::write(&HtmlText, source, change, out, |_| {});
        }
        // Nothing shows whether the declaration holds, and a reference is right in any charset.
        let mut html = Buffer::default();
        splice::write(&HtmlText, source, change, &mut html, |_| {})?;
        write_in_ascii(&html, out);
        Ok(())
    }
}

/// Appends `html` with a numeric reference for each character outside ASCII.
fn write_in_ascii(html: &[u8], out: &mut Buffer) {
    for chunk in html.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_ascii() {
                out.push_char(c);
            } else {
                out.push(format!("&#{};", u32::from(c)).as_bytes());
            }
        }
        out.push(chunk.invalid());
    }
}

/// Appends `source`, which is HTML in `charset`, with `change` made to its text.
fn write_in_charset(
    charset: Charset,
    source: &[u8],
    change: Change,
    out: &mut Buffer,
) -> Result<(), SpliceError> {
    let mut old = Buffer::default();
    let mut new = Buffer::default();
    let mut resizes = Vec::new();
    splice::read(&charset, source, &mut old);
    splice::write(&HtmlText, &old, change, &mut new, |resize| resizes.push(resize))?;
    charset.write(source, Change { old: &old, new: &new, resizes: &resizes, ..change }, out, |_| {})
}

/// Appends the text of `source`, which is HTML in `charset`, or else in UTF-8.
fn read_text(charset: Option<Charset>, source: &[u8], text: &mut Buffer) {
    let Some(charset) = charset else { return splice::read(&HtmlText, source, text) };
    let mut html = Buffer::default();
    splice::read(&charset, source, &mut html);
    splice::read(&HtmlText, &html, text);
}

/// What the tags so far say about the block of text that follows them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct BlockContext {
    is_preformatted: bool,
    /// In a table's row: the number of the cell, from 1. Otherwise 0.
    column: u32,
    /// A hash of the class of the element that the block starts with.
    class: u32,
}

impl BlockContext {
    /// Updates the context for the text after `tag`, which ends a block.
    fn update(&mut self, tag: &Tag) {
        match (&tag.name[..], tag.kind) {
            (b"br", _) => return,
            (b"pre", kind) => self.is_preformatted = kind == Kind::Start,
            (b"td" | b"th", Kind::Start) => self.column += 1,
            (b"tr" | b"table", _) => self.column = 0,
            _ => {}
        }
        self.class = tag.class;
    }

    /// The number of the group that a message here is in. A chat's names and its texts, or the
    /// columns of a table, may well have different keys.
    fn field(self) -> u32 {
        self.class.wrapping_add(self.column)
    }
}

/// Gathers the stretches of text between tags into messages.
struct MessageBuilder<'a> {
    bytes: &'a [u8],
    lines: LineCounter<'a>,
    context: BlockContext,
    /// The current block so far, from its first text to its last, without blanks at either end.
    block: Option<Range<usize>>,
    found: &'a mut Found,
}

impl MessageBuilder<'_> {
    /// Adds the text at `range`, which has no tags. In preformatted text, each line ends a block.
    fn add_text(&mut self, range: Range<usize>) {
        if !self.context.is_preformatted {
            return self.extend_block(range);
        }
        for line in lines_from(&self.bytes[..range.end], range.start, true) {
            let is_ended = line.next > line.text.end;
            self.extend_block(line.text);
            if is_ended {
                self.end_block();
            }
        }
    }

    fn extend_block(&mut self, range: Range<usize>) {
        let text = &self.bytes[range.clone()];
        let start = range.end - text.trim_ascii_start().len();
        if start < range.end {
            self.block.get_or_insert(start..start).end = range.start + text.trim_ascii_end().len();
        }
    }

    /// Makes a message of the current block, if the block has any text.
    fn end_block(&mut self) {
        let Some(range) = self.block.take() else { return };
        let has_markup = memchr::memchr2(b'<', b'&', &self.bytes[range.clone()]).is_some();
        let quoting = if has_markup { Quoting::Letters } else { Quoting::None };
        let line = self.lines.before(range.start);
        self.found.messages.push(Message { quoting, ..Message::new(range, line) });
        self.found.fields.push(self.context.field());
    }
}

impl Format for WebPage {
    /// A batch starts with a start tag that gives the same context whether or not the earlier tags
    /// were seen. So each batch can be split on its own.
    fn boundary(&self, bytes: &[u8], from: usize, _: Sight) -> Option<usize> {
        let mut context = BlockContext::default();
        let is_boundary = |tag: &Tag| {
            let mut fresh_context = BlockContext::default();
            fresh_context.update(tag);
            context.update(tag);
            let is_start = tag.kind == Kind::Start && &tag.name[..] != b"br";
            is_start && tag.bytes.start >= from.max(1) && context == fresh_context
        };
        let mut blocks = tags(if from < bytes.len() { bytes } else { b"" }).filter(Tag::ends_block);
        blocks.find(is_boundary).map(|tag| tag.bytes.start)
    }

    fn overlong(&self, _: &[u8]) -> Overlong {
        Overlong::Refused("from here to its end, the page is not read: a block is over 16 MiB long")
    }

    /// Without the start of the block, nothing says what is markup in the rest of the page.
    fn ending(&self, _: &[u8], _: bool) -> Option<Ending> {
        None
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        let lines = LineCounter::new(bytes);
        let context = BlockContext::default();
        let mut builder = MessageBuilder { bytes, lines, context, block: None, found };
        let mut done = 0;
        let mut is_hidden = false;
        for tag in tags(bytes) {
            if !is_hidden {
                builder.add_text(done..tag.bytes.start);
            }
            if tag.ends_block() {
                builder.end_block();
                builder.context.update(&tag);
            }
            is_hidden = tag.hides_content();
            done = tag.bytes.end;
        }
        if !is_hidden {
            builder.add_text(done..bytes.len());
        }
        builder.end_block();
        found.line_ends = builder.lines.before(bytes.len());
        if self.charset.is_some() {
            for message in &mut found.messages {
                // A source in ASCII can be scored in place, but its new text may not be ASCII.
                let is_ascii = bytes[message.range()].is_ascii();
                let least = if is_ascii { Quoting::Guarded } else { Quoting::Letters };
                message.quoting = message.quoting.max(least);
            }
        }
        found.are_fields_apart = true;
        found.record_each(|end| end);
    }

    fn read(&self, place: MessageRef, text: &mut Buffer) {
        read_text(self.charset_of(place.source()), place.source(), text);
    }

    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        let start = out.len();
        let source = place.source();
        match self.charset_of(source) {
            Some(charset) => write_in_charset(charset, source, change, out)?,
            None => self.write_without_charset(source, change, out)?,
        }
        let written = &out[start..];
        let reads_back = || {
            let mut text = Buffer::default();
            read_text(self.charset_of(written), written, &mut text);
            written.trim_ascii() == written && *text == *change.new
        };
        if change.direction == Direction::Encrypt && !reads_back() {
            return Err(SpliceError::Misread("blanks or marks that HTML reads otherwise"));
        }
        Ok(())
    }

    fn lists_texts(&self, _: bool) -> bool {
        true
    }

    fn has_syntax(&self) -> bool {
        true
    }
}
