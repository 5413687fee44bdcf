//! A coding that is folded into lines, as `base64` and `xxd -p` write it.
//!
//! Such *blocks* are looked for in each *run*: lines that are long and have only a coding's
//! characters, and the line after them. A batch ends between runs, or inside one that is too long to
//! have blocks, and so far inside that both parts still are. So nothing depends on where it ends.

use std::ops::Range;

use super::lines::{line_at, lines_from};
use crate::base::Message;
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

/// The block that opens `run`, as a number of lines.
fn block_len(bytes: &[u8], run: &[Message]) -> usize {
    let (width, text) = (run[0].len(), |line: &Message| &bytes[line.range()]);
    let full = run
        .iter()
        .take_while(|line| {
            line.len() == width && is_full(text(line)) && !text(line).ends_with(b"=")
        })
        .count();
    let is_last = |line: &&Message| {
        (1..=width).contains(&line.len()) && text(line).iter().all(|&byte| is_coded(byte))
    };
    if full >= 2 || (full == 1 && WIDTHS.contains(&width)) {
        full + run.get(full).iter().filter(|line| is_last(line)).count()
    } else {
        0
    }
}

/// Makes one message of each block of the `lines` that `reads_as_one`, by itself and its first lines.
pub fn join(
    bytes: &[u8],
    lines: &mut Vec<Message>,
    mut reads_as_one: impl FnMut(&[u8], &[&[u8]]) -> bool,
) {
    let (mut blocks, mut first) = (Vec::<Range<usize>>::new(), 0);
    for run in lines.split_inclusive(|line| !is_full(&bytes[line.range()])) {
        let is_last_full = |line: &&Message| run.len() > 1 && is_full(&bytes[line.range()]);
        let (last_full, mut at) = (run.iter().rfind(is_last_full), 0);
        while at < run.len()
            && last_full.is_some_and(|last| (last.end - run[0].start) as usize <= LONGEST)
        {
            let block = &run[at..at + block_len(bytes, &run[at..])];
            if let [opening, .., closing] = block {
                let judged: Vec<_> =
                    block.iter().take(JUDGED_LINES).map(|line| &bytes[line.range()]).collect();
                let is_one =
                    reads_as_one(&bytes[opening.start as usize..closing.end as usize], &judged);
                blocks.extend(is_one.then_some(first + at..first + at + block.len()));
                // Its last line may open the next.
                at += block.len() - 1 - usize::from(!is_one);
            }
            at += 1;
        }
        first += run.len();
    }
    for block in &blocks {
        lines[block.start].end = lines[block.end - 1].end;
    }
    lines.dedup_by(|line, before| line.start < before.end);
}
