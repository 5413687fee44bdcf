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
    /// The bits [`Trace::SURE_BIT`], [`Trace::NEEDS_BACKING_BIT`], [`Trace::RECIPE_BIT`] and
    /// [`Trace::CODED_LINE_BIT`].
    flags: u8,
    /// What the message's own words say for its being hidden rather than plain, in half bits.
    pub hiddenness: i8,
}

impl Trace {
    /// The number of every key that is no bare shift.
    pub const RECIPE: u16 = u16::MAX;
    /// The number of the flag that says that the message [is sure](Self::is_sure).
    pub(super) const SURE_BIT: u32 = 0;
    /// The number of the flag that says that the message [needs backing](Self::needs_backing).
    pub(super) const NEEDS_BACKING_BIT: u32 = 1;
    /// The number of the flag that says that the key is [`Trace::RECIPE`].
    pub(super) const RECIPE_BIT: u32 = 2;
    /// The number of the flag that says that the message looks like a full line of Base64.
    pub(super) const CODED_LINE_BIT: u32 = 3;

    /// The trace of a message that has this first `verdict`. It is made without a branch.
    #[inline(always)]
    pub(super) fn of(verdict: &Verdict) -> Self {
        let Verdict { key: Key { is_planned, family, shift }, standing, hiddenness, .. } = *verdict;
        let shifted = u16::from_le_bytes([shift, family * u8::from(shift != 0)]);
        let flags = u8::from(standing == Standing::Sure) << Self::SURE_BIT
            | u8::from(verdict.needs_backing()) << Self::NEEDS_BACKING_BIT
            | u8::from(is_planned) << Self::RECIPE_BIT;
        Self { key: shifted | (Self::RECIPE * u16::from(is_planned)), flags, hiddenness }
    }

    /// Records that the message looks like a full line of Base64.
    pub(super) fn mark_as_coded_line(&mut self) {
        self.flags |= 1 << Self::CODED_LINE_BIT;
    }

    /// Whether the message looks like a full line of Base64, in which no text has been found.
    #[inline(always)]
    pub fn is_coded_data(self) -> bool {
        (self.flags >> Self::CODED_LINE_BIT & 1 != 0) & (self.key == 0)
    }

    /// Whether the message's own evidence for its key is clear.
    #[inline(always)]
    pub fn is_sure(self) -> bool {
        self.flags >> Self::SURE_BIT & 1 != 0
    }

    /// Whether the message's evidence for its key is too strong to be a word by chance.
    #[inline(always)]
    pub fn is_strong(self) -> bool {
        self.is_sure() & !self.needs_backing()
    }

    /// Whether the message has a key, but no clear evidence of its own for that key.
    #[inline(always)]
    pub fn is_unsure(self) -> bool {
        self.needs_backing() & !self.is_sure()
    }

    /// Whether the message's verdict [needs backing](Verdict::needs_backing).
    #[inline(always)]
    pub fn needs_backing(self) -> bool {
        self.flags >> Self::NEEDS_BACKING_BIT & 1 != 0
    }

    #[inline(always)]
    pub(super) fn flags(self) -> u8 {
        self.flags
    }

    /// The message's key. All keys that are no bare shift give one and the same planned key.
    #[inline]
    pub fn to_key(self) -> Key {
        let [shift, family] = self.key.to_le_bytes();
        Key { is_planned: self.key == Self::RECIPE, family, shift }
    }
}
