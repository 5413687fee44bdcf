//! Telling lines of programs at sight.
//!
//! Digits and capitals inside a name are common in a program, and say nothing of leetspeak or of
//! odd capitals. So such a line needs no rescorer, which would take many times as long as word
//! rows.

use crate::base::text::{has_any, is_from, is_indented, is_letter, is_one_of};
use crate::tuning::pairs::FEWEST_HEX_NUMBERS;

/// The number of bytes at the start of a line that are searched for the signs of a program.
const SEARCHED_BYTES: usize = 64;

/// Whether `text` is indented, or has both a blank and a sign that prose and chat seldom have.
#[inline]
pub fn looks_like_code(text: &[u8]) -> bool {
    if is_indented(text) {
        return true;
    }
    let opening = &text[..text.len().min(SEARCHED_BYTES)];
    let is_sign =
        |[a, b]: &[u8; 2]| (*b == b'=') & (*a == b' ') | (*b == b'(') & a.is_ascii_alphanumeric();
    has_any(opening, |byte| is_one_of(byte, b"=("))
        && opening.array_windows().any(is_sign)
        && opening.contains(&b' ')
}

/// Whether `text` [looks like code](looks_like_code), and has a sign of a program besides its
/// indent. A verse or an item of a list may be indented too.
#[inline]
pub fn is_statement(text: &[u8]) -> bool {
    looks_like_code(text) && has_any(text, |byte| is_one_of(byte, b"=([{};_"))
}

// The kinds of byte in a table of hex numbers, as bits.
const ZERO: u8 = 1;
const BACKSLASH: u8 = 2;
/// The letter that stands for `x`.
const PREFIX: u8 = 4;
/// A digit, or a letter that stands for one of `a` to `f`.
const HEX: u8 = 8;
const DIGIT: u8 = 16;
/// A letter, or a byte beyond ASCII.
const LETTER: u8 = 32;

/// The number of bytes that are counted at a time. Loops of a fixed length become vector code.
const CHUNK: usize = 64;
/// The number of bytes in a row that show a hex number.
const SHOWING: usize = 5;

/// The kinds of `byte` once `shift` is taken off. The tests have no branch.
#[inline(always)]
fn kinds_of(byte: u8, shift: u8) -> u8 {
    let place = (byte | 0x20).wrapping_sub(b'a' + shift);
    // If the subtraction has wrapped below zero, the sum is the lesser of the two.
    let place = place.min(place.wrapping_add(26));
    let is_digit = byte.wrapping_sub(b'0') < 10;
    let kind_if = |is_so: bool, kind: u8| u8::from(is_so) * kind;
    kind_if(byte == b'0', ZERO)
        | kind_if(byte == b'\\', BACKSLASH)
        | kind_if(is_from(b'a', byte) & (place == b'x' - b'a'), PREFIX)
        | kind_if(is_digit | (is_letter(byte) & (place < 6)), HEX)
        | kind_if(is_digit, DIGIT)
        | kind_if(is_letter(byte) | !byte.is_ascii(), LETTER)
}

/// The letters of a text that is being tested for being a table of hex numbers.
#[derive(Default)]
struct HexCounts {
    /// How many numbers open with the lead and the prefix.
    numbers: usize,
    /// The letters that are hex digits.
    hex_letters: usize,
    /// All letters, and all bytes beyond ASCII.
    letters: usize,
}

/// How many places of a chunk pass `test`.
#[inline(always)]
fn count_in_chunk(test: impl Fn(usize) -> bool) -> usize {
    (0..CHUNK).map(|at| u8::from(test(at))).sum::<u8>().into()
}

impl HexCounts {
    /// Counts in `text`, whose numbers would open with `lead` and then `x` under `shift`.
    fn of(text: &[u8], lead: u8, shift: u8) -> Self {
        // The kinds that the bytes in a row must have, and must lack, to be a number. An escape
        // with more than two digits is more likely a plain `\u00a0`.
        let (needed, barred) = match lead {
            b'\\' => ([BACKSLASH, PREFIX, HEX, HEX, 0], [0, 0, 0, 0, HEX]),
            _ => ([0, ZERO, PREFIX, HEX, 0], [LETTER | DIGIT, 0, 0, 0, 0]),
        };
        let mut counts = Self::default();
        // The kinds of a chunk, after those of the bytes just before the chunk.
        let mut kinds = [0; SHOWING - 1 + CHUNK];
        // The last number may end with the text, so a chunk is counted even if only its end is
        // left.
        for start in (0..=text.len()).step_by(CHUNK) {
            let rest = &text[start..text.len().min(start + CHUNK)];
            let mut chunk = [0; CHUNK];
            chunk[..rest.len()].copy_from_slice(rest);
            let chunk = chunk.map(|byte| kinds_of(byte, shift));
            kinds.copy_within(CHUNK.., 0);
            kinds[SHOWING - 1..].copy_from_slice(&chunk);
            let is_number = |at: usize| {
                let misfit = |n: usize| (kinds[at + n] & (needed[n] | barred[n])) ^ needed[n];
                (0..SHOWING).fold(0, |all, n| all | misfit(n)) == 0
            };
            counts.numbers += count_in_chunk(is_number);
            counts.hex_letters += count_in_chunk(|at| chunk[at] == LETTER | HEX);
            counts.letters += count_in_chunk(|at| chunk[at] >= LETTER);
        }
        counts
    }
}

/// The shift that makes `text` a table of hex numbers, such as `0x1f, 0xa0, 0x7c` or
/// `\x1f\xa0\x7c`, if one does.
///
/// The first letter after a zero or a backslash stands for `x`, and so gives the shift. Most of the
/// text's letters must then lie in such numbers.
pub fn shift_of_hex_table(text: &[u8]) -> Option<u8> {
    let mut pairs =
        memchr::memchr2_iter(b'0', b'\\', text).filter_map(|at| text[at..].first_chunk());
    let &[lead, prefix] = pairs.find(|[_, second]| second.is_ascii_lowercase())?;
    let shift = (prefix + 26 - b'x') % 26;
    let HexCounts { numbers, hex_letters, letters } = HexCounts::of(text, lead, shift);
    let other_letters = letters.saturating_sub(numbers + hex_letters);
    // An escaped string has some letters that needed no escape. A table's other letters are words.
    let most_other_letters = if lead == b'\\' { numbers } else { 0 };
    // Plain numbers such as `0b101`, `0o17` and `0h30` look like shifted ones without a hex letter.
    let is_ambiguous = hex_letters == 0 && b"bdehmnort".contains(&prefix);
    (numbers >= FEWEST_HEX_NUMBERS && other_letters <= most_other_letters && !is_ambiguous)
        .then_some(shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_of_hex_numbers_shows_its_shift() {
        for table in ["\t0x1f, 0xA0, 0x7c: 12,", r#""\x1f\xa0p\x7c\n\x00""#] {
            for shift in 0..26 {
                let shifted = crate::encode(table, shift.into());
                assert_eq!(shift_of_hex_table(shifted.as_bytes()), Some(shift), "{shifted}");
            }
        }
        assert_eq!(shift_of_hex_table(br"\u00a0\u00ab\u00bc"), None);
        for other in ["0b101, 0b110, 0b111", "0x1f, 0xa0, 0x7c // mask", "10x2 20x3 30x4", "0x1f"] {
            assert_eq!(shift_of_hex_table(other.as_bytes()), None, "{other}");
        }
    }

    #[test]
    fn every_number_is_counted_wherever_a_chunk_ends() {
        for (number, lead) in [("0xa, ", b'0'), (r"\x1f", b'\\')] {
            for count in 0..60 {
                let text = " ".repeat(count % 7) + number.repeat(count).trim_end_matches(", ");
                let HexCounts { numbers, hex_letters, letters } =
                    HexCounts::of(text.as_bytes(), lead, 0);
                assert_eq!([numbers, hex_letters, letters], [count, count, 2 * count], "{text}");
            }
        }
    }

    #[test]
    fn code_is_told_from_leetspeak() {
        assert!(
            ["\tv0.AddArg2(x, y)", "var x1 = y2", "func f2(a, b)"]
                .map(str::as_bytes)
                .into_iter()
                .all(looks_like_code)
        );
        assert!(
            !["h3ll0 th3r3 (lol)", "flag{n0t_s3cur3}", "x2=y"]
                .map(str::as_bytes)
                .into_iter()
                .any(looks_like_code)
        );
    }
}
