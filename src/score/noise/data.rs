//! What a text costs as data that is no language: a hash, a list of numbers, a rule, a coding.
//!
//! These codes know nothing beforehand, so no key makes a text cheaper under them. A key wins only
//! by making language, and not by turning repetition into letters.

use crate::base::text::{is_letter, is_one_of};
use crate::base::{Eighths, bits};
use crate::tuning::noise::*;
use crate::tuning::search::{FEWEST_COINCIDENCES, SHORTEST_DATA};

/// The most bytes of a text that is priced as data. The count of any byte then fits a `u8`.
pub const LONGEST_DATA: usize = 255;

/// Whether `byte` is a character of some form of Base64.
#[inline(always)]
pub fn is_coded(byte: u8) -> bool {
    is_letter(byte) | byte.is_ascii_digit() | is_one_of(byte, b"+/=-_")
}

/// Whether `text` is ASCII whose only letters are `a` to `f` and `x`, in either case. Hex digits
/// spell short words by chance.
pub fn may_be_hex(text: &[u8]) -> bool {
    !text.iter().any(|byte| matches!(byte | 0x20, b'g'..=b'w' | b'y' | b'z' | 0xA0..))
}

/// Whether `text` has digits, and no letter that a hex number lacks.
#[inline]
pub fn is_hex_data(text: &[u8]) -> bool {
    may_be_hex(text) && text.iter().any(u8::is_ascii_digit)
}

/// How one set of characters would write a text.
struct CharacterSet {
    /// Whether every byte of the text is either in the set or a mark.
    fits: bool,
    /// The number of the text's bytes that are in the set.
    inside: Eighths,
    /// The cost of choosing one character of the set.
    each: Eighths,
}

/// The cost of `text` as bytes that are drawn evenly from the cheapest of the usual sets that fits.
/// A mark that is not in the set, such as the dash of a UUID, costs more.
pub fn uniform_cost(text: &[u8]) -> Eighths {
    let count = |is_in: fn(u8) -> bool| {
        text.iter().map(|&byte| Eighths::from(is_in(byte))).sum::<Eighths>()
    };
    let len = text.len() as Eighths;
    let printable = count(|byte| (b' '..=b'~').contains(&byte));
    let digits = count(|byte| byte.is_ascii_digit());
    let base64_signs = count(|byte| b"+/-_=".contains(&byte));
    let small = count(|byte| byte.is_ascii_lowercase());
    let capitals = count(|byte| byte.is_ascii_uppercase());
    let hex = count(|byte| byte.is_ascii_hexdigit());
    let marks = printable - digits - small - capitals;
    let is_printable = printable == len;
    let has_one_case = small.min(capitals) == 0;
    let sets = [
        // Decimal digits.
        CharacterSet { fits: digits + marks == len, inside: digits, each: 27 },
        // Hex digits.
        CharacterSet { fits: hex + marks == len && has_one_case, inside: hex, each: 32 },
        // Digits, and letters of one case.
        CharacterSet { fits: is_printable && has_one_case, inside: len - marks, each: 42 },
        // Base64.
        CharacterSet { fits: is_printable, inside: len - marks + base64_signs, each: 48 },
        // Printable ASCII.
        CharacterSet { fits: is_printable, inside: len, each: 53 },
        // Any byte.
        CharacterSet { fits: true, inside: len, each: 64 },
    ];
    let cost = |set: CharacterSet| set.inside * set.each + (len - set.inside) * MARK_IN_A_CODE;
    sets.into_iter().filter(|set| set.fits).map(cost).min().unwrap_or(0)
}

/// Whether `text` is plainly data, which no cipher makes of language: a few kinds of byte, hex
/// digits with a few kinds of separator, or Base64's characters in an even spread. Only the first
/// [`LONGEST_DATA`] bytes are looked at.
pub fn is_data(text: &[u8]) -> bool {
    let text = &text[..text.len().min(LONGEST_DATA)];
    if text.len() < SHORTEST_DATA {
        return false;
    }
    let mut counts = [0_u8; 256];
    // The number of ways to pick two equal bytes, which is low if the bytes are spread evenly.
    let mut equal_pairs = 0;
    let mut kinds = 0;
    let mut kinds_beyond_hex = 0;
    let mut digits = 0;
    let mut base64 = 0;
    for &byte in text {
        let seen = usize::from(counts[usize::from(byte)]);
        kinds += usize::from(seen == 0);
        equal_pairs += seen;
        kinds_beyond_hex += usize::from((seen == 0) & !byte.is_ascii_hexdigit());
        digits += usize::from(byte.is_ascii_digit());
        base64 += usize::from(byte.is_ascii_alphanumeric() | b"+/=".contains(&byte));
        counts[usize::from(byte)] += 1;
    }
    let is_even = 2 * equal_pairs * FEWEST_COINCIDENCES < text.len() * text.len() && kinds > 26;
    let is_figures = kinds_beyond_hex <= 3 && 3 * digits >= text.len();
    kinds <= 3 || is_figures || (base64 == text.len() && digits > 0 && is_even)
}

/// Two codes that learn from the text as they go. One predicts each byte from the counts of all
/// earlier bytes, and the other from what has followed the byte just before.
#[derive(Default)]
pub struct Adaptive {
    /// How often each byte has followed each byte. All counts are zero between texts.
    pairs: Vec<[u8; 256]>,
}

/// The bytes that have followed one value of byte so far.
#[derive(Clone, Copy)]
struct Followers {
    total: f32,
    /// One more than the number of different bytes among them.
    kinds: f32,
}

impl Adaptive {
    /// The cost of `text` under the cheaper of the two codes. The text may have at most [`LONGEST_DATA`]
    /// bytes.
    pub fn cost(&mut self, text: &[u8]) -> Eighths {
        self.pairs.resize(256, [0; 256]);
        let even_chance = 1.0 / if text.is_ascii() { 96.0 } else { 256.0 };
        let mut counts = [0_u8; 256];
        let mut kinds = 1.0;
        let mut followers = [Followers { total: 0.0, kinds: 1.0 }; 256];
        // These two arrays have the code of single bytes first, and then the code of pairs.
        let mut chances = [1.0_f64; 2];
        let mut costs = [0; 2];
        let mut before = 0;
        for (at, byte) in text.iter().map(|&byte| usize::from(byte)).enumerate() {
            // Witten and Bell's rule: the more kinds of byte have been seen, the likelier a new
            // kind is.
            let alone = (f32::from(counts[byte]) + kinds * even_chance) / (at as f32 + kinds);
            let pair = &mut self.pairs[before][byte];
            let context = &mut followers[before];
            let after =
                (f32::from(*pair) + context.kinds * alone) / (context.total + context.kinds);
            chances = [chances[0] * f64::from(alone), chances[1] * f64::from(after)];

            kinds += f32::from(counts[byte] == 0);
            context.kinds += f32::from(*pair == 0);
            counts[byte] += 1;
            *pair += 1;
            context.total += 1.0;
            before = byte;
            // The products become costs every 32 bytes, before they can underflow.
            if at % 32 == 31 || at + 1 == text.len() {
                costs = [0, 1].map(|i| costs[i] + bits::cost(chances[i]));
                chances = [1.0; 2];
            }
        }
        // Only the counts that were touched are cleared. The first byte was counted as following 0.
        self.pairs[0].fill(0);
        text.array_windows().for_each(|&[a, b]| self.pairs[usize::from(a)][usize::from(b)] = 0);
        costs[0].min(costs[1])
    }
}

#[test]
fn repetition_is_cheap_under_any_key_and_leaves_nothing_behind() {
    let mut code = Adaptive::default();
    let list = "10,11,10,12,".repeat(9);
    let costs =
        [0, 0x11, 0].map(|key| code.cost(&Vec::from_iter(list.bytes().map(|byte| byte ^ key))));
    assert!(costs == [costs[0]; 3] && costs[0] < uniform_cost(list.as_bytes()) / 2, "{costs:?}");
    assert_eq!(uniform_cost(b"0a1b-2c3d"), 8 * 4 * bits::BIT + MARK_IN_A_CODE);
}
