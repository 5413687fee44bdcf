//! The format of a web page. A message is the text of one paragraph, heading, cell or the like,
//! with the inline tags that stand in it. In preformatted text, each line is a message.

use std::ops::Range;

use super::tags::{Kind, Tag, tags};
use super::text::HtmlText;
use crate::base::{Buffer, Message, Quoting};
use crate::format::change::Change;
use crate::format::contract::{Ending, Format, MessageRef, Overlong, Sight};
use crate::format::found::Found;
use crate::format::lines::{LineCounter, lines_from};
use crate::format::splice::{self, SpliceError};
use crate::recipe::Direction;

pub struct WebPage;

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
        Overlong::Refused(
            "the page goes on for 16 MiB without a new block; passed through from here",
        )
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
        found.are_fields_apart = true;
        found.record_each(|end| end);
    }

    fn read(&self, place: MessageRef, text: &mut Buffer) {
        splice::read(&HtmlText, place.source(), text);
    }

    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        let start = out.len();
        splice::write(&HtmlText, place.source(), change, out, |_| {})?;
        let written = &out[start..];
        let reads_back =
            || written.trim_ascii() == written && splice::reads_as(&HtmlText, written, change.new);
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
