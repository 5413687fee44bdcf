//! Decoding bytes and letters that are written down as lists of numbers. Each decoder returns
//! `None` unless the whole text is such a list.

use data_encoding::HEXLOWER_PERMISSIVE;

use crate::base::text::is_letter;

/// The items of a list, which may be in brackets. White space and the `separators` part the items.
fn items<'a>(text: &'a [u8], separators: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + Clone {
    let inside = match text.trim_ascii() {
        [b'[', inside @ .., b']'] | [b'{', inside @ .., b'}'] | [b'(', inside @ .., b')'] => inside,
        bare => bare,
    };
    let is_alphanumeric = |byte: u8| is_letter(byte) | byte.is_ascii_digit();
    inside
        .split(move |byte| {
            !is_alphanumeric(*byte) && (byte.is_ascii_whitespace() || separators.contains(byte))
        })
        .filter(|item| !item.is_empty())
}

/// The value of `digits`, which the caller keeps few enough to fit.
pub fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let add = |sum: u32, &digit: &u8| Some(sum * radix + char::from(digit).to_digit(radix)?);
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// Decodes hex as programs write it: `\x41`, `0x41,`, `%41` or `41-42`.
pub fn hex(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items(text, b",;:-%\\") {
        let prefixes = [&b"0x"[..], b"0X", b"x"];
        let after_prefix = prefixes.iter().find_map(|prefix| item.strip_prefix(*prefix));
        // Only after a prefix may a byte have one digit.
        let digits = after_prefix
            .filter(|digits| !digits.is_empty())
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

/// Decodes bytes in decimal. If any number is too large for a byte, all the numbers are taken for
/// code points.
pub fn decimal(text: &[u8]) -> Option<Vec<u8>> {
    let read = |item: &[u8]| (item.len() <= 6).then(|| number(item, 10))?;
    let numbers: Vec<u32> = items(text, b",;").map(read).collect::<Option<_>>()?;
    let bytes = numbers.iter().map(|&number| u8::try_from(number).ok()).collect::<Option<_>>();
    bytes.or_else(|| {
        Some(numbers.into_iter().map(char::from_u32).collect::<Option<String>>()?.into_bytes())
    })
}

/// Decodes bytes in octal, each of which may have the prefix `0o` or `0`.
pub fn octal(text: &[u8]) -> Option<Vec<u8>> {
    let read = |item: &[u8]| {
        let digits = item.strip_prefix(b"0o").unwrap_or(item);
        u8::try_from((digits.len() <= 4).then(|| number(digits, 8))??).ok()
    };
    items(text, b",;").map(read).collect()
}

/// Decodes bytes in binary. An item of the list has whole bytes, or fewer than eight bits for one
/// byte.
pub fn bits(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items(text, b",;").map(|item| item.strip_prefix(b"0b").unwrap_or(item)) {
        if item.len() > 8 && !item.len().is_multiple_of(8) {
            return None;
        }
        for bits in item.chunks(8) {
            bytes.push(number(bits, 2)? as u8);
        }
    }
    Some(bytes)
}

/// Decodes letters, where A is 1 and Z is 26.
///
/// A `/` or a 0 parts the words. If there is no `/`, and punctuation parts the letters as in
/// `8-9 10-15`, then spaces part the words.
pub fn letters(text: &[u8]) -> Option<Vec<u8>> {
    let text = text.trim_ascii();
    let is_joined = |&[a, mark, b]: &[u8; 3]| {
        a.is_ascii_digit() && b"-,.".contains(&mark) && b.is_ascii_digit()
    };
    let gap =
        if text.contains(&b'/') || !text.array_windows().any(is_joined) { b'/' } else { b' ' };
    let mut plain = Vec::new();
    for word in text.split(|&byte| byte == gap).filter(|word| !word.is_empty()) {
        if !plain.is_empty() {
            plain.push(b' ');
        }
        for item in items(word, b"-,.") {
            let place =
                (item.len() <= 2).then(|| number(item, 10))?.filter(|&place| place <= 26)?;
            plain.push(if place == 0 { b' ' } else { b'a' - 1 + place as u8 });
        }
    }
    Some(plain)
}
