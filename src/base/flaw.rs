//! What can be wrong with an answer, though its shift is the best.

/// A reason to try other options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// Part of the message has another key, or none.
    Mixed,
    /// Digits and punctuation were shifted along with the letters.
    Symbols,
    /// So were the spaces.
    SymbolsAndSpaces,
    /// No chosen language is written in its script, which is Latin.
    Latin,
    /// Likewise, and it is Cyrillic.
    Cyrillic,
    /// Likewise, and no built-in language is.
    Script,
}
