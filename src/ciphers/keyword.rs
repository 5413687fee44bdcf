//! The ciphers with a repeating keyword: Vigenere's and Beaufort's.
//!
//! Vigenere's cipher adds a letter of the keyword to each letter of the plaintext. Beaufort's
//! subtracts the plaintext from the keyword, which is Vigenere's cipher on the mirrored alphabet.

use std::borrow::Cow;

use super::clues::{Clues, Stage};
use super::columns::{self, MOST_READ};
use super::keys::{key_of_stream, parse_letters, show_letters};
use super::kind::{CipherImpl, CribKey, KeyContext};
use super::mapping::map_linear;
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::choice_cost, terminal, text};
use crate::options::Cipher;
use crate::recipe::Rule;
use crate::score::Languages;
use crate::tuning::priors::KEYWORD;

/// [`Cipher::Vigenere`], [`Cipher::Beaufort`], or [`Cipher::VigenereChars`], whose keyword moves on
/// at every character and not only at letters.
pub struct Keyword {
    cipher: Cipher,
}

impl Keyword {
    pub fn new(cipher: Cipher) -> Self {
        Self { cipher }
    }

    /// Whether the keyword moves on to its next letter after `c`.
    fn moves_at(&self, alphabet: &Alphabet, c: char) -> bool {
        self.cipher == Cipher::VigenereChars || alphabet.contains(c)
    }

    /// The key letters that encrypt the letters of `crib` to those of `ciphertext`. Returns `None`
    /// unless all the other characters of the two texts agree.
    ///
    /// A key letter that is used up by a character outside the alphabet is unknown.
    fn keystream(
        &self,
        alphabet: &Alphabet,
        ciphertext: &[char],
        crib: &[char],
    ) -> Option<Vec<Option<u8>>> {
        let mut stream = Vec::new();
        for (&hidden, &plain) in ciphertext.iter().zip(crib) {
            match [hidden, plain].map(|c| alphabet.place(c).map(|place| i64::from(place.index))) {
                [Some(to), Some(from)] => {
                    let key = if self.cipher == Cipher::Beaufort { to + from } else { to - from };
                    stream.push(Some(alphabet.reduce(key)));
                }
                [None, None] if hidden == plain => {
                    stream.extend(self.moves_at(alphabet, plain).then_some(None))
                }
                _ => return None,
            }
        }
        Some(stream)
    }
}

impl CipherImpl for Keyword {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        parse_letters(alphabet, key)
    }

    fn show(&self, alphabet: &Alphabet, key: &[u8]) -> String {
        show_letters(alphabet, key)
    }

    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer) {
        let multiplier = if self.cipher == Cipher::Beaufort { keyed.alphabet.len() - 1 } else { 1 };
        map_linear(keyed, multiplier, &mut keyed.rule.numbers().to_vec(), text, out);
    }

    fn key_cost(&self, key: &[u8], alphabet_len: usize) -> Eighths {
        let rarity = BIT * Eighths::from(self.cipher != Cipher::Vigenere);
        KEYWORD + rarity + key.len() as Eighths * choice_cost(alphabet_len)
    }

    fn stage(&self) -> Stage {
        Stage::Long
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let mut all = clues.letters(MOST_READ, 2);
        // The letters are rewritten so that each cipher can be solved as Vigenere's is.
        for letters in &mut all {
            let alphabet_len = letters.spelling.count as u8;
            for letter in &mut letters.list {
                match self.cipher {
                    Cipher::Beaufort => letter.place = (alphabet_len - letter.place) % alphabet_len,
                    Cipher::VigenereChars => letter.index = letter.offset,
                    _ => {}
                }
            }
        }
        // Without gaps, a key that moves at every character is just a Vigenere key.
        all.retain(|letters| {
            self.cipher != Cipher::VigenereChars || clues.is_known || !letters.is_joined
        });
        columns::propose(clues, self.cipher, &all, |letters, _| Cow::Borrowed(letters), rules);
    }

    fn keys_for_crib(&self, languages: &Languages, text: &[u8], crib: &str) -> Vec<CribKey> {
        let text = Vec::from_iter(text::chars(text));
        let crib = Vec::from_iter(crib.chars());
        let mut keys = Vec::new();
        for (number, family) in languages.scripts() {
            let alphabet = &family.alphabet;
            // No key changes punctuation, so a match of the crib's punctuation is real evidence.
            let has_punctuation = crib.iter().any(|&c| !alphabet.contains(c) && c != ' ');
            let mut steps = 0;
            for (at, window) in text.windows(crib.len()).enumerate() {
                if let Some(stream) = self.keystream(alphabet, window, &crib)
                    && let Some(key) = key_of_stream(&stream, steps)
                    && key.len() > 1
                {
                    let rule = Rule::new(self.cipher, number, &key);
                    keys.push(CribKey { rule, is_backed: at == 0 && has_punctuation });
                }
                steps += usize::from(self.moves_at(alphabet, window[0]));
            }
        }
        keys
    }

    fn steps(&self, alphabet: &Alphabet, text: &[u8]) -> u64 {
        let chars = terminal::between(text).flat_map(text::chars).chain(['\n']);
        chars.filter(|&c| self.moves_at(alphabet, c)).count() as u64
    }
}
