//! Telling codes at sight, such as Morse code, a long list of small numbers or a dump. If no recipe
//! reads such a code, it may still hide a text, and must not be reported as plain.

use crate::base::text::chars;
use crate::recipe::is_dump;
use crate::score::noise::is_coded;
use crate::tuning::layers::FEWEST_UNREAD;
use crate::tuning::search::SHORTEST;

/// Whether `text` is words of dots and dashes.
fn is_morse(text: &[u8]) -> bool {
    let is_dot = |c: char| ".·•".contains(c);
    let is_dash = |c: char| "-_−–—".contains(c);
    let is_gap = |c: char| c.is_ascii_whitespace() || "/|".contains(c);
    text.len() >= SHORTEST
        && chars(text).all(|c| is_dot(c) || is_dash(c) || is_gap(c))
        && chars(text).any(is_dot)
        && chars(text).any(is_dash)
        && text.trim_ascii().contains(&b' ')
}

/// Whether `text` is a long list of numbers that may be bytes or letters, or is a long row of bits.
fn is_list(text: &[u8]) -> bool {
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b",;-/[](){}".contains(byte);
    let mut count = 0;
    let mut is_varied = false;
    let mut items = text.split(is_separator).filter(|item| !item.is_empty()).peekable();
    let first = items.peek().copied();
    for item in items {
        let are_bits = item.iter().all(|digit| b"01".contains(digit));
        let is_small = item.len() <= 3 && item.iter().all(u8::is_ascii_digit);
        if !are_bits && !is_small {
            return false;
        }
        count += item.len().div_ceil(8);
        is_varied |= Some(item) != first || (item.len() > 8 && item.contains(&b'1'));
    }
    count >= FEWEST_UNREAD && is_varied
}

/// Whether `text` has no letters, and is written as a hidden text could be.
#[inline]
pub fn looks_like_a_code(text: &[u8]) -> bool {
    !text.first().is_some_and(u8::is_ascii_alphabetic) && (is_morse(text) || is_list(text))
}

/// Whether `text` is a dump, or gzip in Base64. Its letters are digits, so any change to them but
/// decoding would only destroy the bytes.
#[inline]
pub fn is_sealed(text: &[u8]) -> bool {
    let is_base64 = || text.iter().all(|&byte| is_coded(byte) || byte.is_ascii_whitespace());
    is_dump(text) || (text.starts_with(b"H4sI") && is_base64())
}
