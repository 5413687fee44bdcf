//! A family is one alphabet with the languages that may be written in it.

use std::sync::OnceLock;

use super::lexicon::Lexicon;
use super::pairs::PairRows;
use super::shifts::{KeySet, ShiftSet};
use super::spelling::Spelling;
use crate::base::{Alphabet, Eighths, Error, text};
use crate::kernel::LANES;
use crate::model::Model;
use crate::options::Options;
use crate::recipe::Key;
use crate::tuning::context::UNEXPECTED_LANGUAGE;

/// The most languages that one run weighs. With four alphabets each, a byte still numbers those.
pub const MAX_MODELS: usize = 32;

/// The models of a run, and their families.
pub struct Languages {
    pub models: Vec<Model>,
    pub families: Vec<Family>,
    /// How many of the first models are expected. The others are tried only where those fail.
    expected: usize,
    /// What each language costs before anything is known of the input.
    pub costs: LanguageCosts,
    slots: usize,
}

/// What it costs to suppose each of a run's languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LanguageCosts(pub [u8; MAX_MODELS]);

impl LanguageCosts {
    /// The cost of a language that no text is read in.
    pub const UNREAD: u8 = u8::MAX;

    /// The cost of language number `lang`, if texts are read in it.
    #[inline]
    pub fn get(&self, lang: u8) -> Option<Eighths> {
        let cost = self.0[usize::from(lang) % MAX_MODELS];
        (cost != Self::UNREAD).then_some(cost.into())
    }

    /// These costs, where a language after the `expected` first ones is unread if it costs more than `most`.
    pub fn up_to(mut self, most: Eighths, expected: usize) -> Self {
        self.0[expected..]
            .iter_mut()
            .filter(|cost| Eighths::from(**cost) > most)
            .for_each(|cost| *cost = Self::UNREAD);
        self
    }

    /// The number of languages that texts are read in.
    pub fn count(&self) -> usize {
        self.0.iter().filter(|&&cost| cost != Self::UNREAD).count()
    }
}

impl Languages {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let models = models(options)?;
        let expected = if options.leaves_languages_open() || options.expects_first_language {
            1
        } else {
            models.len()
        };
        let families = families(&models, expected, options.alphabet.as_ref());
        let costs = LanguageCosts(std::array::from_fn(|lang| match lang {
            _ if lang < expected => 0,
            _ if lang < models.len() => UNEXPECTED_LANGUAGE as u8,
            _ => LanguageCosts::UNREAD,
        }));
        let slots = families.iter().map(|family| slots(&family.alphabet)).sum();
        Ok(Self { models, families, expected, costs, slots })
    }

    pub fn expected_models(&self) -> &[Model] {
        &self.models[..self.expected]
    }

    pub fn family(&self, key: Key) -> &Family {
        &self.families[usize::from(key.family)]
    }

    /// The place of one of Caesar's keys when all are laid end to end.
    #[inline]
    pub fn slot(&self, key: Key) -> usize {
        self.family(key).first_slot + usize::from(key.shift)
    }

    /// The number of such places.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Each family, with the number that keys call it by.
    pub fn numbered(&self) -> impl Iterator<Item = (u8, &Family)> + Clone {
        (0..).zip(&self.families)
    }

    /// Each family with its number, but only the first of kindred alphabets.
    pub fn scripts(&self) -> impl Iterator<Item = (u8, &Family)> + Clone {
        self.numbered().filter(|(number, family)| family.script == usize::from(*number))
    }

    /// All shifts of the families that are `wanted`, by their numbers.
    pub fn shifts_where(&self, wanted: impl Fn(u8, &Family) -> bool) -> KeySet {
        let shifts = |(number, family)| wanted(number, family).then(|| Family::all_shifts(family));
        self.numbered().map(shifts).map(Option::unwrap_or_default).collect()
    }

    /// Its languages over another `alphabet`.
    pub fn over(&self, alphabet: &Alphabet) -> Family {
        families(self.expected_models(), self.expected, Some(alphabet)).swap_remove(0)
    }

    /// The name of the model that a verdict calls `lang`.
    pub fn name(&self, lang: u8) -> &str {
        self.models[usize::from(lang)].name()
    }
}

/// Its tables are built on first use, so an unused model costs nothing.
pub struct Family {
    pub alphabet: Alphabet,
    /// Each with its place among the run's models.
    pub models: Vec<(u8, Model)>,
    /// How many of the first models are expected: at least one, if there is any.
    expected: usize,
    /// Families whose alphabets share letters, as the two Russian ones do, have the same number.
    pub script: usize,
    /// Which bytes can start one of its symbols.
    pub opens: [bool; 256],
    /// The same, as a list.
    leads: Vec<u8>,
    /// Where its shifts start when all keys are laid end to end, in whole vectors.
    first_slot: usize,
    /// The characters that only the others of its script have.
    strays: Vec<char>,
    pairs: OnceLock<PairRows>,
    lexicon: OnceLock<Lexicon>,
    spellings: OnceLock<Vec<Spelling>>,
}

impl Family {
    /// The models that letter pairs, prices and the search for other ciphers go by.
    pub fn expected_models(&self) -> &[(u8, Model)] {
        &self.models[..self.expected]
    }

    /// The place of language number `lang` among the models, or 0 if it is not written so.
    pub fn model_of(&self, lang: u8) -> usize {
        self.models.iter().position(|model| model.0 == lang).unwrap_or(0)
    }

    pub fn pairs(&self) -> &PairRows {
        self.pairs.get_or_init(|| {
            PairRows::new(&self.alphabet, self.strays.clone(), self.expected_models())
        })
    }

    pub fn lexicon(&self) -> &Lexicon {
        self.lexicon.get_or_init(|| Lexicon::new(&self.alphabet, &self.models))
    }

    /// For each expected model.
    pub fn spellings(&self) -> &[Spelling] {
        let spelling = |(_, model): &(u8, Model)| Spelling::new(&self.alphabet, model);
        self.spellings.get_or_init(|| self.expected_models().iter().map(spelling).collect())
    }

    pub fn all_shifts(&self) -> ShiftSet {
        ShiftSet::all(self.alphabet.len())
    }

    /// Where in `bytes` its first symbol could start.
    pub fn next_opening(&self, bytes: &[u8]) -> Option<usize> {
        match self.leads[..] {
            [one] => memchr::memchr(one, bytes),
            [one, two] => memchr::memchr2(one, two, bytes),
            _ => bytes.iter().position(|&byte| self.opens[usize::from(byte)]),
        }
    }

    /// Whether any key would change `bytes`.
    pub fn occurs_in(&self, bytes: &[u8]) -> bool {
        let first = self.next_opening(bytes);
        first.is_some_and(|at| text::chars(&bytes[at..]).any(|c| self.alphabet.contains(c)))
    }
}

fn slots(alphabet: &Alphabet) -> usize {
    alphabet.len().next_multiple_of(LANES)
}

/// Whether `model` can score what is shifted over `alphabet`: it knows most of its letters.
fn knows(model: &Model, alphabet: &Alphabet) -> bool {
    let letters = || alphabet.symbols().iter().filter(|c| c.is_alphabetic());
    2 * letters().filter(|&&c| model.letter(text::lower(c)).is_some()).count() > letters().count()
}

/// The models that `options` asks for.
fn models(options: &Options) -> Result<Vec<Model>, Error> {
    if options.lang.len() > MAX_MODELS {
        return Err(Error::bad_value(format!(
            "at most {MAX_MODELS} languages can be weighed at once"
        )));
    }
    if !options.lang.is_empty() {
        return Ok(options.lang.clone());
    } else if options.leaves_languages_open() {
        return Model::builtin("auto");
    }
    let english = Model::builtin("en")?;
    match &options.alphabet {
        Some(alphabet) if !knows(&english[0], alphabet) => {
            let russian = Model::builtin("ru")?;
            Ok(if knows(&russian[0], alphabet) { russian } else { english })
        }
        _ => Ok(english),
    }
}

/// Groups `models` by alphabet. With `alphabet` given there is one family, which may lack models.
fn families(models: &[Model], expected: usize, alphabet: Option<&Alphabet>) -> Vec<Family> {
    let mut alphabets: Vec<&Alphabet> = alphabet.into_iter().collect();
    for own in models.iter().flat_map(Model::alphabets) {
        if alphabet.is_none() && !alphabets.contains(&own) {
            alphabets.push(own);
        }
    }
    let family = |&own: &&Alphabet| {
        let belongs = |model: &Model| match alphabet {
            Some(given) => knows(model, given),
            None => model.alphabets().contains(own),
        };
        let overlaps = |other: &&Alphabet| own.symbols().iter().any(|&c| other.contains(c));
        let mut opens = [false; 256];
        for symbol in own.characters() {
            opens[usize::from(symbol.encode_utf8(&mut [0; 4]).as_bytes()[0])] = true;
        }
        let earlier = alphabets.iter().take_while(|&&other| other != own);
        let kindred = alphabets.iter().copied().filter(overlaps).flat_map(Alphabet::characters);
        let numbered = (0..).zip(models.iter().cloned());
        let models: Vec<(u8, Model)> = numbered.filter(|(_, model)| belongs(model)).collect();
        let is_expected = |model: &&(u8, Model)| usize::from(model.0) < expected;
        Family {
            alphabet: own.clone(),
            expected: models.iter().filter(is_expected).count().max(1).min(models.len()),
            models,
            script: alphabets.iter().position(overlaps).unwrap_or(0),
            opens,
            leads: (0..=u8::MAX).filter(|&byte| opens[usize::from(byte)]).collect(),
            first_slot: earlier.copied().map(slots).sum(),
            strays: kindred.filter(|&c| !own.contains(c)).collect(),
            pairs: OnceLock::new(),
            lexicon: OnceLock::new(),
            spellings: OnceLock::new(),
        }
    };
    alphabets.iter().map(family).collect()
}
