//! Rewriting the letters of a text, for the ciphers that replace each letter by another.
//!
//! A letter's *place* is its index in the alphabet. Letters keep their case, and all other
//! characters and terminal escape sequences are copied.

use super::kind::KeyContext;
use crate::base::{Alphabet, Buffer, terminal, text};
use crate::options::Cipher;
use crate::recipe::Direction;

/// Appends `text` with each letter moved to the place that `new_place` gives for its old place.
///
/// `new_place` is also called with `None` for every other character, so that a key can move on
/// there. The result of such a call is ignored.
pub fn map_places(
    alphabet: &Alphabet,
    text: &[u8],
    out: &mut Buffer,
    mut new_place: impl FnMut(Option<usize>) -> usize,
) {
    terminal::outside_sequences(text, out, |part, out| {
        for (c, bytes) in text::char_ranges(part) {
            // A stray byte is read as Latin-1, but is no letter to be shifted.
            let from = alphabet
                .place(c)
                .filter(|_| bytes.len() == c.len_utf8())
                .map(|place| usize::from(place.index));
            let to = new_place(from);
            match from {
                Some(from) => {
                    let steps = (to + alphabet.len() - from) % alphabet.len();
                    out.push_char(alphabet.turn(c, steps, false));
                }
                None => out.push(&part[bytes]),
            }
        }
    });
}

/// Appends `text` under the cipher that moves the letter at place `x` to
/// `multiplier * x + addends[i]`. The index `i` counts the letters, and starts again after the last
/// addend.
///
/// To decrypt, the inverse is applied, and `addends` is overwritten with the inverse's addends.
pub fn map_linear(
    keyed: KeyContext,
    mut multiplier: usize,
    addends: &mut [u8],
    text: &[u8],
    out: &mut Buffer,
) {
    let alphabet = keyed.alphabet;
    let alphabet_len = alphabet.len();
    if keyed.direction == Direction::Decrypt {
        multiplier = modular_inverse(multiplier, alphabet_len).unwrap_or(1);
        for addend in addends.iter_mut() {
            *addend = ((alphabet_len - usize::from(*addend)) * multiplier % alphabet_len) as u8;
        }
    }
    let counts_every_char = keyed.rule.cipher == Cipher::VigenereChars;
    if alphabet.is_latin() && !counts_every_char {
        return map_linear_latin(multiplier, addends, text, out);
    }
    let mut column = 0;
    map_places(alphabet, text, out, |place| {
        let moved = (multiplier * place.unwrap_or(0) + usize::from(addends[column])) % alphabet_len;
        column = (column + usize::from(place.is_some() || counts_every_char)) % addends.len();
        moved
    });
}

/// The fast path of [`map_linear`] for A to Z, which works on bytes and avoids branches.
#[inline]
fn map_linear_latin(multiplier: usize, addends: &[u8], text: &[u8], out: &mut Buffer) {
    let mut column = 0;
    terminal::outside_sequences(text, out, |part, out| {
        for (&byte, to) in part.iter().zip(out.room(part.len())) {
            let place = usize::from((byte | 0x20).wrapping_sub(b'a'));
            let moved = ((multiplier * place + usize::from(addends[column])) % 26) as u8;
            column += usize::from(place < 26);
            column = if column == addends.len() { 0 } else { column };
            // A letter has its case in the three high bits, and its place from 1 in the low five.
            *to = if place < 26 { byte & 0xE0 | (moved + 1) } else { byte };
        }
        out.advance(part.len());
    });
}

/// The number that undoes a multiplication by `multiplier` modulo `modulus`, if there is one.
/// `multiplier` must be less than `modulus`.
pub fn modular_inverse(multiplier: usize, modulus: usize) -> Option<usize> {
    // The lesser of a sum and the wrapped difference is the remainder, found without a division.
    let next = |product: &usize| {
        let sum = product + multiplier;
        Some(sum.min(sum.wrapping_sub(modulus)))
    };
    std::iter::successors(Some(0), next).take(modulus).position(|product| product == 1)
}
