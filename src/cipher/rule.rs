//! A shift's key, and what it is applied to.

use crate::base::Alphabet;
use crate::kernel::Kernel;
use crate::options::{Case, Digits};

/// All that is needed to encrypt or decrypt one message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Whether it only sums up a plan, which lies in a table beside the verdicts.
    pub is_planned: bool,
    /// Which of the run's alphabets.
    pub family: u8,
    /// How far it moves a symbol.
    pub shift: u8,
}

impl Key {
    /// A key of Caesar's cipher.
    pub fn caesar(family: u8, shift: u8) -> Self {
        Self { is_planned: false, family, shift }
    }

    /// A number that no other key has.
    #[inline]
    pub fn number(self) -> u32 {
        u32::from_le_bytes([self.is_planned.into(), self.family, self.shift, 0])
    }

    /// Whether it is Caesar's over the first alphabet, as nearly all keys of most runs are.
    #[inline]
    pub fn is_usual(self) -> bool {
        !self.is_planned & (self.family == 0)
    }
}

/// Whether a key is being applied or taken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

/// What a cipher is set up for.
#[derive(Clone)]
pub struct Spec {
    pub alphabet: Alphabet,
    pub digits: Digits,
    pub case: Case,
    pub direction: Direction,
    pub kernel: Kernel,
}
