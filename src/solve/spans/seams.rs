//! What it costs to change the key between two words. People hide a spoiler, a value or what is in
//! brackets far more often than the second half of a word.

use crate::base::bits::{BIT, Eighths};

const AT_A_MARK: Eighths = 0;
const AT_A_STOP: Eighths = 2 * BIT;
const AT_A_COMMA: Eighths = 3 * BIT;
const AT_A_SPACE: Eighths = 4 * BIT;
/// As at a hyphen, or between the parts of a path.
const IN_A_TOKEN: Eighths = 12 * BIT;
/// At a hump or an apostrophe, or just inside `<`, which holds a name or a tag.
const IN_A_WORD: Eighths = 24 * BIT;
const AT_A_NAME: Eighths = 6 * BIT;

/// For what stands between two words.
#[inline]
pub fn between(gap: &[u8]) -> Eighths {
    let of_byte = |byte: &u8| match byte {
        b'>' | b'[' | b']' | b'{' | b'}' | b'\t' => AT_A_MARK,
        b'.' | b'!' | b'?' | b':' | b'=' | b'"' | b'(' | b')' | b'<' | b'|' | b'\n' => AT_A_STOP,
        b',' | b';' => AT_A_COMMA,
        _ => AT_A_SPACE,
    };
    match gap {
        [b' '] => AT_A_SPACE,
        [] | [b'\''] | b"\xE2\x80\x99" => IN_A_WORD,
        [b'.'] => IN_A_TOKEN,
        _ => match gap.iter().map(of_byte).min() {
            Some(cost) if cost < AT_A_SPACE || gap.iter().any(u8::is_ascii_whitespace) => cost,
            _ => IN_A_TOKEN,
        },
    }
}

/// For what stands before a message's first word.
pub fn opening(gap: &[u8]) -> Eighths {
    if gap.contains(&b'<') { AT_A_NAME } else { AT_A_MARK }
}
