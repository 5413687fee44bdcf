//! What a [`Cracker`](crate::Cracker) is asked to do. Each option has the name of a flag.

use crate::base::{Alphabet, Error, choice};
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

choice! {
    /// A cipher that a message may be under. docs/ciphers.md defines each, and its key.
    #[derive(PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    Cipher {
        /// A shift over the letters.
        #[default]
        Caesar = "caesar",
        /// A shift over the printable symbols, such as ROT47.
        Ascii94 = "ascii94",
        /// The same with the space.
        Ascii95 = "ascii95",
        /// A number added to every byte.
        Bytes = "bytes",
        /// Every byte under XOR with one byte.
        Xor = "xor",
        /// `a * x + b` over the letters.
        Affine = "affine",
        /// The alphabet backwards. It is reported as the affine key that it is.
        Atbash = "atbash",
        /// A shift that grows with each letter.
        Progressive = "progressive",
        /// The letters of a keyword, added in turn.
        Vigenere = "vigenere",
        /// Each letter taken from one of a keyword.
        Beaufort = "beaufort",
        /// Vigenere's, where the keyword moves on at every character.
        VigenereChars = "vigenere-chars",
        /// A keyword and then the plaintext itself, added in turn.
        Autokey = "autokey",
        /// Each byte under XOR with one of a key, in turn.
        RepeatingXor = "repeating-xor",
        /// Another order of the alphabet.
        Substitution = "substitution",
        /// The characters written in a zigzag, and read off rail by rail.
        Railfence = "railfence",
        /// Caesar's with the key 13, and reported as that.
        Rot13 = "rot13",
        /// A shift over A to Z and the space.
        Space27 = "space27",
        /// A shift over A to Z and 0 to 9.
        Alnum36 = "alnum36",
    }
}

impl Cipher {
    /// The ciphers that `names` lists, with commas between; `auto` stands for all.
    ///
    /// # Errors
    /// If a name is unknown.
    pub fn list(names: &str) -> Result<Vec<Self>, Error> {
        let names = names.to_lowercase().replace('è', "e").replace("rot47", "ascii94");
        let mut list = Vec::new();
        for name in names.split(',').map(str::trim) {
            match name {
                // ROT13 is one of Caesar's keys, and no cipher to search for.
                "auto" => list.extend(Self::ALL.iter().filter(|&&cipher| cipher != Self::Rot13)),
                _ => list.push(
                    name.parse().map_err(|error| Error::bad_value(format!("{error} or auto")))?,
                ),
            }
        }
        list.sort_unstable();
        list.dedup();
        Ok(list)
    }

    /// Whether it moves single bytes, and not only letters.
    pub(crate) fn moves_bytes(self) -> bool {
        matches!(self, Self::Ascii94 | Self::Ascii95)
            || self.added_to_latin().is_some()
            || self.makes_any_byte()
    }

    /// The characters beyond A to Z of the cipher's ring, if the cipher shifts A to Z
    /// together with other characters.
    pub(crate) fn added_to_latin(self) -> Option<&'static str> {
        match self {
            Self::Space27 => Some(" "),
            Self::Alnum36 => Some("0123456789"),
            _ => None,
        }
    }

    /// Whether the cipher's key is one over an alphabet of letters.
    pub(crate) fn has_alphabet(self) -> bool {
        !self.moves_bytes() && self != Self::Railfence
    }

    /// Whether it can make a line end, or bytes that are no text.
    pub(crate) fn makes_any_byte(self) -> bool {
        matches!(self, Self::Bytes | Self::Xor | Self::RepeatingXor)
    }

    /// Whether its key can run on from one message to the next.
    pub(crate) fn may_run_on(self) -> bool {
        matches!(self, Self::Vigenere | Self::Beaufort | Self::VigenereChars)
    }
}

/// The settings of a [`Cracker`](crate::Cracker). Start from `Options::default()`, which cracks
/// any Caesar shift in any built-in language, and set the fields that differ.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The languages that a message may be in. If empty: every built-in one, of which English is
    /// expected. With a known key, an alphabet or a method that counts letters, only English is then
    /// taken, or the language whose alphabet is given.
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
    /// Searches every message for shifted stretches, each with its own key. Without this, a message is
    /// searched if it stands alone, or if it or a sample of its input looks partly shifted.
    pub spans: bool,
    /// Gives every message one key as a whole.
    pub no_spans: bool,
    /// Learns the words of the sure answers in the first 4 MiB of a list or a stream, before
    /// cracking all of it.
    pub learn: bool,
    /// The ciphers that each message may be under. If empty: Caesar's.
    pub cipher: Vec<Cipher>,
    /// The key, if it is known and there is one cipher: such as `3`, `0x17`, `5,8` or `OAK`.
    pub key: Option<String>,
    /// Peels up to three layers, such as Base64, hex, decimals and reversal, inside or outside the cipher.
    pub unwrap: bool,
    /// Tries everything: every cipher, every layer, spans in every message, and every built-in
    /// language. `cipher`, `lang` and `no_spans` still narrow that if they are set.
    pub all: bool,
    /// Whether only the first of `lang` is expected, as when the languages are left open.
    pub(crate) expects_first_language: bool,
}

impl Options {
    /// These options with `all` as what it stands for, and with ROT13 as the shift that it is.
    pub(crate) fn spelled_out(&self) -> Result<Self, Error> {
        let mut options = Self { all: false, ..self.clone() };
        let has_key = self.shift.is_some() || self.key.is_some();
        if self.spans && self.no_spans {
            return Err(Error::conflict("spans cannot be both searched for and ruled out"));
        } else if self.all {
            options.unwrap = true;
            options.spans = !self.no_spans;
            if self.cipher.is_empty() && !has_key {
                options.cipher = Cipher::list("auto")?;
            }
            if self.lang.is_empty() {
                options.lang = Model::builtin("auto")?;
            }
        }
        if self.cipher == [Cipher::Rot13] {
            let key = self.key.as_ref().map(|key| key.trim().parse().unwrap_or(0));
            if self.shift.or(key).is_some_and(|shift| shift.rem_euclid(26) != 13) {
                return Err(Error::conflict(
                    "rot13 has the key 13; for another shift, name the cipher caesar",
                ));
            }
            options.shift = self.shift.or((!has_key).then_some(13));
        }
        for cipher in options.cipher.iter_mut().filter(|cipher| **cipher == Cipher::Rot13) {
            *cipher = Cipher::Caesar;
        }
        options.cipher.sort_unstable();
        options.cipher.dedup();
        Ok(options)
    }

    /// Whether the languages are left open, so that any built-in one may be found.
    pub(crate) fn leaves_languages_open(&self) -> bool {
        self.lang.is_empty()
            && self.alphabet.is_none()
            && self.method == Method::Model
            && !self.has_key()
    }

    /// Whether the key is known. Atbash has only one key.
    pub(crate) fn has_key(&self) -> bool {
        self.shift.is_some() || self.key.is_some() || self.cipher == [Cipher::Atbash]
    }

    /// Whether they ask for more than Caesar's cipher.
    pub(crate) fn is_beyond_caesar(&self) -> bool {
        self.unwrap || self.cipher.iter().any(|&cipher| cipher != Cipher::Caesar)
    }

    /// The shift of symbols that is the only cipher, if nothing else stands in the way of running it
    /// as Caesar's cipher over those symbols.
    pub(crate) fn lone_symbol_cipher(&self) -> Option<Cipher> {
        let is_bare =
            !self.unwrap && !self.spans && self.alphabet.is_none() && self.digits == Digits::Keep;
        match self.cipher[..] {
            [cipher @ (Cipher::Ascii94 | Cipher::Ascii95)] if is_bare => Some(cipher),
            _ => None,
        }
    }
}
