//! Rough costs of bytes, alone and in pairs, for the ciphers that move any byte.

use super::family::Languages;
use crate::base::{BIT, Eighths, bits, weight};
use crate::model::{BOUNDARY, Model, shape};
use crate::tuning::proposals::*;

/// The cost of each byte of plaintext in eighths of a bit, in whichever expected language has the
/// byte most often.
pub fn singles(languages: &Languages) -> [u8; 256] {
    let mut shares: [f32; 256] = std::array::from_fn(|byte| match char::from(byte as u8) {
        '0'..='9' => DIGITS / 10.0,
        c if c.is_ascii() && !c.is_ascii_alphabetic() => weight(-shape::cost(None, c) - BIT / 2),
        _ => weight(-15 * BIT),
    });
    for model in languages.expected_models() {
        let mut in_language = [0.0; 256];
        for letter in model.letters() {
            let share = weight(-i32::from(model.single(letter.symbol)) - i32::from(letter.extra));
            let capital = letter.char.to_uppercase().next().unwrap_or(letter.char);
            for (c, part) in [(letter.char, SMALL_LETTERS), (capital, CAPITAL_LETTERS)] {
                // A letter's share is divided among the bytes of its UTF-8.
                for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                    in_language[usize::from(byte)] += share * part / c.len_utf8() as f32;
                }
            }
        }
        shares.iter_mut().zip(in_language).for_each(|(most, share)| *most = most.max(share));
    }
    shares.map(|share| bits::cost(share.into()).min(255) as u8)
}

/// The cost of each byte of plaintext after each byte, in eighths of a bit. The first index is the
/// earlier byte.
pub fn pairs(languages: &Languages) -> Vec<[u8; 256]> {
    let singles = singles(languages);
    let latin = languages.expected_models().iter().filter(|model| model.letter('e').is_some());
    let ascii_symbols = |model: &Model| {
        std::array::from_fn(|byte| {
            model
                .letter((byte as u8).to_ascii_lowercase().into())
                .map_or(BOUNDARY, |letter| letter.symbol)
        })
    };
    let latin: Vec<(_, [u8; 128])> = latin.map(|model| (model, ascii_symbols(model))).collect();
    let in_words = |model: &Model, symbols: &[u8; 128], pair: [u8; 2]| {
        let [a, b] = pair.map(|byte| symbols[usize::from(byte)]);
        if a == BOUNDARY && b == BOUNDARY { 0 } else { Eighths::from(model.pair(a, b)) }
    };
    let cost = |a: u8, b: u8| match (a, b) {
        // A pair of ASCII pays for its letters in the language that suits them best, and for its
        // shape.
        (..0x80, ..0x80) if !latin.is_empty() => {
            let by_language = latin.iter().map(|(model, symbols)| in_words(model, symbols, [a, b]));
            by_language.min().unwrap_or(0) + shape::cost(Some(a.into()), b.into())
        }
        // These pairs cannot occur in UTF-8, but may be Latin-1.
        (0xC0.., ..0x80 | 0xC0..) | (..0x80, 0x80..0xC0) => {
            Eighths::from(singles[usize::from(b)]) + 8 * BIT
        }
        _ => singles[usize::from(b)].into(),
    };
    (0..=u8::MAX).map(|a| std::array::from_fn(|b| cost(a, b as u8).min(255) as u8)).collect()
}
