//! Telling a shift of the letters from a shift of all ASCII's symbols.
//!
//! The two give many of the same words. They differ in the *marks*, which here are all bytes but
//! spaces and letters, and in the letters that a shift takes past Z.

use super::layers::count;
use crate::base::{Eighths, text::has_any, text::is_letter};
use crate::model::shape::Shape;
use crate::score::noise;
use crate::tuning::search::*;

/// The opening of a text, padded with spaces so that its bytes can be counted in whole vectors.
struct Opening {
    bytes: [u8; noise::LONGEST_DATA + 1],
    len: usize,
}

impl Opening {
    #[inline(always)]
    fn of(text: &[u8]) -> Self {
        let len = text.len().min(noise::LONGEST_DATA);
        let mut bytes = [b' '; _];
        bytes[..len].copy_from_slice(&text[..len]);
        Self { bytes, len }
    }

    #[inline(always)]
    fn padded(&self) -> &[u8] {
        &self.bytes[..self.len.next_multiple_of(32)]
    }

    #[inline(always)]
    fn count(&self, is_in: impl Fn(&u8) -> bool) -> u8 {
        self.padded().iter().map(|byte| u8::from(is_in(byte))).sum()
    }

    /// The number of small letters that `shift` has taken past Z, or that it has not if those are
    /// fewer.
    #[inline(always)]
    fn letters_across_z(&self, shift: u8) -> u8 {
        let wrapped = self.count(|byte| byte.wrapping_sub(b'a') < shift.min(26));
        wrapped.min(self.count(u8::is_ascii_lowercase) - wrapped)
    }
}

/// Whether `text` has several small letters that `shift` has taken past Z, and several that it has
/// not.
pub fn wraps_at_z(text: &[u8], shift: u8) -> bool {
    Opening::of(text).letters_across_z(shift) >= WRAPPED_LETTERS
}

/// Whether a shift of all symbols could give the words that `shift` gives of `text`.
pub fn may_be_symbol_shift(text: &[u8], shift: u8) -> bool {
    has_odd_marks(text, shift) && gains_shape(&Opening::of(text), shift)
}

/// Whether `opening` has a better shape under some shift of all symbols that gives the letters that
/// `shift` gives.
fn gains_shape(opening: &Opening, shift: u8) -> bool {
    let small = opening.count(u8::is_ascii_lowercase);
    let capitals = opening.count(u8::is_ascii_uppercase);
    let text = &opening.bytes[..opening.len];
    // If the text has spaces, they were left alone, and the symbols start after the space.
    let first_symbol = b' ' + u8::from(text.contains(&b' '));
    let symbol_count = b'~' + 1 - first_symbol;
    let cost = |text: &[u8]| {
        let shape = Shape::of(text);
        let new_letters = (shape.letters - Eighths::from(small + capitals)).max(0);
        shape.cost + shape.letters * A_LETTER + new_letters * (A_NEW_LETTER - A_LETTER)
    };
    // The shift of symbols may have taken the letters past the end of the alphabet, and may have
    // changed their case.
    let shift = shift as i8;
    let other_case = if small < capitals { -32 } else { 32 };
    let keys = [shift, shift - 26, shift + other_case, shift + other_case - 26];
    let mut plain = opening.bytes;
    let mut cost_as_it_came = None;
    keys.into_iter().filter(|&key| key != 0).any(|key| {
        let wrap_around = symbol_count.wrapping_mul(key.signum() as u8);
        let mut letters = 0_u8;
        for (to, &byte) in plain.iter_mut().zip(opening.padded()) {
            let moved = byte.wrapping_sub(key as u8);
            let is_symbol = moved.wrapping_sub(first_symbol) < symbol_count;
            let moved = moved.wrapping_add(if is_symbol { 0 } else { wrap_around });
            *to = if byte == b' ' { byte } else { moved };
            letters += u8::from(is_letter(*to));
        }
        let keeps_letters = Eighths::from(letters) * 8 >= Eighths::from(small.max(capitals)) * 7;
        keeps_letters
            && cost(&plain[..text.len()]) < *cost_as_it_came.get_or_insert_with(|| cost(text))
    })
}

/// Whether `text`, whose best shift of letters is `shift`, has what a shift of all symbols would
/// leave: unusual marks, or capitals straight after small letters.
pub fn has_odd_marks(text: &[u8], shift: u8) -> bool {
    let text = Opening::of(text);
    let small = text.count(u8::is_ascii_lowercase);
    let capitals = text.count(u8::is_ascii_uppercase);
    let marks = || text.count(|&byte| byte != b' ') - small - capitals;
    let usual_marks = || text.count(|&byte| (byte == b'\'') | (b','..=b'.').contains(&byte));
    let marks_near_letters = || text.count(|&byte| (b'@'..0x80).contains(&byte)) - small - capitals;
    let is_hump = |(a, b): (&u8, &u8)| a.is_ascii_lowercase() & b.is_ascii_uppercase();
    let pairs = || text.padded().iter().zip(&text.bytes[1..]);
    let has_humps = || pairs().fold(false, |found, pair| found | is_hump(pair));
    match shift {
        _ if small < capitals => small + marks() > 0,
        0 => text.count(|byte| (b'!'..=b'@').contains(byte)) == 0 && has_humps(),
        // A shift of symbols does not wrap at Z, but runs into the marks beside the letters.
        _ if text.letters_across_z(shift) / WRAPPED_LETTERS > marks_near_letters() => has_humps(),
        // Under these shifts, a usual mark in the ciphertext is no sign of a shift of symbols.
        3 | 4 | 8..19 | 22 | 23 => marks() > usual_marks() || has_humps(),
        _ => marks() > 0 || has_humps(),
    }
}

/// Whether the last byte of `text` is what a shift of symbols by `shift` makes of a full stop. A
/// shift of 17 would give `?`, which is a usual ending, so only smaller shifts count. Nor does a
/// shift that has taken several letters past Z, as a shift of symbols never does.
#[inline]
pub fn ends_in_shifted_stop(text: &[u8], shift: u8) -> bool {
    (1..17).contains(&shift) & (text.last() == Some(&b'.'.wrapping_add(shift)))
        && !wraps_at_z(text, shift)
}

/// Whether `text`, whose best shift of letters is `shift`, shows at a glance that all its symbols
/// may have been shifted.
#[inline]
pub fn looks_symbol_shifted(text: &[u8], shift: u8) -> bool {
    let opening = &text[..text.len().min(96)];
    let start = &text[..text.len().min(32)];
    // ROT47 turns the small letters into the symbols from `2` to `K`.
    let from_rot47: u8 = start.iter().map(|byte| u8::from((b'2'..=b'K').contains(byte))).sum();
    let non_spaces: u8 = start.iter().map(|&byte| u8::from(byte != b' ')).sum();
    // Half of the small letters become digits and marks, which a text in capitals lacks.
    let has_marks = || has_any(start, |byte| (b'2'..=b'@').contains(&byte));
    // A shift of all 95 symbols turns each space into another symbol, which is then as common.
    let is_common = |key: &u8| {
        count(opening, |&byte| byte == key.wrapping_add(b' ')) * LONGEST_WORD >= opening.len()
    };
    let has_shifted_spaces = || {
        opening.len() >= ENOUGH_LETTERS as usize
            && !has_any(opening, |byte| byte == b' ')
            && [shift, shift.wrapping_add(95 - 26)].iter().any(is_common)
    };
    (3 * from_rot47 > 2 * non_spaces && has_marks())
        || (shift != 0 && (ends_in_shifted_stop(text, shift) || has_shifted_spaces()))
}
