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
use crate::base::mask::{MASK_BITS, mask_where, places};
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
/// Four short spans are too thin a sample of a message longer than this. One more than this fits a
/// byte.
pub const LONGEST_SAMPLED: usize = 254;

/// The number of messages that go through each step together. Short loops let the processor overlap
/// several messages, where one long loop would wait on each message's reduction.
const GROUP: usize = MASK_BITS;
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

/// The samples of up to 32 messages. Each field of [`PairSample`] is an array here, so that vector
/// code can test all the samples at once. The entries of a message that was not sampled mean
/// nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct SampleGroup {
    pub closes: [u32; GROUP],
    pub bests: [u8; GROUP],
    pub margins: [HalfBits; GROUP],
    pub plain_gaps: [HalfBits; GROUP],
    /// The length of each message, up to 255. This is 0 past the last message.
    pub lens: [u8; GROUP],
}

impl SampleGroup {
    #[inline(always)]
    pub fn get(&self, place: usize) -> PairSample {
        PairSample {
            close: self.closes[place],
            best: self.bests[place],
            margin: self.margins[place],
            plain_gap: self.plain_gaps[place],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, sample: PairSample) {
        self.closes[place] = sample.close;
        self.bests[place] = sample.best;
        self.margins[place] = sample.margin;
        self.plain_gaps[place] = sample.plain_gap;
    }

    /// Notes the lengths of `messages`, and returns the mask of those with at least `shortest`
    /// bytes.
    #[inline(always)]
    fn measure(&mut self, messages: &[Message], shortest: u8) -> u32 {
        self.lens = [0; GROUP];
        for (len, message) in self.lens.iter_mut().zip(messages) {
            *len = (message.end - message.start).min(u8::MAX.into()) as u8;
        }
        mask_where(|place| self.lens[place] >= shortest)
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

impl Kernel {
    /// Fills `groups` with the samples of `messages`, which lie in `bytes`. Only a message of at
    /// least `shortest` bytes is sampled, and `shortest` must not be 0.
    ///
    /// In `rows`, the row for symbol `b` after symbol `a` starts at `(a * 32 + b) * 32`.
    pub(crate) fn sample(
        self,
        rows: &[u8; SAMPLE_ROWS],
        bytes: &[u8],
        messages: &[Message],
        shortest: u8,
        groups: &mut Vec<SampleGroup>,
    ) {
        groups.resize(messages.len().div_ceil(GROUP), SampleGroup::default());
        if messages.is_empty() {
            return;
        }
        let groups = messages.chunks(GROUP).zip(groups);
        dispatch!(self, simd => {
            let mut scratch = Scratch { offsets: [[0; 32]; GROUP], totals: [[0; LANES]; GROUP] };
            for (messages, samples) in groups {
                let wanted = samples.measure(messages, shortest);
                group_offsets(simd, bytes, messages, wanted, &mut scratch.offsets);
                sum_group(simd, rows, wanted, &mut scratch, samples);
            }
        }, else for (messages, samples) in groups {
            for place in places(samples.measure(messages, shortest)) {
                samples.set(place, plain_sample(rows, &bytes[messages[place].range()]));
            }
        })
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
}

/// Sets the `wanted` ones of `samples`, by the row offsets in `scratch`.
#[inline(always)]
fn sum_group<S: Simd>(
    simd: S,
    rows: &[u8; SAMPLE_ROWS],
    wanted: u32,
    scratch: &mut Scratch,
    samples: &mut SampleGroup,
) {
    // Without `black_box` the offsets are extracted from registers, at twice the cost of a load.
    let offsets = black_box(&scratch.offsets);
    for place in places(wanted) {
        add_rows(simd, rows, &offsets[place]).store_slice(&mut scratch.totals[place]);
    }
    for place in places(wanted) {
        samples.set(place, summarise(simd, &scratch.totals[place]));
    }
}

/// Works out the row offsets for the `wanted` messages of `group`.
#[inline(always)]
fn group_offsets<S: Simd>(
    simd: S,
    bytes: &[u8],
    group: &[Message],
    wanted: u32,
    offsets: &mut [[u16; 32]; GROUP],
) {
    let mut at_the_edge = 0;
    for place in places(wanted) {
        let message = &group[place];
        match surroundings(bytes, message) {
            Some(around) => row_offsets(simd, around, sampled_len(message), &mut offsets[place]),
            None => at_the_edge |= 1 << place,
        }
    }
    // A message at the edge of the batch is read from a copy. A call to copy in the first loop
    // would make that loop keep its vectors in memory.
    for place in places(at_the_edge) {
        let len = sampled_len(&group[place]);
        let mut padded = [0; REACH];
        padded[1..=len].copy_from_slice(&bytes[group[place].start as usize..][..len]);
        row_offsets(simd, &padded, len, &mut offsets[place]);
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

/// Makes a sample of a message's `totals`.
#[inline(always)]
fn summarise<S: Simd>(simd: S, totals: &[u8; LANES]) -> PairSample {
    let all = u8x32::from_slice(simd, totals);
    let not_shifts = u8x32::from_fn(simd, |lane| if lane < NOISE_LANE { 0 } else { 0xFF });
    let least = (all | not_shifts).reduce_min();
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
