//! A quick test that all of a message reads as language under a shift that is already known.
//!
//! Some letter pairs, such as `qr`, are rare in a language and common in its shifts. Those are the
//! *odd* pairs. A stretch of text that the shift does not fit seldom lacks an odd pair.
//!
//! Pairs are made of *symbols*: 0 to 25 for the plaintext letters A to Z, and 26 for any other
//! byte.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::backend::{Kernel, dispatch};
use super::sample::latin_symbol;

/// The number of bytes that are tested at a time.
const CHUNK: usize = 32;

/// The pairs of symbols that are odd in one language.
pub struct OddPairs {
    /// Bit `b % 8` of `[b / 8][a]` says whether symbol `b` is odd after symbol `a`.
    pub bits: [[u8; 32]; 4],
    /// Three symbols in a row that count as an odd pair too, if they lie in one chunk.
    pub triple: [u8; 3],
}

/// What a scan has found in one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairCounts {
    /// The number of odd pairs.
    pub odd: u32,
    /// The most odd pairs in any two chunks of 32 bytes that lie side by side.
    pub odd_together: u32,
    /// The number of letters of A to Z, in either case.
    pub letters: u32,
    /// Whether the text has a byte from `@` up that is no letter. The marks just beside the
    /// letters, such as `{` and `@`, are what a small shift of all ASCII makes of some letters.
    pub has_marks_near_letters: bool,
    pub has_space: bool,
    pub is_ascii: bool,
}

/// The kinds of byte in one chunk. Bit `i` of each mask stands for byte `i`.
#[derive(Default)]
struct Masks {
    /// The bytes that end an odd pair, or the odd triple.
    odd: u32,
    letters: u32,
    spaces: u32,
    beyond_ascii: u32,
    /// The bytes from `@` up that are no letters.
    strays: u32,
}

/// The counts for a text of `len` bytes. `masks_at` tests the chunk at an offset in the text.
#[inline(always)]
fn sum_up(len: usize, mut masks_at: impl FnMut(usize) -> Masks) -> PairCounts {
    let mut counts = PairCounts::default();
    let mut odd_before = 0;
    let mut spaces = 0;
    let mut beyond_ascii = 0;
    for at in (0..len).step_by(CHUNK) {
        let inside = u32::MAX >> CHUNK.saturating_sub(len - at);
        let masks = masks_at(at);
        // The first pair begins with the byte before the text, so that pair does not count.
        let odd = (masks.odd & inside & !u32::from(at == 0)).count_ones();
        counts.odd += odd;
        counts.odd_together = counts.odd_together.max(odd_before + odd);
        odd_before = odd;
        counts.has_marks_near_letters |= masks.strays & inside != 0;
        counts.letters += (masks.letters & inside).count_ones();
        spaces |= masks.spaces & inside;
        beyond_ascii |= masks.beyond_ascii & inside;
    }
    PairCounts { has_space: spaces != 0, is_ascii: beyond_ascii == 0, ..counts }
}

/// A text to be scanned for `pairs`: `len` bytes from `start` on, once `shift` is taken off.
#[derive(Clone, Copy)]
pub struct Shifted<'a> {
    pub pairs: &'a OddPairs,
    pub shift: u8,
    pub start: usize,
    pub len: usize,
}

impl Kernel {
    /// Scans each of `texts`, which lie in `bytes`, and writes one of `answers` for each.
    ///
    /// `judge` makes the answer from a text's counts and its length, and a text that is `None` gets
    /// the default answer. Since `judge` is inlined, a count that it ignores is never worked out.
    #[inline(always)]
    pub(crate) fn count_pairs<'a, T: Default>(
        self,
        bytes: &[u8],
        texts: impl Iterator<Item = Option<Shifted<'a>>>,
        judge: impl Fn(PairCounts, usize) -> T,
        answers: &mut [T],
    ) {
        dispatch!(self, simd => for (text, answer) in texts.zip(answers) {
            *answer = match text {
                Some(text) => judge(count(simd, bytes, text), text.len),
                None => T::default(),
            };
        }, else for (text, answer) in texts.zip(answers) {
            *answer = match text {
                Some(text) => judge(plain_count(bytes, text), text.len),
                None => T::default(),
            };
        })
    }
}

/// The counts for one `text` in `bytes`.
#[inline(always)]
fn count<S: Simd>(simd: S, bytes: &[u8], text: Shifted) -> PairCounts {
    sum_up(
        text.len,
        #[inline(always)]
        |at| {
            let from = (text.start + at).wrapping_sub(1);
            let copy;
            let around = match bytes.get(from..).and_then(<[u8]>::first_chunk) {
                Some(around) => around,
                None => {
                    copy = padded(bytes, from);
                    &copy
                }
            };
            masks(simd, text.pairs, text.shift, around)
        },
    )
}

/// The plain version of [`count`].
fn plain_count(bytes: &[u8], text: Shifted) -> PairCounts {
    sum_up(text.len, |at| {
        let around = padded(bytes, (text.start + at).wrapping_sub(1));
        plain_masks(text.pairs, text.shift, &around)
    })
}

/// Copies `CHUNK + 1` bytes from offset `from` on, with zeros for those that lie outside `bytes`.
/// For a chunk at the very start of `bytes`, `from` has wrapped around to `usize::MAX`.
#[cold]
fn padded(bytes: &[u8], from: usize) -> [u8; CHUNK + 1] {
    std::array::from_fn(|i| bytes.get(from.wrapping_add(i)).copied().unwrap_or(0))
}

/// The plain version of [`masks`].
fn plain_masks(pairs: &OddPairs, shift: u8, around: &[u8; CHUNK + 1]) -> Masks {
    let symbol = |byte: u8| match usize::from(latin_symbol(byte)) {
        letter @ 0..26 => (letter + 26 - usize::from(shift)) % 26,
        _ => 26,
    };
    let symbols = around.map(|byte| symbol(byte) as u8);
    let mut masks = Masks::default();
    for (&[before, byte], bit) in around.array_windows().zip(0..) {
        let is_odd = pairs.bits[symbol(byte) / 8][symbol(before)] >> (symbol(byte) % 8) & 1 != 0;
        masks.odd |= u32::from(is_odd || symbols[1..=bit + 1].ends_with(&pairs.triple)) << bit;
        masks.letters |= u32::from(byte.is_ascii_alphabetic()) << bit;
        masks.spaces |= u32::from(byte == b' ') << bit;
        masks.beyond_ascii |= u32::from(!byte.is_ascii()) << bit;
        masks.strays |= u32::from(byte >= b'@' && !byte.is_ascii_alphabetic()) << bit;
    }
    masks
}

/// The symbol of each byte of `text`, once `shift` is taken off.
#[inline(always)]
fn symbols<S: Simd>(text: u8x32<S>, shift: u8) -> u8x32<S> {
    let place = (text | 0x20) - b'a';
    // If the subtraction wraps below zero, the sum is the lesser of the two.
    place.simd_lt(26).select((place - shift).min(place + (26 - shift)), u8x32::splat(text.simd, 26))
}

/// Each of `indexes`, which are under 32, looked up in `table`.
#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 32], indexes: u8x32<S>) -> u8x32<S> {
    // A shuffle reaches only 16 bytes, so each half of the table has a shuffle to itself.
    let low = u8x16::from_slice(indexes.simd, &table[..16]);
    let high = u8x16::from_slice(indexes.simd, &table[16..]);
    let within = indexes & 15;
    indexes.simd_eq(within).select(
        low.combine(low).swizzle_dyn_within_blocks(within),
        high.combine(high).swizzle_dyn_within_blocks(within),
    )
}

/// Tests one chunk under `shift`. `around` is the byte before the chunk, and then the chunk.
#[inline(always)]
fn masks<S: Simd>(simd: S, pairs: &OddPairs, shift: u8, around: &[u8; CHUNK + 1]) -> Masks {
    let before = u8x32::from_slice(simd, &around[..CHUNK]);
    let text = u8x32::from_slice(simd, &around[1..]);
    let first = symbols(before, shift);
    let second = symbols(text, shift);

    // The first symbol is looked up in all four tables. The bits of the second symbol that are
    // worth 8 and 16 choose the table, and its three low bits choose a bit of the entry.
    let is_even_table = (second & 8).simd_eq(0);
    let under_16 =
        is_even_table.select(look_up(&pairs.bits[0], first), look_up(&pairs.bits[1], first));
    let from_16 =
        is_even_table.select(look_up(&pairs.bits[2], first), look_up(&pairs.bits[3], first));
    let bit = u8x32::from_fn(simd, |lane| 1 << (lane % 8)).swizzle_dyn_within_blocks(second & 15);
    let odd = ((second & 16).simd_eq(0).select(under_16, from_16) & bit).simd_eq(bit);

    let [a, b, c] = pairs.triple;
    let triples = second.simd_eq(a).to_bitmask() << 2
        & second.simd_eq(b).to_bitmask() << 1
        & second.simd_eq(c).to_bitmask();
    Masks {
        odd: (odd.to_bitmask() | triples) as u32,
        letters: !second.simd_eq(26).to_bitmask() as u32,
        spaces: text.simd_eq(b' ').to_bitmask() as u32,
        beyond_ascii: text.simd_gt(0x7F).to_bitmask() as u32,
        strays: (second.simd_eq(26) & text.simd_ge(b'@')).to_bitmask() as u32,
    }
}

#[test]
fn every_kernel_counts_the_same_pairs() {
    let mut random = fastrand::Rng::with_seed(1);
    let bits = [(); 4]
        .map(|()| [(); 32].map(|()| random.u8(..) & random.u8(..) & random.u8(..) & random.u8(..)));
    for _ in 0..2000 {
        let pairs = OddPairs { bits, triple: [26, random.u8(..27), 26] };
        let byte = |_| if random.u8(..20) == 0 { random.u8(..) } else { random.u8(b' '..=b'z') };
        let bytes: Vec<u8> = (0..100).map(byte).collect();
        let start = random.usize(..=100);
        let shift = random.u8(..26);
        let shifted = Shifted { pairs: &pairs, shift, start, len: random.usize(..=100 - start) };
        let counts = |kernel: Kernel, bytes: &[u8], shifted| {
            let mut found = [PairCounts::default()];
            kernel.count_pairs(bytes, [Some(shifted)].into_iter(), |counts, _| counts, &mut found);
            found
        };
        let alone = &bytes[start..][..shifted.len];
        let expected = counts(Kernel::Table, alone, Shifted { start: 0, ..shifted });
        for kernel in Kernel::available() {
            assert_eq!(counts(kernel, &bytes, shifted), expected, "{kernel}");
        }
    }
}
