//! The trait that every cipher implements.
//!
//! A key is a list of small numbers, to which each cipher gives its own meaning.

use std::panic::{RefUnwindSafe, UnwindSafe};

use super::clues::{Clues, Stage};
use crate::base::{Alphabet, Buffer, Eighths};
use crate::recipe::{Direction, Rule};
use crate::score::Languages;

/// A rule, with all that is needed to apply it to a text.
#[derive(Clone, Copy)]
pub struct KeyContext<'a> {
    pub languages: &'a Languages,
    pub rule: &'a Rule,
    /// The rule's alphabet. Only the ciphers of letters use it.
    pub alphabet: &'a Alphabet,
    pub direction: Direction,
}

/// The code of one cipher.
pub trait CipherImpl: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Reads a `key` as people write it. The error describes what a key of this cipher looks like.
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String>;

    /// Writes `key` in a form that [`parse`](Self::parse) reads.
    fn show(&self, _: &Alphabet, key: &[u8]) -> String {
        key.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
    }

    /// Appends `text` to `out`, encrypted or decrypted as `keyed` says.
    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer);

    /// What it costs to name `key` among this cipher's keys, over an alphabet of `alphabet_len`
    /// letters.
    fn key_cost(&self, key: &[u8], alphabet_len: usize) -> Eighths;

    /// All the keys of this cipher, if they are few enough to be tried in turn, and otherwise none.
    fn keys(&self, _: &Languages) -> Vec<Rule> {
        Vec::new()
    }

    /// The stage of a search at which this cipher is asked for keys.
    fn stage(&self) -> Stage;

    /// Adds to `rules` the keys whose plaintexts are worth pricing in full.
    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>);

    /// Adds to `rules` the keys that differ so little from `best` that only whole words can tell
    /// which is right.
    fn rivals(&self, _: &Clues, _best: &Rule, _rules: &mut Vec<Rule>) {}

    /// The keys under which the plaintext of `text` holds `crib`. Only a cipher with too many keys
    /// to try in turn gives any.
    fn keys_for_crib(&self, _: &Languages, _text: &[u8], _crib: &str) -> Vec<CribKey> {
        Vec::new()
    }

    /// How many numbers of the key `text` uses up, where the key runs on from message to message.
    fn steps(&self, _: &Alphabet, _text: &[u8]) -> u64 {
        0
    }
}

/// A key that is worked out from a crib.
pub struct CribKey {
    pub rule: Rule,
    /// Whether the crib opens the text, and there is evidence for that beyond the key itself.
    pub is_backed: bool,
}
