//! Telling lines of programs at sight.
//!
//! Digits and capitals inside a name are common in a program, and say nothing of leetspeak or of
//! odd capitals. So such a line needs no rescorer, which would take many times as long as word rows.

use crate::base::text::is_indented;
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
    opening.array_windows().any(is_sign) && opening.contains(&b' ')
}

/// The shift that makes `text` a table of hex numbers, such as `0x1f, 0xa0, 0x7c` or `\x1f\xa0\x7c`, if
/// one does.
///
/// The letter after the first leading zero or backslash stands for `x`, and so gives the shift. Most
/// of the text's letters must then lie in such numbers.
pub fn shift_of_hex_table(text: &[u8]) -> Option<u8> {
    let mut pairs =
        memchr::memchr2_iter(b'0', b'\\', text).filter_map(|at| text[at..].first_chunk());
    let &[lead, prefix] = pairs.find(|[_, second]| second.is_ascii_lowercase())?;
    let shift = (prefix + 26 - b'x') % 26;
    let is_hex = |byte: &&u8| match byte.is_ascii_alphabetic() {
        true => ((**byte | 0x20) - b'a' + 26 - shift) % 26 < 6,
        false => byte.is_ascii_digit(),
    };
    let mut numbers = 0;
    let mut hex_letters = 0;
    for at in memchr::memchr_iter(prefix, text).filter(|&at| at > 0 && text[at - 1] == lead) {
        let rest = &text[at + 1..];
        let digits = &rest[..rest.iter().take_while(is_hex).count()];
        let is_number = match lead {
            // An escape with more digits is more likely a plain `\u00a0`.
            b'\\' => digits.len() == 2,
            _ => !digits.is_empty() && (at < 2 || !text[at - 2].is_ascii_alphanumeric()),
        };
        if is_number {
            numbers += 1;
            hex_letters += digits.iter().filter(|digit| digit.is_ascii_alphabetic()).count();
        }
    }
    let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count();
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
