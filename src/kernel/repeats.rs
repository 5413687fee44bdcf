//! Finding the short messages that say something twice. A score by letter pairs counts a repeated
//! word twice, so one name could outvote the rest of a line.
//!
//! A *repeat* here is a run of three letters that occurs again a little further on.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use crate::base::Message;

/// The most bytes of a message that is searched for a repeat.
pub const LONGEST_REPEATING: usize = 40;
/// How far apart the starts of the two occurrences may be.
const DISTANCES: Range<usize> = 4..24;
/// The number of bytes that a search loads. The first occurrence lies within the first 32 bytes.
const LOADED: usize = 32 + DISTANCES.end;

/// Masks that keep a search from comparing with bytes past the end of its message.
///
/// For a message of `len` bytes, read from index `LONGEST_REPEATING - len + nearest` on. Bit `k` of
/// mask `i` is then set if byte `i + nearest + k` is inside the message.
static INSIDE: [u8; 128] = {
    let mut masks = [0; 128];
    let mut i = 0;
    while i < LONGEST_REPEATING {
        masks[i] = !u8::MAX.unbounded_shl((LONGEST_REPEATING - i) as u32);
        i += 1;
    }
    masks
};

impl Kernel {
    /// Keeps only those `numbers` whose messages have a repeat. The `messages` lie in `bytes`, and
    /// those with these numbers may have at most [`LONGEST_REPEATING`] bytes.
    pub(crate) fn keep_repeating(self, bytes: &[u8], messages: &[Message], numbers: &mut Vec<u32>) {
        dispatch!(self, simd => {
            let mut kept = 0;
            for place in 0..numbers.len() {
                let number = numbers[place];
                let message = messages[number as usize];
                let padded;
                let text = match bytes[message.start as usize..].first_chunk() {
                    Some(text) => text,
                    None => {
                        padded = pad(&bytes[message.range()]);
                        &padded
                    }
                };
                numbers[kept] = number;
                kept += usize::from(has_repeat(simd, text, message.len()));
            }
            numbers.truncate(kept);
        }, else numbers.retain(|&number| plain_has_repeat(&bytes[messages[number as usize].range()])))
    }
}

/// Copies a message that lies too near the end of its batch for all the loads of a search.
#[cold]
fn pad(text: &[u8]) -> [u8; LOADED] {
    std::array::from_fn(|i| text.get(i).copied().unwrap_or(0))
}

/// The plain version of [`has_repeat`].
fn plain_has_repeat(text: &[u8]) -> bool {
    let opening = text[..text.len().min(32)].windows(3).enumerate();
    opening.filter(|(_, three)| three.iter().all(u8::is_ascii_alphabetic)).any(|(at, three)| {
        DISTANCES
            .into_iter()
            .any(|distance| text.get(at + distance..at + distance + 3) == Some(three))
    })
}

/// Whether the first `len` bytes of `text` have a repeat.
///
/// The distances are tried eight at a time. Each byte gathers one bit for each distance at which an
/// equal byte stands. Three letters in a row that share a bit are a repeat.
#[inline(always)]
fn has_repeat<S: Simd>(simd: S, text: &[u8; LOADED], len: usize) -> bool {
    let opening = u8x32::from_slice(simd, &text[..32]);
    let zero = u8x32::splat(simd, 0);
    let letters: u8x32<S> = ((opening | 0x20) - b'a').simd_lt(26).to_vector().bitcast();
    let inside = &INSIDE[LONGEST_REPEATING.saturating_sub(len)..];
    let mut repeats = zero;
    for round in 0..DISTANCES.len().div_ceil(8) {
        let nearest = DISTANCES.start + 8 * round;
        let mut recurs = zero;
        for distance in (nearest..DISTANCES.end.min(nearest + 8)).rev() {
            let is_equal = opening.simd_eq(u8x32::from_slice(simd, &text[distance..distance + 32]));
            // This shifts a new bit in from below, since a true lane of a mask is -1.
            recurs = recurs + recurs - is_equal.to_vector().bitcast::<u8x32<S>>();
        }
        recurs &= letters & u8x32::from_slice(simd, &inside[nearest..nearest + 32]);
        repeats |= recurs & recurs.slide::<1>(zero) & recurs.slide::<2>(zero);
    }
    !repeats.simd_eq(0).all_true()
}

#[test]
fn every_kernel_finds_the_same_repeats() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = (0..3000).map(|_| *random.choice(b"abcdefA1 ").unwrap()).collect();
    let messages: Vec<_> = (0..3000)
        .map(|start| {
            Message::new(start..bytes.len().min(start + random.usize(..=LONGEST_REPEATING)), 0)
        })
        .collect();
    let by_kernel = Vec::from_iter(Kernel::available().map(|kernel| {
        let mut numbers: Vec<_> = (0..3000).collect();
        kernel.keep_repeating(&bytes, &messages, &mut numbers);
        numbers
    }));
    assert!((100..1000).contains(&by_kernel[0].len()));
    assert!(by_kernel.iter().all(|numbers| *numbers == by_kernel[0]));
}
