//! One word's step of Viterbi's method, which finds the likeliest key for each word of a text.
//!
//! A *state* is a key, and state 0 is plain text. A state's *standing* is the score of the best
//! path that ends in that state, less the score of the best path of all. What a change of state
//! costs is one part for the state that is left and one for the state that is entered. So a step
//! compares only two ways into each state: staying there, and coming from the best state to leave.

use fearless_simd::{i16x16, prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use super::tally::LANES;

/// The transition cost that marks a state which cannot be entered. Such a state is also held this
/// far behind at every step.
pub const BARRED: i16 = 4096;

/// The inputs of one step. Every slice has one place for each state, and a length that is a
/// multiple of [`LANES`].
pub struct Step<'a> {
    /// The word's score in each state.
    pub row: &'a [u8],
    /// How many times the word's gains are halved, so that the word counts for less.
    pub halvings: u32,
    /// The transition cost of entering each state, or [`BARRED`]. State 0 is always free to enter.
    pub transition_costs: &'a [i16],
    /// The standing of each state before the word.
    pub before: &'a [i16],
    /// The best standing of a path that has paid to leave its state, and has yet to enter another.
    pub free: i16,
}

impl Kernel {
    /// Moves every path on by one word.
    ///
    /// `gains` gets the word's score in each state, less its score in state 0, and `after` gets the
    /// new standings. Returns the best standing, which has been taken off all those in `after`.
    #[inline(always)]
    pub(crate) fn step(self, step: Step, gains: &mut [i16], after: &mut [i16]) -> i16 {
        let Step { row, halvings, transition_costs, before, free: leaving } = step;
        // State 0 gains nothing over itself and is free to enter, so it is worked out apart.
        let plain_standing = before[0].max(leaving);
        let best = dispatch!(self, simd => {
            let plain_score = i16x16::splat(simd, row[0].into());
            let mut most = i16x16::splat(simd, plain_standing);
            for at in (0..row.len()).step_by(LANES) {
                let (low, high) = u8x32::from_slice(simd, &row[at..at + LANES]).widen();
                for (scores, part) in [(low, at..at + 16), (high, at + 16..at + 32)] {
                    let gain = (scores.bitcast::<i16x16<_>>() - plain_score) >> halvings;
                    let cost = i16x16::from_slice(simd, &transition_costs[part.clone()]);
                    let staying = i16x16::from_slice(simd, &before[part.clone()]);
                    let reached = staying.max(i16x16::splat(simd, leaving) - cost) + gain;
                    let is_barred = cost.simd_eq(BARRED);
                    let standing = is_barred.select(i16x16::splat(simd, -BARRED), reached);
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
                gains[state] = (i16::from(row[state]) - i16::from(row[0])) >> halvings;
                let reached = before[state].max(leaving - transition_costs[state]) + gains[state];
                after[state] = if transition_costs[state] == BARRED { -BARRED } else { reached };
            }
            let best = after.iter().copied().fold(plain_standing, i16::max);
            after.iter_mut().for_each(|standing| *standing -= best);
            best
        });
        after[0] = plain_standing - best;
        best
    }
}
