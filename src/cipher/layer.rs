//! The wrappings that can lie around a cipher or inside it. They have no key.

use std::sync::LazyLock;

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, Encoding, HEXLOWER};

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
    (specification.ignore, specification.check_trailing_bits) = (ignored.into(), false);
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

impl Layer {
    pub const CODINGS: [Self; 3] = [Self::Base64, Self::Base32, Self::Hex];

    pub fn name(self) -> &'static str {
        ["base64", "base32", "hex", "reverse"][self as usize]
    }

    /// What `text` wraps, unless it cannot be this layer.
    pub fn peel(self, text: &[u8]) -> Option<Vec<u8>> {
        let Some(coding) = CODINGS.get(self as usize) else {
            let by_character = |text: &str| text.chars().rev().collect::<String>().into_bytes();
            return Some(
                str::from_utf8(text)
                    .map_or_else(|_| text.iter().rev().copied().collect(), by_character),
            );
        };
        let text = text.trim_ascii();
        let padding = text.iter().rev().take_while(|&&byte| byte == b'=').count();
        coding.decode(&text[..text.len() - padding]).ok()
    }

    /// The same for the opening of a coded text, into `room`.
    #[inline]
    pub fn peek<'r>(self, opening: &[u8], room: &'r mut [u8]) -> Option<&'r [u8]> {
        let coding = CODINGS.get(self as usize)?;
        let room = room.get_mut(..coding.decode_len(opening.len()).ok()?)?;
        coding.decode_mut(opening, room).ok().map(|len| &room[..len])
    }
}
