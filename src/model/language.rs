//! One language's model. Its tables are read in place, from the bytes of the model file.
//!
//! All costs are in eighths of a bit.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::builtin;
use super::dictionary::{self, BUCKET_BYTES, Dictionary};
use super::format::{self, Layout};
use super::grams::Grams;
use super::grams::Letter;
use crate::base::{Alphabet, Error, weight};
use crate::tuning::context::MANY_ACCENTS;

/// The statistics of one language. Cloning is cheap.
#[derive(Clone)]
pub struct Model(Arc<Inner>);

struct Inner {
    /// The model file.
    bytes: Cow<'static, [u8]>,
    layout: Layout,
    is_built_in: bool,
    /// The result of [`Model::has_many_accents`], which is worked out on first use.
    has_many_accents: OnceLock<bool>,
}

/// A model with its number among the run's models.
#[derive(Clone)]
pub struct NumberedModel {
    pub lang: u8,
    pub model: Model,
}

impl Model {
    /// The built-in models that `names` lists: a code such as `de`, several with commas between,
    /// or `auto` for all. The codes are `cs`, `da`, `de`, `el`, `en`, `es`, `fi`, `fr`, `id`,
    /// `it`, `la`, `nl`, `pl`, `pt`, `ru`, `sv`, `tr` and `uk`.
    ///
    /// # Errors
    /// If a code is unknown.
    pub fn builtin(names: &str) -> Result<Vec<Self>, Error> {
        builtin::select(names)?.into_iter().map(|bytes| Self::open(Cow::Borrowed(bytes))).collect()
    }

    /// Opens the contents of a file that `decaesar train` wrote.
    ///
    /// # Errors
    /// If the file is no model, is damaged, or comes from a newer release.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        format::verify(&bytes)?;
        Self::open(Cow::Owned(bytes))
    }

    /// Parses `bytes` without reading the tables or the checksum, so that the system loads an
    /// embedded table only when the table is used.
    fn open(bytes: Cow<'static, [u8]>) -> Result<Self, Error> {
        let layout = Layout::read(&bytes)?;
        let is_built_in = matches!(bytes, Cow::Borrowed(_));
        Ok(Self::of(bytes, layout, is_built_in))
    }

    fn of(bytes: Cow<'static, [u8]>, layout: Layout, is_built_in: bool) -> Self {
        Self(Arc::new(Inner { bytes, layout, is_built_in, has_many_accents: OnceLock::new() }))
    }

    /// The name that results carry in `lang`.
    pub fn name(&self) -> &str {
        &self.0.layout.name
    }

    /// Whether this is the embedded English model. The name alone does not tell, since a user's
    /// model may be called `en` too.
    pub(crate) fn is_built_in_english(&self) -> bool {
        self.0.is_built_in && self.name() == "en"
    }

    /// A copy of the model in which every word costs `extra` more, and whose dictionary `edit` has
    /// then changed. If the model has no dictionary, the copy gets one with room for `words` words.
    pub(crate) fn edited(&self, words: usize, extra: u8, edit: impl FnOnce(&mut [u8])) -> Self {
        let mut bytes = self.0.bytes.to_vec();
        let mut layout = self.0.layout.clone();
        if layout.words.is_empty() {
            layout.words.end += words.div_ceil(2) * BUCKET_BYTES;
            bytes.resize(layout.words.end, 0);
        }
        layout.escape = layout.escape.saturating_add(extra);
        dictionary::raise(&mut bytes[layout.words.clone()], extra);
        edit(&mut bytes[layout.words.clone()]);
        Self::of(Cow::Owned(bytes), layout, self.0.is_built_in)
    }

    /// The language's own alphabet, if the model file lists only A to Z and the model is named
    /// after a language that is also shifted over an alphabet with more letters.
    pub(crate) fn national_alphabet(&self) -> Option<Alphabet> {
        let is_latin = matches!(self.alphabets(), [only] if only.is_latin());
        let national = is_latin.then(|| Alphabet::national(self.name()))??;
        national.contains('a').then_some(national)
    }

    /// The alphabets that the model file lists, the usual one first.
    pub(crate) fn alphabets(&self) -> &[Alphabet] {
        &self.0.layout.alphabets
    }

    /// Whether so many of the language's letters have accents that few sentences have none.
    pub(crate) fn has_many_accents(&self) -> bool {
        *self.0.has_many_accents.get_or_init(|| {
            let share = |letter: &Letter| {
                weight(-i32::from(self.single(letter.symbol)) - i32::from(letter.extra))
            };
            let accented = self.letters().iter().filter(|letter| letter.extra > 0);
            accented.map(share).sum::<f32>() >= MANY_ACCENTS
        })
    }

    /// The lower-case letters that the model knows, sorted.
    pub(crate) fn letters(&self) -> &[Letter] {
        &self.0.layout.letters
    }

    /// The model's entry for the lower-case letter `lower`, if the model knows that letter.
    pub(crate) fn letter(&self, lower: char) -> Option<Letter> {
        let letters = self.letters();
        // A model of a language in Latin script has A to Z first, which spares those the search.
        let in_place = letters.get((lower as usize).wrapping_sub('a' as usize));
        if let Some(&letter) = in_place.filter(|letter| letter.char == lower) {
            return Some(letter);
        }
        letters.binary_search_by_key(&lower, |letter| letter.char).ok().map(|i| letters[i])
    }

    /// The cost of `symbol` among letters, whatever precedes it.
    pub(crate) fn single(&self, symbol: u8) -> u8 {
        self.0.bytes[self.0.layout.singles.start + usize::from(symbol)]
    }

    /// The cost of `symbol` after `before`, in text with or without its spaces.
    pub(crate) fn pair(&self, before: u8, symbol: u8) -> u8 {
        let layout = &self.0.layout;
        self.0.bytes
            [layout.pairs.start + usize::from(before) * layout.symbols + usize::from(symbol)]
    }

    /// The whole table behind [`Model::pair`], and the length of its rows. There is one row for
    /// each first symbol of a pair.
    #[inline]
    pub(crate) fn pairs(&self) -> (&[u8], usize) {
        (&self.0.bytes[self.0.layout.pairs.clone()], self.0.layout.symbols)
    }

    /// The costs of letter sequences in ordinary words.
    #[inline]
    pub(crate) fn spaced(&self) -> Grams<'_> {
        let Inner { bytes, layout, .. } = &*self.0;
        let costs = &bytes[layout.spaced.clone()];
        Grams { costs, letters: layout.symbols - 1, order: layout.spaced_order }
    }

    /// The costs of letter sequences in words run together.
    #[inline]
    pub(crate) fn joined(&self) -> Grams<'_> {
        let Inner { bytes, layout, .. } = &*self.0;
        let costs = &bytes[layout.joined.clone()];
        Grams { costs, letters: layout.symbols - 1, order: layout.joined_order }
    }

    #[inline]
    pub(crate) fn dictionary(&self) -> Dictionary<'_> {
        let Inner { bytes, layout, .. } = &*self.0;
        Dictionary::new(&bytes[layout.words.clone()], layout.escape)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.name()).finish()
    }
}
