//! Layers: the keyless wrappings that can lie around a cipher or inside it, and how each is taken
//! off.

use std::sync::LazyLock;

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, Encoding, HEXLOWER};

use super::dump::ByteOrder;
use super::escapes::Escaped;
use super::layout::Layout;
use super::notations::Notation;
use super::{dump, numbers, packed};
use crate::base::terminal;
use crate::base::text::bare_utf16;

/// A way to rewrite a text that needs no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Base64,
    Base32,
    Hex,
    /// The text written backwards.
    Reverse,
    /// A list of bytes or code points in decimal.
    Decimal,
    /// A list of bytes in binary.
    Bits,
    /// A list of letters as the numbers from 1 to 26.
    A1z26,
    Utf16,
    /// A list of bytes in octal.
    Octal,
    /// What `xxd`, `hexdump` or `od` writes.
    Dump(ByteOrder),
    Gzip,
    Zlib,
    Deflate,
    /// Escapes for some of the characters, or for all.
    Escapes(Notation),
    /// A title, and gaps between the letters. Unlike other layers, these stay in the plaintext.
    Layout,
}

/// `coding` as people write it. Each of the `aliases` stands for the symbol at its place in
/// `symbols`, and the `ignored` characters may stand anywhere.
fn lenient(coding: &Encoding, aliases: &str, symbols: &str, ignored: &str) -> Encoding {
    let mut specification = coding.specification();
    specification.translate.from = aliases.into();
    specification.translate.to = symbols.into();
    specification.ignore = ignored.into();
    specification.encoding().unwrap_or_else(|_| coding.clone())
}

/// The decoders of [`Layer::CODINGS`], in that order.
static DECODERS: LazyLock<[Encoding; 3]> = LazyLock::new(|| {
    [
        lenient(&BASE64_NOPAD, "-_", "+/", "\r\n"),
        lenient(&BASE32_NOPAD, "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "\r\n"),
        lenient(&HEXLOWER, "ABCDEF", "abcdef", " :\r\n"),
    ]
});

/// `text` as UTF-8, if `text` is well-formed UTF-16.
fn from_utf16(text: &[u8]) -> Option<Vec<u8>> {
    let head = &text[..text.len().min(128)];
    let encoding = bare_utf16(head)?;
    let (plain, has_errors) = encoding.decode_with_bom_removal(text);
    (!has_errors).then(|| plain.into_owned().into_bytes())
}

/// `text` backwards, by characters if `text` is UTF-8.
///
/// A CRLF stays a CRLF, and the line ends after the text stay at the end. Terminal escape sequences
/// keep their order, so that a colour is still on the same letters.
fn reversed(text: &[u8]) -> Vec<u8> {
    let end = text.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
    if text[..end].iter().all(|byte| (b' '..=b'~').contains(byte)) {
        return text[..end].iter().rev().chain(&text[end..]).copied().collect();
    }
    let pieces = Vec::from_iter(terminal::between(&text[..end]));
    let mut sequences = terminal::sequences(&text[..end]);
    let is_utf8 = str::from_utf8(text).is_ok();
    let mut out = Vec::with_capacity(text.len());
    let stay_together = |a: &u8, b: &u8| (is_utf8 && b & 0xC0 == 0x80) || [*a, *b] == *b"\r\n";
    for piece in pieces.into_iter().rev() {
        piece.chunk_by(stay_together).rev().for_each(|unit| out.extend(unit));
        // There is one piece more than there are sequences, and the line ends follow the last.
        out.extend(&text[sequences.next().unwrap_or(end..text.len())]);
    }
    out
}

impl Layer {
    /// The layers whose opening can be decoded without the rest, by [`peek`](Self::peek).
    pub const CODINGS: [Self; 3] = [Self::Base64, Self::Base32, Self::Hex];
    /// The layers that write a text as a list of numbers.
    pub const LISTS: [Self; 4] = [Self::Decimal, Self::Bits, Self::A1z26, Self::Octal];
    /// The layers that are dumps.
    pub const DUMPS: [Self; 2] =
        [Self::Dump(ByteOrder::LowFirst), Self::Dump(ByteOrder::HighFirst)];
    /// The layers that compress a text.
    pub const COMPRESSIONS: [Self; 3] = [Self::Gzip, Self::Zlib, Self::Deflate];

    pub fn name(self) -> &'static str {
        match self {
            Self::Base64 => "base64",
            Self::Base32 => "base32",
            Self::Hex => "hex",
            Self::Reverse => "reverse",
            Self::Decimal | Self::Escapes(Notation::Cid) => "decimal",
            Self::Bits => "bits",
            Self::A1z26 => "a1z26",
            Self::Utf16 => "utf16",
            Self::Octal => "octal",
            Self::Dump(_) => "dump",
            Self::Gzip => "gzip",
            Self::Zlib => "zlib",
            Self::Deflate => "deflate",
            Self::Escapes(Notation::Entities) => "entities",
            Self::Escapes(Notation::Percent) => "percent",
            Self::Escapes(Notation::Backslash) => "backslash",
            Self::Escapes(Notation::Glyphs) => "glyphs",
            Self::Escapes(Notation::PrivateUse) => "private-use",
            Self::Layout => "layout",
        }
    }

    pub fn is_escapes(self) -> bool {
        matches!(self, Self::Escapes(_))
    }

    /// Whether this layer is escapes that `text` has only for quoting. They come off only if what
    /// they quote is another coding, or is under a cipher that moves marks too.
    pub fn only_quotes(self, text: &[u8]) -> bool {
        let Self::Escapes(notation) = self else { return false };
        !Escaped::find(notation, text).is_some_and(|escaped| escaped.conceals())
    }

    /// Whether this layer holds a whole compressed stream in `text`.
    pub fn holds_stream(self, text: &[u8]) -> bool {
        let is_stream =
            |bytes: &[u8]| Self::COMPRESSIONS.iter().any(|own| own.peel(bytes).is_some());
        self.peel(text).is_some_and(|bytes| is_stream(&bytes))
    }

    #[inline]
    fn decoder(self) -> Option<&'static Encoding> {
        Self::CODINGS.iter().position(|&coding| coding == self).map(|place| &DECODERS[place])
    }

    /// Takes this layer off `text`. Returns `None` if `text` is malformed, or if it decodes to
    /// nothing.
    pub fn peel(self, text: &[u8]) -> Option<Vec<u8>> {
        let plain = match self {
            Self::Reverse => return Some(reversed(text)),
            Self::Base64 | Self::Base32 => self.decode(text.trim_ascii()),
            Self::Hex => numbers::hex(text),
            Self::Decimal => numbers::decimal(text),
            Self::Bits => numbers::bits(text),
            Self::A1z26 => numbers::letters(text),
            Self::Utf16 => from_utf16(text),
            Self::Octal => numbers::octal(text),
            Self::Dump(order) => dump::read(text, order),
            Self::Gzip => packed::gzip(text),
            Self::Zlib => packed::zlib(text),
            Self::Deflate => packed::deflate(text),
            Self::Escapes(notation) => Escaped::find(notation, text).map(|found| found.unescaped()),
            Self::Layout => Layout::of(text).map(|layout| layout.content()),
        };
        plain.filter(|plain| !plain.is_empty())
    }

    /// Decodes Base64 or Base32. The padding must be right or absent, and the standard signs of
    /// Base64 must not be mixed with those for URLs.
    fn decode(self, text: &[u8]) -> Option<Vec<u8>> {
        let decoder = self.decoder()?;
        let body = &text[..text.iter().rposition(|&byte| !b"=\r\n".contains(&byte))? + 1];
        let plain = decoder.decode(body).ok()?;

        let symbols = decoder.encode_len(plain.len());
        let block_len = if self == Self::Base64 { 4 } else { 8 };
        let full_padding = symbols.next_multiple_of(block_len) - symbols;
        let padding = text[body.len()..].iter().filter(|&&byte| byte == b'=').count();
        let is_well_padded = padding == 0 || padding == full_padding;
        let has_any = |signs: &[u8]| body.iter().any(|byte| signs.contains(byte));
        (is_well_padded && !(has_any(b"+/") && has_any(b"-_"))).then_some(plain)
    }

    /// Decodes the `opening` of a coded text into `room`, without allocating. Returns `None` if the
    /// opening is malformed, if `room` is too small, or if this layer is not among
    /// [`CODINGS`](Self::CODINGS).
    #[inline]
    pub fn peek<'r>(self, opening: &[u8], room: &'r mut [u8]) -> Option<&'r [u8]> {
        let fits = |&byte: &u8| match self {
            Self::Hex => byte.is_ascii_hexdigit() | (byte == b' ') | (byte == b':'),
            Self::Base32 => byte.is_ascii_alphabetic() | (b'2'..=b'7').contains(&byte),
            _ => true,
        };
        let decoder = self.decoder().filter(|_| opening.iter().all(fits))?;
        let room = room.get_mut(..decoder.decode_len(opening.len()).ok()?)?;
        decoder.decode_mut(opening, room).ok().map(|len| &room[..len])
    }
}
