//! Text that is made of a few symbols, such as hex digits, DNA or `xxxxxx`.
//!
//! Some shift turns the few symbols into common letters. That shift beats noise that uses the whole
//! alphabet, and by more the longer the text is. It does not beat noise that uses just the few
//! symbols.

use crate::base::{Alphabet, Eighths, bits::choice_cost, bits::cost, text};
use crate::tuning::noise::*;

/// For each byte: the bit for its place in A to Z if the byte is a letter of either case, and
/// otherwise 0.
static BITS: [u32; 256] = {
    let mut bits = [0; 256];
    let mut letter = 0;
    while letter < 26 {
        bits[b'a' as usize + letter] = 1 << letter;
        bits[b'A' as usize + letter] = 1 << letter;
        letter += 1;
    }
    bits
};

/// Whether `text` uses at most [`FEW`] different symbols of `alphabet`. In an alphabet so short
/// that this is half of all symbols or more, no text counts as having few.
#[inline]
fn has_few_kinds(alphabet: &Alphabet, text: &[u8]) -> bool {
    if alphabet.is_latin() {
        // This gives `None` once there are too many kinds, which ends the search early.
        let add = |seen: u32, part: &[u8]| {
            let seen = part.iter().fold(seen, |seen, &byte| seen | BITS[usize::from(byte)]);
            (seen.count_ones() <= FEW).then_some(seen)
        };
        return text.chunks(16).try_fold(0, add).is_some();
    }
    let mut is_seen = [false; 256];
    let places = text::chars(text).filter_map(|c| alphabet.place(c));
    let mut new_kinds =
        places.filter(|place| !std::mem::replace(&mut is_seen[usize::from(place.index)], true));
    alphabet.len() > 2 * FEW as usize && new_kinds.nth(FEW as usize).is_none()
}

/// By how much a few symbols explain `text` better than random symbols of the whole `alphabet` do.
#[inline]
pub fn gain(alphabet: &Alphabet, text: &[u8]) -> Eighths {
    if text.len() < FEWEST_SYMBOLS as usize || !has_few_kinds(alphabet, text) {
        return 0;
    }
    let mut after_digits = 0;
    let mut ascii_letters = 0;
    let mut follows_digit = false;
    for &byte in text {
        ascii_letters += u32::from(text::is_letter(byte));
        after_digits += u32::from(follows_digit & text::is_letter(byte));
        follows_digit = byte.is_ascii_digit();
    }
    // This upper bound on the number of symbols often spares the exact count below.
    let most_letters = if alphabet.is_latin() { ascii_letters } else { text.len() as u32 };
    if most_letters + after_digits < FEWEST_SYMBOLS {
        return 0;
    }
    let counts = &crate::score::letters::count(alphabet, text)[..alphabet.len()];
    let total: u32 = counts.iter().sum();
    // Each kind of symbol costs its own share instead of an even share, but must first be named.
    let saved = |&count: &u32| {
        count as Eighths * (choice_cost(alphabet.len()) - cost(f64::from(count) / f64::from(total)))
            - EACH_KIND
    };
    let letters: Eighths = counts.iter().filter(|&&count| count > 0).map(saved).sum();
    if total + after_digits < FEWEST_SYMBOLS {
        0
    } else {
        (letters + after_digits as Eighths * AFTER_A_DIGIT - FEW_KINDS).max(0)
    }
}
