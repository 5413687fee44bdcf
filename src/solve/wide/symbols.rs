//! Telling a shift of the letters from a shift of all symbols, which gives many of the same words.

use crate::base::Eighths;
use crate::model::shape::Shape;
use crate::score::noise;
use crate::tuning::search::*;

/// Whether a shift of all symbols could give the words that `shift` gives of `text`.
pub fn may_be_symbol_shift(text: &[u8], shift: u8) -> bool {
    let text = &text[..text.len().min(noise::LONGEST)];
    has_odd_marks(text, shift) && gains_shape(text, shift)
}

/// Whether `text` has about as good a shape under a shift of symbols that gives the same letters.
/// Such a shift may or may not have changed their case, or taken them past the end of the alphabet.
fn gains_shape(text: &[u8], shift: u8) -> bool {
    let count = |is_in: fn(&u8) -> bool| text.iter().map(|byte| u8::from(is_in(byte))).sum::<u8>();
    let [small, capitals] = [count(u8::is_ascii_lowercase), count(u8::is_ascii_uppercase)];
    let (has_spaces, mut plain) = (text.contains(&b' '), [0; noise::LONGEST]);
    let cost = |text: &[u8]| {
        let shape = Shape::of(text);
        let new = (shape.letters - Eighths::from(small + capitals)).max(0);
        shape.cost + shape.letters * A_LETTER + new * (A_NEW_LETTER - A_LETTER)
    };
    let (shift, case, mut own) = (shift as i8, if small < capitals { -32 } else { 32 }, None);
    [shift, shift - 26, shift + case, shift + case - 26].into_iter().filter(|&key| key != 0).any(
        |key| {
            let (plain, mut letters) = (&mut plain[..text.len()], 0_u8);
            for (to, &byte) in plain.iter_mut().zip(text) {
                let moved = byte.wrapping_sub(key as u8);
                let is_printable = moved.wrapping_sub(b' ' + u8::from(has_spaces))
                    <= b'~' - b' ' - u8::from(has_spaces);
                let wrapped = moved
                    .wrapping_add((95 - u8::from(has_spaces)).wrapping_mul(key.signum() as u8));
                *to = if byte == b' ' {
                    byte
                } else if is_printable {
                    moved
                } else {
                    wrapped
                };
                letters += u8::from(to.is_ascii_alphabetic());
            }
            Eighths::from(letters) * 8 >= Eighths::from(small.max(capitals)) * 7
                && cost(plain) < *own.get_or_insert_with(|| cost(text))
        },
    )
}

/// A shift of symbols makes other marks of the usual ones, or else letters of the other case.
pub fn has_odd_marks(text: &[u8], shift: u8) -> bool {
    let text = &text[..text.len().min(noise::LONGEST)];
    let count = |is_in: fn(&u8) -> bool| text.iter().map(|byte| u8::from(is_in(byte))).sum::<u8>();
    let [small, capitals] = [count(u8::is_ascii_lowercase), count(u8::is_ascii_uppercase)];
    let marks = || count(|&byte| byte != b' ') - small - capitals;
    let usual = || count(|&byte| (byte == b'\'') | (b','..=b'.').contains(&byte));
    let strays = || count(|&byte| (b'@'..0x80).contains(&byte)) - small - capitals;
    let wraps = || {
        let wrapped: u8 =
            text.iter().map(|byte| u8::from(byte.wrapping_sub(b'a') < shift.min(26))).sum();
        wrapped.min(small - wrapped) >= WRAPPED_LETTERS
    };
    let is_hump = |&[a, b]: &[u8; 2]| a.is_ascii_lowercase() & b.is_ascii_uppercase();
    let has_humps = || text.array_windows().fold(false, |found, pair| found | is_hump(pair));
    match shift {
        _ if small < capitals => small + marks() > 0,
        0 => !text.iter().any(|byte| (b'!'..=b'@').contains(byte)) && has_humps(),
        // Such a shift does not wrap at the end of the letters, but runs into the marks beside them.
        _ if wraps() && strays() == 0 => has_humps(),
        3 | 4 | 8..19 | 22 | 23 => marks() > usual() || has_humps(),
        _ => marks() > 0 || has_humps(),
    }
}
