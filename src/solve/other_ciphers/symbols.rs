//! Telling a shift of the letters from a shift of all symbols, which gives many of the same words.

use crate::base::{Eighths, text::is_letter};
use crate::model::shape::Shape;
use crate::score::noise;
use crate::tuning::search::*;

/// The opening of a text, and then spaces, so that it is counted in whole vectors.
struct Opening {
    bytes: [u8; noise::LONGEST_DATA + 1],
    len: usize,
}

impl Opening {
    #[inline(always)]
    fn of(text: &[u8]) -> Self {
        let (mut bytes, len) = ([b' '; _], text.len().min(noise::LONGEST_DATA));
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
}

/// Whether a shift of all symbols could give the words that `shift` gives of `text`.
pub fn may_be_symbol_shift(text: &[u8], shift: u8) -> bool {
    has_odd_marks(text, shift) && gains_shape(&Opening::of(text), shift)
}

/// Whether `text` has about as good a shape under a shift of symbols that gives the same letters.
/// Such a shift may or may not have changed their case, or taken them past the end of the alphabet.
fn gains_shape(opening: &Opening, shift: u8) -> bool {
    let (small, capitals) =
        (opening.count(u8::is_ascii_lowercase), opening.count(u8::is_ascii_uppercase));
    let (text, mut plain) = (&opening.bytes[..opening.len], opening.bytes);
    let first = b' ' + u8::from(text.contains(&b' '));
    let count = b'~' + 1 - first;
    let cost = |text: &[u8]| {
        let shape = Shape::of(text);
        let new = (shape.letters - Eighths::from(small + capitals)).max(0);
        shape.cost + shape.letters * A_LETTER + new * (A_NEW_LETTER - A_LETTER)
    };
    let (shift, case, mut own) = (shift as i8, if small < capitals { -32 } else { 32 }, None);
    [shift, shift - 26, shift + case, shift + case - 26].into_iter().filter(|&key| key != 0).any(
        |key| {
            let (mut letters, around) = (0_u8, count.wrapping_mul(key.signum() as u8));
            for (to, &byte) in plain.iter_mut().zip(opening.padded()) {
                let moved = byte.wrapping_sub(key as u8);
                let moved =
                    moved.wrapping_add(if moved.wrapping_sub(first) < count { 0 } else { around });
                *to = if byte == b' ' { byte } else { moved };
                letters += u8::from(is_letter(*to));
            }
            Eighths::from(letters) * 8 >= Eighths::from(small.max(capitals)) * 7
                && cost(&plain[..text.len()]) < *own.get_or_insert_with(|| cost(text))
        },
    )
}

/// A shift of symbols makes other marks of the usual ones, or else letters of the other case.
pub fn has_odd_marks(text: &[u8], shift: u8) -> bool {
    let text = Opening::of(text);
    let (small, capitals) =
        (text.count(u8::is_ascii_lowercase), text.count(u8::is_ascii_uppercase));
    let marks = || text.count(|&byte| byte != b' ') - small - capitals;
    let usual = || text.count(|&byte| (byte == b'\'') | (b','..=b'.').contains(&byte));
    let strays = || text.count(|&byte| (b'@'..0x80).contains(&byte)) - small - capitals;
    let wraps = || {
        let wrapped = text.count(|byte| byte.wrapping_sub(b'a') < shift.min(26));
        wrapped.min(small - wrapped) >= WRAPPED_LETTERS
    };
    let is_hump = |(a, b): (&u8, &u8)| a.is_ascii_lowercase() & b.is_ascii_uppercase();
    let pairs = || text.padded().iter().zip(&text.bytes[1..]);
    let has_humps = || pairs().fold(false, |found, pair| found | is_hump(pair));
    match shift {
        _ if small < capitals => small + marks() > 0,
        0 => text.count(|byte| (b'!'..=b'@').contains(byte)) == 0 && has_humps(),
        // Such a shift does not wrap at the end of the letters, but runs into the marks beside them.
        _ if wraps() && strays() == 0 => has_humps(),
        3 | 4 | 8..19 | 22 | 23 => marks() > usual() || has_humps(),
        _ => marks() > 0 || has_humps(),
    }
}

/// Whether the last byte is what `shift` makes of a full stop, and is no usual ending itself.
#[inline]
pub fn ends_in_shifted_stop(text: &[u8], shift: u8) -> bool {
    (1..17).contains(&shift) & (text.last() == Some(&b'.'.wrapping_add(shift)))
}

/// Whether `text`, whose best shift of letters is `shift`, shows at a glance that all its symbols may
/// have been shifted.
#[inline]
pub fn looks_symbol_shifted(text: &[u8], shift: u8) -> bool {
    let opening = &text[..text.len().min(96)];
    // ROT47 turns the small letters into these.
    let start = &text[..text.len().min(32)];
    let turned: u8 = start.iter().map(|byte| u8::from((b'2'..=b'K').contains(byte))).sum();
    let printed: u8 = start.iter().map(|&byte| u8::from(byte != b' ')).sum();
    let lacks_spaces = || {
        opening.len() >= ENOUGH_LETTERS as usize
            && !opening.contains(&b' ')
            && [shift, shift.wrapping_add(95 - 26)]
                .iter()
                .any(|&far| opening.contains(&far.wrapping_add(b' ')))
    };
    3 * turned > 2 * printed
        || (shift != 0 && (ends_in_shifted_stop(text, shift) || lacks_spaces()))
}
