//! Joining the lines of a message that was folded to a fixed width, as `base64`, `xxd` and the
//! writers of classical ciphertext fold it.
//!
//! - A *foldable line* is a row of a dump, or is long and has only letters of one case, only the
//!   characters of a coding, or only a list of numbers.
//! - A *run* is a series of foldable lines, along with the line after them.
//! - A *fold* is some lines of a run that are one message: lines of one width, and maybe a shorter
//!   last line. Lines in groups of five may differ a little in width. All the rows of a dump are one
//!   fold.
//!
//! A very long run is not searched for folds. A batch ends between runs, or so far inside a very
//! long run that both parts are still too long. So the messages do not depend on where batches end.

use std::ops::Range;

use crate::base::{Message, text::has_any, text::is_digit, text::is_from, text::is_one_of};
use crate::format::found::Found;
use crate::format::lines::{after_line, line_at, lines_from};
use crate::recipe::{Layer, is_block_line, is_dump, is_dump_row};
use crate::score::noise::is_coded;
use crate::solve::Solver;

/// No tool folds narrower than this.
const NARROWEST: usize = 32;
/// No line of letters is folded narrower than four groups of five.
const NARROWEST_LETTERS: usize = 23;
/// The widths that tools usually fold to. A fold of another width needs two lines of that width.
const USUAL_WIDTHS: [usize; 5] = [60, 64, 72, 76, 80];
/// The widths of the lists that `od -An` and `xxd -i` write, which count as [`USUAL_WIDTHS`] do.
const USUAL_LIST_WIDTHS: [usize; 7] = [34, 36, 40, 48, 56, 64, 73];
/// The width of 16 bytes in hex with spaces between them, as hex editors copy them.
const HEX_ROW_WIDTH: usize = 47;
/// How much the widths of lines in groups of five may differ, which is two groups. A page in a
/// proportional font has such lines.
const WIDTH_SLACK: usize = 12;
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

/// Whether `byte` may be part of a list of numbers.
fn is_in_list(byte: u8) -> bool {
    is_digit(byte) | ((byte | 0x20).wrapping_sub(b'a') < 6) | is_one_of(byte, b" ,x")
}

/// Whether `line` is a list of numbers as a tool writes one: long and indented, or a row of 16 bytes.
#[inline]
fn is_list_line(line: &[u8]) -> bool {
    let Some(opening) = line.first_chunk::<NARROWEST>() else { return false };
    let is_hex_row = (line.len() == HEX_ROW_WIDTH) & (opening[2] == b' ');
    ((opening[0] == b' ') | is_hex_row) && !has_any(line, |byte| !is_in_list(byte))
}

/// Whether `line` is letters in groups of five, of which even the last is whole.
fn is_in_whole_fives(line: &[u8]) -> bool {
    is_block_line(line) && line.split(|&byte| byte == b' ').all(|group| group.len() == 5)
}

/// Whether `byte` is a capital, or one of the marks that stand between words in capitals.
fn is_among_capitals(byte: u8) -> bool {
    b" .,'".iter().fold(is_from(b'A', byte), |found, &mark| found | (byte == mark))
}

/// Whether `line` is long, and is either words in capitals or small letters in groups of five.
/// Small letters with no spaces count as a coded line.
#[inline]
fn is_letter_line(line: &[u8]) -> bool {
    let Some(opening) = line.first_chunk::<NARROWEST_LETTERS>() else { return false };
    let opens_in_capitals =
        opening[..16].iter().fold(true, |all, &byte| all & is_among_capitals(byte));
    let opens_in_fives = (opening[5] == b' ') & (opening[11] == b' ') & (opening[17] == b' ');
    let is_in_capitals = || {
        let capitals = line.iter().filter(|byte| byte.is_ascii_uppercase()).count();
        3 * capitals > 2 * line.len() && !line.iter().any(u8::is_ascii_lowercase)
    };
    (opens_in_capitals && is_in_capitals()) || (opens_in_fives && is_block_line(line))
}

#[inline]
fn is_foldable(line: &[u8]) -> bool {
    is_coded_line(line) || is_letter_line(line) || is_list_line(line) || is_dump_row(line)
}

/// A place to cut `bytes` that splits no fold: the line that starts at `from`, or a later line.
/// `bytes` themselves start at such a place.
pub fn boundary(bytes: &[u8], from: usize) -> Option<usize> {
    let earlier = bytes[..from].split_inclusive(|&byte| byte == b'\n').rev();
    let is_in_run =
        |line: &&[u8]| is_foldable(line_at(line, 0, true).map_or(line, |found| &line[found.text]));
    let run_so_far: usize = earlier.take_while(is_in_run).map(<[u8]>::len).sum();
    if run_so_far == 0 {
        return Some(from);
    }
    // A cut here leaves too long a part behind it, even without the two bytes of a last CRLF.
    let run_start = from - run_so_far;
    let inner_cut =
        line_at(bytes, from.max(run_start + LONGEST_RUN + 2), false).map(|line| line.next);
    lines_from(bytes, from, false).find_map(|line| {
        if is_foldable(&bytes[line.text.clone()]) {
            inner_cut.filter(|&cut| line.text.end > cut + LONGEST_RUN)
        } else {
            Some(line.next)
        }
    })
}

/// Some lines in a row, the first of which may open a fold.
#[derive(Clone, Copy)]
struct Run<'a> {
    bytes: &'a [u8],
    lines: &'a [Message],
}

/// How many lines at the start of a run have been looked at, and whether they are one message.
enum Opening {
    Fold(usize),
    Apart(usize),
}

impl<'a> Run<'a> {
    fn line(self, number: usize) -> Option<&'a [u8]> {
        self.lines.get(number).map(|line| &self.bytes[line.range()])
    }

    fn texts(self) -> impl Iterator<Item = &'a [u8]> {
        self.lines.iter().map(|line| &self.bytes[line.range()])
    }

    /// The first `count` lines, with the line ends between them.
    fn joined(self, count: usize) -> &'a [u8] {
        &self.bytes[self.lines[0].start as usize..self.lines[count - 1].end as usize]
    }

    /// Looks for a dump. Its rows are one message even if they hide no text, since no row can be
    /// decoded without the others. Each dump but the first of the run starts at offset zero.
    fn dump(self) -> Opening {
        let is_at_zero = |row: &[u8]| {
            row.iter().take_while(|byte| byte.is_ascii_hexdigit()).all(|&digit| digit == b'0')
        };
        let goes_on = |row: &&[u8]| *row == b"*" || (is_dump_row(row) && !is_at_zero(row));
        let count = 1 + self.texts().skip(1).take_while(goes_on).count();
        let is_fold = count >= 2 && is_dump(self.joined(count));
        if is_fold { Opening::Fold(count) } else { Opening::Apart(count) }
    }

    /// Looks for a folded ciphertext of letters, whose first line is `first`.
    fn letters(self, first: &[u8], solver: &mut Solver) -> Opening {
        let has_first_case = |line: &[u8]| {
            line.iter().any(u8::is_ascii_lowercase) == first.iter().any(u8::is_ascii_lowercase)
        };
        let slack = if is_in_whole_fives(first) { WIDTH_SLACK } else { 0 };
        let may_belong = |line: &[u8]| {
            (1..=first.len() + slack).contains(&line.len())
                && has_first_case(line)
                && line.iter().any(u8::is_ascii_alphabetic)
        };
        let has_full_width = |line: &[u8]| {
            line.len() == first.len()
                || (line.len() + slack >= first.len() && is_in_whole_fives(line))
        };
        let is_full = |line: &&[u8]| may_belong(line) && has_full_width(line);
        let full = self.texts().take_while(is_full).count().max(1);
        // Any sentence in capitals may have a shorter one after it.
        let is_regular = full >= 2 || is_block_line(first);
        let with_last = self.line(full).is_some_and(may_belong).then_some(full + 1);
        let mut counts =
            with_last.into_iter().chain([full]).filter(|&count| count >= 2 && is_regular);
        counts
            .find(|&count| solver.is_one_ciphertext(self.joined(count)))
            .map_or(Opening::Apart(full), Opening::Fold)
    }

    /// Looks for a folded coding, whose bytes are all `in_coding`. Tools fold that coding to the
    /// `usual_widths`.
    fn coding(
        self,
        in_coding: impl Fn(u8) -> bool,
        usual_widths: &[usize],
        solver: &mut Solver,
    ) -> Opening {
        let width = self.lines[0].len();
        let is_of_coding = |line: &[u8]| !has_any(line, |byte| !in_coding(byte));
        let is_full =
            |line: &&[u8]| line.len() == width && is_of_coding(line) && !line.ends_with(b"=");
        let full = self.texts().take_while(is_full).count();
        if full == 0 || (full == 1 && !usual_widths.contains(&width)) {
            return Opening::Apart(1);
        }
        let may_close = |line: &&[u8]| (1..=width).contains(&line.len()) && is_of_coding(line);
        let last = self.line(full).filter(may_close);
        // No sample of a compressed stream can be read, but a whole stream is no matter of chance.
        let holds_stream = |&count: &usize| {
            count >= 2 && Layer::CODINGS.iter().any(|layer| layer.holds_stream(self.joined(count)))
        };
        if let Some(count) = last.map(|_| full + 1).into_iter().chain([full]).find(holds_stream) {
            return Opening::Fold(count);
        }
        // A short line after the full ones may be the end of the fold, or a word such as a
        // signature. The line is judged beside those just before it, from the start of a whole
        // group of symbols.
        let before = self.texts().take(full).skip((full - 1) / JUDGED_LINES * JUDGED_LINES);
        let before: Vec<u8> = before.flatten().copied().collect();
        // An indented number after the rows of a list is no signature.
        let is_closed = last.is_some_and(|last| {
            last[0] == b' ' || solver.reads_as_one(self.joined(full + 1), &[&before, last])
        });
        let count = full + usize::from(is_closed);
        let judged: Vec<_> = self.texts().take(count.min(JUDGED_LINES)).collect();
        let is_fold = count >= 2 && solver.reads_as_one(self.joined(count), &judged);
        if is_fold { Opening::Fold(count) } else { Opening::Apart(full) }
    }

    /// Looks for the kind of fold that the first line suggests.
    fn opening(self, solver: &mut Solver) -> Opening {
        let first = self.line(0).unwrap_or_default();
        // A line of Base32 may have no digits, but two lines seldom do.
        let lacks_digits = || !self.texts().take(2).flatten().any(u8::is_ascii_digit);
        if !is_foldable(first) {
            Opening::Apart(1)
        } else if is_dump_row(first) {
            self.dump()
        } else if is_list_line(first) {
            self.coding(is_in_list, &USUAL_LIST_WIDTHS, solver)
        } else if !is_coded_line(first) || (is_block_line(first) && lacks_digits()) {
            self.letters(first, solver)
        } else {
            self.coding(is_coded, &USUAL_WIDTHS, solver)
        }
    }
}

/// Makes one message of each fold among the messages of `found`, which are lines. The `solver` says
/// whether lines read better as one message.
pub fn join(bytes: &[u8], found: &mut Found, solver: &mut Solver) {
    let lines = &mut found.messages;
    let mut folds = Vec::<Range<usize>>::new();
    let mut first = 0;
    for run in lines.split_inclusive(|line| !is_foldable(&bytes[line.range()])) {
        let is_in_run = |line: &&Message| run.len() > 1 && is_foldable(&bytes[line.range()]);
        let last = run.iter().rfind(is_in_run);
        let is_searched =
            last.is_some_and(|last| (last.end - run[0].start) as usize <= LONGEST_RUN);
        let mut at = 0;
        while is_searched && at < run.len() {
            at += match (Run { bytes, lines: &run[at..] }).opening(solver) {
                Opening::Apart(count) => count,
                Opening::Fold(count) => {
                    folds.push(first + at..first + at + count);
                    count
                }
            };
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
