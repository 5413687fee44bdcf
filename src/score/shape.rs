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

/// What `text` costs beyond its pairs of characters, by the way that its words end. Some marks
/// belong before or inside a word. A text that starts with a capital also has one after each full
/// stop, and ends like a sentence.
pub fn endings(text: &[u8]) -> Eighths {
    let is_sentence = text.first().is_some_and(u8::is_ascii_uppercase);
    let cost = |end: usize| {
        let dangles = matches!(text[..end], [.., letter, mark] if letter.is_ascii_alphabetic() && b"-/(&$#@".contains(&mark));
        let is_astray = match (text[..end].last(), text.get(end + 1)) {
            (last, Some(next)) => last == Some(&b'.') && next.is_ascii_lowercase(),
            (last, None) => end == text.len() && !matches!(last, Some(b'.' | b'?' | b'!' | b'"')),
        };
        5 * BIT * Eighths::from(dangles) + 3 * BIT * Eighths::from(is_sentence && is_astray)
    };
    memchr::memchr_iter(b' ', text).chain([text.len()]).map(cost).sum()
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
