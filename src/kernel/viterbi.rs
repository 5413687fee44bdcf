//! One word's step of Viterbi's method, over states that all cost the same to leave.

use fearless_simd::{i16x16, prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use super::tally::LANES;

/// The toll of a state that cannot be entered, and how far behind it stays.
pub const BARRED: i16 = 4096;

/// All slices have one place for each state, in whole vectors.
pub struct Step<'a> {
    /// The word's scores, which count for less by `weaken` halvings.
    pub row: &'a [u8],
    pub weaken: u32,
    pub tolls: &'a [i16],
    /// The standings before it, and that from which any state can be entered for its toll.
    pub before: &'a [i16],
    pub free: i16,
}

impl Kernel {
    /// Works out each state's `gains` over state 0, and the standings `after` the word, less that of
    /// the best, which it returns. State 0 has no toll.
    #[inline(always)]
    pub(crate) fn step(self, step: Step, gains: &mut [i16], after: &mut [i16]) -> i16 {
        let Step { row, weaken, tolls, before, free } = step;
        let first = before[0].max(free);
        let best = dispatch!(self, simd => {
            let (own, mut most) = (i16x16::splat(simd, row[0].into()), i16x16::splat(simd, first));
            for at in (0..row.len()).step_by(LANES) {
                let (low, high) = u8x32::from_slice(simd, &row[at..at + LANES]).widen();
                for (scores, part) in [(low, at..at + 16), (high, at + 16..at + 32)] {
                    let gain = (scores.bitcast::<i16x16<_>>() - own) >> weaken;
                    let toll = i16x16::from_slice(simd, &tolls[part.clone()]);
                    let reached = i16x16::from_slice(simd, &before[part.clone()]).max(i16x16::splat(simd, free) - toll) + gain;
                    let standing = toll.simd_eq(BARRED).select(i16x16::splat(simd, -BARRED), reached);
                    gain.store_slice(&mut gains[part.clone()]);
                    standing.store_slice(&mut after[part]);
                    most = most.max(standing);
                }
            }
            let best = most.reduce_max();
            for part in after.as_chunks_mut::<16>().0 {
                (i16x16::from_slice(simd, part) - best).store_slice(part);
            }
            best
        }, else {
            for state in 0..row.len() {
                gains[state] = (i16::from(row[state]) - i16::from(row[0])) >> weaken;
                let reached = before[state].max(free - tolls[state]) + gains[state];
                after[state] = if tolls[state] == BARRED { -BARRED } else { reached };
            }
            let best = after.iter().copied().fold(first, i16::max);
            after.iter_mut().for_each(|standing| *standing -= best);
            best
        });
        after[0] = first - best;
        best
    }
}
