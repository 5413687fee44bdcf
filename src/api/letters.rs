//! What a teacher shows of a message: the shares of its letters, and the table of its key.

use crate::base::{Alphabet, Buffer};
use crate::config::Config;
use crate::options::Cipher;
use crate::output::Cracked;
use crate::recipe::{Direction, Rule};
use crate::score::letters;

/// One symbol of an alphabet in a histogram.
#[derive(Clone, Copy, Debug)]
pub struct LetterShares {
    /// The symbol.
    pub symbol: char,
    /// The symbol's share of the text.
    pub seen: f64,
    /// The symbol's share of the language.
    pub usual: f64,
}

/// The histogram of `plaintext` over the alphabet named `alphabet`, beside that of the language `lang`.
pub fn letter_shares(
    config: &Config,
    plaintext: &[u8],
    alphabet: &str,
    lang: &str,
) -> Vec<LetterShares> {
    let family = config.languages.families.iter().find(|family| family.alphabet.name() == alphabet);
    let model = config.languages.models.iter().find(|model| model.name() == lang);
    let (Some(family), Some(model)) = (family, model) else { return Vec::new() };
    let mut shifted = Buffer::default();
    config.selection.append_shifted(plaintext, None, &mut shifted, &mut Vec::new());
    let counts = letters::count(&family.alphabet, &shifted);
    let total = f64::from(counts.iter().sum::<u32>().max(1));
    let seen = counts.map(|count| f64::from(count) / total);
    let columns =
        family.alphabet.symbols().iter().zip(seen).zip(letters::shares(&family.alphabet, model));
    columns.map(|((&symbol, seen), usual)| LetterShares { symbol, seen, usual }).collect()
}

/// What a key makes of each symbol of its alphabet.
#[derive(Clone, Debug)]
pub struct KeyTable {
    /// The symbols in order, with letters as capitals.
    pub plain: String,
    /// What the key encrypts each of those to.
    pub cipher: String,
}

/// The table of the key that was `found`, if its cipher has one symbol for each symbol.
pub fn key_table<T>(config: &Config, found: &Cracked<T>) -> Option<KeyTable> {
    let (number, family) =
        config.languages.numbered().find(|(_, family)| family.alphabet.name() == found.alphabet)?;
    let alphabet = match found.cipher {
        Cipher::Caesar | Cipher::Affine | Cipher::Substitution => family.alphabet.clone(),
        Cipher::Ascii94 | Cipher::Ascii95 => Alphabet::ascii(found.cipher == Cipher::Ascii95),
        _ => return None,
    };
    let rule = Rule::new(
        found.cipher,
        number,
        &config.kind(found.cipher).parse(&family.alphabet, &found.key).ok()?,
    );
    let plain: String =
        alphabet.symbols().iter().map(|&symbol| alphabet.turn(symbol, 0, true)).collect();
    let mut cipher = Buffer::default();
    config.apply(&rule, Direction::Encrypt, plain.as_bytes(), &mut cipher);
    (*cipher != *plain.as_bytes())
        .then(|| KeyTable { cipher: String::from_utf8_lossy(&cipher).into_owned(), plain })
}
