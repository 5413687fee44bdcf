//! Applying, naming and pricing the rules of any cipher, over a run's alphabets.

use super::prepared::Config;
use crate::base::{Alphabet, Buffer, Eighths};
use crate::ciphers::{CipherImpl, CribFilter, KeyContext};
use crate::options::Cipher;
use crate::recipe::{Direction, Recipe, Rule};
use crate::tuning::priors::{LAYER, OTHER_CIPHER};

impl Config {
    pub(crate) fn kind(&self, cipher: Cipher) -> &dyn CipherImpl {
        &*self.kinds[cipher as usize]
    }

    fn alphabet_of(&self, rule: &Rule) -> &Alphabet {
        &self.languages.families[usize::from(rule.family)].alphabet
    }

    /// Whether every message is said to be under one cipher, so that the cipher itself costs nothing.
    pub(crate) fn is_cipher_known(&self) -> bool {
        self.symbol_cipher.is_some()
            || (self.is_beyond_caesar && self.searched.len() <= 1 && !self.options.unwrap)
    }

    /// Whether ciphertext may hold any byte, and so look like binary data.
    pub(crate) fn makes_any_byte(&self) -> bool {
        let given = self.given.iter().map(|rule| rule.cipher);
        self.searched.iter().copied().chain(given).any(Cipher::makes_any_byte)
    }

    /// The key of `rule`, as people write it.
    pub(crate) fn show_key(&self, rule: Rule) -> String {
        self.kind(rule.cipher).show(self.alphabet_of(&rule), rule.numbers())
    }

    /// The rule of the run's one cipher that moves letters by `shift`. If no key of that cipher is a
    /// number or a letter, it is the given key, or else Caesar's rule.
    pub(crate) fn rule_of_shift(&self, shift: i64) -> Rule {
        let key = self.key_of_shift(shift);
        let alphabet = &self.languages.families[0].alphabet;
        let letter = alphabet.symbols()[usize::from(key.shift)];
        let of_cipher = |&cipher: &Cipher| {
            let parse = |key: String| self.kind(cipher).parse(alphabet, &key).ok();
            let numbers = parse(shift.to_string()).or_else(|| parse(letter.to_string()))?;
            Some(Rule::new(cipher, 0, &numbers))
        };
        let named = self
            .options
            .cipher
            .first()
            .filter(|&&cipher| self.options.cipher.len() == 1 && cipher != Cipher::Atbash);
        let given = self.given.first().filter(|rule| rule.cipher != Cipher::Caesar);
        named.and_then(of_cipher).or(given.copied()).unwrap_or(Recipe::of_shift(key).rule)
    }

    /// Appends `text` under `rule`. A terminal's escape sequences stay, unless every byte moves.
    pub(crate) fn apply(&self, rule: &Rule, direction: Direction, text: &[u8], out: &mut Buffer) {
        let keyed = KeyContext {
            languages: &self.languages,
            rule,
            alphabet: self.alphabet_of(rule),
            direction,
        };
        self.kind(rule.cipher).apply(keyed, text, out);
    }

    pub(crate) fn decrypt(&self, rule: &Rule, text: &[u8]) -> Vec<u8> {
        let mut plain = Buffer::default();
        self.apply(rule, Direction::Decrypt, text, &mut plain);
        plain.into()
    }

    /// The plaintext of `text`, as [`Recipe::undo`] gives it.
    pub(crate) fn undo(&self, recipe: &Recipe, text: &[u8], is_ended: bool) -> Option<Vec<u8>> {
        recipe.undo(text, is_ended, |hidden| self.decrypt(&recipe.rule, hidden))
    }

    /// How many places `text` moves on a keyword that runs from message to message.
    pub(crate) fn steps(&self, rule: &Rule, text: &[u8]) -> u64 {
        self.kind(rule.cipher).steps(self.alphabet_of(rule), text)
    }

    /// What it costs to suppose `cipher`, before its key.
    pub(crate) fn cipher_cost(&self, cipher: Cipher) -> Eighths {
        if cipher == Cipher::Caesar || self.is_cipher_known() { 0 } else { OTHER_CIPHER }
    }

    /// What it costs to name `recipe`: its layers, its cipher and its key.
    pub(crate) fn recipe_cost(&self, recipe: Recipe) -> Eighths {
        let rule = recipe.rule;
        let of_rule = match &self.given[..] {
            [] => {
                self.cipher_cost(rule.cipher)
                    + self.kind(rule.cipher).key_cost(rule.numbers(), self.alphabet_of(&rule).len())
            }
            given if given.contains(&rule) => 0,
            // Beside a key that is given, no key at all is the other cipher.
            _ => OTHER_CIPHER,
        };
        recipe.layers().count() as Eighths * LAYER + of_rule
    }

    /// The keys that are few enough to be tried in turn, in a list for each cipher that has any.
    pub(crate) fn small_keys(&self) -> &[Vec<Rule>] {
        self.small_keys.get_or_init(|| {
            let searched =
                self.searched.iter().map(|&cipher| self.kind(cipher).keys(&self.languages));
            searched.chain([self.given.clone()]).filter(|rules| !rules.is_empty()).collect()
        })
    }

    /// For each list of [`small_keys`](Self::small_keys): a test of whether any could give a crib.
    pub(crate) fn crib_filters(&self) -> &[CribFilter] {
        let encrypt = |rule: &Rule, text: &[u8], out: &mut Buffer| {
            self.apply(rule, Direction::Encrypt, text, out)
        };
        let filter = |rules: &Vec<Rule>| CribFilter::new(&self.lowercase_cribs, rules, encrypt);
        self.crib_filters.get_or_init(|| self.small_keys().iter().map(filter).collect())
    }
}
