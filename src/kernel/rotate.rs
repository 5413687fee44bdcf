//! Rotating bytes along an ASCII alphabet. A 256-byte table defines each rotation, and the vector
//! version computes the same bytes without look-ups.

use std::ops::Range;

use fearless_simd::{i8x32, prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use crate::base::Buffer;

/// What each byte becomes.
pub type ByteMap = [u8; 256];

/// The number of bytes that are rotated at a time, however few are left of the message. Most
/// sentences take one stride, so the branch on their length is seldom mispredicted.
const LONG_STRIDE: usize = 128;
/// The stride for a batch whose messages are about as long as the lines of a program.
const MIDDLE_STRIDE: usize = 64;
/// The stride for a batch whose messages are about as short as single words.
const SHORT_STRIDE: usize = 32;

/// An alphabet of consecutive ASCII codes.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// The first code. In an alphabet of letters, this is the code of the first small letter.
    pub first: u8,
    /// The number of codes.
    pub len: u8,
    /// Whether the alphabet is letters whose capitals, with codes 32 lower, rotate too.
    pub cased: bool,
    /// Whether to write all the alphabet's letters as capitals.
    pub upper: bool,
}

/// Appends `bytes` to `out`, each looked up in `table`.
#[inline]
pub fn translate(table: &ByteMap, bytes: &[u8], out: &mut Buffer) {
    for (to, &from) in out.room(bytes.len()).iter_mut().zip(bytes) {
        *to = table[usize::from(from)];
    }
    out.advance(bytes.len());
}

impl Kernel {
    /// Rotates each of `pieces` and appends it to `out`, followed by a line feed if `NEWLINE`.
    ///
    /// A piece is a range of `bytes`, and the number of steps to move its symbols along `ring`.
    /// `total` is at least the number of bytes to write. `tables` has the table of `ring` for each
    /// number of steps, and only [`Kernel::Table`] reads it.
    #[inline]
    pub fn rotate<const NEWLINE: bool>(
        self,
        ring: Ring,
        tables: &[ByteMap],
        bytes: &[u8],
        pieces: impl Iterator<Item = (Range<usize>, u8)>,
        total: usize,
        out: &mut Buffer,
    ) {
        dispatch!(self, simd => {
            let room = out.room(total);
            let (fewest_pieces, _) = pieces.size_hint();
            let mean_len = total / fewest_pieces.max(1);
            let written = if ring.upper {
                rotate::<_, true, LONG_STRIDE>(simd, ring, bytes, pieces, NEWLINE, room)
            } else if mean_len < SHORT_STRIDE / 2 {
                rotate::<_, false, SHORT_STRIDE>(simd, ring, bytes, pieces, NEWLINE, room)
            } else if mean_len < MIDDLE_STRIDE * 3 / 4 {
                rotate::<_, false, MIDDLE_STRIDE>(simd, ring, bytes, pieces, NEWLINE, room)
            } else {
                rotate::<_, false, LONG_STRIDE>(simd, ring, bytes, pieces, NEWLINE, room)
            };
            out.advance(written);
        }, else for (range, steps) in pieces {
            translate(&tables[usize::from(steps)], &bytes[range], out);
            out.push(&b"\n"[..usize::from(NEWLINE)]);
        })
    }
}

/// Writes the rotated `pieces` to `out`, and returns the number of bytes to keep. Each piece is
/// written in whole strides, so `out` needs room for one stride more than is kept.
#[inline(always)]
fn rotate<S: Simd, const UPPER: bool, const STRIDE: usize>(
    simd: S,
    ring: Ring,
    bytes: &[u8],
    pieces: impl Iterator<Item = (Range<usize>, u8)>,
    newline: bool,
    out: &mut [u8],
) -> usize {
    // `bias` moves the ring to the bottom of the signed range, where one comparison finds it.
    let case_bit = i8x32::splat(simd, if ring.cased { 0x20 } else { 0 });
    let bias = i8x32::splat(simd, i8::MIN.wrapping_sub_unsigned(ring.first));
    let len = i8x32::splat(simd, ring.len as i8);
    let end = i8x32::splat(simd, i8::MIN.wrapping_add_unsigned(ring.len));

    let mut written = 0;
    let mut padded = [0; STRIDE];
    for (range, steps) in pieces {
        let steps = i8x32::splat(simd, steps as i8);
        let wraps_from = end - steps;
        let wrapped_steps = steps - len;
        let mut from = range.start;
        let mut to = written;
        loop {
            let source = match bytes.get(from..from + STRIDE) {
                Some(source) => source,
                None => pad(&bytes[from..range.end], &mut padded),
            };
            let target = &mut out[to..to + STRIDE];
            for at in (0..STRIDE).step_by(32) {
                let source: i8x32<S> = u8x32::from_slice(simd, &source[at..at + 32]).bitcast();
                let place = (source | case_bit) + bias;
                let inside = place.simd_lt(end).to_vector();
                let does_not_wrap = place.simd_lt(wraps_from).to_vector();
                let cased = if UPPER { source & !(inside & case_bit) } else { source };
                // Every symbol moves as if it wrapped, and those that do not wrap get `len` back.
                let moved = cased + (inside & wrapped_steps) + (does_not_wrap & len);
                moved.bitcast::<u8x32<S>>().store_slice(&mut target[at..at + 32]);
            }
            from += STRIDE;
            to += STRIDE;
            if from >= range.end {
                break;
            }
        }
        written += range.end - range.start;
        if newline {
            out[written] = b'\n';
            written += 1;
        }
    }
    written
}

/// Copies the `tail` at the end of a batch into `room`, from which a whole stride can be read.
#[inline(always)]
fn pad<'a, const STRIDE: usize>(tail: &[u8], room: &'a mut [u8; STRIDE]) -> &'a [u8] {
    // The copy is a cold function, since an ordinary call in the loop of `rotate` would make that
    // loop keep its vectors in memory.
    #[cold]
    #[inline(never)]
    fn copy(tail: &[u8], room: &mut [u8]) {
        room[..tail.len()].copy_from_slice(tail);
    }
    copy(tail, room);
    room
}
