//! A second kind of noise: text made of a few symbols, such as hex digits, DNA or `xxxxxx`.
//!
//! Some shift turns those few into common letters, which beats noise that uses the whole alphabet,
//! and by more the longer the text. It does not beat noise that uses just those few.

use crate::base::{Alphabet, Eighths, Place, bits::cost, text};
use crate::tuning::noise::*;

/// How often each symbol occurs, if there are few kinds and enough symbols to tell.
fn narrow_counts(alphabet: &Alphabet, bytes: &[u8]) -> Option<[u32; 128]> {
    if alphabet.is_latin() && has_variety(bytes) {
        return None;
    }
    let places = || text::chars(bytes).filter_map(|c| alphabet.place(c));
    let add = |kinds: u128, place: Place| {
        Some(kinds | 1 << place.index).filter(|kinds| kinds.count_ones() <= FEW)
    };
    places().try_fold(0, add)?;
    let counts = super::letters::count(alphabet, bytes);
    let total: u32 = counts.iter().sum();
    (total + after_digits(bytes) >= FEWEST_SYMBOLS && alphabet.len() > 2 * FEW as usize)
        .then_some(counts)
}

fn after_digits(bytes: &[u8]) -> u32 {
    bytes.array_windows().filter(|[a, b]| a.is_ascii_digit() && b.is_ascii_alphabetic()).count()
        as u32
}

/// For each letter of A to Z, its bit.
static BITS: [u32; 256] = {
    let (mut bits, mut letter) = ([0; 256], 0);
    while letter < 26 {
        bits[b'a' as usize + letter] = 1 << letter;
        bits[b'A' as usize + letter] = 1 << letter;
        letter += 1;
    }
    bits
};

/// Adds the letters in `bytes` to those `seen`, unless that makes more than a few.
#[inline(always)]
fn few_with(seen: u32, bytes: &[u8]) -> Option<u32> {
    let seen = bytes.iter().fold(seen, |seen, &byte| seen | BITS[usize::from(byte)]);
    (seen.count_ones() <= FEW).then_some(seen)
}

/// Whether `bytes` have too many kinds of A to Z to be narrow, or too few letters to tell.
#[inline]
fn has_variety(bytes: &[u8]) -> bool {
    let letters = || bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count() as u32;
    opens_with_variety(bytes)
        || bytes.chunks(16).try_fold(0, few_with).is_none()
        || letters() + after_digits(bytes) < FEWEST_SYMBOLS
}

/// Whether `bytes` are made of few symbols.
pub fn is_narrow(alphabet: &Alphabet, bytes: &[u8]) -> bool {
    narrow_counts(alphabet, bytes).is_some()
}

/// A quick way to see that most text over A to Z is not narrow.
#[inline]
pub fn opens_with_variety(bytes: &[u8]) -> bool {
    bytes.first_chunk::<16>().is_some_and(|opening| few_with(0, opening).is_none())
}

/// By how much this kind of noise explains `bytes` better than the usual kind, or zero.
pub fn gain(alphabet: &Alphabet, bytes: &[u8]) -> Eighths {
    if bytes.len() < FEWEST_SYMBOLS as usize {
        return 0;
    }
    let Some(counts) = narrow_counts(alphabet, bytes) else { return 0 };
    let (total, even) =
        (f64::from(counts.iter().sum::<u32>()), crate::base::bits::among(alphabet.len()));
    let saved = |&count: &u32| count as i32 * (even - cost(f64::from(count) / total)) - EACH_KIND;
    let letters: i32 = counts.iter().filter(|&&count| count > 0).map(saved).sum();
    (letters + after_digits(bytes) as i32 * AFTER_A_DIGIT - FEW_KINDS).max(0)
}
