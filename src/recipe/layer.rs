//! The wrappings that can lie around a cipher or inside it. They have no key.

use std::sync::LazyLock;

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, Encoding, HEXLOWER};

use super::numbers;
use crate::base::terminal;
use crate::base::text::bare_utf16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Base64,
    Base32,
    Hex,
    Reverse,
    Decimal,
    Bits,
    A1z26,
    Utf16,
}

/// `coding` as people write it: with `others` for some of its symbols, and `ignored` marks between.
fn lenient(coding: &Encoding, (others, own): (&str, &str), ignored: &str) -> Encoding {
    let mut specification = coding.specification();
    (specification.translate.from, specification.translate.to) = (others.into(), own.into());
    specification.ignore = ignored.into();
    specification.encoding().unwrap_or_else(|_| coding.clone())
}

static CODINGS: LazyLock<[Encoding; 3]> = LazyLock::new(|| {
    let letters = ("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    [
        lenient(&BASE64_NOPAD, ("-_", "+/"), "\r\n"),
        lenient(&BASE32_NOPAD, letters, "\r\n"),
        lenient(&HEXLOWER, ("ABCDEF", "abcdef"), " :\r\n"),
    ]
});

fn from_utf16(text: &[u8]) -> Option<Vec<u8>> {
    let head = &text[..text.len().min(128)];
    let encoding = bare_utf16(head)?;
    let (plain, has_errors) = encoding.decode_with_bom_removal(text);
    (!has_errors).then(|| plain.into_owned().into_bytes())
}

/// `text` backwards, by characters if it is UTF-8. A CRLF stays one, the line ends after the text
/// stay there, and escape sequences keep their order, so that a colour is still on the same letters.
fn reversed(text: &[u8]) -> Vec<u8> {
    let end = text.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
    if text[..end].iter().all(|byte| (b' '..=b'~').contains(byte)) {
        return text[..end].iter().rev().chain(&text[end..]).copied().collect();
    }
    let (pieces, mut sequences) =
        (Vec::from_iter(terminal::between(&text[..end])), terminal::sequences(&text[..end]));
    let (is_utf8, mut out) = (str::from_utf8(text).is_ok(), Vec::with_capacity(text.len()));
    let are_one = |a: &u8, b: &u8| (is_utf8 && b & 0xC0 == 0x80) || [*a, *b] == *b"\r\n";
    for piece in pieces.into_iter().rev() {
        piece.chunk_by(are_one).rev().for_each(|unit| out.extend(unit));
        out.extend(&text[sequences.next().unwrap_or(end..text.len())]);
    }
    out
}

impl Layer {
    /// Those whose opening can be read alone.
    pub const CODINGS: [Self; 3] = [Self::Base64, Self::Base32, Self::Hex];
    pub const LISTS: [Self; 3] = [Self::Decimal, Self::Bits, Self::A1z26];

    pub fn name(self) -> &'static str {
        ["base64", "base32", "hex", "reverse", "decimal", "bits", "a1z26", "utf16"][self as usize]
    }

    /// What `text` wraps, if it is this layer, well formed, and wraps something.
    pub fn peel(self, text: &[u8]) -> Option<Vec<u8>> {
        let plain = match self {
            Self::Reverse => return Some(reversed(text)),
            Self::Base64 | Self::Base32 => self.decode(text.trim_ascii()),
            Self::Hex => numbers::hex(text),
            Self::Decimal => numbers::decimal(text),
            Self::Bits => numbers::bits(text),
            Self::A1z26 => numbers::letters(text),
            Self::Utf16 => from_utf16(text),
        };
        plain.filter(|plain| !plain.is_empty())
    }

    fn decode(self, text: &[u8]) -> Option<Vec<u8>> {
        let coding = CODINGS.get(self as usize)?;
        let body = &text[..text.iter().rposition(|&byte| !b"=\r\n".contains(&byte))? + 1];
        let plain = coding.decode(body).ok()?;
        let has_any = |marks: &[u8]| body.iter().any(|byte| marks.contains(byte));
        let symbols = coding.encode_len(plain.len());
        let padding =
            [0, symbols.next_multiple_of(if self == Self::Base64 { 4 } else { 8 }) - symbols];
        let is_padded =
            padding.contains(&text[body.len()..].iter().filter(|&&byte| byte == b'=').count());
        (is_padded && !(has_any(b"+/") && has_any(b"-_"))).then_some(plain)
    }

    /// The same for the opening of a coded text, into `room`.
    #[inline]
    pub fn peek<'r>(self, opening: &[u8], room: &'r mut [u8]) -> Option<&'r [u8]> {
        let fits = |&byte: &u8| match self {
            Self::Hex => byte.is_ascii_hexdigit() | (byte == b' ') | (byte == b':'),
            Self::Base32 => byte.is_ascii_alphabetic() | (b'2'..=b'7').contains(&byte),
            _ => true,
        };
        let coding = CODINGS.get(self as usize).filter(|_| opening.iter().all(fits))?;
        let room = room.get_mut(..coding.decode_len(opening.len()).ok()?)?;
        coding.decode_mut(opening, room).ok().map(|len| &room[..len])
    }
}
