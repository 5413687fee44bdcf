//! Scoring all shifts at once. Each letter, or pair of symbols, has a *row* of costs with one
//! *lane* for each shift, so a text costs one vector add for each of its symbols.

use fearless_simd::{prelude::*, u8x32, u16x16, u16x32, u32x8, u32x16};

use super::backend::{Kernel, dispatch};
use crate::base::HalfBits;

/// The length of a row is a multiple of this many lanes, which are the bytes of an AVX2 register.
pub const LANES: usize = 32;
/// The highest cost that a pair may have, so that eight rows add up within a byte.
pub const MAX_ROW_COST: HalfBits = 31;
/// The highest cost that a letter may have, so that sixteen rows add up within 16 bits.
pub const MOST_LETTER_COST: u16 = 4095;

/// What one pair of symbols costs.
#[derive(Clone, Copy, Default)]
pub struct PairCosts {
    /// Where the pair's row starts in [`PairTable::costs`].
    pub row: u16,
    /// What the pair costs as "not language", and as spaced letters such as `M E E T`.
    pub others: [HalfBits; 2],
}

/// The row of costs for every pair of symbols.
///
/// Rows may overlap: pairs that differ by a shift read one run of costs from different places. That
/// keeps the rows of the 95 printable symbols in 19 KB. Both arrays are long enough for any 16-bit
/// index, so the compiler drops the bounds checks.
pub struct PairTable {
    /// The [`PairCosts`] of each pair, with `row` in the low 16 bits and `others` in the high 16.
    /// The index is the pair's two symbols, read as a little-endian number.
    pairs: Box<[u32; 1 << 16]>,
    /// The runs of costs that the rows are read from.
    pub costs: Box<[HalfBits; (1 << 16) + 4 * LANES]>,
}

impl PairTable {
    /// A table in which all costs are zero. The system backs only the parts that are written.
    pub fn zeroed() -> Self {
        fn zeros<T: Copy + Default, const N: usize>() -> Box<[T; N]> {
            vec![T::default(); N].try_into().ok().expect("the length is N")
        }
        Self { pairs: zeros(), costs: zeros() }
    }

    pub fn set(&mut self, pair: [u8; 2], costs: PairCosts) {
        self.pairs[usize::from(u16::from_le_bytes(pair))] =
            u32::from(costs.row) | u32::from(u16::from_le_bytes(costs.others)) << 16;
    }

    pub fn get(&self, pair: [u8; 2]) -> PairCosts {
        let packed = self.pairs[usize::from(u16::from_le_bytes(pair))];
        PairCosts { row: packed as u16, others: ((packed >> 16) as u16).to_le_bytes() }
    }
}

impl Kernel {
    /// Adds the row of each pair of neighbours in `symbols` to `totals`, and the pair's
    /// `PairCosts::others` to `others`.
    ///
    /// The length of `totals` must be one to four times `LANES`. The number of pairs must be a
    /// multiple of eight and at most 2048, so that the sums fit 16 bits.
    pub fn tally_pairs(
        self,
        table: &PairTable,
        symbols: &[u8],
        totals: &mut [u32],
        others: &mut [u32; 2],
    ) {
        dispatch!(self, simd => match totals.len() / LANES {
            1 => tally_pairs::<_, 1>(simd, table, symbols, totals, others),
            2 => tally_pairs::<_, 2>(simd, table, symbols, totals, others),
            3 => tally_pairs::<_, 3>(simd, table, symbols, totals, others),
            _ => tally_pairs::<_, 4>(simd, table, symbols, totals, others),
        }, else for &pair in symbols.array_windows() {
            let costs = table.get(pair);
            let row = table.costs[costs.row.into()..].iter().zip(&mut *totals);
            row.chain(costs.others.iter().zip(&mut *others))
                .for_each(|(&cost, total)| *total += u32::from(cost));
        })
    }

    /// The index of the least of `totals`, and the value of the second least. Among equal totals
    /// the first counts as the least.
    pub fn least_two(self, totals: &[u32]) -> (usize, u32) {
        dispatch!(self, simd => {
            let Some(last) = totals.last_chunk::<8>() else { return plain_least_two(totals) };
            let lanes = u32x8::from_fn(simd, |lane| lane as u32);
            let most = u32x8::splat(simd, u32::MAX);
            // Each lane keeps the least two totals that it has seen, and the index of the least.
            let mut least = most;
            let mut second = most;
            let mut places = most;
            let mut add = |eight: u32x8<_>, first: usize| {
                places = eight.simd_lt(least).select(lanes + first as u32, places);
                second = second.min(least.max(eight));
                least = least.min(eight);
            };
            for (number, eight) in totals.as_chunks::<8>().0.iter().enumerate() {
                add(u32x8::from_slice(simd, eight), 8 * number);
            }
            // The last eight totals overlap those that have been added, and none may count twice.
            let seen = lanes.simd_lt(8 - totals.len() as u32 % 8);
            add(seen.select(most, u32x8::from_slice(simd, last)), totals.len() - 8);
            let best = least.simd_eq(least.reduce_min()).select(places, most).reduce_min();
            (best as usize, places.simd_eq(best).select(second, least).reduce_min())
        }, else plain_least_two(totals))
    }

    /// Adds the row of each of `bytes` to `totals`. There may be at most 2^20 bytes, so that the
    /// sums fit 32 bits.
    pub fn tally_letters(
        self,
        rows: &[[u16; LANES]; 256],
        bytes: &[u8],
        totals: &mut [u32; LANES],
    ) {
        dispatch!(self, simd => for sixteen in bytes.chunks(16) {
            let mut sum = u16x32::splat(simd, 0);
            // Both arms do the same, but the first has a fixed length that the compiler can unroll.
            match sixteen.first_chunk::<16>() {
                Some(all) => all.iter().for_each(#[inline(always)] |&byte| {
                    sum += u16x32::load_array_ref(simd, &rows[usize::from(byte)]);
                }),
                None => sixteen.iter().for_each(#[inline(always)] |&byte| {
                    sum += u16x32::load_array_ref(simd, &rows[usize::from(byte)]);
                }),
            }
            add_widened(simd, &<[_; 2]>::from(sum.split()), totals);
        }, else for &byte in bytes {
            let row = &rows[usize::from(byte)];
            totals.iter_mut().zip(row).for_each(|(total, &cost)| *total += u32::from(cost));
        })
    }
}

fn plain_least_two(totals: &[u32]) -> (usize, u32) {
    let best = (0..totals.len()).min_by_key(|&at| totals[at]).unwrap_or(0);
    let others = totals.iter().enumerate().filter(|&(at, _)| at != best);
    (best, others.map(|(_, &total)| total).min().unwrap_or(u32::MAX))
}

/// [`Kernel::tally_pairs`] for rows of `VECTORS` vectors. Eight pairs at a time are added up in
/// bytes, and only then widened to 16 bits.
#[inline(always)]
fn tally_pairs<S: Simd, const VECTORS: usize>(
    simd: S,
    table: &PairTable,
    symbols: &[u8],
    totals: &mut [u32],
    others: &mut [u32; 2],
) {
    let mut wide_sums = [[u16x16::splat(simd, 0); 2]; VECTORS];
    let mut rest = symbols;
    while let Some(nine) = rest.first_chunk::<9>() {
        let mut sums = [u8x32::splat(simd, 0); VECTORS];
        // One addition sums both of `others`, since neither sum outgrows its byte.
        let mut both_others = 0;
        for &pair in nine.array_windows() {
            let packed = table.pairs[usize::from(u16::from_le_bytes(pair))];
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum += u8x32::from_slice(
                    simd,
                    &table.costs[usize::from(packed as u16) + vector * LANES..][..LANES],
                );
            }
            both_others += packed >> 16;
        }
        for (wide, sum) in wide_sums.iter_mut().zip(sums) {
            let (low, high) = sum.widen();
            *wide = [wide[0] + low, wide[1] + high];
        }
        *others = [others[0] + (both_others & 255), others[1] + (both_others >> 8)];
        rest = &rest[8..];
    }
    add_widened(simd, wide_sums.as_flattened(), totals);
}

/// Adds the lanes of `sums` to `totals`. This is written in vectors, since the compiler would
/// extract the lanes of a plain loop one by one.
#[inline(always)]
fn add_widened<S: Simd>(simd: S, sums: &[u16x16<S>], totals: &mut [u32]) {
    for (totals, sums) in totals.as_chunks_mut::<16>().0.iter_mut().zip(sums) {
        let (low, high) = sums.widen();
        (u32x16::from_slice(simd, totals) + low.combine(high)).store_slice(totals);
    }
}

#[test]
fn every_kernel_finds_the_least_two() {
    let mut random = fastrand::Rng::with_seed(1);
    for len in (2..=128).cycle().take(2000) {
        let totals: Vec<_> = (0..len).map(|_| random.u32(..200)).collect();
        Kernel::available()
            .for_each(|kernel| assert_eq!(kernel.least_two(&totals), plain_least_two(&totals)));
    }
}
