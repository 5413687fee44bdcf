//! A coding that is folded into lines, as `base64` and `xxd -p` write it.
//!
//! Such *blocks* are looked for in each *run*: lines that are long and have only a coding's
//! characters, and the line after them. A batch ends between runs, or inside one that is too long to
//! have blocks, and so far inside that both parts still are. So nothing depends on where it ends.

use std::ops::Range;

use crate::base::Message;
use crate::format::found::Found;
use crate::format::lines::{after_line, line_at, lines_from};
use crate::score::noise::is_coded;

/// No tool folds narrower than this.
const NARROWEST: usize = 32;
/// The usual widths. At any other, two lines must have it.
const WIDTHS: [usize; 5] = [60, 64, 72, 76, 80];
/// The most bytes of a run that has blocks.
const LONGEST: usize = 256 << 10;
/// The lines that a block is judged by. Eight lines of any width hold whole groups of Base32.
const JUDGED_LINES: usize = 8;

fn is_full(line: &[u8]) -> bool {
    let are_coded = |part: &[u8]| part.iter().fold(true, |all, &byte| all & is_coded(byte));
    // Whole vectors, of which the last overlaps the others.
    let mut parts = line.as_chunks::<NARROWEST>().0.iter();
    parts.all(|part| are_coded(part))
        && line.last_chunk::<NARROWEST>().is_some_and(|last| are_coded(last))
}

/// A place to cut `bytes`, which start at such a place: the line that starts at `from`, or a later one.
pub fn boundary(bytes: &[u8], from: usize) -> Option<usize> {
    let earlier = bytes[..from].split_inclusive(|&byte| byte == b'\n').rev();
    let run =
        earlier.take_while(|line| is_full(line.trim_ascii_end())).map(<[u8]>::len).sum::<usize>();
    if run == 0 {
        return Some(from);
    }
    let inside = line_at(bytes, from.max(from - run + LONGEST + 2), false).map(|line| line.next);
    let is_far = |end: usize| inside.filter(|&inside| end > inside + LONGEST);
    lines_from(bytes, from, false).find_map(|line| {
        if is_full(&bytes[line.text.clone()]) { is_far(line.text.end) } else { Some(line.next) }
    })
}

/// The number of lines that open `run`, are all of one width, and could be a block.
fn count_full_lines(bytes: &[u8], run: &[Message]) -> usize {
    let width = run[0].len();
    let fills_width = |line: &&Message| {
        let text = &bytes[line.range()];
        text.len() == width && is_full(text) && !text.ends_with(b"=")
    };
    let count = run.iter().take_while(fills_width).count();
    if count >= 2 || WIDTHS.contains(&width) { count } else { 0 }
}

/// Says whether a block reads better as one message than as lines. It is given the whole block, and
/// a few pieces of the block, which it compares one by one with all of them together.
type ReadsAsOne<'a> = &'a mut dyn FnMut(&[u8], &[&[u8]]) -> bool;

/// The number of lines of the block that opens `run`, whose first `full` lines have one width.
fn block_len(
    bytes: &[u8],
    run: &[Message],
    full: usize,
    reads_as_one: ReadsAsOne,
) -> Option<usize> {
    let text = |line: &Message| &bytes[line.range()];
    let block = |len: usize| &bytes[run[0].start as usize..run[len - 1].end as usize];
    let may_close = |line: &&Message| {
        (1..=run[0].len()).contains(&line.len()) && text(line).iter().all(|&byte| is_coded(byte))
    };
    // A short line after the full ones may be the end of the block, or a word such as a signature.
    // The line is judged beside those just before it, from the start of a whole group of symbols.
    let before = &run[(full - 1) / JUDGED_LINES * JUDGED_LINES..full];
    let before: Vec<u8> = before.iter().flat_map(text).copied().collect();
    let last = run.get(full).filter(may_close);
    let is_closed = last.is_some_and(|last| reads_as_one(block(full + 1), &[&before, text(last)]));
    let len = full + usize::from(is_closed);
    let judged: Vec<_> = run[..len.min(JUDGED_LINES)].iter().map(text).collect();
    (len >= 2 && reads_as_one(block(len), &judged)).then_some(len)
}

/// Makes one message of each block among the messages of `found`, which are lines.
pub fn join(bytes: &[u8], found: &mut Found, reads_as_one: ReadsAsOne) {
    let lines = &mut found.messages;
    let mut blocks = Vec::<Range<usize>>::new();
    let mut first = 0;
    for run in lines.split_inclusive(|line| !is_full(&bytes[line.range()])) {
        let is_last_full = |line: &&Message| run.len() > 1 && is_full(&bytes[line.range()]);
        let last_full = run.iter().rfind(is_last_full);
        let is_short = last_full.is_some_and(|last| (last.end - run[0].start) as usize <= LONGEST);
        let mut at = 0;
        while is_short && at < run.len() {
            let full = count_full_lines(bytes, &run[at..]);
            let len =
                (full > 0).then(|| block_len(bytes, &run[at..], full, reads_as_one)).flatten();
            blocks.extend(len.map(|len| first + at..first + at + len));
            at += len.unwrap_or(full.max(1));
        }
        first += run.len();
    }
    for block in &blocks {
        lines[block.start].end = lines[block.end - 1].end;
    }
    lines.dedup_by(|line, before| line.start < before.end);
    found.record_each(|end| after_line(bytes, end));
}
