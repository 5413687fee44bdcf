//! The shift's relatives: each cipher with its key, and what that does to a text.

use std::fmt::Write;

use super::rule::Direction;
use crate::base::{Alphabet, Error, terminal, text};
use crate::options::{Cipher, Digits};

/// The most letters of a keyword.
pub const LONGEST_KEY: usize = 20;

/// A cipher and its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub cipher: Cipher,
    /// Which of the run's alphabets, if it is a cipher of letters.
    pub family: u8,
    len: u8,
    numbers: [u8; LONGEST_KEY],
}

/// The number that undoes multiplying by `times`, which is under `count`, among that many letters.
pub fn inverse(times: usize, count: usize) -> Option<usize> {
    let next = |product: &usize| Some((product + times).min((product + times).wrapping_sub(count)));
    std::iter::successors(Some(0), next).take(count).position(|product| product == 1)
}

impl Rule {
    /// Leaves every text as it is.
    pub const PLAIN: Self =
        Self { cipher: Cipher::Caesar, family: 0, len: 1, numbers: [0; LONGEST_KEY] };

    /// `key` has from one to [`LONGEST_KEY`] numbers.
    pub fn new(cipher: Cipher, family: u8, key: &[u8]) -> Self {
        let mut numbers = [0; LONGEST_KEY];
        numbers[..key.len()].copy_from_slice(key);
        Self { cipher, family, len: key.len() as u8, numbers }
    }

    pub fn numbers(&self) -> &[u8] {
        &self.numbers[..self.len.into()]
    }

    /// How far it moves every symbol, or zero if it is no shift.
    pub fn shift(&self) -> u8 {
        let is_shift = matches!(
            self.cipher,
            Cipher::Caesar | Cipher::Ascii94 | Cipher::Ascii95 | Cipher::Bytes
        );
        if is_shift { self.numbers[0] } else { 0 }
    }

    /// Reads a `key` as people write it.
    pub fn parse(
        cipher: Cipher,
        (family, alphabet): (u8, &Alphabet),
        key: &str,
    ) -> Result<Self, Error> {
        let (key, count) = (key.trim(), alphabet.len());
        let wrong =
            |wanted: String| Error::new(format!("the key of {cipher} is {wanted}, not '{key}'"));
        let number = |word: &str, count: usize| {
            let word = word.trim().to_ascii_lowercase();
            let number = word
                .strip_prefix("0x")
                .map_or_else(|| word.parse(), |hex| i64::from_str_radix(hex, 16))
                .ok()?;
            (cipher != Cipher::Xor || (0..256).contains(&number))
                .then_some(number.rem_euclid(count as i64) as u8)
        };
        let one = |count| {
            number(key, count).map(|only| vec![only]).ok_or_else(|| wrong("a whole number".into()))
        };
        let two = |example: &str| {
            let pair = key
                .split_once([',', ';', ' '])
                .and_then(|(a, b)| Some(vec![number(a, count)?, number(b, count)?]));
            pair.ok_or_else(|| wrong(format!("two numbers, such as {example}")))
        };
        let numbers = match cipher {
            Cipher::Caesar => one(count)?,
            Cipher::Ascii94 => one(94)?,
            Cipher::Ascii95 => one(95)?,
            Cipher::Bytes => one(256)?,
            Cipher::Xor => one(256).map_err(|_| wrong("one byte, such as 23 or 0x17".into()))?,
            Cipher::Affine | Cipher::Atbash if key.eq_ignore_ascii_case("atbash") => {
                vec![count as u8 - 1; 2]
            }
            Cipher::Affine | Cipher::Atbash => two("5,8")?,
            Cipher::Progressive => two("3,1")?,
            Cipher::Vigenere | Cipher::Beaufort => {
                let places: Option<Vec<_>> =
                    key.chars().map(|c| Some(alphabet.place(c)?.index)).collect();
                let wanted =
                    || wrong(format!("1 to {LONGEST_KEY} letters of the alphabet '{alphabet}'"));
                places
                    .filter(|places| (1..=LONGEST_KEY).contains(&places.len()))
                    .ok_or_else(wanted)?
            }
        };
        match cipher {
            Cipher::Atbash if numbers != [count as u8 - 1; 2] => {
                Err(wrong(format!("always {0},{0}", count - 1)))
            }
            Cipher::Atbash => Ok(Self::new(Cipher::Affine, family, &numbers)),
            Cipher::Affine if inverse(numbers[0].into(), count).is_none() => {
                Err(Error::new(format!(
                    "the affine key '{key}' cannot be undone: its multiplier must share no factor with {count}"
                )))
            }
            _ => Ok(Self::new(cipher, if cipher.moves_bytes() { 0 } else { family }, &numbers)),
        }
    }

    /// Its key, as [`parse`](Self::parse) reads it.
    pub fn key(&self, alphabet: &Alphabet) -> String {
        let mut key = String::new();
        for &number in self.numbers() {
            let _ = match self.cipher {
                Cipher::Xor => write!(key, "{number:#04x}"),
                Cipher::Vigenere | Cipher::Beaufort => {
                    write!(key, "{}", alphabet.turn(alphabet.symbols()[0], number.into(), true))
                }
                _ if key.is_empty() => write!(key, "{number}"),
                _ => write!(key, ",{number}"),
            };
        }
        key
    }

    /// What a cipher that [moves bytes](Cipher::moves_bytes) makes of one.
    #[inline]
    pub fn on_byte(&self, byte: u8, direction: Direction) -> u8 {
        let (key, is_forward) = (self.numbers[0], direction == Direction::Encrypt);
        let around = |first: u8, count: u8| match byte.wrapping_sub(first) {
            place if place < count => {
                let far = place + if is_forward { key } else { count - key };
                first + far.min(far.wrapping_sub(count))
            }
            _ => byte,
        };
        match self.cipher {
            Cipher::Ascii94 => around(b'!', 94),
            Cipher::Ascii95 => around(b' ', 95),
            Cipher::Xor => byte ^ key,
            _ if is_forward => byte.wrapping_add(key),
            _ => byte.wrapping_sub(key),
        }
    }

    /// A cipher of letters as `times * x + plus[i]`, where `i` counts the letters and starts again
    /// after `period` of them.
    fn linear(&self, count: usize, direction: Direction) -> (usize, [u8; 128], usize) {
        let (mut plus, [first, second, ..]) = ([0; 128], self.numbers.map(usize::from));
        let (times, period) = match self.cipher {
            Cipher::Affine => {
                plus[0] = second as u8;
                (first, 1)
            }
            Cipher::Progressive => {
                (0..count).for_each(|i| plus[i] = ((first + second * i) % count) as u8);
                (1, count)
            }
            _ => {
                plus[..LONGEST_KEY].copy_from_slice(&self.numbers);
                (if self.cipher == Cipher::Beaufort { count - 1 } else { 1 }, self.len.into())
            }
        };
        if direction == Direction::Encrypt {
            return (times, plus, period);
        }
        let back = inverse(times, count).unwrap_or(1);
        plus[..period]
            .iter_mut()
            .for_each(|plus| *plus = ((count - usize::from(*plus)) * back % count) as u8);
        (back, plus, period)
    }

    /// Appends `text` under this rule. A terminal's escape sequences stay, unless every byte moves.
    pub fn apply(
        &self,
        (alphabet, digits): (&Alphabet, Digits),
        direction: Direction,
        text: &[u8],
        out: &mut Vec<u8>,
    ) {
        let (mut done, mut column, count) = (0, 0, alphabet.len());
        let spared = terminal::sequences(text)
            .filter(|_| !matches!(self.cipher, Cipher::Bytes | Cipher::Xor));
        let linear = (!self.cipher.moves_bytes()).then(|| self.linear(count, direction));
        for sequence in spared.chain(std::iter::once(text.len()..text.len())) {
            let part = &text[std::mem::replace(&mut done, sequence.end)..sequence.start];
            let start = out.len();
            match &linear {
                None => out.extend(part.iter().map(|&byte| self.on_byte(byte, direction))),
                // With no column to carry from letter to letter, this compiles to vector code.
                Some((1, [plus, ..], 1)) if alphabet.is_latin() => {
                    out.extend(part.iter().map(|&byte| {
                        let place = (byte | 0x20).wrapping_sub(b'a');
                        let far = place.wrapping_add(*plus);
                        let turned = far.min(far.wrapping_sub(26)).wrapping_add(1);
                        if place < 26 { byte & 0xE0 | turned } else { byte }
                    }))
                }
                Some((times, plus, period)) if alphabet.is_latin() => {
                    out.extend(part.iter().map(|&byte| {
                        let place = usize::from((byte | 0x20).wrapping_sub(b'a'));
                        let turned = ((times * place + usize::from(plus[column])) % 26) as u8;
                        column += usize::from(place < 26);
                        column = if column == *period { 0 } else { column };
                        if place < 26 { byte & 0xE0 | (turned + 1) } else { byte }
                    }))
                }
                Some((times, plus, period)) => {
                    for (c, bytes) in text::char_ranges(part) {
                        // A stray byte is read as Latin-1, but is no letter to be shifted.
                        match alphabet.place(c).filter(|_| bytes.len() == c.len_utf8()) {
                            Some(place) => {
                                let far = (times - 1) * usize::from(place.index)
                                    + usize::from(plus[column]);
                                out.extend(
                                    alphabet
                                        .turn(c, far % count, false)
                                        .encode_utf8(&mut [0; 4])
                                        .bytes(),
                                );
                                column = (column + 1) % period;
                            }
                            None => out.extend(&part[bytes]),
                        }
                    }
                }
            }
            if self.cipher == Cipher::Caesar && digits != Digits::Keep {
                let key = if digits == Digits::Rot5 { 5 } else { self.numbers[0] % 10 };
                let forward = if direction == Direction::Encrypt { key } else { 10 - key };
                for digit in out[start..].iter_mut().filter(|byte| byte.is_ascii_digit()) {
                    *digit = b'0' + (*digit - b'0' + forward) % 10;
                }
            }
            out.extend(&text[sequence]);
        }
    }
}
