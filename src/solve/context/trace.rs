//! The little that a message's neighbours can know of it.

use crate::recipe::Key;
use crate::solve::verdict::{Standing, Verdict};

/// A message's first verdict, cut down to four bytes so that long rows of them are quick to scan.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(4))]
pub struct Trace {
    /// A number for the key: 0 for plain text in any alphabet, [`Trace::RECIPE`] for a key that is
    /// no bare shift, and otherwise the shift in the low byte and the family in the high byte.
    pub key: u16,
    /// Some of the bits [`SURE`] and [`NEEDS_BACKING`].
    flags: u8,
    /// What the message's own words say for its being hidden rather than plain, in half bits.
    pub hiddenness: i8,
}

/// The message's own evidence for its key is clear.
const SURE: u8 = 1;
/// The message's verdict [needs backing](Verdict::needs_backing).
const NEEDS_BACKING: u8 = 2;

impl Trace {
    /// The number of every key that is no bare shift.
    pub const RECIPE: u16 = u16::MAX;

    /// The trace of a message that has this first `verdict`. It is made without a branch.
    #[inline(always)]
    pub(super) fn of(verdict: &Verdict) -> Self {
        let Verdict { key: Key { is_planned, family, shift }, standing, hiddenness, .. } = *verdict;
        let shifted = u16::from_le_bytes([shift, family * u8::from(shift != 0)]);
        let flags = (SURE * u8::from(standing == Standing::Sure))
            | (NEEDS_BACKING * u8::from(verdict.needs_backing()));
        Self { key: shifted | (Self::RECIPE * u16::from(is_planned)), flags, hiddenness }
    }

    /// Whether the message's own evidence for its key is clear.
    #[inline(always)]
    pub fn is_sure(self) -> bool {
        self.flags & SURE != 0
    }

    /// Whether the message has a key, but no clear evidence of its own for that key.
    #[inline(always)]
    pub fn is_unsure(self) -> bool {
        self.flags == NEEDS_BACKING
    }

    /// Whether the message's verdict [needs backing](Verdict::needs_backing).
    #[inline(always)]
    pub fn needs_backing(self) -> bool {
        self.flags & NEEDS_BACKING != 0
    }

    /// Whether the message is sure, and needs no backing.
    #[inline(always)]
    pub fn stands_alone(self) -> bool {
        self.flags == SURE
    }

    /// The message's key. All keys that are no bare shift give one and the same planned key.
    #[inline]
    pub fn to_key(self) -> Key {
        let [shift, family] = self.key.to_le_bytes();
        Key { is_planned: self.key == Self::RECIPE, family, shift }
    }
}
