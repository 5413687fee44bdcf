//! Reading and checking the tokens of JSON: strings, numbers, literals and punctuation.
//!
//! serde_json is not used for the tokens, because it cannot say where each string lies, nor stop
//! and go on again.

use std::ops::Range;

use crate::base::Quoting;

/// Why reading has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The bytes end inside a value.
    CutShort,
    /// The bytes are no JSON, for this reason.
    Invalid(&'static str),
    /// The JSON is beyond one of our limits.
    Refused(&'static str),
}

/// A function `search(bytes, from, stops_outside_ascii)`. The result is the offset of the first
/// quote, backslash or control character at or after `from`, or else the length of `bytes`. If the
/// last argument is set, a byte outside ASCII stops the search too.
pub trait StringSearch: Fn(&[u8], usize, bool) -> usize {}
impl<F: Fn(&[u8], usize, bool) -> usize> StringSearch for F {}

/// What stands between the quotes of a string.
#[derive(Clone, Debug)]
pub struct StringContents {
    pub range: Range<usize>,
    pub quoting: Quoting,
}

pub struct Scanner<'a, F> {
    /// The whole batch, since vectors may read past `end`.
    pub bytes: &'a [u8],
    /// The offset of the next byte to read.
    pub at: usize,
    /// Where the JSON ends: at a line end, or with the bytes.
    pub end: usize,
    /// Whether nothing can follow `end`.
    pub is_complete: bool,
    /// Whether comments and trailing commas are allowed, as many files of settings have them.
    pub is_lenient: bool,
    pub search: F,
}

/// The literals of JSON, and those that Python and JavaScript programs write beside them.
const LITERALS: [&str; 6] = ["true", "false", "null", "NaN", "Infinity", "-Infinity"];

impl<F: StringSearch> Scanner<'_, F> {
    #[inline(always)]
    fn current(&self) -> Option<u8> {
        self.bytes[..self.end].get(self.at).copied()
    }

    /// Moves past any blanks, and returns the byte after them.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<u8, Stop> {
        loop {
            match self.current().ok_or(Stop::CutShort)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                b'/' if self.is_lenient => self.at += self.comment_len()?,
                byte => return Ok(byte),
            }
        }
    }

    /// The length of the comment that starts at the current byte, which is a slash.
    #[cold]
    fn comment_len(&self) -> Result<usize, Stop> {
        let rest = &self.bytes[self.at..self.end];
        let len = match rest {
            [_, b'/', ..] => {
                memchr::memchr2(b'\n', b'\r', rest).or(self.is_complete.then_some(rest.len()))
            }
            [_, b'*', inside @ ..] => memchr::memmem::find(inside, b"*/").map(|len| len + 4),
            [_] => None,
            _ => return Err(Stop::Invalid("a slash opens no comment")),
        };
        len.ok_or(if self.is_complete {
            Stop::Invalid("a comment is not closed")
        } else {
            Stop::CutShort
        })
    }

    /// Moves past any blanks and `mark`. Fails with `cause` if something else stands there.
    #[inline(always)]
    pub fn expect(&mut self, mark: u8, cause: &'static str) -> Result<(), Stop> {
        if self.peek()? != mark {
            return Err(Stop::Invalid(cause));
        }
        self.at += 1;
        Ok(())
    }

    /// Reads a string whose opening quote has been read.
    #[inline(always)]
    pub fn string(&mut self) -> Result<StringContents, Stop> {
        let start = self.at;
        let mut quoting = Quoting::None;
        let mut is_ascii = true;
        loop {
            self.at = (self.search)(self.bytes, self.at, is_ascii).min(self.end);
            match self.current().ok_or(Stop::CutShort)? {
                b'"' => break,
                b'\\' => quoting = quoting.max(self.escape()?),
                0x80.. => is_ascii = false,
                _ => return Err(Stop::Invalid("a string holds a control character")),
            }
        }
        let range = start..self.at;
        self.at += 1;
        if !is_ascii && str::from_utf8(&self.bytes[range.clone()]).is_err() {
            return Err(Stop::Invalid("a string is not UTF-8"));
        }
        Ok(StringContents { range, quoting })
    }

    /// Reads an escape, and returns how much it gets in the way of a shift.
    #[inline(always)]
    fn escape(&mut self) -> Result<Quoting, Stop> {
        let (len, quoting) = match &self.bytes[self.at + 1..self.end] {
            [b'"' | b'\\' | b'/', ..] => (2, Quoting::Marks),
            [b'b' | b'f' | b'n' | b'r' | b't', ..] => (2, Quoting::Letters),
            [b'u', digits @ ..] if digits.iter().take(4).all(u8::is_ascii_hexdigit) => {
                (6, Quoting::Letters)
            }
            [] => return Err(Stop::CutShort),
            _ => return Err(Stop::Invalid("a string holds an unknown escape")),
        };
        self.at = self.end.min(self.at + len);
        Ok(quoting)
    }

    /// Moves past the next bytes if they repeat the bytes at `earlier` in the batch. After `None`,
    /// the scanner's position means nothing.
    #[inline(always)]
    pub fn skip_repeat(&mut self, earlier: Range<usize>) -> Option<()> {
        let len = earlier.len();
        let sixteen =
            |at: usize| self.bytes[at..].first_chunk().map(|bytes| u128::from_le_bytes(*bytes));
        let is_same = match sixteen(self.at).zip(sixteen(earlier.start)) {
            // Up to sixteen bytes are compared as one number, whose lowest bits are the first
            // bytes.
            Some((here, there)) if len <= 16 => (here ^ there).trailing_zeros() as usize >= 8 * len,
            _ => self.bytes[self.at..].starts_with(&self.bytes[earlier]),
        };
        self.at += len;
        (is_same && self.at <= self.end).then_some(())
    }

    /// Moves past the current byte if it is one of `marks`.
    #[inline(always)]
    fn skip_one_of(&mut self, marks: &[u8]) -> bool {
        let is_there = self.current().is_some_and(|byte| marks.contains(&byte));
        self.at += usize::from(is_there);
        is_there
    }

    /// Reads one digit or more.
    #[inline(always)]
    fn digits(&mut self) -> Result<(), Stop> {
        let rest = &self.bytes[self.at..self.end];
        let count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        match count {
            0 if rest.is_empty() => Err(Stop::CutShort),
            0 => Err(Stop::Invalid("expected a value")),
            _ => Ok(()),
        }
    }

    /// Reads a number or a literal.
    #[inline(always)]
    pub fn scalar(&mut self) -> Result<(), Stop> {
        let rest = &self.bytes[self.at..self.end];
        if matches!(rest, [b'A'..=b'z', ..] | [b'-', b'I', ..]) {
            let fits =
                |word: &&str| word.bytes().zip(rest).all(|(expected, &byte)| expected == byte);
            let word = LITERALS.into_iter().find(fits).ok_or(Stop::Invalid("expected a value"))?;
            self.at += word.len().min(rest.len());
            return if word.len() > rest.len() { Err(Stop::CutShort) } else { Ok(()) };
        }
        self.skip_one_of(b"-");
        if !self.skip_one_of(b"0") {
            self.digits()?;
        }
        if self.skip_one_of(b".") {
            self.digits()?;
        }
        if self.skip_one_of(b"eE") {
            self.skip_one_of(b"+-");
            self.digits()?;
        }
        if self.at == self.end && !self.is_complete { Err(Stop::CutShort) } else { Ok(()) }
    }

    /// Reads a value of any depth without looking into it.
    #[cold]
    pub fn skip_value(&mut self) -> Result<(), Stop> {
        let reader = serde_json::Deserializer::from_slice(&self.bytes[self.at..self.end]);
        let mut values = reader.into_iter::<serde::de::IgnoredAny>();
        match values.next() {
            Some(Ok(_)) => self.at += values.byte_offset(),
            Some(Err(error)) if !error.is_eof() => return Err(Stop::Invalid("expected a value")),
            _ => return Err(Stop::CutShort),
        }
        Ok(())
    }
}
