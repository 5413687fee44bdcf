//! Vigenere's and Beaufort's ciphers. Beaufort's is Vigenere's on the mirrored alphabet.

use std::borrow::Cow;

use super::columns::{self, MOST_READ};
use super::kind::{
    Clues, CribKey, Keyed, Kind, Stage, map_letters, parse_letters, repeating, show_letters,
};
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::among, terminal, text};
use crate::options::Cipher;
use crate::recipe::Rule;
use crate::score::Languages;
use crate::tuning::priors::KEYWORD;

/// Vigenere, the same at every character, or Beaufort.
pub struct Keyword(pub Cipher);

impl Keyword {
    fn moves_at(&self, alphabet: &Alphabet, c: char) -> bool {
        self.0 == Cipher::VigenereChars || alphabet.contains(c)
    }

    /// The key's letters that make `hidden` of `crib`, if all but its letters agree as they are.
    fn stream(&self, alphabet: &Alphabet, hidden: &[char], crib: &[char]) -> Option<Vec<u8>> {
        let mut stream = Vec::new();
        for (&hidden, &plain) in hidden.iter().zip(crib) {
            match [hidden, plain].map(|c| alphabet.place(c).map(|place| i64::from(place.index))) {
                [Some(to), Some(from)] => {
                    stream.push(alphabet.reduce(if self.0 == Cipher::Beaufort {
                        to + from
                    } else {
                        to - from
                    }))
                }
                [None, None] if hidden == plain => {}
                _ => return None,
            }
        }
        Some(stream)
    }
}

impl Kind for Keyword {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        parse_letters(alphabet, key)
    }

    fn show(&self, alphabet: &Alphabet, key: &[u8]) -> String {
        show_letters(alphabet, key)
    }

    fn apply(&self, keyed: Keyed, text: &[u8], out: &mut Buffer) {
        let times = if self.0 == Cipher::Beaufort { keyed.alphabet.len() - 1 } else { 1 };
        map_letters(keyed, times, &mut keyed.rule.numbers().to_vec(), text, out);
    }

    fn key_cost(&self, key: &[u8], count: usize) -> Eighths {
        KEYWORD
            + BIT * Eighths::from(self.0 != Cipher::Vigenere)
            + key.len() as Eighths * among(count)
    }

    fn stage(&self) -> Stage {
        Stage::Long
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let mut all = clues.letters(MOST_READ, 2);
        for letters in &mut all {
            let count = letters.spelling.count as u8;
            for letter in &mut letters.list {
                match self.0 {
                    Cipher::Beaufort => letter.place = (count - letter.place) % count,
                    Cipher::VigenereChars => letter.index = letter.offset,
                    _ => {}
                }
            }
        }
        all.retain(|letters| {
            self.0 != Cipher::VigenereChars || clues.is_known || !letters.is_joined
        });
        columns::propose((clues, self.0), &all, |letters, _| Cow::Borrowed(letters), rules);
    }

    fn keys_for_crib(&self, languages: &Languages, text: &[u8], crib: &str) -> Vec<CribKey> {
        let (text, crib, mut keys) =
            (Vec::from_iter(text::chars(text)), Vec::from_iter(crib.chars()), Vec::new());
        for (family, alphabet) in languages.scripts().map(|(number, own)| (number, &own.alphabet)) {
            let (mut steps, has_marks) =
                (0, crib.iter().any(|&c| !alphabet.contains(c) && c != ' '));
            for (hidden, at) in text.windows(crib.len()).zip(0..) {
                let key = self
                    .stream(alphabet, hidden, &crib)
                    .and_then(|stream| repeating(&stream, steps));
                let rule =
                    key.filter(|key| key.len() > 1).map(|key| Rule::new(self.0, family, &key));
                keys.extend(rule.map(|rule| CribKey { rule, is_backed: at == 0 && has_marks }));
                steps += usize::from(self.moves_at(alphabet, hidden[0]));
            }
        }
        keys
    }

    fn steps(&self, alphabet: &Alphabet, text: &[u8]) -> u64 {
        let chars = terminal::between(text).flat_map(text::chars).chain(['\n']);
        chars.filter(|&c| self.moves_at(alphabet, c)).count() as u64
    }
}
