//! What a text costs as data that is no language: a hash, a list of numbers, a rule, a coding.
//!
//! These codes know nothing beforehand, so no key makes a text cheaper under them. A key wins only
//! by making language, and not by turning repetition into letters.

use crate::base::{Eighths, bits};
use crate::tuning::noise::*;
use crate::tuning::search::{FEWEST_COINCIDENCES, SHORTEST_DATA};

/// The most bytes of a text. Each count then fits a byte.
pub const LONGEST: usize = 255;

/// Whether `byte` is a character of some form of Base64.
#[inline(always)]
pub fn is_coded(byte: u8) -> bool {
    b"+/=-_".iter().fold(byte.is_ascii_alphanumeric(), |found, &sign| found | (byte == sign))
}

/// Whether the only letters of `text` are those of hex, which spell short words by chance.
pub fn may_be_hex(text: &[u8]) -> bool {
    !text.iter().any(|byte| matches!(byte | 0x20, b'g'..=b'w' | b'y' | b'z' | 0xA0..))
}

/// The cost of `text` as bytes that are drawn evenly from one of the usual sets. A mark that is not
/// in the set, such as the dash of a UUID, costs more.
pub fn flat(text: &[u8]) -> Eighths {
    let count = |is_in: fn(u8) -> bool| {
        text.iter().map(|&byte| Eighths::from(is_in(byte))).sum::<Eighths>()
    };
    let (len, printable) = (text.len() as Eighths, count(|byte| (b' '..=b'~').contains(&byte)));
    let (digits, signs) =
        (count(|byte| byte.is_ascii_digit()), count(|byte| b"+/-_=".contains(&byte)));
    let (small, capitals) =
        (count(|byte| byte.is_ascii_lowercase()), count(|byte| byte.is_ascii_uppercase()));
    let hex = count(|byte| byte.is_ascii_hexdigit());
    let marks = printable - digits - small - capitals;
    let sets = [
        (digits + marks == len, digits, 27),
        (hex + marks == len && small.min(capitals) == 0, hex, 32),
        (printable == len && small.min(capitals) == 0, len - marks, 42),
        (printable == len, len - marks + signs, 48),
        (printable == len, len, 53),
        (true, len, 64),
    ];
    let cost = |(fits, inside, each): (bool, Eighths, Eighths)| {
        fits.then(|| inside * each + (len - inside) * MARK_IN_A_CODE)
    };
    sets.into_iter().filter_map(cost).min().unwrap_or(0)
}

/// Whether `text` is plainly data, which no cipher makes of language: a few kinds of byte, hex digits
/// with a few kinds of separator, or Base64's characters in an even spread.
pub fn is_data(text: &[u8]) -> bool {
    let (text, mut counts, mut equal) = (&text[..text.len().min(LONGEST)], [0_u8; 256], 0);
    let [mut kinds, mut others, mut digits, mut coded] = [0; 4];
    for &byte in text.iter().take_while(|_| text.len() >= SHORTEST_DATA) {
        let seen = usize::from(counts[usize::from(byte)]);
        (kinds, equal) = (kinds + usize::from(seen == 0), equal + seen);
        others += usize::from((seen == 0) & !byte.is_ascii_hexdigit());
        digits += usize::from(byte.is_ascii_digit());
        coded += usize::from(byte.is_ascii_alphanumeric() | b"+/=".contains(&byte));
        counts[usize::from(byte)] += 1;
    }
    let is_even = 2 * equal * FEWEST_COINCIDENCES < text.len() * text.len() && kinds > 26;
    let is_figures = others <= 3 && 3 * digits >= text.len();
    kinds > 0 && (kinds <= 3 || is_figures || (coded == text.len() && digits > 0 && is_even))
}

/// Two codes that learn from the text as they go: one of bytes alone, and one by the byte before.
#[derive(Default)]
pub struct Adaptive {
    /// All zero between texts.
    pairs: Vec<[u8; 256]>,
}

impl Adaptive {
    /// The lesser of their costs for `text`, of at most [`LONGEST`] bytes.
    pub fn cost(&mut self, text: &[u8]) -> Eighths {
        self.pairs.resize(256, [0; 256]);
        let new = 1.0 / if text.is_ascii() { 96.0 } else { 256.0 };
        let (mut counts, mut kinds, mut followers) = ([0_u8; 256], 1.0, [(0.0_f32, 1.0_f32); 256]);
        let (mut chances, mut costs, mut before) = ([1.0_f64; 2], [0; 2], 0);
        for (at, byte) in text.iter().map(|&byte| usize::from(byte)).enumerate() {
            // Witten and Bell's rule: the more kinds have been seen, the likelier another is.
            let alone = (f32::from(counts[byte]) + kinds * new) / (at as f32 + kinds);
            let (pair, (total, own_kinds)) =
                (&mut self.pairs[before][byte], &mut followers[before]);
            let after = (f32::from(*pair) + *own_kinds * alone) / (*total + *own_kinds);
            chances = [chances[0] * f64::from(alone), chances[1] * f64::from(after)];
            (kinds, *own_kinds) =
                (kinds + f32::from(counts[byte] == 0), *own_kinds + f32::from(*pair == 0));
            (counts[byte], *pair, *total, before) =
                (counts[byte] + 1, *pair + 1, *total + 1.0, byte);
            if at % 32 == 31 || at + 1 == text.len() {
                (costs, chances) = ([0, 1].map(|i| costs[i] + bits::cost(chances[i])), [1.0; 2]);
            }
        }
        self.pairs[0].fill(0);
        text.array_windows().for_each(|&[a, b]| self.pairs[usize::from(a)][usize::from(b)] = 0);
        costs[0].min(costs[1])
    }
}

#[test]
fn repetition_is_cheap_under_any_key_and_leaves_nothing_behind() {
    let (mut code, list) = (Adaptive::default(), "10,11,10,12,".repeat(9));
    let costs =
        [0, 0x11, 0].map(|key| code.cost(&Vec::from_iter(list.bytes().map(|byte| byte ^ key))));
    assert!(costs == [costs[0]; 3] && costs[0] < flat(list.as_bytes()) / 2, "{costs:?}");
    assert_eq!(flat(b"0a1b-2c3d"), 8 * 4 * bits::BIT + MARK_IN_A_CODE);
}
