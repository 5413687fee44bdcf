//! What a [`Cracker`](crate::Cracker) is asked to do. Each option has the name of a flag.

use crate::base::{Alphabet, choice};
use crate::model::Model;

choice! {
    /// How a key is found.
    #[non_exhaustive]
    Method {
        /// Letter sequences and whole words, against a language model.
        #[default]
        Model = "model",
        /// A letter histogram against the language's percentages.
        Frequency = "frequency",
        /// The commonest letter is the language's commonest: E in English.
        TopE = "top-e",
    }
}

choice! {
    /// How the keys of one input's messages relate.
    #[non_exhaustive]
    Keys {
        /// An unsure message leans on sure ones nearby.
        #[default]
        Runs = "runs",
        /// Every message is judged alone.
        Each = "each",
        /// All share one key.
        One = "one",
    }
}

choice! {
    /// What the cipher does to the digits 0 to 9.
    #[non_exhaustive]
    Digits {
        /// They stay.
        #[default]
        Keep = "keep",
        /// They move by five, as in ROT18.
        Rot5 = "rot5",
        /// They move by the key, modulo ten.
        Shift = "shift",
    }
}

choice! {
    /// The letter case of the output.
    #[non_exhaustive]
    Case {
        /// As it came.
        #[default]
        Keep = "keep",
        /// Capitals, for A to Z and the letters of the alphabet.
        Upper = "upper",
    }
}

/// The settings of a [`Cracker`](crate::Cracker). Start from `Options::default()`, which cracks
/// English over A to Z, and set the fields that differ.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The languages that a message may be in. If empty: English, or Russian for its alphabets.
    pub lang: Vec<Model>,
    /// The symbols that were shifted. If `None`: those that each language is written in.
    pub alphabet: Option<Alphabet>,
    /// What became of digits.
    pub digits: Digits,
    /// How to find the key.
    pub method: Method,
    /// How the messages of [`crack_many`](crate::Cracker::crack_many) share keys.
    pub keys: Keys,
    /// The shift that encrypted, if it is known. It is taken modulo the alphabet's length.
    pub shift: Option<i64>,
    /// Pieces of text that the plaintext probably holds.
    pub crib: Vec<String>,
    /// A regular expression: only its matches (or their group 1) are scored and shifted.
    pub only: Option<String>,
    /// A message with less confidence than this, from 0 to 1, is left as it came.
    pub min_confidence: f64,
    /// The letter case of the result.
    pub case: Case,
    /// Finds the shifted stretches of each message, each with its own key, and leaves the rest alone.
    pub spans: bool,
    /// Learns the words of the sure answers in the first 4 MiB of a list or a stream, before
    /// cracking all of it.
    pub learn: bool,
}
