//! From the page's settings to crackers, of which the last few are kept with their tables.

use decaesar::{Cipher, Cracker, Model, Options};
use serde_json::Value;

use crate::Outcome;

const MOST_KEPT: usize = 6;

/// How much of a message a key may cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    Whole,
    /// Any stretch of it, unless the cipher is named.
    Spans,
}

#[derive(Default)]
pub struct Crackers {
    models: Vec<Model>,
    /// The last used is last.
    kept: Vec<((Value, Search), Cracker)>,
}

impl Crackers {
    pub fn add_model(&mut self, bytes: Vec<u8>) -> Outcome<()> {
        self.models.push(Model::from_bytes(bytes)?);
        Ok(())
    }

    fn options(&self, settings: &Value, search: Search) -> Outcome<Options> {
        let given = |name: &str| settings[name].as_str().filter(|own| !own.is_empty());
        let (mut options, cipher) = (Options::default(), given("cipher").unwrap_or("auto"));
        for code in settings["langs"].as_array().into_iter().flatten().flat_map(Value::as_str) {
            let fetched = self.models.iter().find(|model| model.name() == code);
            options
                .lang
                .extend(fetched.map_or_else(|| Model::builtin(code), |own| Ok(vec![own.clone()]))?);
        }
        (options.cipher, options.key) = (Cipher::list(cipher)?, given("key").map(str::to_owned));
        options.crib.extend(given("crib").map(str::to_owned));
        options.unwrap = settings["unwrap"] == true;
        options.spans = search == Search::Spans && cipher == "auto";
        Ok(options)
    }

    pub fn get(&mut self, settings: &Value, search: Search) -> Outcome<&Cracker> {
        let name = (settings.clone(), search);
        let entry = match self.kept.iter().position(|entry| entry.0 == name) {
            Some(place) => self.kept.remove(place),
            None => (name, Cracker::new(&self.options(settings, search)?)?),
        };
        self.kept.drain(..self.kept.len().saturating_sub(MOST_KEPT - 1));
        self.kept.push(entry);
        Ok(&self.kept[self.kept.len() - 1].1)
    }
}
