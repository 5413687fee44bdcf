//! The notations for escapes: how each one writes a single character or byte, and the pairs of
//! bytes by which a text shows that it may have such escapes.

use smallvec::{SmallVec, smallvec};

use super::numbers::number;
use crate::base::entities::{LONGEST_REFERENCE, resolve};
use crate::base::text::{first_char, has_any, is_letter, is_one_of};

/// The most bytes between the brackets of a `GLYPH<c=3,font=...>`. PDF allows a font's name 127.
const LONGEST_GLYPH: usize = 160;

/// A way to write single characters or bytes among plain characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notation {
    /// HTML's `&lt;`, `&#60;` and `&#x3c;`.
    Entities,
    /// A URL's `%3C`, and JavaScript's `%u003c`.
    Percent,
    /// A string literal's `\u003c`, `\u{3c}`, `\U0000003c`, `\x3c`, `\074` and `\n`.
    Backslash,
    /// A PDF's glyph numbers, written as `/gid00048`, `/g49`, `GLYPH<3>` or `GLYPH<c=3,font=...>`.
    Glyphs,
    /// A PDF's glyph numbers, written as `(cid:53)`.
    Cid,
    /// A character of a private use area, whose lowest eight bits are the byte that it stands for.
    PrivateUse,
}

/// One escape that has been read.
pub struct Escape {
    /// The number of bytes that the escape is written with.
    pub len: usize,
    /// The bytes that the escape stands for.
    pub text: SmallVec<[u8; 8]>,
}

impl Escape {
    fn of_byte(len: usize, value: u32) -> Option<Self> {
        Some(Self { len, text: smallvec![u8::try_from(value).ok()?] })
    }

    fn of_char(len: usize, value: u32) -> Option<Self> {
        let mut room = [0; 4];
        Some(Self { len, text: char::from_u32(value)?.encode_utf8(&mut room).as_bytes().into() })
    }
}

/// A set of notations.
#[derive(Clone, Copy, Default)]
pub struct Notations(u8);

impl Notations {
    /// This bit is set beside that of [`Notation::Entities`] if some entity is a number.
    const NUMBERED_ENTITY: u8 = 1 << 7;

    /// The notations whose escapes open with some pair of bytes of `text`. The loop has no branch,
    /// so that it compiles to vector code.
    #[inline]
    pub fn seen_in(text: &[u8]) -> Self {
        // Every such pair has one of these bytes, and most texts have none.
        if !has_any(text, |byte| is_one_of(byte, br"&%\/<:") | (byte >= 0xEE)) {
            return Self(0);
        }
        let bit = |notation: Notation, is_seen: bool| u8::from(is_seen) << notation as u8;
        let of_pair = |(&a, &b): (&u8, &u8)| {
            let is_digit = b.wrapping_sub(b'0') < 10;
            let is_hex = is_digit | ((b | 0x20).wrapping_sub(b'a') < 6);
            let is_u = (b | 0x20) == b'u';
            let is_numbered = (a == b'&') & (b == b'#');
            (u8::from(is_numbered) * Self::NUMBERED_ENTITY)
                | bit(Notation::Entities, is_numbered | ((a == b'&') & is_letter(b)))
                | bit(Notation::Percent, (a == b'%') & (is_hex | is_u))
                | bit(Notation::Backslash, (a == b'\\') & (is_digit | is_u | (b == b'x')))
                | bit(
                    Notation::Glyphs,
                    ((a == b'/') & (b == b'g')) | ((a == b'H') & ((b == b'<') | (b == b'&'))),
                )
                | bit(Notation::Cid, (a == b'd') & (b == b':'))
                | bit(Notation::PrivateUse, (a == 0xEE) | (a == 0xEF) | (a >= 0xF3))
        };
        let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
        Self(pairs.map(of_pair).fold(0, |all, one| all | one))
    }

    /// This set without [`Notation::Entities`], if no entity is a number. No named entity stands
    /// for a letter of A to Z.
    pub fn without_named_entities(self) -> Self {
        let is_named = self.0 & Self::NUMBERED_ENTITY == 0;
        Self(self.0 & !(u8::from(is_named) << Notation::Entities as u8))
    }

    pub fn iter(self) -> impl Iterator<Item = Notation> {
        Notation::ALL.into_iter().filter(move |&notation| self.0 >> notation as u8 & 1 != 0)
    }
}

/// A number that has been read.
struct Digits {
    value: u32,
    /// The offset just after the number.
    end: usize,
}

/// The number of up to `most` digits that follows `prefix` at the start of `text`.
fn digits_after(text: &[u8], prefix: &[u8], radix: u32, most: usize) -> Option<Digits> {
    let rest = text.strip_prefix(prefix)?;
    let len = rest.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    Some(Digits { value: number(&rest[..len], radix)?, end: prefix.len() + len })
}

/// The number of exactly `len` hex digits that follows `prefix` at the start of `text`.
fn hex_after(text: &[u8], prefix: &[u8], len: usize) -> Option<Digits> {
    digits_after(text, prefix, 16, len).filter(|digits| digits.end == prefix.len() + len)
}

/// Reads a unit of UTF-16 that follows `prefix`, or the two units of a surrogate pair.
fn utf16(text: &[u8], prefix: &[u8]) -> Option<Escape> {
    let first = hex_after(text, prefix, 4)?;
    let second = std::iter::once_with(|| hex_after(&text[first.end..], prefix, 4)).flatten();
    let units = [first.value].into_iter().chain(second.map(|digits| digits.value));
    let c = char::decode_utf16(units.map(|unit| unit as u16)).next()?.ok()?;
    Escape::of_char(first.end * c.len_utf16(), c.into())
}

fn entity(text: &[u8]) -> Option<Escape> {
    let numbered = digits_after(text, b"&#", 10, 8)
        .or_else(|| digits_after(text, b"&#x", 16, 8))
        .or_else(|| digits_after(text, b"&#X", 16, 8));
    let len = match numbered {
        Some(Digits { value, end }) => {
            let len = end + usize::from(text.get(end) == Some(&b';'));
            // HTML takes the numbers of the upper control characters for those of Windows-1252.
            if !(0x80..0xA0).contains(&value) {
                return Escape::of_char(len, value);
            }
            len
        }
        None => {
            let name = text.strip_prefix(b"&")?.iter().take(LONGEST_REFERENCE);
            let end = 1 + name.take_while(|byte| byte.is_ascii_alphanumeric()).count();
            (text.get(end) == Some(&b';')).then_some(end + 1)?
        }
    };
    let resolved = resolve(&text[..len]);
    // A name that HTML lacks comes back with its semicolon.
    (resolved == b";" || !resolved.ends_with(b";")).then(|| Escape { len, text: resolved.into() })
}

fn percent(text: &[u8]) -> Option<Escape> {
    match hex_after(text, b"%", 2) {
        Some(Digits { value, end }) => Escape::of_byte(end, value),
        None => utf16(text, b"%u"),
    }
}

fn backslash(text: &[u8]) -> Option<Escape> {
    let as_byte = |digits: Digits| Escape::of_byte(digits.end, digits.value);
    match *text.strip_prefix(b"\\")? {
        [b'u', b'{', ..] => {
            let Digits { value, end } = digits_after(text, b"\\u{", 16, 6)?;
            Escape::of_char(end + 1, value).filter(|_| text.get(end) == Some(&b'}'))
        }
        [b'u', ..] => utf16(text, b"\\u"),
        [b'U', ..] => {
            hex_after(text, b"\\U", 8).and_then(|digits| Escape::of_char(digits.end, digits.value))
        }
        [b'x', ..] => hex_after(text, b"\\x", 2).and_then(as_byte),
        [b'0'..=b'7', ..] => {
            let digits = digits_after(text, b"\\", 8, 3)?;
            // Encoders leave out leading zeros only where every byte is escaped.
            let is_whole = digits.end == 4 || matches!(text[digits.end..], [] | [b'\\', ..]);
            is_whole.then(|| as_byte(digits))?
        }
        [b'n', ..] => Escape::of_byte(2, b'\n'.into()),
        [b'r', ..] => Escape::of_byte(2, b'\r'.into()),
        [b't', ..] => Escape::of_byte(2, b'\t'.into()),
        [mark @ (b'\\' | b'"' | b'\'' | b'/'), ..] => Escape::of_byte(2, mark.into()),
        _ => None,
    }
}

/// The escape of `len` bytes for the glyph with this `number`. A number that is too large for a
/// byte is taken for a code point.
fn of_glyph(len: usize, number: u32) -> Option<Escape> {
    Escape::of_byte(len, number).or_else(|| Escape::of_char(len, number))
}

fn glyph(text: &[u8]) -> Option<Escape> {
    let after = |prefix: &[u8]| digits_after(text, prefix, 10, 5);
    if let Some(Digits { value, end }) = after(b"/gid").or_else(|| after(b"/g")) {
        return of_glyph(end, value);
    }
    // Extractors that write Markdown or HTML escape the brackets.
    let is_escaped = text.starts_with(b"GLYPH&");
    let opening: &[u8] = if is_escaped { b"GLYPH&lt;" } else { b"GLYPH<" };
    let closing: &[u8] = if is_escaped { b"&gt;" } else { b">" };
    let inside = text.strip_prefix(opening)?;
    let len = memchr::memmem::find(&inside[..inside.len().min(LONGEST_GLYPH)], closing)?;
    let digits = inside[..len].split(|&byte| byte == b',').next()?;
    let digits = digits.strip_prefix(b"c=").unwrap_or(digits);
    of_glyph(opening.len() + len + closing.len(), (digits.len() <= 5).then(|| number(digits, 10))??)
}

fn cid(text: &[u8]) -> Option<Escape> {
    let Digits { value, end } = digits_after(text, b"(cid:", 10, 6)?;
    of_glyph(end + 1, value).filter(|_| text.get(end) == Some(&b')'))
}

fn private_use(text: &[u8]) -> Option<Escape> {
    let (c @ ('\u{E000}'..='\u{F8FF}' | '\u{F0000}'..), len) = first_char(text)? else {
        return None;
    };
    Escape::of_byte(len, u32::from(c) & 0xFF)
}

impl Notation {
    const ALL: [Self; 6] =
        [Self::Entities, Self::Percent, Self::Backslash, Self::Glyphs, Self::Cid, Self::PrivateUse];

    /// The offset of the first byte of `text` that may open an escape.
    pub fn next_opener(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Entities => memchr::memchr(b'&', text),
            Self::Percent => memchr::memchr(b'%', text),
            Self::Backslash => memchr::memchr(b'\\', text),
            Self::Glyphs => memchr::memchr2(b'/', b'G', text),
            Self::Cid => memchr::memchr(b'(', text),
            Self::PrivateUse => text.iter().position(|&byte| byte >= 0xEE),
        }
    }

    /// The escape that opens `text`, if one does.
    pub fn read(self, text: &[u8]) -> Option<Escape> {
        match self {
            Self::Entities => entity(text),
            Self::Percent => percent(text),
            Self::Backslash => backslash(text),
            Self::Glyphs => glyph(text),
            Self::Cid => cid(text),
            Self::PrivateUse => private_use(text),
        }
    }

    /// Whether the escapes are the numbers of a font's glyphs, which lie at some distance from
    /// ASCII.
    pub fn has_glyph_numbers(self) -> bool {
        matches!(self, Self::Glyphs | Self::Cid)
    }
}
