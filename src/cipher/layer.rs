//! The wrappings that can lie around a cipher or inside it. They have no key.

use std::sync::LazyLock;

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, Encoding, HEXLOWER};

use crate::base::terminal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Base64,
    Base32,
    Hex,
    Reverse,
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

fn is_whole_bytes(digits: &[u8]) -> bool {
    digits.iter().filter(|byte| byte.is_ascii_hexdigit()).count() % 2 == 0
}

/// `text` backwards, by characters if it is UTF-8. A CRLF stays one, the line ends after the text
/// stay there, and escape sequences keep their order, so that a colour is still on the same letters.
fn reversed(text: &[u8]) -> Vec<u8> {
    let end = text.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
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
    pub const CODINGS: [Self; 3] = [Self::Base64, Self::Base32, Self::Hex];

    pub fn name(self) -> &'static str {
        ["base64", "base32", "hex", "reverse"][self as usize]
    }

    /// What `text` wraps, if it is this layer, well formed, and wraps something.
    pub fn peel(self, text: &[u8]) -> Option<Vec<u8>> {
        let Some(coding) = CODINGS.get(self as usize) else { return Some(reversed(text)) };
        let text = text.trim_ascii();
        let body = &text[..text.iter().rposition(|&byte| byte != b'=')? + 1];
        let plain = coding.decode(body).ok()?;
        let has_any = |marks: &[u8]| body.iter().any(|byte| marks.contains(byte));
        let (is_tidy, group) = match self {
            Self::Base64 => (!(has_any(b"+/") && has_any(b"-_")), 4),
            Self::Base32 => (true, 8),
            _ => (body.split(|byte| b" :".contains(byte)).all(is_whole_bytes), 1),
        };
        let symbols = coding.encode_len(plain.len());
        let padding = [0, symbols.next_multiple_of(group) - symbols];
        (is_tidy && padding.contains(&(text.len() - body.len())) && !plain.is_empty())
            .then_some(plain)
    }

    /// The same for the opening of a coded text, into `room`.
    #[inline]
    pub fn peek<'r>(self, opening: &[u8], room: &'r mut [u8]) -> Option<&'r [u8]> {
        let coding = CODINGS.get(self as usize)?;
        let room = room.get_mut(..coding.decode_len(opening.len()).ok()?)?;
        coding.decode_mut(opening, room).ok().map(|len| &room[..len])
    }
}
