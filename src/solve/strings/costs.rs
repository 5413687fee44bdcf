//! The rough costs by which keys are proposed and stretches are grown. All are made from the
//! built-in models when a search starts.

use super::key::ByteKey;
use crate::base::{BIT, Eighths, bits, weight};
use crate::kernel::{KeyRows, WINDOW, is_small_step};
use crate::score::{Languages, bytes};
use crate::tuning::strings::*;

/// The character that stands for whatever ends a string: a NUL or a line end.
pub const END: u8 = 0;
/// The lowest of the 96 values that the key rows suppose for a window's middle character.
pub const FIRST_SUPPOSED: u8 = b' ';

/// Whether `byte` may stand inside a string.
#[inline]
pub fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\t')
}

/// Whether `byte` ends a string.
#[inline]
pub fn is_end(byte: u8) -> bool {
    matches!(byte, 0 | b'\n' | b'\r')
}

pub struct Costs {
    /// The cost of each byte after each byte, in eighths of a bit.
    pairs: Box<[[u8; 256]; 256]>,
    /// The row of a byte is chosen by its XOR with the window's middle byte, which no XOR key
    /// changes. Lane `n` has the byte's cost in bits if the middle character is
    /// `FIRST_SUPPOSED + n`. So 96 lanes cover all keys that could give text.
    pub by_xor: Box<KeyRows<3>>,
    /// Rows like those of `by_xor`, which are chosen by a byte's difference from the middle byte.
    pub by_difference: Box<KeyRows<3>>,
    /// The cost in bits of each byte under each of `few_keys`.
    pub by_byte: Box<KeyRows<1>>,
    pub few_keys: Vec<ByteKey>,
}

impl Costs {
    pub fn new(languages: &Languages) -> Self {
        let singles = single_costs(languages);
        let few_keys = Vec::from_iter(ByteKey::shifts_and_rotations());
        Self {
            pairs: pair_costs(languages),
            by_xor: key_rows(&singles, |step, lane| (FIRST_SUPPOSED + lane) ^ step),
            by_difference: key_rows(&singles, |step, lane| {
                (FIRST_SUPPOSED + lane).wrapping_add(step)
            }),
            by_byte: key_rows(&singles, |byte, lane| few_keys[usize::from(lane)].decrypt(byte)),
            few_keys,
        }
    }

    /// The cost of `byte` after the byte `before`.
    #[inline]
    pub fn pair(&self, before: u8, byte: u8) -> Eighths {
        self.pairs[usize::from(before)][usize::from(byte)].into()
    }

    /// The cost of all characters of `window` but the first.
    #[inline]
    pub fn window(&self, window: &[u8; WINDOW]) -> Eighths {
        window.array_windows().map(|&[before, byte]| self.pair(before, byte)).sum()
    }

    /// The cost of the last of three bytes of a file if nothing is hidden there, so that the byte is
    /// data or part of a plain string.
    #[inline]
    pub fn unhidden(&self, [earlier, before, byte]: [u8; 3]) -> Eighths {
        let is_padding = (byte == 0) | (byte == before) & (byte == earlier);
        let unpadded = if is_small_step(before, byte) { SMALL_STEP_BYTE } else { BYTE_BESIDE };
        let as_data = if is_padding { PADDING_BYTE } else { unpadded };
        as_data.min(self.pair(before, byte) + PLAIN_BESIDE)
    }
}

/// The cost of the printable `byte`, which has `in_prose` as its cost by the models. The byte may
/// also be part of a URL, a path or a command, whose characters follow no language.
fn blended(byte: u8, in_prose: Eighths) -> Eighths {
    let in_technical = match byte {
        b'a'..=b'z' => TECHNICAL_SMALL_LETTERS / 26.0,
        b'A'..=b'Z' => TECHNICAL_CAPITALS / 26.0,
        b'0'..=b'9' => TECHNICAL_DIGITS / 10.0,
        b' ' | b'/' | b'\\' | b'.' | b':' | b'-' | b'_' => TECHNICAL_SEPARATORS / 7.0,
        _ => TECHNICAL_MARKS / 27.0,
    };
    bits::cost(f64::from((1.0 - TECHNICAL) * weight(-in_prose) + TECHNICAL * in_technical))
}

/// The cost of each byte of a string, in whole bits.
fn single_costs(languages: &Languages) -> [u8; 256] {
    let singles = bytes::singles(languages);
    let of = |byte: u8| Eighths::from(singles[usize::from(byte)]);
    std::array::from_fn(|byte| {
        let cost = match byte as u8 {
            byte @ b'A'..=b'Z' => {
                let small = byte.to_ascii_lowercase();
                blended(small, of(small)) + CAPITAL
            }
            byte if is_printable(byte) => blended(byte, of(byte)),
            byte if is_end(byte) => DEAREST_END,
            _ => UNPRINTABLE,
        };
        ((cost + BIT / 2) / BIT) as u8
    })
}

/// The models' costs of pairs, with the end of a string priced as a dearer space.
fn pair_costs(languages: &Languages) -> Box<[[u8; 256]; 256]> {
    let pairs = bytes::pairs(languages);
    let mut costs = Box::new([[UNPRINTABLE as u8; 256]; 256]);
    for (before, row) in (0..=u8::MAX).zip(costs.iter_mut()) {
        let context = if is_printable(before) { before } else { b' ' };
        let of = |byte: u8| Eighths::from(pairs[usize::from(context)][usize::from(byte)]);
        for (byte, cost) in (0..=b'~').zip(row) {
            if is_printable(byte) {
                *cost = blended(byte, of(byte)) as u8;
            } else if is_end(byte) {
                *cost = (of(b' ') + END_OVER_SPACE).min(DEAREST_END) as u8;
            }
        }
    }
    costs
}

/// The rows in which each lane has the cost of the character that `character` gives for the row's
/// byte and the lane's number.
fn key_rows<const BLOCKS: usize>(
    singles: &[u8; 256],
    character: impl Fn(u8, u8) -> u8,
) -> Box<KeyRows<BLOCKS>> {
    let mut rows = Box::new([[[0; 32]; BLOCKS]; 256]);
    for (byte, row) in (0..=u8::MAX).zip(rows.iter_mut()) {
        for (lane, cost) in (0..).zip(row.as_flattened_mut()) {
            *cost = singles[usize::from(character(byte, lane))];
        }
    }
    rows
}
