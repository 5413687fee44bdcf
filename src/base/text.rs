//! Reading, cutting and showing text that is held as bytes, which need not be valid UTF-8.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::mask::{MASK_BITS, mask_where, places};

/// The UTF-8 byte order mark.
pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The encoding that browsers know by `label`. Python and iconv spell many labels with another
/// separator.
pub fn encoding_for_label(label: &str) -> Option<&'static Encoding> {
    let spellings = [
        label.into(),
        label.replace('_', "-"),
        label.replace('-', "_"),
        label.replace(['-', '_'], ""),
    ];
    spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}

/// The byte order of `head`, if `head` looks like UTF-16 without a byte order mark.
///
/// The letters of the Latin, Greek, Cyrillic, Hebrew and Arabic scripts lie below U+0700, so nearly
/// every second byte of such a text is 6 or less.
pub fn bare_utf16(head: &[u8]) -> Option<&'static Encoding> {
    if head.iter().fold(u8::MAX, |least, &byte| least.min(byte)) > 6 {
        return None;
    }
    let units = head.as_chunks::<2>().0;
    let is_text = |high: usize| {
        let letters = units.iter().filter(|unit| unit[high] <= 6 && unit[1 - high] > 6).count();
        units.len() >= 2 && letters * 4 >= units.len() * 3
    };
    is_text(1).then_some(UTF_16LE).or_else(|| is_text(0).then_some(UTF_16BE))
}

/// The character at the start of `bytes` and its length, or `None` if none starts there.
#[inline(always)]
pub fn first_char(bytes: &[u8]) -> Option<(char, usize)> {
    match *bytes {
        [byte @ 0..0x80, ..] => Some((char::from(byte), 1)),
        [lead @ 0xC2..0xE0, next @ 0x80..0xC0, ..] => {
            char::from_u32(u32::from(lead & 0x1F) << 6 | u32::from(next & 0x3F)).map(|c| (c, 2))
        }
        [0xE0..0xF5, ..] => first_long_char(bytes),
        _ => None,
    }
}

/// [`first_char`] for `bytes` that open with the first byte of a character of three or four bytes.
/// This case is kept apart so that the common ones are small enough to inline.
fn first_long_char(bytes: &[u8]) -> Option<(char, usize)> {
    let len = if bytes[0] < 0xF0 { 3 } else { 4 };
    let text = str::from_utf8(bytes.get(..len)?).ok()?;
    text.chars().next().map(|c| (c, len))
}

/// The characters of `bytes`, for scoring. A byte that is not UTF-8 is read as Latin-1, which
/// is what it most often is.
#[inline]
pub fn chars(mut bytes: &[u8]) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        let (c, len) = first_char(bytes).or_else(|| Some((char::from(*bytes.first()?), 1)))?;
        bytes = &bytes[len..];
        Some(c)
    })
}

/// The characters of `bytes` as [`chars`] reads them, each with the range of its bytes.
#[inline]
pub fn char_ranges(bytes: &[u8]) -> impl Iterator<Item = (char, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (c, len) =
            first_char(&bytes[at..]).or_else(|| Some((char::from(*bytes.get(at)?), 1)))?;
        at += len;
        Some((c, at - len..at))
    })
}

/// Whether `byte` is among the 26 values from `first` on.
///
/// The compiler may make branches of tests such as `u8::is_ascii_lowercase`, and a loop with
/// branches does not become vector code.
#[inline(always)]
pub fn is_from(first: u8, byte: u8) -> bool {
    byte.wrapping_sub(first) < 26
}

/// Whether `byte` is a letter of A to Z in either case. The test has no branch.
#[inline(always)]
pub fn is_letter(byte: u8) -> bool {
    is_from(b'a', byte | 0x20)
}

/// Whether `byte` is a digit of ASCII. The test has no branch.
#[inline(always)]
pub fn is_digit(byte: u8) -> bool {
    byte.wrapping_sub(b'0') < 10
}

/// Whether `byte` is in `set`. The test has no branch.
#[inline(always)]
pub fn is_one_of<const LEN: usize>(byte: u8, set: &[u8; LEN]) -> bool {
    set.iter().fold(false, |found, &member| found | (byte == member))
}

/// Whether any of `bytes` passes `test`, which must have no branch. The bytes are then tested in
/// vectors.
#[inline(always)]
pub fn has_any(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    let is_in = |part: &[u8; 16]| part.iter().fold(false, |found, &byte| found | test(byte));
    match bytes.last_chunk() {
        // The last part overlaps the one before it.
        Some(last) => bytes.as_chunks().0.iter().any(is_in) || is_in(last),
        None => bytes.iter().any(|&byte| test(byte)),
    }
}

/// The offsets of those `bytes` that pass `test` together with the next byte, in order. The last byte
/// is tested with a zero. The test must have no branch, and must fail if both bytes are zero.
#[inline(always)]
pub fn pairs_where(
    bytes: &[u8],
    test: impl Fn(u8, u8) -> bool + Copy,
) -> impl Iterator<Item = usize> {
    (0..bytes.len()).step_by(MASK_BITS).flat_map(move |start| {
        let mut padded = [0; MASK_BITS + 1];
        let part = bytes[start..].first_chunk().unwrap_or_else(|| {
            padded[..bytes.len() - start].copy_from_slice(&bytes[start..]);
            &padded
        });
        places(mask_where(|at| test(part[at], part[at + 1]))).map(move |at| start + at)
    })
}

/// Whether all of `bytes` are ASCII. Unlike the method of slices, this does not test the last bytes
/// of a sentence one by one.
#[inline(always)]
pub fn is_ascii(bytes: &[u8]) -> bool {
    match bytes.last_chunk().filter(|_| bytes.len() <= 512) {
        Some(last) => {
            let parts = bytes.as_chunks().0.iter().chain([last]);
            let union = parts.fold(0, |union, part| union | u128::from_le_bytes(*part));
            union & (u128::MAX / 255 * 0x80) == 0
        }
        None => bytes.is_ascii(),
    }
}

/// Whether `c` is a space or a joiner of no width. Such a character may stand between the letters
/// of a word without showing.
#[inline]
pub fn has_no_width(c: char) -> bool {
    matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}')
}

/// `bytes` without their characters of [no width](has_no_width), or `None` if there are none.
#[inline]
pub fn without_no_width(bytes: &[u8]) -> Option<Vec<u8>> {
    let is_one_at = |at: usize| first_char(&bytes[at..]).is_some_and(|(c, _)| has_no_width(c));
    let kept = || char_ranges(bytes).filter(|&(c, _)| !has_no_width(c));
    let has_one = has_any(bytes, |byte| byte >= 0xE2)
        && memchr::memchr2_iter(0xE2, 0xEF, bytes).any(is_one_at);
    has_one.then(|| kept().flat_map(|(_, range)| &bytes[range]).copied().collect())
}

/// Whether `text` opens with a tab or two spaces, as most lines of programs do.
#[inline]
pub fn is_indented(text: &[u8]) -> bool {
    matches!(text, [b'\t', ..] | [b' ', b' ', ..])
}

/// The number of bytes that are not UTF-8.
#[inline]
pub fn stray_bytes(bytes: &[u8]) -> usize {
    if bytes.is_ascii() { 0 } else { bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum() }
}

/// The lower case of `c` as one character. Only `İ` has a longer lower case, and loses its extra
/// dot.
#[inline]
pub fn lower(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}

/// The last place at or before `at` where a cut splits neither a character nor a CRLF.
pub fn safe_cut(bytes: &[u8], at: usize) -> usize {
    if at > 0 && bytes.get(at - 1..=at) == Some(b"\r\n") {
        return at - 1;
    }
    let starts_char = |&i: &usize| bytes.get(i).is_none_or(|byte| byte & 0xC0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_char).unwrap_or(at)
}

/// The length of an opening of `bytes` that has at most `most` bytes. The cut falls between words
/// if the second half of that opening has a space or a line feed.
#[inline]
pub fn cut_at_a_gap(bytes: &[u8], most: usize) -> usize {
    if bytes.len() <= most {
        return bytes.len();
    }
    let gap = memchr::memrchr2(b' ', b'\n', &bytes[most / 2..most]);
    gap.map_or_else(|| safe_cut(bytes, most), |at| most / 2 + at)
}

/// Whether a terminal would act on `c`, or reorder the line around it, instead of showing it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `bytes` as one line that is safe to show: control characters and bad bytes become escapes.
pub fn printable(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && !text.chars().any(is_unprintable)
    {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if !is_unprintable(c) => shown.push(c),
                '\0'..='\x7F' => shown.extend((c as u8).escape_ascii().map(char::from)),
                _ => shown.extend(c.escape_unicode()),
            }
        }
        shown.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_bytes_are_read_as_latin_1() {
        assert_eq!(chars(b"caf\xE9 \xD0\xBC\xF0\x9F\x99\x82").collect::<String>(), "café м🙂");
    }

    #[test]
    fn cuts_keep_characters_and_crlf_whole() {
        assert_eq!(safe_cut("a🙂b".as_bytes(), 4), 1);
        assert_eq!(safe_cut(b"a\r\nb", 2), 1);
        assert_eq!(safe_cut(b"ab", 2), 2);
    }

    #[test]
    fn control_characters_are_shown_escaped() {
        assert_eq!(printable(b"a\x1b[2J\n\xFF\xC2\x9B"), r"a\x1b[2J\n\xff\u{9b}");
    }
}
