//! Whether a short message says something twice. Letter pairs count it twice, so that one name can
//! outvote the rest of a line.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use crate::base::Message;

/// The longest message that is looked at, and how far apart the two may start.
pub const LONGEST_REPEATING: usize = 40;
const DISTANCES: Range<usize> = 4..24;
/// The first of the two lies within 32 bytes.
const SEEN: usize = 32 + DISTANCES.end;

/// From `LONGEST_REPEATING - len + far` on: for each byte of a message, a bit for each of the eight
/// distances from `far` on that stay inside it.
static INSIDE: [u8; 128] = {
    let (mut masks, mut i) = ([0; 128], 0);
    while i < LONGEST_REPEATING {
        masks[i] = !u8::MAX.unbounded_shl((LONGEST_REPEATING - i) as u32);
        i += 1;
    }
    masks
};

impl Kernel {
    /// Gives `repeats` a bit for each of `messages`, set if three letters recur in it. Only those of
    /// `shortest` to [`LONGEST_REPEATING`] bytes are looked at.
    pub(crate) fn repeats(
        self,
        bytes: &[u8],
        messages: &[Message],
        shortest: usize,
        repeats: &mut Vec<u32>,
    ) {
        let lens = shortest..=LONGEST_REPEATING;
        repeats.resize(messages.len().div_ceil(32), 0);
        dispatch!(self, simd => for (group, repeats) in messages.chunks(32).zip(repeats) {
            let (mut rest, mut found) = (of_lens(group, &lens), 0);
            while rest != 0 {
                let number = rest.trailing_zeros();
                let message = group[number as usize];
                let padded;
                let text = match bytes[message.start as usize..].first_chunk() {
                    Some(text) => text,
                    None => {
                        padded = pad(&bytes[message.range()]);
                        &padded
                    }
                };
                found |= u32::from(has_echo(simd, text, message.len())) << number;
                rest &= rest - 1;
            }
            *repeats = found;
        }, else for (group, repeats) in messages.chunks(32).zip(repeats) {
            let bit = |(message, number): (&Message, u32)| u32::from(plain_has_echo(&bytes[message.range()])) << number;
            *repeats = group.iter().zip(0..).filter(|(message, _)| lens.contains(&message.len())).map(bit).sum();
        })
    }
}

#[inline(always)]
fn of_lens(group: &[Message], lens: &RangeInclusive<usize>) -> u32 {
    let (least, spread) = (*lens.start() as u32, (lens.end() - lens.start()) as u32);
    let fits = |message: &Message| (message.end - message.start).wrapping_sub(least) <= spread;
    group.iter().rev().fold(0, |bits, message| 2 * bits + u32::from(fits(message)))
}

#[cold]
fn pad(text: &[u8]) -> [u8; SEEN] {
    std::array::from_fn(|i| text.get(i).copied().unwrap_or(0))
}

fn plain_has_echo(text: &[u8]) -> bool {
    let opening = text[..text.len().min(32)].windows(3).enumerate();
    opening.filter(|(_, three)| three.iter().all(u8::is_ascii_alphabetic)).any(|(at, three)| {
        DISTANCES.into_iter().any(|far| text.get(at + far..at + far + 3) == Some(three))
    })
}

/// Each byte gathers a bit for each of eight distances at which it is there again. Three letters
/// that share a bit are a repeat.
#[inline(always)]
fn has_echo<S: Simd>(simd: S, text: &[u8; SEEN], len: usize) -> bool {
    let (first, zero) = (u8x32::from_slice(simd, &text[..32]), u8x32::splat(simd, 0));
    let letters: u8x32<S> = ((first | 0x20) - b'a').simd_lt(26).to_vector().bitcast();
    let (inside, mut threes) = (&INSIDE[LONGEST_REPEATING.saturating_sub(len)..], zero);
    for eight in 0..DISTANCES.len().div_ceil(8) {
        let (nearest, mut same) = (DISTANCES.start + 8 * eight, zero);
        for far in (nearest..DISTANCES.end.min(nearest + 8)).rev() {
            let again = first.simd_eq(u8x32::from_slice(simd, &text[far..far + 32]));
            same = same + same - again.to_vector().bitcast::<u8x32<S>>();
        }
        same &= letters & u8x32::from_slice(simd, &inside[nearest..nearest + 32]);
        threes |= same & same.slide::<1>(zero) & same.slide::<2>(zero);
    }
    !threes.simd_eq(0).all_true()
}

#[test]
fn every_kernel_hears_the_same_echoes() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = (0..3000).map(|_| *random.choice(b"abcdefA1 ").unwrap()).collect();
    let all: Vec<_> = (0..3000)
        .map(|start| Message::new(start..bytes.len().min(start + random.usize(..50)), 0))
        .collect();
    let heard = Vec::from_iter(Kernel::available().map(|kernel| {
        let mut repeats = Vec::new();
        kernel.repeats(&bytes, &all, 9, &mut repeats);
        repeats
    }));
    let count: u32 = heard[0].iter().map(|bits| bits.count_ones()).sum();
    assert!((100..1000).contains(&count) && heard.iter().all(|own| *own == heard[0]));
}
