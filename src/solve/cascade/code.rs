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

/// The shift that makes `text` a table of hex numbers such as `0x1f, 0xa0, 0x7c`, if one does.
///
/// The letter after each leading zero must be the same, and gives the shift. Every other letter
/// must then be a hex digit.
pub fn shift_of_hex_table(text: &[u8]) -> Option<u8> {
    let prefix = text.array_windows().find(|[a, b]| (*a == b'0') & b.is_ascii_lowercase())?[1];
    let shift = (prefix + 26 - b'x') % 26;
    let place_of = |letter: u8| ((letter | 0x20) - b'a' + 26 - shift) % 26;
    let mut numbers = 0;
    let mut hex_letters = 0;
    let mut before = [b' '; 2];
    for &byte in text {
        if byte == prefix && before[1] == b'0' && !before[0].is_ascii_alphanumeric() {
            numbers += 1;
        } else if byte.is_ascii_alphabetic() && place_of(byte) < 6 {
            hex_letters += 1;
        } else if byte.is_ascii_alphabetic() || !byte.is_ascii() {
            return None;
        }
        before = [before[1], byte];
    }
    // Plain numbers such as `0b101`, `0o17` and `0h30` look like shifted ones without a hex letter.
    let is_ambiguous = hex_letters == 0 && b"bdehmo".contains(&prefix);
    (numbers >= FEWEST_HEX_NUMBERS && !is_ambiguous).then_some(shift)
}

#[test]
fn a_table_of_hex_numbers_shows_its_shift() {
    let table = "\t0x1f, 0xA0, 0x7c: 12,";
    for shift in 0..26 {
        let shifted = crate::encode(table, shift.into());
        assert_eq!(shift_of_hex_table(shifted.as_bytes()), Some(shift), "{shifted}");
    }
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
