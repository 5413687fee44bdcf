//! The sample: 32 letter pairs of a message over A to Z, scored under all shifts at once.
//!
//! Take `Wkh`, which is `The` under shift 3. With a gap on each side, its pairs are `_w wk kh h_`.
//!
//! 1. One vector turns the bytes into symbols (`_` 26, `w` 22, `k` 10, `h` 7), and a shuffle that
//!    repeats each symbol pairs them off. `wk` becomes the offset `(22 * 32 + 10) * 32` of its row.
//! 2. Lane `s` of that row is what `wk` costs once shift `s` is taken off. Lane 3 is the cost of
//!    `th`, which is low, and lane 0 that of `wk`. Lane 26 is what "not language" pays.
//! 3. The 32 rows are added, so lane 3 holds the cost of `_t th he e_`.
//! 4. The least lane is the best shift. If no other lane is [`CLOSE`] to the best, and lane 26 is
//!    far enough behind, the message is settled.
//!
//! No step branches on the text, and each step runs over a group of messages before the next
//! begins.

use std::hint::black_box;

use fearless_simd::{i8x32, prelude::*, u8x16, u8x32, u16x16};

use super::backend::{Kernel, dispatch};
use super::tally::LANES;
use crate::base::{HalfBits, Message};

/// A shift this far behind the best is out of the running. At 16 bits, the pairs lose next to no
/// answer that the words find.
pub const CLOSE: HalfBits = 32;

/// The symbol for ASCII that is neither a letter nor a digit. Symbols 0 to 25 are the letters.
const GAP: u8 = 26;
/// The lane for "not language". Lanes 0 to 25 are the shifts, and lane 27 is for spaced letters
/// such as `M E E T`.
const NOISE_LANE: usize = 26;
/// The length of the table of rows that a sample reads. A row fits at any 16-bit offset, so the
/// compiler drops the bounds checks.
pub const SAMPLE_ROWS: usize = (1 << 16) + LANES;
/// A sample reads all of a message up to this long, and four spans of a longer message.
pub const WHOLE_SAMPLE: usize = 32;
/// Four short spans are too thin a sample of a message longer than this.
pub const LONGEST_SAMPLED: usize = 255;

/// The number of messages that go through each step together. Short loops let the processor overlap
/// several messages, where one long loop would wait on each message's reduction.
const GROUP: usize = 32;
/// The number of bytes that loading four spans can touch, counted from the byte before the message.
const REACH: usize = 256 + 16;

/// What 32 pairs of a message over A to Z say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairSample {
    /// One bit for each lane that is less than [`CLOSE`] behind the best shift. The bit for "not
    /// language" is never set.
    pub close: u32,
    /// The best shift. Among equally good shifts, this is the lowest.
    pub best: u8,
    /// How far the best shift is ahead of "not language", or zero.
    pub margin: HalfBits,
    /// How far shift 0 is behind the best shift.
    pub plain_gap: HalfBits,
}

/// For each length of a message: the margin that settles the message, or `None` if no margin does.
/// The last entry is for all messages of more than [`LONGEST_SAMPLED`] bytes, whose sample is drawn
/// from only that many of their first bytes.
pub type Margins = [Option<HalfBits>; LONGEST_SAMPLED + 2];

impl PairSample {
    /// This sample, changed so that it rules out no shift and backs none.
    #[inline(always)]
    fn blinded(self) -> Self {
        Self { close: u32::MAX, best: u8::MAX, margin: 0, ..self }
    }

    /// Whether the sample is one that was not to be trusted, and so backs no shift.
    #[inline(always)]
    pub fn is_blind(self) -> bool {
        self.best == u8::MAX
    }

    /// Whether only the best shift is left in the running, and has the margin that a message of
    /// `len` bytes needs.
    #[inline(always)]
    pub fn settles(self, len: usize, needed: &Margins) -> bool {
        let is_single = self.close & self.close.wrapping_sub(1) == 0;
        let needed = needed[len.min(LONGEST_SAMPLED + 1)];
        is_single & needed.is_some() & (self.margin >= needed.unwrap_or_default())
    }
}

/// The symbol of `byte`. A letter has its place in A to Z. A digit or a byte outside ASCII may
/// stand for a letter, and has `GAP + 1`. Any other byte has [`GAP`].
#[inline(always)]
pub fn latin_symbol(byte: u8) -> u8 {
    (byte | 0x20).wrapping_sub(b'a').min(GAP) + u8::from(byte.is_ascii_digit() | !byte.is_ascii())
}

/// Where the four spans of eight pairs begin. Pair `i` is byte `i` after byte `i - 1`. The spans
/// of a long message lie in the middle of its quarters, so that no header or signature rules the
/// sample.
const fn spans(len: usize) -> [u8; 4] {
    let stride = if len <= WHOLE_SAMPLE { 8 } else { (len - 1) / 4 };
    let first = if len <= WHOLE_SAMPLE { 0 } else { 1 + (stride - 8) / 2 };
    [first as u8, (first + stride) as u8, (first + 2 * stride) as u8, (first + 3 * stride) as u8]
}

/// The result of [`spans`] for each length.
static SPANS: [[u8; 4]; LONGEST_SAMPLED + 1] = {
    let mut all = [[0; 4]; LONGEST_SAMPLED + 1];
    let mut len = 0;
    while len <= LONGEST_SAMPLED {
        all[len] = spans(len);
        len += 1;
    }
    all
};

/// For each length of a message: a mask over the four loads of 16 bytes, one for each span, that
/// keeps only the message's bytes. The last mask keeps all, and is for every longer message.
static INSIDE: [[u8; 64]; WHOLE_SAMPLE + 2] = {
    let mut masks = [[0xFF; 64]; WHOLE_SAMPLE + 2];
    let mut i = 0;
    while i < (WHOLE_SAMPLE + 1) * 64 {
        let len = i / 64;
        let lane = i % 64;
        // Offset 0 is the byte before the message.
        let offset = lane / 16 * 8 + lane % 16;
        if offset == 0 || offset > len {
            masks[len][lane] = 0;
        }
        i += 1;
    }
    masks
};

/// The messages to be sampled.
#[derive(Clone, Copy)]
pub struct SampledBatch<'a> {
    pub bytes: &'a [u8],
    pub messages: &'a [Message],
    /// One bit for each message, which is set if the message's sample is not to be trusted.
    /// Messages past the end of this slice are trusted.
    pub blind: &'a [u32],
}

impl Kernel {
    /// Samples each of `messages`, which lie in `bytes`.
    ///
    /// A message whose sample has the margin `needed` to settle it gets its shift in `shifts`. Any
    /// other message is appended to `open` as its number and its sample, and its place in `shifts`
    /// means nothing. A message whose bit in `blind` is set goes to `open` with a
    /// sample that backs no shift; `blind` may have fewer bits than there are messages.
    ///
    /// In `rows`, the row for symbol `b` after symbol `a` starts at `(a * 32 + b) * 32`.
    pub(crate) fn sample(
        self,
        rows: &[u8; SAMPLE_ROWS],
        needed: &Margins,
        batch: SampledBatch,
        shifts: &mut [u8],
        open: &mut Vec<(u32, PairSample)>,
    ) {
        dispatch!(
            self, simd => sample_batch(simd, rows, needed, batch, shifts, open),
            else plain_sample_batch(rows, needed, batch, shifts, open)
        )
    }
}

/// The plain version of [`sample_batch`].
fn plain_sample_batch(
    rows: &[u8; SAMPLE_ROWS],
    needed: &Margins,
    batch: SampledBatch,
    shifts: &mut [u8],
    open: &mut Vec<(u32, PairSample)>,
) {
    let SampledBatch { bytes, messages, blind } = batch;
    for ((message, shift), number) in messages.iter().zip(shifts).zip(0..) {
        let is_blind =
            blind.get(number as usize / GROUP).is_some_and(|bits| bits >> (number % 32) & 1 != 0);
        match plain_sample(rows, &bytes[message.range()]) {
            sample if is_blind => open.push((number, sample.blinded())),
            sample if sample.settles(message.range().len(), needed) => *shift = sample.best,
            sample => open.push((number, sample)),
        }
    }
}

/// The sample of one `text`, a pair and a lane at a time.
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
        plain_gap: totals[0] - best,
    }
}

/// What one step hands to the next, for each message of a group. The alignment keeps every vector
/// within one cache line.
#[repr(C, align(64))]
struct Scratch {
    /// Where the rows of the message's 32 pairs start.
    offsets: [[u16; 32]; GROUP],
    /// The sum of the message's rows.
    totals: [[u8; LANES]; GROUP],
    /// The total of the message's best shift.
    least: [u8; GROUP],
}

/// The vector version of [`Kernel::sample`].
#[inline(always)]
fn sample_batch<S: Simd>(
    simd: S,
    rows: &[u8; SAMPLE_ROWS],
    needed: &Margins,
    batch: SampledBatch,
    shifts: &mut [u8],
    open: &mut Vec<(u32, PairSample)>,
) {
    let SampledBatch { bytes, messages, blind } = batch;
    let not_shifts = u8x32::from_fn(simd, |lane| if lane < NOISE_LANE { 0 } else { 0xFF });
    let mut scratch =
        Scratch { offsets: [[0; 32]; GROUP], totals: [[0; LANES]; GROUP], least: [0; GROUP] };
    let Scratch { offsets, totals, least } = &mut scratch;
    let mut padded = [0; REACH];
    for ((group, shifts), first) in
        messages.chunks(GROUP).zip(shifts.chunks_mut(GROUP)).zip((0..).step_by(GROUP))
    {
        group_offsets(simd, bytes, group, &mut padded, offsets);
        // Without `black_box` the offsets are extracted from registers, at twice the cost of a
        // load.
        for (offsets, totals) in black_box(&*offsets)[..group.len()].iter().zip(&mut *totals) {
            add_rows(simd, rows, offsets).store_slice(totals);
        }
        for (totals, least) in totals[..group.len()].iter().zip(&mut *least) {
            *least = (u8x32::from_slice(simd, totals) | not_shifts).reduce_min();
        }
        // A branch on each message would often be mispredicted, so the open ones are noted as bits.
        let mut unsettled = 0u32;
        let summaries = totals.iter().zip(&*least).zip(group).zip(shifts);
        for (((totals, &least), message), shift) in summaries {
            let sample = summarise(simd, totals, least);
            // In a sample that settles its message, the only close lane is the best shift.
            *shift = sample.close.trailing_zeros() as u8;
            let len = (message.end - message.start) as usize;
            unsettled = unsettled << 1 | u32::from(!sample.settles(len, needed));
        }
        let blind = blind.get(first as usize / GROUP).copied().unwrap_or(0);
        // The bits were shifted in from below, which left the first message with the highest.
        unsettled = unsettled.reverse_bits() >> (GROUP - group.len()) | blind;
        while unsettled != 0 {
            let i = unsettled.trailing_zeros() as usize;
            let sample = summarise(simd, &totals[i], least[i]);
            let is_blind = blind >> i & 1 != 0;
            open.push((first + i as u32, if is_blind { sample.blinded() } else { sample }));
            unsettled &= unsettled - 1;
        }
    }
}

/// Works out the row offsets for each message of `group`. `padded` is room for a copy of a message.
#[inline(always)]
fn group_offsets<S: Simd>(
    simd: S,
    bytes: &[u8],
    group: &[Message],
    padded: &mut [u8; REACH],
    offsets: &mut [[u16; 32]; GROUP],
) {
    let mut at_edge = false;
    for (message, offsets) in group.iter().zip(&mut *offsets) {
        match surroundings(bytes, message) {
            Some(around) => row_offsets(simd, around, sampled_len(message), offsets),
            None => at_edge = true,
        }
    }
    // A group with a message at the edge of the batch is done again, from copies. A call to copy in
    // the first loop would make that loop keep its vectors in memory.
    if at_edge {
        for (message, offsets) in group.iter().zip(&mut *offsets) {
            let len = sampled_len(message);
            padded[1..=len].copy_from_slice(&bytes[message.start as usize..][..len]);
            row_offsets(simd, padded, len, offsets);
        }
    }
}

/// The saturating sum of the rows at `offsets`.
#[inline(always)]
fn add_rows<S: Simd>(simd: S, rows: &[u8; SAMPLE_ROWS], offsets: &[u16; 32]) -> u8x32<S> {
    // With two sums, an addition need not wait for the one just before it.
    let mut sums = [u8x32::splat(simd, 0); 2];
    for two in offsets.as_chunks::<2>().0 {
        for (sum, &offset) in sums.iter_mut().zip(two) {
            let row = &rows[usize::from(offset)..][..LANES];
            *sum = sum.saturating_add(u8x32::from_slice(simd, row));
        }
    }
    sums[0].saturating_add(sums[1])
}

#[inline(always)]
fn sampled_len(message: &Message) -> usize {
    ((message.end - message.start) as usize).min(LONGEST_SAMPLED)
}

/// The [`REACH`] bytes that start one byte before `message`, if the batch has them all.
#[inline(always)]
fn surroundings<'a>(bytes: &'a [u8], message: &Message) -> Option<&'a [u8; REACH]> {
    let before = message.start.wrapping_sub(1) as usize;
    bytes.get(before..before.checked_add(REACH)?)?.first_chunk()
}

/// Makes a sample of a message's `totals`. `least` is the total of the best shift.
#[inline(always)]
fn summarise<S: Simd>(simd: S, totals: &[u8; LANES], least: u8) -> PairSample {
    let all = u8x32::from_slice(simd, totals);
    let best = u8x32::splat(simd, least);
    PairSample {
        close: all.simd_le(best.saturating_add(CLOSE - 1)).to_bitmask() as u32 & !(1 << NOISE_LANE),
        best: all.simd_eq(best).to_bitmask().trailing_zeros() as u8,
        margin: totals[NOISE_LANE].saturating_sub(least),
        plain_gap: totals[0] - least,
    }
}

/// Works out where the rows start for the 32 pairs of a message of `len` bytes. `around` begins one
/// byte before the message.
#[inline(always)]
fn row_offsets<S: Simd>(simd: S, around: &[u8; REACH], len: usize, offsets: &mut [u16; 32]) {
    // The shuffle 0 1 1 2 2 3 and so on makes eight pairs of nine symbols.
    let overlapping = u8x32::from_fn(simd, |lane| (lane % 16).div_ceil(2) as u8);
    let spans = SPANS[len];
    let inside = &INSIDE[len.min(WHOLE_SAMPLE + 1)];
    for half in 0..2 {
        let low = u8x16::from_slice(simd, &around[usize::from(spans[2 * half])..][..16]);
        let high = u8x16::from_slice(simd, &around[usize::from(spans[2 * half + 1])..][..16]);
        let text = low.combine(high) & u8x32::from_slice(simd, &inside[32 * half..][..32]);
        // Adding 0x46 moves the digits to the top of the signed range.
        let digit = (text + 0x46).bitcast::<i8x32<S>>().simd_gt(0x75).to_vector();
        // Digits and bytes outside ASCII are negative here, and the mask of those, -1, adds one to
        // `GAP`.
        let foreign = digit | text.bitcast::<i8x32<S>>();
        let symbols =
            ((text | 0x20) - b'a').min(GAP) - foreign.simd_lt(0).to_vector().bitcast::<u8x32<S>>();
        let pairs: u16x16<S> = symbols.swizzle_dyn_within_blocks(overlapping).bitcast();
        // A pair's first symbol is its low byte, so this is `(first * 32 + second) * 32`.
        ((pairs << 10) | (pairs >> 8 << 5)).store_slice(&mut offsets[16 * half..][..16]);
    }
}
