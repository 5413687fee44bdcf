//! The judges' format: `START`, a message, `END`, and so on, then `ENDOFINPUT`.
//!
//! A block ends at the last `END` before the next `START` or `ENDOFINPUT`, so a line of the
//! message may itself read `END`. A marker that stands alone between `START` and `END` is the
//! message. A title above the first block is skipped, and any other line outside the blocks is a
//! message of its own.

use smallvec::SmallVec;

use super::line_ends::LineEnds;
use crate::base::{Buffer, Message, Note, Quoting, Severity, text::BOM, text::safe_cut};
use crate::format::contract::{Ending, Format, Frame, Overlong, Place, Sight};
use crate::format::found::Found;
use crate::format::lines::{Line, Lines, first_line_end, is_blank, line_at, lines_from};
use crate::format::splice::{self, Change, Fault};
use crate::kernel::Kernel;
use crate::recipe::Direction;

/// How many lines of title, not counting blank ones, may stand above the first block.
const TITLE_LINES: usize = 20;

/// How much of an input is searched for text outside blocks, if its markers are not in capitals.
const LOOKED_AT: usize = 64 << 10;

pub const UNCLOSED: &str = "this block has no END";
const TITLE: &str = "skipped the title above the first START";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Marker {
    Start,
    End,
    EndOfInput,
}

fn marker(line: &[u8]) -> Option<Marker> {
    // Files that were concatenated bring their byte order marks along.
    let mut word = line.strip_prefix(BOM).unwrap_or(line).trim_ascii();
    if word.len() >= 64
        || (word.len() > 10 && word[0].is_ascii() && word[word.len() - 1].is_ascii())
    {
        return None;
    } else if !word.is_ascii() {
        word = str::from_utf8(word).ok()?.trim().as_bytes();
    }
    let markers =
        [("START", Marker::Start), ("END", Marker::End), ("ENDOFINPUT", Marker::EndOfInput)];
    markers
        .into_iter()
        .find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes()))
        .map(|pair| pair.1)
}

pub fn is_end_of_input(line: &[u8]) -> bool {
    marker(line) == Some(Marker::EndOfInput)
}

/// Whether an input that starts with `head` is in blocks, if that can be told yet.
pub fn opens(head: &[u8], sight: Sight) -> Option<bool> {
    let lines = lines_from(head, 0, sight == Sight::All).map(|line| &head[line.text]);
    let mut markers = lines.filter(|line| !is_blank(line)).map(marker);
    let title: SmallVec<[_; 24]> = markers.by_ref().take(TITLE_LINES + 1).collect();
    let Some(start) = title.iter().position(|&marker| marker == Some(Marker::Start)) else {
        return match sight {
            // A judge's input with no blocks at all.
            Sight::All => Some(title[..] == [Some(Marker::EndOfInput)]),
            Sight::Most => Some(false),
            Sight::Some => (title.len() > TITLE_LINES).then_some(false),
            Sight::Live => (!title.is_empty()).then_some(false),
        };
    };
    let closes =
        title[start..].iter().copied().chain(markers).any(|marker| marker == Some(Marker::End));
    let first_markers = lines_from(head, 0, sight == Sight::All).map(|line| &head[line.text]);
    let mut first_markers = first_markers.filter(|line| marker(line).is_some()).take(2);
    match sight {
        _ if closes && first_markers.all(|line| !line.iter().any(u8::is_ascii_lowercase)) => {
            Some(true)
        }
        Sight::Some if head.len() <= LOOKED_AT => None,
        _ if closes => Some(!has_text_outside(head, sight)),
        Sight::All => Some(false),
        Sight::Some => None,
        // The END is too far off to wait for, so only a START on the first line counts.
        Sight::Most | Sight::Live => Some(start == 0),
    }
}

/// Whether text follows or lies between the blocks that `head` opens with.
fn has_text_outside(head: &[u8], sight: Sight) -> bool {
    let seen = &head[..head.len().min(LOOKED_AT)];
    let lines = lines_from(seen, 0, sight == Sight::All && seen.len() == head.len());
    // Text after an END is part of its block if another END comes before the next START.
    let (mut is_closed, mut has_text) = (false, false);
    for line in lines.map(|line| &head[line.text]).filter(|line| !is_blank(line)) {
        match marker(line) {
            None => has_text = is_closed,
            Some(Marker::End) => (is_closed, has_text) = (true, false),
            Some(_) if has_text => break,
            Some(marker) => is_closed = marker == Marker::EndOfInput,
        }
    }
    has_text
}

/// The length of what stands above the first START of an input that opens with `head`, and a note if
/// any of that is text. Text that goes on for longer than a title does is no title.
pub fn title(head: &[u8], sight: Sight) -> Option<(usize, Option<Note>)> {
    let mut first_text = None;
    let lines = lines_from(head, 0, sight == Sight::All).enumerate();
    let filled = lines.filter(|(_, line)| !is_empty(&head[line.text.clone()]));
    for (count, (number, line)) in filled.enumerate() {
        match marker(&head[line.text.clone()]) {
            _ if count > TITLE_LINES => return Some((0, None)),
            Some(Marker::Start) => {
                let note = first_text.map(|number| Note::at(Severity::Skipped, number, TITLE));
                return Some((line.text.start, note));
            }
            Some(_) => {}
            None => first_text = first_text.or(Some(number)),
        }
    }
    matches!(sight, Sight::All | Sight::Most).then_some((0, None))
}

/// Whether `line` holds nothing but blanks and a byte order mark.
fn is_empty(line: &[u8]) -> bool {
    is_blank(line.strip_prefix(BOM).unwrap_or(line))
}

fn boundary(bytes: &[u8], line_start: usize, live: bool) -> Option<usize> {
    // The line above is out of sight, and may be a START.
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
            Some(Marker::End | Marker::EndOfInput) if live && !after_start => {
                return Some(line.next);
            }
            _ => after_start = marker == Some(Marker::Start),
        }
    }
    None
}

fn split(lines: &Lines, found: &mut Found) {
    let marker_at = |line: usize| (line < lines.len()).then(|| marker(lines.text(line))).flatten();
    let mut line = 0;
    while line < lines.len() {
        line = split_tidy(lines, line, found);
        let start = line;
        line += 1;
        match marker_at(start) {
            Some(Marker::Start) => {}
            None if !is_empty(lines.text(start)) => {
                let range = lines.range(start);
                let mark = if lines.text(start).starts_with(BOM) { BOM.len() } else { 0 };
                found.messages.push(Message::new(range.start + mark..range.end, start));
                continue;
            }
            _ => continue,
        }
        let mut end = None;
        while line < lines.len() {
            match marker_at(line) {
                Some(Marker::End) => end = Some(line),
                Some(_) if line > start + 1 || marker_at(line + 1) != Some(Marker::End) => break,
                _ => {}
            }
            line += 1;
        }
        let body = start + 1..end.unwrap_or_else(|| {
            found.notes.push(Note::at(Severity::Broken, start, UNCLOSED));
            (start + 1..line)
                .rfind(|&last| !is_blank(lines.text(last)))
                .map_or(start + 1, |last| last + 1)
        });
        let range = match body.len() {
            0 => lines.range(start).end..lines.range(start).end,
            _ => lines.range(body.start).start..lines.range(body.end - 1).end,
        };
        let quoting = if lines.any_cr && body.len() > 1 { Quoting::Marks } else { Quoting::None };
        found.messages.push(Message { quoting, ..Message::new(range, body.start) });
        line = end.map_or(line, |end| end + 1);
    }
}

/// Takes the blocks from `line` on that have one line, exact markers, and another block straight
/// after them. Returns the first line that it leaves.
fn split_tidy(lines: &Lines, mut line: usize, found: &mut Found) -> usize {
    if lines.text(line) != b"START" {
        return line;
    }
    // Comparing the bytes between two messages at once is far quicker than line by line.
    let between: &[u8] = match lines.bytes.get(lines.range(line).end..) {
        Some([b'\r', b'\n', ..]) => b"\r\nEND\r\nSTART\r\n",
        _ => b"\nEND\nSTART\n",
    };
    let (head, tail) = (between.first_chunk::<8>(), between.last_chunk::<8>());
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
    let is_break = |line: &Line| marker(&text[line.text.clone()]).is_some_and(|m| m != Marker::End);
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

    fn read(&self, place: Place, text: &mut Buffer) {
        splice::read(&LineEnds::any(b"\n"), place.source(), text);
    }

    fn splice(&self, place: Place, change: Change, out: &mut Buffer) -> Result<(), Fault> {
        let syntax = LineEnds::any(first_line_end(place.bytes));
        let start = out.len();
        splice::write(&syntax, place.source(), change, out, |_| {})?;
        if change.direction == Direction::Decrypt {
            Ok(())
        } else if !splice::reads_as(&syntax, &out[start..], change.new) {
            Err(Fault::Misread("a carriage return"))
        } else if count_breaks(change.new) > count_breaks(change.old) {
            Err(Fault::Misread("a line that reads START or ENDOFINPUT"))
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
