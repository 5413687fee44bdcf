//! The key of a message in the three bytes that a verdict has for it.

/// A shift over one alphabet, which is all that most messages need to be encrypted or decrypted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Whether the key only sums up a [`Plan`](super::Plan), which lies in a table beside the
    /// verdicts.
    pub is_planned: bool,
    /// The number of the key's alphabet among those of the run.
    pub family: u8,
    /// How far the key moves a symbol.
    pub shift: u8,
}

impl Key {
    /// A key of Caesar's cipher.
    pub fn caesar(family: u8, shift: u8) -> Self {
        Self { is_planned: false, family, shift }
    }

    /// Whether the key is a bare shift over the first alphabet, as nearly all keys of most runs
    /// are.
    #[inline]
    pub fn is_usual(self) -> bool {
        !self.is_planned & (self.family == 0)
    }
}
