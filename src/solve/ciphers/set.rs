//! The ciphers of a run: which are allowed, the key if it is given, and each one's kind.

use std::sync::{Arc, OnceLock};

use super::autokey::Autokey;
use super::bytewise::Bytewise;
use super::keyword::Keyword;
use super::kind::{Context, Keyed, Kind};
use super::linear::Linear;
use super::railfence::Railfence;
use super::rotation::Rotation;
use super::substitution::Substitution;
use super::xor::RepeatingXor;
use crate::base::{Alphabet, Buffer, Eighths, Error};
use crate::cipher::{Direction, Recipe, Rule};
use crate::kernel::Kernel;
use crate::options::{Cipher, Options};
use crate::score::Languages;
use crate::tuning::priors::{LAYER, OTHER_CIPHER};

fn kind(cipher: Cipher) -> Box<dyn Kind> {
    match cipher {
        Cipher::Caesar | Cipher::Rot13 | Cipher::Ascii94 | Cipher::Ascii95 => {
            Box::new(Rotation::new(cipher))
        }
        Cipher::Bytes | Cipher::Xor => Box::new(Bytewise::new(cipher)),
        Cipher::Affine | Cipher::Atbash | Cipher::Progressive => Box::new(Linear::new(cipher)),
        Cipher::Vigenere | Cipher::VigenereChars | Cipher::Beaufort => Box::new(Keyword(cipher)),
        Cipher::Autokey => Box::new(Autokey),
        Cipher::RepeatingXor => Box::<RepeatingXor>::default(),
        Cipher::Substitution => Box::new(Substitution),
        Cipher::Railfence => Box::<Railfence>::default(),
    }
}

pub struct CipherSet {
    pub context: Context,
    /// By cipher.
    kinds: Vec<Box<dyn Kind>>,
    /// Those whose keys are searched for: none, if the key is known.
    pub searched: Vec<Cipher>,
    /// If it is known: what it means over each alphabet that can have it.
    pub told: Vec<Rule>,
    pub unwrap: bool,
    /// Whether there is more to find than Caesar's key.
    pub is_wide: bool,
    small_keys: OnceLock<Vec<Vec<Rule>>>,
}

impl CipherSet {
    pub fn new(options: &Options, kernel: Kernel) -> Result<Arc<Self>, Error> {
        let languages = Arc::new(Languages::new(options)?);
        let mut set = Self {
            context: Context { languages, digits: options.digits, kernel },
            kinds: Cipher::NAMES.iter().flat_map(|name| name.parse()).map(kind).collect(),
            searched: Vec::from(if options.cipher.is_empty() {
                &[Cipher::Caesar]
            } else {
                &*options.cipher
            }),
            told: Vec::new(),
            unwrap: options.unwrap,
            is_wide: options.is_wide(),
            small_keys: OnceLock::new(),
        };
        let key = match (&options.key, options.shift, &set.searched[..]) {
            (Some(_), Some(_), _) => return Err(Error::new("give a key or a shift, and not both")),
            (Some(key), _, [Cipher::RepeatingXor]) => key.clone(),
            (Some(key), ..) => key.trim().to_owned(),
            (_, Some(shift), _) => shift.to_string(),
            (.., [Cipher::Atbash]) => "atbash".into(),
            _ => return Ok(Arc::new(set)),
        };
        let [cipher] = std::mem::take(&mut set.searched)[..] else {
            return Err(Error::new("a key belongs to one cipher; name just that one"));
        };
        let mut wanted = String::new();
        for (number, family) in set.context.languages.scripts() {
            let own = if cipher == Cipher::Atbash { Cipher::Affine } else { cipher };
            let number =
                if cipher.moves_bytes() || cipher == Cipher::Railfence { 0 } else { number };
            match set.kind(cipher).parse(&family.alphabet, &key) {
                Ok(key) => set.told.push(Rule::new(own, number, &key)),
                Err(own) if wanted.is_empty() => wanted = own,
                Err(_) => {}
            }
        }
        set.told.dedup();
        match set.told.is_empty() {
            true => Err(Error::new(format!("the key of {cipher} is {wanted}, not '{key}'"))),
            false => Ok(Arc::new(set)),
        }
    }

    fn alphabet(&self, rule: &Rule) -> &Alphabet {
        &self.context.languages.families[usize::from(rule.family)].alphabet
    }

    /// Whether every message is said to be under one cipher, so that its best key is always taken.
    pub fn is_known(&self) -> bool {
        self.is_wide && self.searched.len() <= 1 && !self.unwrap
    }

    /// Whether ciphertext may hold any byte, and so look like binary data.
    pub fn makes_any_byte(&self) -> bool {
        let told = self.told.iter().map(|rule| rule.cipher);
        self.searched.iter().copied().chain(told).any(Cipher::makes_any_byte)
    }

    /// The key of `rule`, as people write it.
    pub fn key(&self, rule: Rule) -> String {
        self.kind(rule.cipher).show(self.alphabet(&rule), rule.numbers())
    }

    /// Appends `text` under `rule`. A terminal's escape sequences stay, unless every byte moves.
    pub fn apply(&self, rule: &Rule, direction: Direction, text: &[u8], out: &mut Buffer) {
        let keyed =
            Keyed { context: &self.context, rule, alphabet: self.alphabet(rule), direction };
        self.kind(rule.cipher).apply(keyed, text, out);
    }

    pub fn decrypt(&self, rule: &Rule, text: &[u8]) -> Vec<u8> {
        let mut plain = Buffer::default();
        self.apply(rule, Direction::Decrypt, text, &mut plain);
        plain.into()
    }

    /// How far `text` moves the key of `rule` on.
    pub fn steps(&self, rule: &Rule, text: &[u8]) -> u64 {
        self.kind(rule.cipher).steps(self.alphabet(rule), text)
    }

    /// The plaintext of `text`, as [`Recipe::undo`] gives it.
    pub fn undo(&self, recipe: &Recipe, text: &[u8], is_ended: bool) -> Option<Vec<u8>> {
        recipe.undo(text, is_ended, |hidden| self.decrypt(&recipe.rule, hidden))
    }

    /// What it costs to suppose `cipher`, before its key.
    pub fn prior(&self, cipher: Cipher) -> Eighths {
        if cipher == Cipher::Caesar || self.is_known() { 0 } else { OTHER_CIPHER }
    }

    /// What it costs to name `recipe`.
    pub fn price(&self, recipe: Recipe) -> Eighths {
        let (rule, count) = (recipe.rule, self.alphabet(&recipe.rule).len());
        let key = self.prior(rule.cipher) + self.kind(rule.cipher).key_cost(rule.numbers(), count);
        // Beside a key that is given, no key at all is the other cipher.
        let key = match &self.told[..] {
            [] => key,
            told => OTHER_CIPHER * Eighths::from(!told.contains(&rule)),
        };
        recipe.layers().count() as Eighths * LAYER + key
    }

    pub fn kind(&self, cipher: Cipher) -> &dyn Kind {
        &*self.kinds[cipher as usize]
    }

    /// The keys that are few enough to be tried in turn, for each cipher that has any.
    pub fn small_keys(&self) -> &[Vec<Rule>] {
        let keys = |&cipher: &Cipher| self.kind(cipher).keys(&self.context);
        let all = || self.searched.iter().map(keys).chain([self.told.clone()]);
        self.small_keys.get_or_init(|| all().filter(|rules| !rules.is_empty()).collect())
    }
}
