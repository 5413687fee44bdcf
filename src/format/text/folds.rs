//! Joining the lines of a coding that was folded to a fixed width, as `base64` and `xxd -p` fold
//! it.
//!
//! - A *coded line* is long, and has only the characters of a coding.
//! - A *run* is a series of coded lines, along with the line after them.
//! - A *fold* is some lines of a run that are one message: lines of one width, and maybe a shorter
//!   last line.
//!
//! A very long run is not searched for folds. A batch ends between runs, or so far inside a very
//! long run that both parts are still too long. So the messages do not depend on where batches end.

use std::ops::Range;

use crate::base::Message;
use crate::format::found::Found;
use crate::format::lines::{after_line, line_at, lines_from};
use crate::score::noise::is_coded;

/// No tool folds narrower than this.
const NARROWEST: usize = 32;
/// The widths that tools usually fold to. A fold of another width needs two lines of that width.
const USUAL_WIDTHS: [usize; 5] = [60, 64, 72, 76, 80];
/// The most bytes of a run that is searched for folds.
const LONGEST_RUN: usize = 256 << 10;
/// How many lines a fold is judged by. Eight lines of any width hold whole groups of Base32.
const JUDGED_LINES: usize = 8;

fn is_coded_line(line: &[u8]) -> bool {
    let are_coded = |part: &[u8]| part.iter().fold(true, |all, &byte| all & is_coded(byte));
    // The line is checked in whole vectors, the last of which may overlap the one before.
    let mut parts = line.as_chunks::<NARROWEST>().0.iter();
    parts.all(|part| are_coded(part))
        && line.last_chunk::<NARROWEST>().is_some_and(|last| are_coded(last))
}

/// A place to cut `bytes` that splits no fold: the line that starts at `from`, or a later line.
/// `bytes` themselves start at such a place.
pub fn boundary(bytes: &[u8], from: usize) -> Option<usize> {
    let earlier = bytes[..from].split_inclusive(|&byte| byte == b'\n').rev();
    let run_so_far: usize =
        earlier.take_while(|line| is_coded_line(line.trim_ascii_end())).map(<[u8]>::len).sum();
    if run_so_far == 0 {
        return Some(from);
    }
    // A cut here leaves too long a part behind it, even without the two bytes of a last CRLF.
    let run_start = from - run_so_far;
    let inner_cut =
        line_at(bytes, from.max(run_start + LONGEST_RUN + 2), false).map(|line| line.next);
    lines_from(bytes, from, false).find_map(|line| {
        if is_coded_line(&bytes[line.text.clone()]) {
            inner_cut.filter(|&cut| line.text.end > cut + LONGEST_RUN)
        } else {
            Some(line.next)
        }
    })
}

/// The number of lines that open `run`, are all of one width, and could start a fold.
fn count_full_lines(bytes: &[u8], run: &[Message]) -> usize {
    let width = run[0].len();
    let fills_width = |line: &&Message| {
        let text = &bytes[line.range()];
        text.len() == width && is_coded_line(text) && !text.ends_with(b"=")
    };
    let count = run.iter().take_while(fills_width).count();
    if count >= 2 || USUAL_WIDTHS.contains(&width) { count } else { 0 }
}

/// Says whether a fold reads better as one message than as lines. The arguments are the whole fold
/// and a few samples of it. The samples are judged one by one, and again when joined.
type ReadsAsOne<'a> = &'a mut dyn FnMut(&[u8], &[&[u8]]) -> bool;

/// The number of lines in the fold that opens `run`, if a fold does. The first `full` lines of the
/// run have one width.
fn fold_len(bytes: &[u8], run: &[Message], full: usize, reads_as_one: ReadsAsOne) -> Option<usize> {
    let text = |line: &Message| &bytes[line.range()];
    let fold = |len: usize| &bytes[run[0].start as usize..run[len - 1].end as usize];
    let may_close = |line: &&Message| {
        (1..=run[0].len()).contains(&line.len()) && text(line).iter().all(|&byte| is_coded(byte))
    };
    // A short line after the full ones may be the end of the fold, or a word such as a signature.
    // The line is judged beside those just before it, from the start of a whole group of symbols.
    let before = &run[(full - 1) / JUDGED_LINES * JUDGED_LINES..full];
    let before: Vec<u8> = before.iter().flat_map(text).copied().collect();
    let last = run.get(full).filter(may_close);
    let is_closed = last.is_some_and(|last| reads_as_one(fold(full + 1), &[&before, text(last)]));
    let len = full + usize::from(is_closed);
    let judged: Vec<_> = run[..len.min(JUDGED_LINES)].iter().map(text).collect();
    (len >= 2 && reads_as_one(fold(len), &judged)).then_some(len)
}

/// Makes one message of each fold among the messages of `found`, which are lines.
pub fn join(bytes: &[u8], found: &mut Found, reads_as_one: ReadsAsOne) {
    let lines = &mut found.messages;
    let mut folds = Vec::<Range<usize>>::new();
    let mut first = 0;
    for run in lines.split_inclusive(|line| !is_coded_line(&bytes[line.range()])) {
        let is_coded_in_run =
            |line: &&Message| run.len() > 1 && is_coded_line(&bytes[line.range()]);
        let last_coded = run.iter().rfind(is_coded_in_run);
        let is_searched =
            last_coded.is_some_and(|last| (last.end - run[0].start) as usize <= LONGEST_RUN);
        let mut at = 0;
        while is_searched && at < run.len() {
            let full = count_full_lines(bytes, &run[at..]);
            let len = (full > 0).then(|| fold_len(bytes, &run[at..], full, reads_as_one)).flatten();
            folds.extend(len.map(|len| first + at..first + at + len));
            at += len.unwrap_or(full.max(1));
        }
        first += run.len();
    }
    // The first line of each fold grows to cover the fold, and the lines that it covers are
    // dropped.
    for fold in &folds {
        lines[fold.start].end = lines[fold.end - 1].end;
    }
    lines.dedup_by(|line, before| line.start < before.end);
    found.record_each(|end| after_line(bytes, end));
}
