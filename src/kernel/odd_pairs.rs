//! A quick test that all of a message reads as language under a shift that is already known.
//!
//! Some letter pairs, such as `qr`, are rare in a language and common in its shifts. A stretch that
//! the shift does not fit seldom lacks one.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::backend::{Kernel, dispatch};
use super::sample::latin_symbol;

const CHUNK: usize = 32;

pub struct OddPairs {
    /// Bit `b % 8` of `[b / 8][a]` says whether symbol `b` is odd after symbol `a`.
    pub bits: [[u8; 32]; 4],
    /// Three symbols in a row that count as an odd pair too, if they lie in one chunk.
    pub triple: [u8; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairCounts {
    pub odd: u32,
    pub letters: u32,
    /// Whether it has one of the marks that lie just beside the letters, such as `{` and `@`.
    pub has_strays: bool,
    pub has_space: bool,
    pub is_ascii: bool,
}

/// For one chunk, a bit for each byte that ends an odd pair, is a letter or a space, is outside
/// ASCII, or is neither a letter nor under `@`.
type Masks = [u32; 5];

#[inline(always)]
fn sum_up(len: usize, mut masks: impl FnMut(usize) -> Masks) -> PairCounts {
    let (mut counts, mut spaces, mut foreign) = (PairCounts::default(), 0, 0);
    for at in (0..len).step_by(CHUNK) {
        let inside = u32::MAX >> CHUNK.saturating_sub(len - at);
        let [odd, letters, space, other, stray] = masks(at);
        // What stands before a message is not its own.
        counts.odd += (odd & inside & !u32::from(at == 0)).count_ones();
        counts.has_strays |= stray & inside != 0;
        counts.letters += (letters & inside).count_ones();
        (spaces, foreign) = (spaces | space & inside, foreign | other & inside);
    }
    PairCounts { has_space: spaces != 0, is_ascii: foreign == 0, ..counts }
}

/// A text to be scanned: `len` bytes from `start` on, once `shift` is taken off.
#[derive(Clone, Copy)]
pub struct Shifted<'a> {
    pub pairs: &'a OddPairs,
    pub shift: u8,
    pub start: usize,
    pub len: usize,
}

impl Kernel {
    /// Gives each of `answers` what `ask` makes of the counts and the length of its stretch of
    /// `bytes`, if it has one. What `ask` does not look at is not worked out.
    #[inline(always)]
    pub(crate) fn count_pairs<'a, T: Default>(
        self,
        bytes: &[u8],
        wanted: impl Iterator<Item = Option<Shifted<'a>>>,
        ask: impl Fn(PairCounts, usize) -> T,
        answers: &mut [T],
    ) {
        dispatch!(self, simd => for (shifted, answer) in wanted.zip(answers) {
            *answer = match shifted {
                Some(Shifted { pairs, shift, start, len }) => ask(sum_up(len, #[inline(always)] |at| {
                    let from = (start + at).wrapping_sub(1);
                    let edge;
                    let around = match bytes.get(from..).and_then(<[u8]>::first_chunk) {
                        Some(around) => around,
                        None => {
                            edge = padded(bytes, from);
                            &edge
                        }
                    };
                    masks(simd, pairs, shift, around)
                }), len),
                None => T::default(),
            };
        }, else for (shifted, answer) in wanted.zip(answers) {
            *answer = shifted.map_or_else(T::default, |Shifted { pairs, shift, start, len }| {
                ask(sum_up(len, |at| plain_masks(pairs, shift, &padded(bytes, (start + at).wrapping_sub(1)))), len)
            });
        })
    }
}

#[cold]
fn padded(bytes: &[u8], from: usize) -> [u8; CHUNK + 1] {
    std::array::from_fn(|i| bytes.get(from.wrapping_add(i)).copied().unwrap_or(0))
}

fn plain_masks(pairs: &OddPairs, shift: u8, around: &[u8; CHUNK + 1]) -> Masks {
    let symbol = |byte: u8| match usize::from(latin_symbol(byte)) {
        letter @ 0..26 => (letter + 26 - usize::from(shift)) % 26,
        _ => 26,
    };
    let (mut masks, symbols) = ([0; 5], around.map(|byte| symbol(byte) as u8));
    for (&[before, byte], bit) in around.array_windows().zip(0..) {
        let is_odd = pairs.bits[symbol(byte) / 8][symbol(before)] >> (symbol(byte) % 8) & 1 != 0;
        let flags = [
            is_odd || symbols[1..=bit + 1].ends_with(&pairs.triple),
            byte.is_ascii_alphabetic(),
            byte == b' ',
            !byte.is_ascii(),
            byte >= b'@' && !byte.is_ascii_alphabetic(),
        ];
        masks.iter_mut().zip(flags).for_each(|(mask, flag)| *mask |= u32::from(flag) << bit);
    }
    masks
}

#[inline(always)]
fn symbols<S: Simd>(text: u8x32<S>, shift: u8) -> u8x32<S> {
    let place = (text | 0x20) - b'a';
    place.simd_lt(26).select((place - shift).min(place + (26 - shift)), u8x32::splat(text.simd, 26))
}

/// Each of `indexes`, which are under 32, looked up in `table`.
#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 32], indexes: u8x32<S>) -> u8x32<S> {
    let (low, high) = (
        u8x16::from_slice(indexes.simd, &table[..16]),
        u8x16::from_slice(indexes.simd, &table[16..]),
    );
    let within = indexes & 15;
    indexes.simd_eq(within).select(
        low.combine(low).swizzle_dyn_within_blocks(within),
        high.combine(high).swizzle_dyn_within_blocks(within),
    )
}

#[inline(always)]
fn masks<S: Simd>(simd: S, pairs: &OddPairs, shift: u8, around: &[u8; CHUNK + 1]) -> Masks {
    let (before, text) =
        (u8x32::from_slice(simd, &around[..CHUNK]), u8x32::from_slice(simd, &around[1..]));
    let (first, second) = (symbols(before, shift), symbols(text, shift));
    let is_even = (second & 8).simd_eq(0);
    let early = is_even.select(look_up(&pairs.bits[0], first), look_up(&pairs.bits[1], first));
    let late = is_even.select(look_up(&pairs.bits[2], first), look_up(&pairs.bits[3], first));
    let bit = u8x32::from_fn(simd, |lane| 1 << (lane % 8)).swizzle_dyn_within_blocks(second & 15);
    let odd = ((second & 16).simd_eq(0).select(early, late) & bit).simd_eq(bit);
    let [a, b, c] = pairs.triple;
    let triples = second.simd_eq(a).to_bitmask() << 2
        & second.simd_eq(b).to_bitmask() << 1
        & second.simd_eq(c).to_bitmask();
    [
        (odd.to_bitmask() | triples) as u32,
        !second.simd_eq(26).to_bitmask() as u32,
        text.simd_eq(b' ').to_bitmask() as u32,
        text.simd_gt(0x7F).to_bitmask() as u32,
        (second.simd_eq(26) & text.simd_ge(b'@')).to_bitmask() as u32,
    ]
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
        let (start, shift) = (random.usize(..=100), random.u8(..26));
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
