//! The ways in which a string may be hidden: a key that changes each byte alone, and a width.

use crate::base::Eighths;
use crate::base::text::is_letter;
use crate::options::Cipher;
use crate::tuning::strings::{BYTE_KEY, ROTATION_KEY, SHIFT_KEY};

/// A cipher that changes each byte alone, with the number that encrypted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ByteKey {
    /// The letters A to Z were moved this many places on.
    Caesar(u8),
    Xor(u8),
    /// This number was added to each byte.
    Add(u8),
    /// The bits of each byte were rotated this many places to the left.
    Rotate(u8),
}

impl ByteKey {
    /// One more than the highest [`index`](Self::index).
    pub const INDICES: usize = 4 * 256;

    /// The 32 keys of the two ciphers that have few.
    pub fn shifts_and_rotations() -> impl Iterator<Item = Self> {
        (1..26).map(Self::Caesar).chain((1..8).map(Self::Rotate))
    }

    /// Every key that changes a text.
    pub fn all() -> impl Iterator<Item = Self> {
        let of_bytes = (1..=u8::MAX).flat_map(|number| [Self::Xor(number), Self::Add(number)]);
        Self::shifts_and_rotations().chain(of_bytes).filter(|key| key.is_distinct())
    }

    /// Whether the key changes a text, and does so as no other key does. Adding 128 is XOR 0x80.
    pub fn is_distinct(self) -> bool {
        !matches!(self, Self::Xor(0) | Self::Add(0 | 128))
    }

    /// Whether the key leaves small letters legible, as capitals. Plain words with NULs between them
    /// would read as a sentence under such a key.
    pub fn is_legible(self) -> bool {
        matches!(self, Self::Xor(0x20) | Self::Add(0xE0))
    }

    /// A number that no other key has.
    pub fn index(self) -> usize {
        match self {
            Self::Caesar(number) => usize::from(number),
            Self::Xor(number) => 256 + usize::from(number),
            Self::Add(number) => 512 + usize::from(number),
            Self::Rotate(number) => 768 + usize::from(number),
        }
    }

    /// The key that undoes this key.
    #[inline]
    fn inverse(self) -> Self {
        match self {
            Self::Caesar(shift) => Self::Caesar(26 - shift),
            Self::Xor(_) => self,
            Self::Add(number) => Self::Add(number.wrapping_neg()),
            Self::Rotate(places) => Self::Rotate(8 - places),
        }
    }

    #[inline]
    pub fn encrypt(self, byte: u8) -> u8 {
        match self {
            Self::Caesar(shift) => {
                // The low five bits of a letter count from 1.
                let place = (byte & 0x1F) + shift;
                let moved = byte & 0xE0 | if place > 26 { place - 26 } else { place };
                if is_letter(byte) { moved } else { byte }
            }
            Self::Xor(number) => byte ^ number,
            Self::Add(number) => byte.wrapping_add(number),
            Self::Rotate(places) => byte.rotate_left(places.into()),
        }
    }

    #[inline]
    pub fn decrypt(self, byte: u8) -> u8 {
        self.inverse().encrypt(byte)
    }

    /// The key that gives capitals where this key gives small letters, if there is such a key.
    pub fn in_capitals(self) -> Option<Self> {
        let other = match self {
            Self::Xor(number) => Self::Xor(number ^ 0x20),
            Self::Add(number) => Self::Add(number.wrapping_add(0x20)),
            Self::Caesar(_) | Self::Rotate(_) => return None,
        };
        (other.is_distinct() && !other.is_legible()).then_some(other)
    }

    /// The cost of naming the cipher and its number.
    pub fn cost(self) -> Eighths {
        match self {
            Self::Caesar(_) => SHIFT_KEY,
            Self::Xor(_) | Self::Add(_) => BYTE_KEY,
            Self::Rotate(_) => ROTATION_KEY,
        }
    }

    /// The cipher's name, which is that of `--cipher` for the ciphers that the flag knows.
    pub fn cipher_name(self) -> &'static str {
        match self {
            Self::Caesar(_) => Cipher::NAMES[Cipher::Caesar as usize],
            Self::Xor(_) => Cipher::NAMES[Cipher::Xor as usize],
            Self::Add(_) => Cipher::NAMES[Cipher::Bytes as usize],
            Self::Rotate(_) => "rol",
        }
    }

    /// The key's number as `--key` takes it.
    pub fn shown(self) -> String {
        match self {
            Self::Xor(number) => format!("{number:#04x}"),
            Self::Caesar(number) | Self::Add(number) | Self::Rotate(number) => number.to_string(),
        }
    }
}

/// How many bytes each character of a string takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// ASCII.
    Narrow,
    /// UTF-16. A *filler* byte follows each character: a NUL, which may be under the key too.
    Wide,
}

impl Width {
    #[inline]
    pub fn bytes(self) -> usize {
        self as usize + 1
    }
}

#[test]
fn every_key_is_undone_and_differs_from_the_others() {
    let mut tables = std::collections::BTreeSet::new();
    for key in ByteKey::all() {
        assert!((0..=u8::MAX).all(|byte| key.decrypt(key.encrypt(byte)) == byte), "{key:?}");
        assert!(tables.insert(Vec::from_iter((0..=u8::MAX).map(|byte| key.encrypt(byte)))));
    }
    assert_eq!(tables.len(), 25 + 7 + 255 + 254);
    assert_eq!(b"Zoo, a!".map(|byte| ByteKey::Caesar(3).encrypt(byte)), *b"Crr, d!");
}
