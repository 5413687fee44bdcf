//! The sample: 32 letter pairs of a message over A to Z, scored under all shifts at once.
//!
//! Take `Wkh`, which is `The` under shift 3. With a gap on each side, its pairs are `_w wk kh h_`.
//!
//! 1. One vector turns the bytes into symbols (`_` 26, `w` 22, `k` 10, `h` 7), and a shuffle that
//!    repeats each one pairs them off. `wk` becomes the offset `(22 * 32 + 10) * 32` of its row.
//! 2. Lane `s` of that row is what `wk` costs once shift `s` is taken off. Lane 3 is the cost of
//!    `th`, which is low, and lane 0 that of `wk`. Lane 26 is what "not language" pays.
//! 3. The 32 rows are added, so lane 3 holds the cost of `_t th he e_`.
//! 4. The least lane is the best shift. If no other is [`CLOSE`] to it, and lane 26 is far enough
//!    behind, the message is settled.
//!
//! No step branches on the text, and each runs over a group of messages before the next begins.

use std::hint::black_box;

use fearless_simd::{i8x32, prelude::*, u8x16, u8x32, u16x16};

use super::backend::{Kernel, dispatch};
use super::tally::LANES;
use crate::base::{HalfBits, Message};

/// A shift this far behind the best is out of the running. At 16 bits, the pairs lose next to no
/// answer that the words find.
pub const CLOSE: HalfBits = 32;

/// After the 26 letters: the symbol for other ASCII.
const GAP: u8 = 26;
/// After the 26 shifts: the lane for "not language". The next is for spaced letters.
const NOISE_LANE: usize = 26;
/// The length of the rows that a sample reads. Any 16-bit offset fits, so none is checked.
pub const SAMPLE_ROWS: usize = (1 << 16) + LANES;
/// A sample reads all of a message up to this long, and four spans of a longer one.
pub const WHOLE_SAMPLE: usize = 32;
/// Four short spans are too thin a sample of a message longer than this.
pub const LONGEST_SAMPLED: usize = 255;

/// Messages that go through each step together. Short loops let the processor overlap several
/// messages, where one long loop would wait on each one's reduction.
const GROUP: usize = 32;
/// The bytes from just before a message that its four spans can touch.
const REACH: usize = 256 + 16;

/// What 32 pairs of a message over A to Z say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairSample {
    /// A bit for each lane within [`CLOSE`] of the best shift, but for "not language".
    pub close: u32,
    /// The best shift; of equals, the lowest.
    pub best: u8,
    /// How far the best shift is ahead of "not language", or zero.
    pub margin: HalfBits,
}

/// By a message's length, the margin that settles it, if any does. The last is for all longer than a sample,
/// which reads only their first [`LONGEST_SAMPLED`] bytes.
pub type Margins = [Option<HalfBits>; LONGEST_SAMPLED + 2];

impl PairSample {
    /// One that rules out no shift and backs none.
    pub const BLIND: Self = Self { close: u32::MAX, best: u8::MAX, margin: 0 };

    /// Whether one lane is left, with the margin that a message of `len` bytes needs.
    #[inline(always)]
    pub fn settles(self, len: usize, needed: &Margins) -> bool {
        let is_single = self.close & self.close.wrapping_sub(1) == 0;
        let needed = needed[len.min(LONGEST_SAMPLED + 1)];
        is_single & needed.is_some() & (self.margin >= needed.unwrap_or_default())
    }
}

/// A letter's place in A to Z, or [`GAP`], or one more for what may stand for a letter: a digit,
/// or a byte outside ASCII.
#[inline(always)]
pub fn latin_symbol(byte: u8) -> u8 {
    (byte | 0x20).wrapping_sub(b'a').min(GAP) + u8::from(byte.is_ascii_digit() | !byte.is_ascii())
}

/// Where the four spans of eight pairs begin. Pair `i` is byte `i` after byte `i - 1`. The spans
/// of a long message lie in the middle of its quarters, so no header or signature rules it.
const fn spans(len: usize) -> [u8; 4] {
    let (first, stride) =
        if len <= WHOLE_SAMPLE { (0, 8) } else { (1 + ((len - 1) / 4 - 8) / 2, (len - 1) / 4) };
    [first as u8, (first + stride) as u8, (first + 2 * stride) as u8, (first + 3 * stride) as u8]
}

static SPANS: [[u8; 4]; LONGEST_SAMPLED + 1] = {
    let mut all = [[0; 4]; LONGEST_SAMPLED + 1];
    let mut len = 0;
    while len <= LONGEST_SAMPLED {
        all[len] = spans(len);
        len += 1;
    }
    all
};

/// By length: which of the 16 bytes loaded for each span belong to the message.
static INSIDE: [[u8; 64]; WHOLE_SAMPLE + 2] = {
    let mut masks = [[0xFF; 64]; WHOLE_SAMPLE + 2];
    let mut i = 0;
    while i < (WHOLE_SAMPLE + 1) * 64 {
        let (len, lane) = (i / 64, i % 64);
        let after = lane / 16 * 8 + lane % 16;
        if after == 0 || after > len {
            masks[len][lane] = 0;
        }
        i += 1;
    }
    masks
};

impl Kernel {
    /// Samples each message. One that the sample settles gets its shift in `shifts`; the others
    /// are added to `open`, with their number. So are those that have a bit in `blind`, which may
    /// be short. The row of the symbols `a`, `b` starts at `(a * 32 + b) * 32`.
    pub(crate) fn sample(
        self,
        (rows, needed): (&[u8; SAMPLE_ROWS], &Margins),
        bytes: &[u8],
        (messages, blind): (&[Message], &[u32]),
        shifts: &mut [u8],
        open: &mut Vec<(u32, PairSample)>,
    ) {
        dispatch!(self, simd => sample(simd, (rows, needed), bytes, (messages, blind), shifts, open), else {
            for ((message, shift), number) in messages.iter().zip(shifts).zip(0..) {
                let is_blind = blind.get(number as usize / GROUP).is_some_and(|bits| bits >> (number % 32) & 1 != 0);
                match plain_sample(rows, &bytes[message.range()]) {
                    _ if is_blind => open.push((number, PairSample::BLIND)),
                    sample if sample.settles(message.range().len(), needed) => *shift = sample.best,
                    sample => open.push((number, sample)),
                }
            }
        })
    }
}

fn plain_sample(rows: &[u8; SAMPLE_ROWS], text: &[u8]) -> PairSample {
    let symbol = |i: usize| usize::from(text.get(i).map_or(GAP, |&byte| latin_symbol(byte)));
    let mut totals = [0u8; LANES];
    for span in spans(text.len().min(LONGEST_SAMPLED)).map(usize::from) {
        for i in span..span + 8 {
            let row = &rows[(symbol(i.wrapping_sub(1)) * 32 + symbol(i)) * LANES..];
            totals
                .iter_mut()
                .zip(row)
                .for_each(|(total, &cost)| *total = total.saturating_add(cost));
        }
    }
    let best = totals[..NOISE_LANE].iter().fold(u8::MAX, |best, &total| best.min(total));
    let is_close =
        |&lane: &usize| lane != NOISE_LANE && totals[lane] <= best.saturating_add(CLOSE - 1);
    PairSample {
        close: (0..LANES).filter(is_close).map(|lane| 1 << lane).sum(),
        best: totals.iter().position(|&total| total == best).unwrap_or(0) as u8,
        margin: totals[NOISE_LANE].saturating_sub(best),
    }
}

/// What passes between the steps of a group, with no vector across two cache lines.
#[repr(C, align(64))]
struct Work {
    offsets: [[u16; 32]; GROUP],
    totals: [[u8; LANES]; GROUP],
    least: [u8; GROUP],
}

#[inline(always)]
fn sample<S: Simd>(
    simd: S,
    (rows, needed): (&[u8; SAMPLE_ROWS], &Margins),
    bytes: &[u8],
    (messages, blind): (&[Message], &[u32]),
    shifts: &mut [u8],
    open: &mut Vec<(u32, PairSample)>,
) {
    let not_shifts = u8x32::from_fn(simd, |lane| if lane < NOISE_LANE { 0 } else { 0xFF });
    let mut work =
        Work { offsets: [[0; 32]; GROUP], totals: [[0; LANES]; GROUP], least: [0; GROUP] };
    let Work { offsets, totals, least } = &mut work;
    let mut padded = [0; REACH];
    for ((group, shifts), first) in
        messages.chunks(GROUP).zip(shifts.chunks_mut(GROUP)).zip((0..).step_by(GROUP))
    {
        // Messages at the edge of the batch come second: their copy would make the first loop keep
        // its vectors in memory.
        let mut at_edge = false;
        for (message, offsets) in group.iter().zip(&mut *offsets) {
            match surroundings(bytes, message) {
                Some(around) => row_offsets(simd, around, sampled_len(message), offsets),
                None => at_edge = true,
            }
        }
        if at_edge {
            for (message, offsets) in group.iter().zip(&mut *offsets) {
                let len = sampled_len(message);
                padded[1..=len].copy_from_slice(&bytes[message.start as usize..][..len]);
                row_offsets(simd, &padded, len, offsets);
            }
        }
        // Without this the offsets are extracted from registers, at twice the cost of a load.
        for (offsets, totals) in black_box(&*offsets)[..group.len()].iter().zip(&mut *totals) {
            let mut sums = [u8x32::splat(simd, 0); 2];
            for two in offsets.as_chunks::<2>().0 {
                for (sum, &offset) in sums.iter_mut().zip(two) {
                    let row = &rows[usize::from(offset)..][..LANES];
                    *sum = sum.saturating_add(u8x32::from_slice(simd, row));
                }
            }
            sums[0].saturating_add(sums[1]).store_slice(totals);
        }
        for (totals, least) in totals[..group.len()].iter().zip(&mut *least) {
            *least = (u8x32::from_slice(simd, totals) | not_shifts).reduce_min();
        }
        // A branch on each message would often be mispredicted, so the open ones are noted as bits.
        let mut unsettled = 0u32;
        let summaries = totals.iter().zip(&*least).zip(group).zip(shifts);
        for (((totals, &least), message), shift) in summaries {
            let sample = summarise(simd, totals, least);
            *shift = sample.close.trailing_zeros() as u8;
            let len = (message.end - message.start) as usize;
            unsettled = unsettled << 1 | u32::from(!sample.settles(len, needed));
        }
        let blind = blind.get(first as usize / GROUP).copied().unwrap_or(0);
        unsettled = unsettled.reverse_bits() >> (GROUP - group.len()) | blind;
        while unsettled != 0 {
            let i = unsettled.trailing_zeros() as usize;
            let sample = summarise(simd, &totals[i], least[i]);
            open.push((
                first + i as u32,
                if blind >> i & 1 == 0 { sample } else { PairSample::BLIND },
            ));
            unsettled &= unsettled - 1;
        }
    }
}

#[inline(always)]
fn sampled_len(message: &Message) -> usize {
    ((message.end - message.start) as usize).min(LONGEST_SAMPLED)
}

/// The bytes from just before `message` on, if the batch has enough of them.
#[inline(always)]
fn surroundings<'a>(bytes: &'a [u8], message: &Message) -> Option<&'a [u8; REACH]> {
    let before = message.start.wrapping_sub(1) as usize;
    bytes.get(before..before.checked_add(REACH)?)?.first_chunk()
}

/// The sample with these `totals`, of which the best shift has `least`.
#[inline(always)]
fn summarise<S: Simd>(simd: S, totals: &[u8; LANES], least: u8) -> PairSample {
    let (all, best) = (u8x32::from_slice(simd, totals), u8x32::splat(simd, least));
    PairSample {
        close: all.simd_le(best.saturating_add(CLOSE - 1)).to_bitmask() as u32 & !(1 << NOISE_LANE),
        best: all.simd_eq(best).to_bitmask().trailing_zeros() as u8,
        margin: totals[NOISE_LANE].saturating_sub(least),
    }
}

/// Works out where the rows of a message's 32 pairs start. `around` begins one byte before it.
#[inline(always)]
fn row_offsets<S: Simd>(simd: S, around: &[u8; REACH], len: usize, offsets: &mut [u16; 32]) {
    let overlapping = u8x32::from_fn(simd, |lane| (lane % 16).div_ceil(2) as u8);
    let (spans, inside) = (SPANS[len], &INSIDE[len.min(WHOLE_SAMPLE + 1)]);
    for half in 0..2 {
        let low = u8x16::from_slice(simd, &around[usize::from(spans[2 * half])..][..16]);
        let high = u8x16::from_slice(simd, &around[usize::from(spans[2 * half + 1])..][..16]);
        let text = low.combine(high) & u8x32::from_slice(simd, &inside[32 * half..][..32]);
        // Adding 0x46 moves the digits to the top of the signed range.
        let digit = (text + 0x46).bitcast::<i8x32<S>>().simd_gt(0x75).to_vector();
        let foreign = digit | text.bitcast::<i8x32<S>>();
        let symbols =
            ((text | 0x20) - b'a').min(GAP) - foreign.simd_lt(0).to_vector().bitcast::<u8x32<S>>();
        let pairs: u16x16<S> = symbols.swizzle_dyn_within_blocks(overlapping).bitcast();
        ((pairs << 10) | (pairs >> 8 << 5)).store_slice(&mut offsets[16 * half..][..16]);
    }
}
