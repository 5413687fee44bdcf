//! Whether a changed message can be read back as the one record that it was. A cipher of bytes or a
//! layer may give a line end, or bytes that JSON cannot hold.

use crate::base::{Buffer, Note, Severity};
use crate::cipher::{Direction, Key, Treatment};
use crate::cracker::Room;
use crate::options::Cipher;
use crate::output::{Page, Report};
use crate::record::{Splitter, lines_from};
use crate::solve::verdict::Standing;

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
            Splitter::Folded if page.bytes[page.messages[index].range()].contains(&b'\n') => {
                continue;
            }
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

/// How many messages of `report` are not blank, how many of those nothing explains, and, if they
/// `are_lines`, how many may be pieces of one: raw bytes, or under a key that makes line ends of
/// common characters.
pub fn count_pieces(report: &Report, are_lines: bool) -> [u64; 3] {
    let (mut counts, page) = ([0; 3], report.page);
    for (index, verdict) in
        report.verdicts.iter().enumerate().filter(|entry| entry.1.standing != Standing::Blank)
    {
        let (text, recipe) = (
            &page.bytes[page.messages[index].range()],
            verdict.recipe(verdict.key.is_planned.then(|| page.plans.of(index)).flatten()),
        );
        let is_unexplained = verdict.standing == Standing::Withheld && verdict.confidence == 0;
        let is_piece = match recipe.rule.cipher {
            _ if is_unexplained => {
                text.iter()
                    .filter(|byte| byte.is_ascii_control() && !b"\t\x1b".contains(byte))
                    .count()
                    * 16
                    > text.len()
            }
            Cipher::Xor | Cipher::Bytes if recipe.layers().next().is_none() => report
                .ciphers
                .decrypt(&recipe.rule, b"\n\r")
                .iter()
                .any(|byte| b" etaoinshr".contains(byte)),
            _ => false,
        };
        counts = [
            counts[0] + 1,
            counts[1] + u64::from(is_unexplained),
            counts[2] + u64::from(is_piece && are_lines),
        ];
    }
    counts
}
