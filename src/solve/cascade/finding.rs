//! What a step of the cascade makes of a message.

use smallvec::SmallVec;

use crate::base::bits::{BIT, Eighths, Fine, HalfBits};
use crate::cipher::Key;
use crate::score::ShiftSet;

// A margin is how far the pairs of the best key are ahead of "not language".
/// Under this margin of 4 bits the pairs do not fit, and are not trusted to rule keys out.
pub const FITS: HalfBits = 8;
/// From this margin of 18 bits on, the words would only confirm the highest confidence.
pub const BEYOND_DOUBT: HalfBits = 36;
/// The odds against "not language" at which words need no other reading, language or shift. A wrong
/// shift is as good as noise, so it gets there about once in 2^16 tries.
pub const ENOUGH: Eighths = 16 * BIT;

/// Some shifts for each family, in order. All built-in languages together have three families.
pub type KeySet = SmallVec<[ShiftSet; 3]>;

/// What a settled key rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// Its pairs, by this margin.
    Pairs(Fine),
    /// Enough for the highest confidence.
    Ample,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// No other key is in the running.
    Settled(Key, Support),
    /// The rescorer must choose among these, of which there is at least one.
    Contenders(KeySet),
    /// This step cannot say.
    Open,
}

impl Finding {
    /// This finding or, if it leaves the message open, that of the `next` step.
    #[inline]
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Open) { next() } else { self }
    }
}
