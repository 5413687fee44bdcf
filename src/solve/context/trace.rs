//! The little that a message's neighbours can know of it.

use crate::base::Eighths;
use crate::recipe::Key;
use crate::solve::verdict::{Standing, Verdict};
use crate::tuning::context::WEAK_HIDDENNESS;

/// A message's first verdict, cut down to four bytes so that long rows of them are quick to scan.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(4))]
pub struct Trace {
    /// A number for the key: 0 for plain text in any alphabet, [`Trace::RECIPE`] for a key that is
    /// no bare shift, and otherwise the shift in the low byte and the family in the high byte.
    pub key: u16,
    standing: Standing,
    /// What the message's own words say for its being hidden rather than plain, in half bits.
    pub hiddenness: i8,
}

impl Trace {
    /// The number of every key that is no bare shift.
    pub const RECIPE: u16 = u16::MAX;

    /// The trace of a message that has this first `verdict`. It is made without a branch.
    #[inline(always)]
    pub(super) fn of(verdict: &Verdict) -> Self {
        let Verdict { key: Key { is_planned, family, shift }, standing, hiddenness, .. } = *verdict;
        let shifted = u16::from_le_bytes([shift, family * u8::from(shift != 0)]);
        Self { key: shifted | (Self::RECIPE * u16::from(is_planned)), standing, hiddenness }
    }

    /// Whether the message's own evidence for its key is clear.
    #[inline(always)]
    pub fn is_sure(self) -> bool {
        self.standing == Standing::Sure
    }

    /// Whether the message has a key, but no clear evidence of its own for that key.
    #[inline(always)]
    pub fn is_unsure(self) -> bool {
        self.standing == Standing::Unsure
    }

    /// Whether the message has a clear key, but too few letters to show that it is hidden at all. A
    /// short name may be some word under one shift by chance.
    #[inline(always)]
    pub fn is_weakly_hidden(self) -> bool {
        self.is_sure() & (self.key != 0) & (Eighths::from(self.hiddenness) < WEAK_HIDDENNESS)
    }

    /// The message's key. All keys that are no bare shift give one and the same planned key.
    #[inline]
    pub fn to_key(self) -> Key {
        let [shift, family] = self.key.to_le_bytes();
        Key { is_planned: self.key == Self::RECIPE, family, shift }
    }
}
