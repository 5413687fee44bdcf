//! The languages of a run, grouped into families. A *family* is one alphabet with the languages
//! that may be written in it.
//!
//! A language goes by its number among the run's models, which is called `lang`. Alphabets that
//! share letters, as the two Russian ones do, are *kindred*.

use std::sync::OnceLock;

use super::lexicon::{Lexicon, Tables};
use super::pairs::PairRows;
use super::shifts::{KeySet, ShiftSet};
use super::spelling::Spelling;
use crate::base::{Alphabet, Eighths, Error, text};
use crate::kernel::LANES;
use crate::model::{Model, NumberedModel};
use crate::options::Options;
use crate::recipe::Key;
use crate::tuning::context::UNEXPECTED_LANGUAGE;

/// The most languages that one run weighs. Even with four alphabets for each language, a family's
/// number then fits a byte.
pub const MAX_MODELS: usize = 32;

/// The models of a run, and their families.
pub struct Languages {
    pub models: Vec<Model>,
    pub families: Vec<Family>,
    /// How many of the first models are expected. The other models are tried only on texts where
    /// the expected ones fail.
    expected: usize,
    /// What each language costs before anything is known of the input.
    pub costs: LanguageCosts,
    /// The number of slots of all families together; see [`Languages::slot`].
    slots: usize,
}

/// What it costs to suppose each of a run's languages, in eighths of a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LanguageCosts(pub [u8; MAX_MODELS]);

impl LanguageCosts {
    /// The value that stands for a language in which no text is read.
    pub const UNREAD: u8 = u8::MAX;

    /// The cost of language number `lang`, if texts are read in it.
    #[inline]
    pub fn get(&self, lang: u8) -> Option<Eighths> {
        let cost = self.0[usize::from(lang) % MAX_MODELS];
        (cost != Self::UNREAD).then_some(cost.into())
    }

    /// Makes every language unread that costs more than `most`, except for the first `expected`
    /// languages.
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

    /// The family that `key` belongs to.
    pub fn family(&self, key: Key) -> &Family {
        &self.families[usize::from(key.family)]
    }

    /// The *slot* of one of Caesar's keys: its index when the shifts of all families are laid end
    /// to end. Each family takes whole vectors of slots, so some slots stand for no key.
    #[inline]
    pub fn slot(&self, key: Key) -> usize {
        self.family(key).first_slot + usize::from(key.shift)
    }

    /// The number of slots of all families together.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Each family, with the number that keys call it by.
    pub fn numbered(&self) -> impl Iterator<Item = (u8, &Family)> + Clone {
        (0..).zip(&self.families)
    }

    /// Each family with its number, except that only the first of several kindred families is
    /// listed.
    pub fn scripts(&self) -> impl Iterator<Item = (u8, &Family)> + Clone {
        self.numbered().filter(|(number, family)| family.script == usize::from(*number))
    }

    /// All shifts of the families that `wanted` accepts, and no shift of the others. `wanted` gets
    /// each family with its number.
    pub fn shifts_where(&self, wanted: impl Fn(u8, &Family) -> bool) -> KeySet {
        let shifts = |(number, family): (u8, &Family)| {
            if wanted(number, family) { family.all_shifts() } else { ShiftSet::default() }
        };
        self.numbered().map(shifts).collect()
    }

    /// A new family for `alphabet`, with those of the run's expected languages that know its
    /// letters.
    pub fn family_for(&self, alphabet: &Alphabet) -> Family {
        families(self.expected_models(), self.expected, Some(alphabet)).swap_remove(0)
    }

    /// The name of the model that a verdict calls `lang`.
    pub fn name(&self, lang: u8) -> &str {
        self.models[usize::from(lang)].name()
    }
}

/// One alphabet, with the languages that may be written in it. The family's tables are built on
/// first use, so a family that is never used costs next to nothing.
pub struct Family {
    pub alphabet: Alphabet,
    pub models: Vec<NumberedModel>,
    /// How many of the first models are expected: at least one, if the family has any.
    expected: usize,
    /// The number of the first family whose alphabet shares a symbol with this one, which may be
    /// this family itself. Kindred families therefore have the same `script`.
    pub script: usize,
    /// For each byte: whether the UTF-8 of one of the alphabet's characters starts with that byte.
    pub starts_symbol: [bool; 256],
    /// The bytes for which `starts_symbol` is true.
    opening_bytes: Vec<u8>,
    /// The slot of the family's shift 0, which is a multiple of [`LANES`].
    first_slot: usize,
    /// The characters that a kindred alphabet has and this alphabet lacks.
    strays: Vec<char>,
    pairs: OnceLock<PairRows>,
    lexicon: OnceLock<Lexicon>,
    spellings: OnceLock<Vec<Spelling>>,
}

impl Family {
    /// The models that letter pairs, prices and the search for other ciphers go by.
    pub fn expected_models(&self) -> &[NumberedModel] {
        &self.models[..self.expected]
    }

    /// The index of language number `lang` among the family's models, or 0 if the family lacks that
    /// language.
    pub fn model_of(&self, lang: u8) -> usize {
        self.models.iter().position(|numbered| numbered.lang == lang).unwrap_or(0)
    }

    /// The costs of letter pairs, for the family's expected languages together.
    pub fn pairs(&self) -> &PairRows {
        self.pairs.get_or_init(|| {
            PairRows::new(&self.alphabet, self.strays.clone(), self.expected_models())
        })
    }

    pub fn lexicon(&self) -> &Lexicon {
        self.lexicon.get_or_init(|| Lexicon::new(&self.alphabet, &self.models))
    }

    /// The tables that score words under the model at `index` among the family's models.
    #[inline]
    pub(super) fn tables(&self, index: usize) -> Tables<'_> {
        let model = &self.models[index].model;
        Tables::new(model, self.lexicon(), index)
    }

    /// The letter sequences of each expected model, laid out for ciphers with long keys.
    pub fn spellings(&self) -> &[Spelling] {
        let spelling = |own: &NumberedModel| Spelling::new(&self.alphabet, &own.model);
        self.spellings.get_or_init(|| self.expected_models().iter().map(spelling).collect())
    }

    pub fn all_shifts(&self) -> ShiftSet {
        ShiftSet::all(self.alphabet.len())
    }

    /// The offset of the first byte in `bytes` that could start one of the alphabet's characters.
    pub fn next_opening(&self, bytes: &[u8]) -> Option<usize> {
        match self.opening_bytes[..] {
            [one] => memchr::memchr(one, bytes),
            [one, two] => memchr::memchr2(one, two, bytes),
            _ => bytes.iter().position(|&byte| self.starts_symbol[usize::from(byte)]),
        }
    }

    /// Whether `bytes` have one of the alphabet's characters, so that the family's keys would
    /// change them.
    pub fn occurs_in(&self, bytes: &[u8]) -> bool {
        let first = self.next_opening(bytes);
        first.is_some_and(|at| text::chars(&bytes[at..]).any(|c| self.alphabet.contains(c)))
    }
}

/// The number of slots that the shifts of `alphabet` take, which is rounded up to whole vectors.
fn slots(alphabet: &Alphabet) -> usize {
    alphabet.len().next_multiple_of(LANES)
}

/// Whether `model` knows most of the letters of `alphabet`, and so can score texts in that
/// alphabet.
fn knows(model: &Model, alphabet: &Alphabet) -> bool {
    let letters = || alphabet.symbols().iter().filter(|c| c.is_alphabetic());
    2 * letters().filter(|&&c| model.letter(text::lower(c)).is_some()).count() > letters().count()
}

/// The models that `options` asks for. If the options name no language and do not leave the
/// languages open, this is English, or Russian for an alphabet that only Russian knows.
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

/// Groups `models` by their alphabets. The first `expected` models are the expected ones.
///
/// With a `given` alphabet there is just one family, which has the models that know that alphabet,
/// and may have none.
fn families(models: &[Model], expected: usize, given: Option<&Alphabet>) -> Vec<Family> {
    let mut alphabets: Vec<&Alphabet> = given.into_iter().collect();
    for alphabet in models.iter().flat_map(Model::alphabets) {
        if given.is_none() && !alphabets.contains(&alphabet) {
            alphabets.push(alphabet);
        }
    }
    let family = |&alphabet: &&Alphabet| {
        let belongs = |model: &Model| match given {
            Some(given) => knows(model, given),
            None => model.alphabets().contains(alphabet),
        };
        let numbered =
            (0..).zip(models.iter().cloned()).map(|(lang, model)| NumberedModel { lang, model });
        let members: Vec<NumberedModel> = numbered.filter(|own| belongs(&own.model)).collect();
        let expected = members.iter().filter(|own| usize::from(own.lang) < expected).count();

        let mut starts_symbol = [false; 256];
        for symbol in alphabet.characters() {
            starts_symbol[usize::from(symbol.encode_utf8(&mut [0; 4]).as_bytes()[0])] = true;
        }
        let is_kindred = |other: &&Alphabet| alphabet.symbols().iter().any(|&c| other.contains(c));
        let kindred = alphabets.iter().copied().filter(is_kindred).flat_map(Alphabet::characters);
        let earlier = alphabets.iter().take_while(|&&other| other != alphabet);
        Family {
            alphabet: alphabet.clone(),
            expected: expected.max(1).min(members.len()),
            models: members,
            script: alphabets.iter().position(is_kindred).unwrap_or(0),
            starts_symbol,
            opening_bytes: (0..=u8::MAX).filter(|&byte| starts_symbol[usize::from(byte)]).collect(),
            first_slot: earlier.copied().map(slots).sum(),
            strays: kindred.filter(|&c| !alphabet.contains(c)).collect(),
            pairs: OnceLock::new(),
            lexicon: OnceLock::new(),
            spellings: OnceLock::new(),
        }
    };
    alphabets.iter().map(family).collect()
}
