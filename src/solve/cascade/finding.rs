//! What a step of the cascade makes of a message.

use crate::base::Fine;
use crate::cipher::Key;
use crate::score::KeySet;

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
