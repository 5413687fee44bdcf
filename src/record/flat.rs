//! A quick reader for the usual JSON record: one object of strings, numbers and literals. It takes
//! nothing that serde_json would refuse, and leaves all else to it.

use std::ops::Range;

use fearless_simd::{i8x32, prelude::*, u8x32};

/// A place in a batch, which reading may look beyond.
struct Cursor<'a, S> {
    simd: S,
    bytes: &'a [u8],
    at: usize,
}

/// The inside of a string.
pub struct Inside {
    pub range: Range<usize>,
    /// Whether its only escapes are `\"`, `\\` and `\/`.
    pub is_simple: bool,
}

impl<S: Simd> Cursor<'_, S> {
    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        self.at += 1;
        self.bytes.get(self.at - 1).copied()
    }

    /// The next byte after any spaces.
    #[inline(always)]
    fn token(&mut self) -> Option<u8> {
        std::iter::from_fn(|| self.next()).find(|&byte| byte != b' ')
    }

    /// Moves to the first byte that `stops` marks.
    #[inline(always)]
    fn skip(&mut self, stops: impl Fn(u8x32<S>) -> u64) -> Option<()> {
        loop {
            let found =
                stops(u8x32::load_array_ref(self.simd, self.bytes.get(self.at..)?.first_chunk()?));
            self.at += (found as u32).trailing_zeros() as usize;
            if found != 0 {
                return Some(());
            }
        }
    }

    /// Reads a string whose opening quote has been read.
    #[inline(always)]
    fn string(&mut self) -> Option<Inside> {
        let (start, mut is_simple, mut lowest) = (self.at, true, 0x20_i8);
        loop {
            // As signed numbers, the bytes outside ASCII are under any control character too.
            self.skip(
                #[inline(always)]
                |bytes| {
                    let odd = if lowest > 0 {
                        bytes.bitcast::<i8x32<S>>().simd_lt(lowest)
                    } else {
                        bytes.simd_lt(0x20)
                    };
                    (bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | odd).to_bitmask()
                },
            )?;
            match self.next()? {
                b'"' => break,
                b'\\' => match self.next()? {
                    b'"' | b'\\' | b'/' => {}
                    b'b' | b'f' | b'n' | b'r' | b't' => is_simple = false,
                    b'u' if self
                        .bytes
                        .get(self.at..self.at + 4)?
                        .iter()
                        .all(u8::is_ascii_hexdigit) =>
                    {
                        is_simple = false
                    }
                    _ => return None,
                },
                0x80.. => lowest = 0,
                _ => return None,
            }
        }
        let range = start..self.at - 1;
        (lowest > 0 || str::from_utf8(&self.bytes[range.clone()]).is_ok())
            .then_some(Inside { range, is_simple })
    }

    /// Reads at least one digit, and says how many.
    #[inline(always)]
    fn digits(&mut self) -> Option<usize> {
        let start = self.at;
        self.skip(
            #[inline(always)]
            |bytes| (bytes - b'0').simd_gt(9).to_bitmask(),
        )?;
        Some(self.at - start).filter(|&count| count > 0)
    }

    /// Reads a literal, or a number with no exponent, whose `first` byte has been read.
    #[inline(always)]
    fn scalar(&mut self, first: u8) -> Option<()> {
        self.at -= usize::from(first != b'-');
        if first.is_ascii_alphabetic() {
            let word = ["true", "false", "null"]
                .into_iter()
                .find(|word| self.bytes[self.at..].starts_with(word.as_bytes()));
            return word.map(|word| self.at += word.len());
        }
        let opens_with_zero = self.bytes.get(self.at) == Some(&b'0');
        self.digits().filter(|&count| count == 1 || !opens_with_zero)?;
        if self.bytes.get(self.at) == Some(&b'.') {
            self.at += 1;
            self.digits()?;
        }
        Some(())
    }
}

/// If the line `record` of `bytes` is such a record: the string under the key `name`, which it may
/// lack only if that is optional, and where the value of `sender` is, if it has that.
#[inline(always)]
pub fn find<S: Simd>(
    simd: S,
    bytes: &[u8],
    record: Range<usize>,
    name: &str,
    sender: Option<&str>,
) -> Option<(Option<Inside>, Option<Range<usize>>)> {
    let (mut cursor, mut found, mut by) = (Cursor { simd, bytes, at: record.start }, None, None);
    let (bare, sender) = (
        name.strip_suffix('?').unwrap_or(name),
        sender.map(|own| own.strip_suffix('?').unwrap_or(own)),
    );
    let mut before = b'{';
    let mut next = cursor.token()?;
    while next == before {
        cursor.token().filter(|&byte| byte == b'"')?;
        // A key with an escape could be the name, spelled another way, and so could one that asks.
        let key = &bytes[cursor.string().filter(|key| key.is_simple)?.range];
        let is = |name: &str| key.len() == name.len() && key.iter().eq(name.as_bytes());
        let (is_wanted, is_sender) = (is(bare), sender.is_some_and(is));
        cursor.token().filter(|&byte| byte == b':' && key.last() != Some(&b'?'))?;
        match cursor.token()? {
            b'"' if is_wanted && !is_sender => found = Some(cursor.string()?),
            _ if is_wanted => return None,
            b'"' if is_sender => {
                by = Some(
                    cursor
                        .string()
                        .map(|own| own.range)
                        .filter(|own| !bytes[own.clone()].contains(&b'\\'))?,
                );
            }
            b'"' => _ = cursor.string()?,
            first => {
                let start = cursor.at - 1;
                cursor.scalar(first)?;
                by = if is_sender { (first != b'n').then_some(start..cursor.at) } else { by };
            }
        }
        (before, next) = (b',', cursor.token()?);
    }
    let is_whole = next == b'}' && cursor.at == record.end && before == b',';
    (is_whole && (found.is_some() || bare.len() < name.len())).then_some((found, by))
}

/// Whether a key that is written as `name` is the only way to spell it that [`find`] takes, and a
/// flat record that lacks that key lacks the path.
pub fn suits(name: &str) -> bool {
    !name.contains(['"', '\\', '/']) && !name.starts_with('.') && !name.contains("[]")
}
