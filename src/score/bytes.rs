//! Rough costs of bytes, alone and in pairs, for the ciphers that move any byte.

use super::family::Languages;
use crate::base::{BIT, Eighths, bits, weight};
use crate::model::{BOUNDARY, Model, shape};
use crate::tuning::proposals::*;

/// The cost of each byte of plaintext, in the language that has it most.
pub fn singles(languages: &Languages) -> [u8; 256] {
    let mut shares: [f32; 256] = std::array::from_fn(|byte| match char::from(byte as u8) {
        '0'..='9' => DIGITS / 10.0,
        c if c.is_ascii() && !c.is_ascii_alphabetic() => weight(-shape::cost(None, c) - BIT / 2),
        _ => weight(-15 * BIT),
    });
    for model in languages.expected_models() {
        let mut own = [0.0; 256];
        for letter in model.letters() {
            let share = weight(-i32::from(model.single(letter.symbol)) - i32::from(letter.extra));
            let capital = letter.char.to_uppercase().next().unwrap_or(letter.char);
            for (c, part) in [(letter.char, SMALL_LETTERS), (capital, CAPITAL_LETTERS)] {
                for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                    own[usize::from(byte)] += share * part / c.len_utf8() as f32;
                }
            }
        }
        shares.iter_mut().zip(own).for_each(|(share, own)| *share = share.max(own));
    }
    shares.map(|share| bits::cost(share.into()).min(255) as u8)
}

/// The cost of each byte after each other.
pub fn pairs(languages: &Languages) -> Vec<[u8; 256]> {
    let singles = singles(languages);
    let latin = languages.expected_models().iter().filter(|model| model.letter('e').is_some());
    let symbols = |model: &Model| {
        std::array::from_fn(|byte| {
            model
                .letter((byte as u8).to_ascii_lowercase().into())
                .map_or(BOUNDARY, |own| own.symbol)
        })
    };
    let latin: Vec<(_, [u8; 128])> = latin.map(|model| (model, symbols(model))).collect();
    let in_words = |(model, symbols): &(&Model, [u8; 128]), pair: [u8; 2]| {
        let [a, b] = pair.map(|byte| symbols[usize::from(byte)]);
        if a == BOUNDARY && b == BOUNDARY { 0 } else { Eighths::from(model.pair(a, b)) }
    };
    let cost = |a: u8, b: u8| match (a, b) {
        (..0x80, ..0x80) if !latin.is_empty() => {
            latin.iter().map(|model| in_words(model, [a, b])).min().unwrap_or(0)
                + shape::cost(Some(a.into()), b.into())
        }
        // These are not UTF-8, but may be Latin-1.
        (0xC0.., ..0x80 | 0xC0..) | (..0x80, 0x80..0xC0) => {
            Eighths::from(singles[usize::from(b)]) + 8 * BIT
        }
        _ => singles[usize::from(b)].into(),
    };
    (0..=u8::MAX).map(|a| std::array::from_fn(|b| cost(a, b as u8).min(255) as u8)).collect()
}
