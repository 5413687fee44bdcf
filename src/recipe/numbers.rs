//! Bytes and letters that are written down as lists of numbers.

use data_encoding::HEXLOWER_PERMISSIVE;

use crate::base::text::is_letter;

/// The items of a list, which may be in brackets, and whose items may each follow a prefix.
fn items<'a>(text: &'a [u8], separators: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + Clone {
    let inside = match text.trim_ascii() {
        [b'[', inside @ .., b']'] | [b'{', inside @ .., b'}'] | [b'(', inside @ .., b')'] => inside,
        bare => bare,
    };
    let is_figure = |byte: u8| is_letter(byte) | byte.is_ascii_digit();
    inside
        .split(move |byte| {
            !is_figure(*byte) && (byte.is_ascii_whitespace() || separators.contains(byte))
        })
        .filter(|item| !item.is_empty())
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let add = |sum: u32, &digit: &u8| Some(sum * radix + char::from(digit).to_digit(radix)?);
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// Hex as programs write it: `\x41`, `0x41,`, `%41` or `41-42`.
pub fn hex(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items(text, b",;:-%\\") {
        let digits = [&b"0x"[..], b"0X", b"x"].iter().find_map(|prefix| item.strip_prefix(*prefix));
        // Only after a prefix may a byte have one digit.
        let digits = digits
            .filter(|own| !own.is_empty())
            .or(item.len().is_multiple_of(2).then_some(item))?;
        let (odd, pairs) = digits.split_at(digits.len() % 2);
        if !odd.is_empty() {
            bytes.push(number(odd, 16)? as u8);
        }
        let start = bytes.len();
        bytes.resize(start + pairs.len() / 2, 0);
        HEXLOWER_PERMISSIVE.decode_mut(pairs, &mut bytes[start..]).ok()?;
    }
    Some(bytes)
}

/// Bytes in decimal, or a PDF's glyph numbers, as in `(cid:53)`. If any is too large for a byte,
/// they are the numbers of characters.
pub fn decimal(text: &[u8]) -> Option<Vec<u8>> {
    let of_glyphs = text.trim_ascii_start().starts_with(b"(cid:");
    let read = |item: &[u8]| {
        let digits = if of_glyphs { item.strip_prefix(b"cid:")? } else { item };
        (digits.len() <= 6).then(|| number(digits, 10))?
    };
    let numbers: Vec<u32> =
        items(text, if of_glyphs { b"()" } else { b",;" }).map(read).collect::<Option<_>>()?;
    let bytes = numbers.iter().map(|&number| u8::try_from(number).ok()).collect::<Option<_>>();
    bytes.or_else(|| {
        Some(numbers.into_iter().map(char::from_u32).collect::<Option<String>>()?.into_bytes())
    })
}

/// Eight bits to a byte, or up to eight in each item of a list.
pub fn bits(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items(text, b",;").map(|item| item.strip_prefix(b"0b").unwrap_or(item)) {
        (item.len() < 8 || item.len().is_multiple_of(8)).then_some(())?;
        for bits in item.chunks(8) {
            bytes.push(number(bits, 2)? as u8);
        }
    }
    Some(bytes)
}

/// A is 1 and Z is 26. Words are parted by `/` or 0, or by spaces if letters are by something else.
pub fn letters(text: &[u8]) -> Option<Vec<u8>> {
    let text = text.trim_ascii();
    let is_joined = |&[a, mark, b]: &[u8; 3]| {
        a.is_ascii_digit() && b"-,.".contains(&mark) && b.is_ascii_digit()
    };
    let gap =
        if text.contains(&b'/') || !text.array_windows().any(is_joined) { b'/' } else { b' ' };
    let mut plain = Vec::new();
    for word in text.split(|&byte| byte == gap).filter(|word| !word.is_empty()) {
        plain.extend((!plain.is_empty()).then_some(b' '));
        for item in items(word, b"-,.") {
            let place =
                (item.len() <= 2).then(|| number(item, 10))?.filter(|&place| place <= 26)?;
            plain.push(if place == 0 { b' ' } else { b'a' - 1 + place as u8 });
        }
    }
    Some(plain)
}
