//! Making crackers from the page's settings and from the models that the page has fetched.

use std::collections::BTreeMap;

use decaesar::internal::with_fetched_models;
use decaesar::{Cipher, Cracker, Model, Options};
use serde::Deserialize;

use crate::Outcome;
use crate::reading::Recipe;

/// This many crackers are kept, since a cracker takes a while to build its tables.
const MOST_KEPT: usize = 4;
/// These ciphers shift more than letters, as ROT47 does, and so bring their own alphabets.
const CIPHERS_WITH_OWN_ALPHABET: [Cipher; 4] =
    [Cipher::Ascii94, Cipher::Ascii95, Cipher::Space27, Cipher::Alnum36];

/// The command's flags that the page has a control for. An empty string is a flag that is not given.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Settings {
    lang: String,
    cipher: String,
    key: String,
    crib: String,
    all: bool,
}

struct KeptCracker {
    settings: Settings,
    cracker: Cracker,
}

#[derive(Default)]
pub struct Crackers {
    /// The models that the page has fetched, by their places in the command's list of languages.
    fetched: BTreeMap<usize, Model>,
    /// The cracker that was used last comes last.
    kept: Vec<KeptCracker>,
}

impl Crackers {
    pub fn add_model(&mut self, rank: usize, bytes: Vec<u8>) -> Outcome<()> {
        self.fetched.insert(rank, Model::from_bytes(bytes)?);
        // The kept crackers do not know the new language.
        self.kept.clear();
        Ok(())
    }

    /// English, and then every fetched model.
    fn models(&self) -> Outcome<Vec<Model>> {
        let mut models = Model::builtin("en")?;
        models.extend(self.fetched.values().cloned());
        Ok(models)
    }

    /// The model of the language `code`, as the list that [`Options::lang`] takes.
    fn language(&self, code: &str) -> Outcome<Vec<Model>> {
        let model = self.models()?.into_iter().find(|model| model.name() == code);
        Ok(vec![model.ok_or("the language has not been loaded")?])
    }

    fn options(&self, settings: &Settings) -> Outcome<Options> {
        let mut options = Options::default();
        options.all = settings.all;
        if !settings.lang.is_empty() {
            options.lang = self.language(&settings.lang)?;
        }
        if !settings.cipher.is_empty() {
            options.cipher = Cipher::list(&settings.cipher)?;
        }
        if !settings.key.is_empty() {
            options.key = Some(settings.key.clone());
        }
        if !settings.crib.is_empty() {
            options.crib.push(settings.crib.clone());
        }
        Ok(with_fetched_models(options, self.models()?)?)
    }

    /// The cracker that the command would make of `settings`, if it had only the fetched languages.
    pub fn for_settings(&mut self, settings: &Settings) -> Outcome<&Cracker> {
        let entry = match self.kept.iter().position(|kept| kept.settings == *settings) {
            Some(place) => self.kept.remove(place),
            None => KeptCracker {
                settings: settings.clone(),
                cracker: Cracker::new(&self.options(settings)?)?,
            },
        };
        if self.kept.len() == MOST_KEPT {
            self.kept.remove(0);
        }
        self.kept.push(entry);
        Ok(&self.kept[self.kept.len() - 1].cracker)
    }

    /// A cracker that is given the cipher, the key and the alphabet of `recipe`, without its layers.
    pub fn for_recipe(&self, recipe: &Recipe) -> Outcome<Cracker> {
        let mut options = Options::default();
        options.lang = self.language(&recipe.lang)?;
        options.cipher = Cipher::list(&recipe.cipher)?;
        options.key = Some(recipe.key.clone());
        if !options.cipher.iter().any(|cipher| CIPHERS_WITH_OWN_ALPHABET.contains(cipher)) {
            options.alphabet = Some(recipe.alphabet.parse()?);
        }
        Ok(Cracker::new(&options)?)
    }
}
