//! The format of programming contests: `START`, a message, `END`, and so on, then `ENDOFINPUT`.
//!
//! A block ends at the last `END` before the next `START` or `ENDOFINPUT`, so a line of the
//! message may itself read `END`. A marker that stands alone between `START` and `END` is the
//! message. A title above the first block is skipped, and any other line outside the blocks is a
//! message of its own.

mod marker;
mod recognise;

pub use marker::is_end_of_input;
pub use recognise::{recognise, title};

use self::marker::{Marker, is_empty, marker};
use super::line_ends::LineEnds;
use crate::base::{Buffer, Message, Note, Quoting, Severity, text::BOM, text::safe_cut};
use crate::format::change::Change;
use crate::format::contract::{Ending, Format, Frame, MessageRef, Overlong, Sight};
use crate::format::found::Found;
use crate::format::lines::{Line, Lines, first_line_end, is_blank, line_at, lines_from};
use crate::format::splice::{self, SpliceError};
use crate::kernel::Kernel;
use crate::recipe::Direction;

pub const UNCLOSED: &str = "this block has no END";

/// The first place to cut `bytes` from `line_start` on: before a `START`. A live feed is also cut
/// straight after an `END`, so that the block is answered without waiting for the next one.
fn boundary(bytes: &[u8], line_start: usize, is_live: bool) -> Option<usize> {
    // The line above `line_start` is not looked at, and may be a START.
    let mut after_start = line_start > 0;
    let marker_of = |line: &Line| marker(&bytes[line.text.clone()]);
    for line in lines_from(bytes, line_start, false) {
        let marker = marker_of(&line);
        // Between a START and an END, a START is the message.
        let no_end_follows = || {
            line_at(bytes, line.next, false)
                .is_some_and(|next| marker_of(&next) != Some(Marker::End))
        };
        match marker {
            Some(Marker::Start) if line.text.start > 0 && (!after_start || no_end_follows()) => {
                return Some(line.text.start);
            }
            Some(Marker::End | Marker::EndOfInput) if is_live && !after_start => {
                return Some(line.next);
            }
            _ => after_start = marker == Some(Marker::Start),
        }
    }
    None
}

/// The marker on line number `line`, if there is such a line and it is a marker.
#[inline]
fn marker_at(lines: &Lines, line: usize) -> Option<Marker> {
    (line < lines.len()).then(|| marker(lines.text(line))).flatten()
}

/// Adds the messages of a batch to `found`: each block, and each line of text outside the blocks.
fn split(lines: &Lines, found: &mut Found) {
    let mut line = 0;
    while line < lines.len() {
        line = add_regular_blocks(lines, line, found);
        match marker_at(lines, line) {
            Some(Marker::Start) => line = add_block(lines, line, found),
            None if !is_empty(lines.text(line)) => {
                let range = lines.range(line);
                let bom_len = if lines.text(line).starts_with(BOM) { BOM.len() } else { 0 };
                found.messages.push(Message::new(range.start + bom_len..range.end, line));
                line += 1;
            }
            _ => line += 1,
        }
    }
}

/// Adds the block whose `START` is on line `start`. Returns the number of the line after the block.
#[inline]
fn add_block(lines: &Lines, start: usize, found: &mut Found) -> usize {
    let first = start + 1;
    let mut last_end = None;
    let mut line = first;
    while line < lines.len() {
        match marker_at(lines, line) {
            Some(Marker::End) => last_end = Some(line),
            // Any other marker stops the block, unless the marker is the block's whole message.
            Some(_) if line > first || marker_at(lines, line + 1) != Some(Marker::End) => break,
            _ => {}
        }
        line += 1;
    }
    let body_end = last_end.unwrap_or_else(|| {
        found.notes.push(Note::at(Severity::Broken, start, UNCLOSED));
        let last_filled = (first..line).rfind(|&last| !is_blank(lines.text(last)));
        last_filled.map_or(first, |last| last + 1)
    });
    let body = first..body_end;
    let range = match body.len() {
        0 => lines.range(start).end..lines.range(start).end,
        _ => lines.range(body.start).start..lines.range(body.end - 1).end,
    };
    let quoting = if lines.any_cr && body.len() > 1 { Quoting::Marks } else { Quoting::None };
    found.messages.push(Message { quoting, ..Message::new(range, body.start) });
    last_end.map_or(line, |end| end + 1)
}

/// The fast path: adds the blocks from `line` on that have one line, exact markers, and another
/// block straight after them. Returns the number of the first line that is left over.
fn add_regular_blocks(lines: &Lines, mut line: usize, found: &mut Found) -> usize {
    if lines.text(line) != b"START" {
        return line;
    }
    // Comparing the bytes between two messages at once is far quicker than line by line.
    let between: &[u8] = match lines.bytes.get(lines.range(line).end..) {
        Some([b'\r', b'\n', ..]) => b"\r\nEND\r\nSTART\r\n",
        _ => b"\nEND\nSTART\n",
    };
    // Two words of eight bytes, which overlap, cover all of `between`.
    let head = between.first_chunk::<8>();
    let tail = between.last_chunk::<8>();
    while line + 4 < lines.len() {
        let message = lines.range(line + 1);
        let after = lines.bytes.get(message.end..message.end + between.len()).unwrap_or_default();
        if after.first_chunk() != head || after.last_chunk() != tail {
            break;
        }
        found.messages.push(Message::new(message, line + 1));
        line += 3;
    }
    line
}

/// What `bytes` are, which have no `START` to cut before and are too many to hold. They are one
/// overlong message only if they open a block and hold no `END`.
fn overlong(bytes: &[u8]) -> Overlong {
    let mut lines = lines_from(bytes, 0, false);
    match lines.next() {
        Some(first) if marker(&bytes[first.text.clone()]) == Some(Marker::Start) => {
            let last_end =
                lines.filter(|line| marker(&bytes[line.text.clone()]) == Some(Marker::End)).last();
            last_end.map_or(Overlong::Message(first.next), |line| Overlong::Cut(line.next))
        }
        _ => Overlong::Cut(lines.last().map_or(safe_cut(bytes, bytes.len() - 1), |line| line.next)),
    }
}

/// Where an overlong block ends: at the first marker, and properly only if that marker is `END`.
/// `bytes` start inside the block, so their first line may be partial and is never a marker.
fn ending(bytes: &[u8], at_end: bool) -> Option<Ending> {
    let Some(mut last) = line_at(bytes, 0, at_end) else {
        return at_end.then_some(Ending { text: 0, next: 0, closed: false });
    };
    for line in lines_from(bytes, last.next, at_end) {
        match marker(&bytes[line.text.clone()]) {
            Some(Marker::End) => {
                return Some(Ending { text: last.text.end, next: line.next, closed: true });
            }
            Some(_) => return Some(Ending { text: last.text.end, next: last.next, closed: false }),
            None => last = line,
        }
    }
    at_end.then_some(Ending { text: last.text.end, next: last.next, closed: false })
}

/// The number of lines in `text` that would end a block early.
fn count_breaks(text: &[u8]) -> usize {
    let is_break = |line: &Line| {
        matches!(marker(&text[line.text.clone()]), Some(Marker::Start | Marker::EndOfInput))
    };
    lines_from(text, 0, true).filter(is_break).count()
}

pub struct Blocks(pub Kernel);

impl Format for Blocks {
    fn boundary(&self, bytes: &[u8], from: usize, sight: Sight) -> Option<usize> {
        let line_start = if from == 0 { 0 } else { line_at(bytes, from, false)?.next };
        boundary(bytes, line_start, sight == Sight::Live)
    }

    fn overlong(&self, bytes: &[u8]) -> Overlong {
        overlong(bytes)
    }

    fn ending(&self, bytes: &[u8], at_end: bool) -> Option<Ending> {
        ending(bytes, at_end)
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        found.in_lines(self.0, bytes, split);
        found.record_each(|end| end);
    }

    fn read(&self, place: MessageRef, text: &mut Buffer) {
        splice::read(&LineEnds::any(b"\n"), place.source(), text);
    }

    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        let syntax = LineEnds::any(first_line_end(place.bytes));
        let start = out.len();
        splice::write(&syntax, place.source(), change, out, |_| {})?;
        if change.direction == Direction::Decrypt {
            Ok(())
        } else if !splice::reads_as(&syntax, &out[start..], change.new) {
            Err(SpliceError::Misread("a carriage return"))
        } else if count_breaks(change.new) > count_breaks(change.old) {
            Err(SpliceError::Misread("a line that reads START or ENDOFINPUT"))
        } else {
            Ok(())
        }
    }

    fn frame(&self) -> Frame {
        Frame::Dropped
    }

    fn lists_texts(&self, _: bool) -> bool {
        true
    }
}
