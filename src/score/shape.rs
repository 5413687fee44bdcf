//! What prose looks like apart from its letters: capitals, digits and punctuation.
//!
//! A shift over letters changes none of that. A shift over symbols, such as ROT47, changes all
//! of it, and this supplies the costs that a language model lacks. They are round estimates.

use crate::base::bits::{self, BIT, Eighths};

/// What a letter that the model lacks costs: about as much as the rarest that it has.
pub const UNKNOWN_LETTER: Eighths = 16 * BIT;

/// What "not language" pays for the end of a word, and for a character that no key moves:
/// one character in five is a gap.
pub const GAP_COST: Eighths = 2 * BIT + BIT / 4;

/// What "not language" pays for a symbol of an alphabet of `len`: any is as likely as another,
/// and the word goes on.
pub fn noise_cost(len: usize) -> Eighths {
    bits::cost(0.8 / len as f64)
}

/// What `text` costs beyond its pairs of characters: for each word that ends in a mark which belongs
/// before or inside one, and for starting like a sentence without ending like one.
pub fn endings(text: &[u8]) -> Eighths {
    let dangles = |word: &&[u8]| matches!(word, [.., letter, b'-' | b'/' | b'(' | b'&' | b'$' | b'#' | b'@'] if letter.is_ascii_alphabetic());
    let is_unfinished = matches!(text, [b'A'..=b'Z', .., last] if !b".?!\"".contains(last));
    let ends = memchr::memchr_iter(b' ', text).chain([text.len()]).map(|end| &text[..end]);
    5 * BIT * ends.filter(dangles).count() as Eighths + 3 * BIT * Eighths::from(is_unfinished)
}

/// The cost of `c` after `before`: for a letter, of its case; for the rest, of the character
/// itself, given that a word that stood before it has ended.
pub fn cost(before: char, c: char) -> Eighths {
    let half_bits = if c.is_alphabetic() {
        let case = match (before.is_lowercase(), before.is_uppercase(), c.is_uppercase()) {
            (true, _, false) => 0,
            (true, _, true) => 14,
            (_, true, false) => 2,
            (_, true, true) => 1,
            (_, _, false) => 1,
            (_, _, true) => 4,
        };
        let glued = match before {
            '/' | '\\' => 2,
            '.' | ':' | '@' | '=' | '0'..='9' => 5,
            ',' | ';' | '!' | '?' | ')' | ']' | '}' | '%' => 10,
            _ => 0,
        };
        case + glued
    } else if c.is_whitespace() {
        if before.is_whitespace() { 8 } else { 1 }
    } else if c.is_ascii_digit() {
        match before {
            '0'..='9' => 8,
            ':' | '[' => 12,
            ';' | '!' | '?' | ')' | ']' | '}' => 24,
            _ if before.is_alphabetic() => 20,
            _ => 16,
        }
    } else if (c == '/' && matches!(before, ':' | '/')) || (c == before && ".-=*#`".contains(c)) {
        6
    } else if c == ':' && before.is_ascii_digit() {
        9
    } else {
        let own = match c {
            '.' | ',' => 8,
            '\'' | '"' | '-' => 12,
            '?' | '!' | ':' | '_' => 14,
            '(' | ')' | ';' | '/' => 16,
            '{' | '}' | '@' | '\\' | '=' | '$' | '%' | '&' | '*' => 19,
            _ if c.is_ascii() => 23,
            _ => 12,
        };
        own + if before.is_alphanumeric() { 0 } else { 3 }
    };
    half_bits * BIT / 2
}
