//! The ciphers that a run may choose from, and the tables for finding their keys.

use std::sync::OnceLock;

use crate::base::{Alphabet, Error};
use crate::cipher::Rule;
use crate::options::{Cipher, Method, Options};
use crate::score::Languages;
use crate::score::bytes::{self, ByteRows};
use crate::score::spelling::{MOST_LETTERS, Spelling};

/// The ciphers that move single bytes.
pub const BYTEWISE: [Cipher; 4] = [Cipher::Ascii94, Cipher::Ascii95, Cipher::Bytes, Cipher::Xor];

/// One language over one alphabet.
pub struct Script {
    pub family: u8,
    pub spelling: Spelling,
}

pub struct Menu {
    ciphers: Vec<Cipher>,
    /// If the key is known: what it means over each alphabet that can have it.
    pub told: Vec<Rule>,
    pub unwrap: bool,
    pub scripts: Vec<Script>,
    pub byte_costs: [u8; 256],
    byte_rows: [OnceLock<ByteRows>; 4],
    /// In small letters.
    pub cribs: Vec<String>,
}

/// Of kindred alphabets, only the first is tried.
fn alphabets(languages: &Languages) -> impl Iterator<Item = (u8, &Alphabet)> {
    let leading =
        languages.numbered().filter(|(number, family)| family.script == usize::from(*number));
    leading.map(|(number, family)| (number, &family.alphabet))
}

/// The rules that the key in `options` stands for, if there is one.
pub fn told(options: &Options, languages: &Languages) -> Result<Vec<Rule>, Error> {
    let key = match (&options.key, options.shift, &options.cipher[..]) {
        (Some(_), Some(_), _) => return Err(Error::new("give a key or a shift, and not both")),
        (Some(key), ..) => key.clone(),
        (_, Some(shift), _) => shift.to_string(),
        (.., [Cipher::Atbash]) => "atbash".into(),
        _ => return Ok(Vec::new()),
    };
    let cipher = match options.cipher[..] {
        [] => Cipher::Caesar,
        [only] => only,
        _ => return Err(Error::new("a key belongs to one cipher; name just that one")),
    };
    let rules = || alphabets(languages).map(|alphabet| Rule::parse(cipher, alphabet, &key));
    let mut told: Vec<_> = rules().flatten().collect();
    told.dedup();
    if told.is_empty() { rules().collect() } else { Ok(told) }
}

impl Menu {
    /// `None` if the options ask for no more than Caesar's cipher.
    pub fn new(options: &Options, languages: &Languages) -> Result<Option<Self>, Error> {
        if !options.has_relatives() {
            return Ok(None);
        }
        let odd = alphabets(languages)
            .find(|(_, alphabet)| !alphabet.keeps_case() || alphabet.len() > MOST_LETTERS);
        let clash = match odd {
            _ if options.spans => Some("spans".into()),
            _ if options.method != Method::Model => {
                Some(format!("the method '{}'", options.method))
            }
            Some((_, alphabet)) => Some(format!(
                "the alphabet '{alphabet}', which is not one of up to {MOST_LETTERS} letters"
            )),
            None => None,
        };
        if let Some(clash) = clash {
            return Err(Error::new(format!("other ciphers and wrappings cannot go with {clash}")));
        }
        let scripts = alphabets(languages).flat_map(|(family, alphabet)| {
            let models = &languages.families[usize::from(family)].models;
            models
                .iter()
                .map(move |(_, model)| Script { family, spelling: Spelling::new(alphabet, model) })
        });
        Ok(Some(Self {
            ciphers: if options.cipher.is_empty() {
                vec![Cipher::Caesar]
            } else {
                options.cipher.clone()
            },
            told: told(options, languages)?,
            unwrap: options.unwrap,
            scripts: scripts.collect(),
            byte_costs: bytes::plain_costs(languages),
            byte_rows: Default::default(),
            cribs: options.crib.iter().map(|crib| crib.to_lowercase()).collect(),
        }))
    }

    /// Whether keys of `cipher` are searched for.
    pub fn has(&self, cipher: Cipher) -> bool {
        self.told.is_empty() && self.ciphers.contains(&cipher)
    }

    /// Whether every message is said to be under one cipher, so that its best key is always taken.
    pub fn is_sure_of_cipher(&self) -> bool {
        self.ciphers.len() == 1 && !self.unwrap
    }

    /// For number `number` of [`BYTEWISE`].
    pub fn byte_rows(&self, number: usize) -> &ByteRows {
        self.byte_rows[number].get_or_init(|| ByteRows::new(BYTEWISE[number], &self.byte_costs))
    }
}
