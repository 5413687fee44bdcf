//! Whether a changed message can be read back as the one record that it was. A cipher of bytes or a
//! layer may give a line end, or bytes that JSON cannot hold.

use crate::base::{Buffer, Note, Severity};
use crate::cipher::{Direction, Key, Treatment};
use crate::cracker::Room;
use crate::output::Page;
use crate::record::{Splitter, lines_from};

/// For each direction: what to say of a line end, of NUL, and of bytes that JSON cannot hold.
const CAUSES: [[&str; 3]; 2] = [
    [
        "this key turns a byte into a line end, so the output will not split into the same messages; choose another key, or --split whole",
        "this key turns a byte into NUL, so the output will not split into the same messages; choose another key",
        "this key gives bytes that JSON cannot hold; passed through, not encrypted",
    ],
    [
        "the plaintext holds a line end, so it reads as several messages; --format jsonl keeps it one",
        "the plaintext holds NUL, so it reads as several messages; --format jsonl keeps it one",
        "the plaintext is not UTF-8, which JSON cannot hold; passed through, not decoded",
    ],
];

/// Adds a note for each message of `page` that would not come back under its key. Returns the
/// numbers of those that cannot be written at all.
pub fn check(
    (page, splitter, direction): (Page, &Splitter, Direction),
    keys: impl Iterator<Item = Option<Key>>,
    room: &mut Room,
    notes: &mut Vec<Note>,
) -> Vec<usize> {
    let (mut unwritable, mut written) = (Vec::new(), Buffer::default());
    let is_decoding = direction == Direction::Decrypt;
    if matches!(splitter, Splitter::Whole | Splitter::Csv(_) | Splitter::Mail(_))
        || (is_decoding && matches!(splitter, Splitter::Blocks))
        || !page.plans.moves_bytes()
    {
        return unwritable;
    }
    for (index, _) in keys.enumerate().filter(|entry| entry.1.is_some_and(|key| key.is_planned)) {
        let Some(plan) = page.plans.of(index) else { continue };
        written.truncate(0);
        page.writer.write_text(page.passage(index), Treatment::Plan(plan), room, &mut written);
        let has_blank_line =
            || lines_from(&written, 0, true).any(|line| written[line.text].trim_ascii().is_empty());
        let (is_spoiled, kind) = match splitter {
            Splitter::Jsonl(_) | Splitter::Json(_) => (str::from_utf8(&written).is_err(), 2),
            Splitter::Nul => (written.contains(&0), 1),
            Splitter::Paragraphs if is_decoding => (has_blank_line(), 0),
            _ => (memchr::memchr2(b'\n', b'\r', &written).is_some(), 0),
        };
        if is_spoiled {
            let severity =
                if is_decoding && kind < 2 { Severity::Remark } else { Severity::Broken };
            let cause = CAUSES[usize::from(is_decoding)][kind];
            notes.push(Note::at(severity, page.messages[index].line as usize, cause));
            unwritable.extend((kind == 2).then_some(index));
        }
    }
    unwritable
}
