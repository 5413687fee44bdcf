//! Training: count letter sequences and words, then write a model file.

use std::collections::{BTreeMap, HashMap};

use super::dictionary::{self, Hash, Role};
use super::format::{self, Contents, MAX_LETTERS, MAX_NAME, MAX_SYMBOLS};
use super::grams::{BOUNDARY, Letter};
use super::grams::{Grams, arrange};
use super::reading;
use super::smooth::{Smoothed, byte_cost};
use crate::base::{Alphabet, BIT, Error, terminal, text, weight};
use crate::tuning::learning::*;

/// What stands for the boundary in a sequence given to [`Counts::add_gram`].
pub const EDGE: char = ' ';

/// With more symbols than this, a table of sequences of four passes 2.5 MB.
const SYMBOLS_FOR_FOUR: usize = 40;
/// The most words that a dictionary keeps.
const MAX_WORDS: usize = 200_000;
/// The most distinct words or sequences counted at once. Past this, the rarest are forgotten.
const MAX_COUNTED: usize = 2_000_000;
/// The most letters of a word. A longer run of letters stays out of the dictionary.
const LONGEST_WORD: usize = 32;

/// The statistics gathered so far.
#[derive(Default)]
pub struct Counts {
    /// How often each letter has followed each context of three letters.
    grams: HashMap<[char; 4], f64>,
    /// How often each word has occurred in each role.
    words: HashMap<(String, Role), f64>,
}

/// How to make a model of [`Counts`].
pub struct TrainOptions<'a> {
    /// The name that results carry in `lang`.
    pub name: &'a str,
    /// The alphabet that the language is shifted over. If this is `None`, the letters of the text
    /// decide.
    pub alphabet: Option<&'a Alphabet>,
    /// How large the model's tables may be.
    pub size: ModelSize,
}

/// How much accuracy a model trades for a smaller file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelSize {
    /// Sequences of four letters, if there is enough text for them.
    Full,
    /// Sequences of only three letters for text without spaces, which halves the file.
    Half,
    /// Sequences of three letters for all text, in a file of under 100 KB besides the dictionary.
    Small,
}

impl Counts {
    /// Counts the words and letters of one message.
    pub fn add_text(&mut self, message: &[u8]) {
        let message: Vec<u8> = terminal::between(message).flatten().copied().collect();
        reading::each_word(&message, |word, role| {
            self.add_spelling(word, 1.0);
            self.add_word(word, Role::Any, 1.0);
            if role != Role::Any {
                self.add_word(word, role, 1.0);
            }
        });
        forget_rarest(&mut self.grams);
        forget_rarest(&mut self.words);
    }

    /// Counts a lower-case letter, or [`EDGE`] for the end of a word, after three letters of
    /// context.
    /// Near the start of a word the context is padded with [`EDGE`].
    pub fn add_gram(&mut self, gram: [char; 4], count: f64) {
        *self.grams.entry(gram).or_default() += count;
    }

    /// Counts the letter sequences of a lower-case word.
    pub fn add_spelling(&mut self, word: &str, count: f64) {
        let mut gram = [EDGE; 4];
        for letter in word.chars().chain([EDGE]) {
            gram = [gram[1], gram[2], gram[3], letter];
            self.add_gram(gram, count);
        }
    }

    /// Counts a lower-case word for the dictionary.
    pub fn add_word(&mut self, word: &str, role: Role, count: f64) {
        if word.chars().count() <= LONGEST_WORD {
            *self.words.entry((word.to_owned(), role)).or_default() += count;
        }
    }

    /// The bytes of a model file. The same counts always give the same bytes.
    ///
    /// # Errors
    /// If there is too little text, or the name cannot be stored.
    pub fn finish(&self, recipe: &TrainOptions) -> Result<Vec<u8>, Error> {
        if !format::is_valid_name(recipe.name) {
            return Err(Error::bad_value(format!(
                "a model's name is 1 to {MAX_NAME} bytes of plain text"
            )));
        }
        // A sum of floats depends on its order, so the counts are sorted before any are added up.
        let grams: BTreeMap<_, _> = self.grams.iter().collect();
        let mut seen = BTreeMap::new();
        for (gram, count) in grams.iter().filter(|(gram, _)| gram[3] != EDGE) {
            *seen.entry(gram[3]).or_default() += **count;
        }
        let total: f64 = seen.values().sum();
        let bases = base_letters(&seen, total, recipe.alphabet);
        if total < FEWEST_LETTERS || bases.len() < 2 {
            return Err(Error::bad_value(format!(
                "too little text to train on: {total:.0} letters of {} kinds, where at least \
                 {FEWEST_LETTERS} of 2 kinds are needed",
                seen.len()
            )));
        }
        let letters = all_letters(&bases, &seen);
        let symbol_of: HashMap<char, u8> =
            letters.iter().map(|l| (l.char, l.symbol)).chain([(EDGE, BOUNDARY)]).collect();

        let symbols = bases.len() + 1;
        let fits_four = total >= LETTERS_FOR_FOUR && symbols <= SYMBOLS_FOR_FOUR;
        let spaced_order = if fits_four && recipe.size != ModelSize::Small { 4 } else { 3 };
        let joined_order = if recipe.size == ModelSize::Full { spaced_order } else { 3 };
        let smoothed = Smoothed::new(symbols, spaced_order, &grams_as_symbols(grams, &symbol_of));
        let spaced = arrange(&smoothed.spaced(), symbols, spaced_order);

        let spelling = Grams { costs: &spaced, letters: bases.len(), order: spaced_order };
        let (words, escape) = dictionary(&self.words_as_symbols(&symbol_of), spelling);
        let alphabets = match recipe.alphabet {
            Some(given) => vec![given.clone()],
            None => alphabets(&bases)?,
        };
        let contents = Contents {
            name: recipe.name,
            alphabets: &alphabets,
            letters: &letters,
            spaced_order,
            joined_order,
            escape,
            singles: &smoothed.singles(),
            pairs: &smoothed.pairs(),
            spaced: &spaced,
            joined: &arrange(&smoothed.joined(joined_order), symbols, joined_order),
            words: &words,
        };
        Ok(contents.write())
    }

    /// The count of each role and word, with the word spelled in symbols. Words that differ only by
    /// accents may become one, and a word with a letter that has no symbol is dropped.
    fn words_as_symbols(&self, symbol_of: &HashMap<char, u8>) -> BTreeMap<(Role, Vec<u8>), f64> {
        let mut counts = BTreeMap::new();
        for ((word, role), count) in self.words.iter().collect::<BTreeMap<_, _>>() {
            if let Some(word) = spell(word.chars(), symbol_of) {
                *counts.entry((*role, word)).or_default() += count;
            }
        }
        counts
    }
}

/// The count of each of `grams`, spelled in symbols. Sequences that differ only by accents may
/// become one, and a sequence with a letter that has no symbol is dropped.
fn grams_as_symbols(
    grams: BTreeMap<&[char; 4], &f64>,
    symbol_of: &HashMap<char, u8>,
) -> BTreeMap<[u8; 4], f64> {
    let mut counts = BTreeMap::new();
    for (gram, count) in grams {
        if let Some(&[a, b, c, d]) = spell(gram.iter().copied(), symbol_of).as_deref() {
            *counts.entry([a, b, c, d]).or_default() += count;
        }
    }
    counts
}

/// The symbols of `chars`, or `None` if any of the characters has no symbol.
fn spell(chars: impl Iterator<Item = char>, symbol_of: &HashMap<char, u8>) -> Option<Vec<u8>> {
    chars.map(|c| symbol_of.get(&c).copied()).collect()
}

/// Once `counts` has more than [`MAX_COUNTED`] entries, drops the rarest until at most half that
/// many are left.
fn forget_rarest<K>(counts: &mut HashMap<K, f64>) {
    if counts.len() > MAX_COUNTED {
        let mut floor = 1.0;
        while counts.len() > MAX_COUNTED / 2 {
            counts.retain(|_, count| *count > floor);
            floor *= 2.0;
        }
    }
}

/// `letter` without its accent. A letter such as `ß`, which Unicode does not take apart, becomes
/// the plain letter nearest to it.
fn unaccented(letter: char) -> char {
    let mut base = None;
    unicode_normalization::char::decompose_canonical(letter, |part| {
        base.get_or_insert(part);
    });
    match base.unwrap_or(letter) {
        'ß' => 's',
        'æ' => 'a',
        'œ' | 'ø' => 'o',
        'đ' | 'ð' => 'd',
        'þ' => 't',
        'ł' => 'l',
        'ı' => 'i',
        'ς' => 'σ',
        other => other,
    }
}

/// The letters that get a symbol of their own, sorted. `seen` has the count of each letter in the
/// text, and `total` is the sum of those counts.
fn base_letters(seen: &BTreeMap<char, f64>, total: f64, alphabet: Option<&Alphabet>) -> Vec<char> {
    let mut shares = BTreeMap::<char, f64>::new();
    for (&letter, count) in seen {
        let share = count / total;
        // An alphabet that has a letter only without its accent, as Greek's does, is often typed
        // that way too.
        let is_left_out = alphabet
            .is_some_and(|given| given.contains(unaccented(letter)) && !given.contains(letter));
        let keeps_accent = share >= COMMON_ACCENT
            && letter != 'ς'
            && !unaccented(letter).is_ascii()
            && !is_left_out;
        let base = if keeps_accent { letter } else { unaccented(letter) };
        *shares.entry(base).or_default() += share;
    }
    // A language in Latin script gets all of A to Z, and any other language gets none of them. A
    // share of 1 makes sure that a letter is kept.
    let latin: f64 = shares.range('a'..='z').map(|(_, share)| share).sum();
    if latin > 0.5 {
        shares.extend(('a'..='z').map(|letter| (letter, 1.0)));
    } else {
        shares.retain(|letter, _| !letter.is_ascii());
    }
    let named = alphabet.into_iter().flat_map(Alphabet::symbols).filter(|c| c.is_alphabetic());
    shares.extend(named.map(|&letter| (unaccented(text::lower(letter)), 1.0)));

    let mut ranked: Vec<_> =
        shares.into_iter().filter(|&(_, share)| share >= RARE_LETTER).collect();
    ranked.sort_by(|(_, share), (_, other_share)| other_share.total_cmp(share));
    let mut bases: Vec<char> =
        ranked.iter().take(MAX_SYMBOLS - 1).map(|&(letter, _)| letter).collect();
    bases.sort_unstable();
    bases
}

struct CountedLetter {
    char: char,
    /// The index of the letter's base among the base letters.
    base: usize,
    count: f64,
}

/// The base letters and all their accented forms. The accents of Western Europe are there even
/// if unseen, at a high cost, so that a foreign name stays one word.
fn all_letters(bases: &[char], seen: &BTreeMap<char, f64>) -> Vec<Letter> {
    let mut counts = seen.clone();
    for letter in bases.iter().copied().chain('ß'..='ÿ').chain(['œ', 'ё']) {
        *counts.entry(letter).or_default() += if bases.contains(&letter) { 1.0 } else { 0.01 };
    }
    let base_of =
        |c: char| bases.binary_search(&c).or_else(|_| bases.binary_search(&unaccented(c))).ok();
    let known: Vec<_> = counts
        .iter()
        .filter_map(|(&char, &count)| Some(CountedLetter { char, base: base_of(char)?, count }))
        .collect();
    // An accent costs by its share among all the forms of its base letter.
    let mut totals = vec![0.0; bases.len()];
    known.iter().for_each(|letter| totals[letter.base] += letter.count);
    let letter = |&CountedLetter { char, base, count }: &CountedLetter| Letter {
        char,
        symbol: base as u8 + 1,
        extra: if bases[base] == char {
            0
        } else {
            byte_cost(count / totals[base]).min(12 * BIT as u8)
        },
    };
    known.iter().take(MAX_LETTERS).map(letter).collect()
}

/// The alphabets that a language with these letters is shifted over.
fn alphabets(bases: &[char]) -> Result<Vec<Alphabet>, Error> {
    let russian: Alphabet = "ru33".parse()?;
    if ('a'..='z').all(|letter| bases.contains(&letter)) {
        Ok(vec![Alphabet::latin()])
    } else if bases.iter().all(|&letter| russian.contains(letter)) {
        Ok(vec![russian, "ru32".parse()?])
    } else {
        let unaccented = bases.iter().filter(|&&letter| unaccented(letter) == letter);
        Ok(vec![unaccented.collect::<String>().parse()?])
    }
}

/// The words that were counted in one role.
#[derive(Clone, Copy, Default)]
struct RoleTotals {
    /// The number of occurrences.
    all: f64,
    /// The number of occurrences that were the first of their word.
    novel: f64,
}

/// The bytes of the dictionary, and what a word pays for not being in the dictionary.
///
/// A word is kept only if its entry makes the word at least one bit cheaper. `spelling` gives the
/// cost of a word letter by letter.
fn dictionary(counted: &BTreeMap<(Role, Vec<u8>), f64>, spelling: Grams) -> (Vec<u8>, u8) {
    let mut totals = BTreeMap::<Role, RoleTotals>::new();
    for ((role, _), count) in counted {
        let of_role = totals.entry(*role).or_default();
        of_role.all += count;
        of_role.novel += count.min(1.0);
    }
    let Some(&RoleTotals { all, novel }) = totals.get(&Role::Any) else { return (Vec::new(), 0) };
    let escape = byte_cost(novel / (all + novel));

    // `Role::Any` sorts first, so this map is complete before another role falls back on it.
    let mut costs_as_any = HashMap::new();
    let mut entries = Vec::new();
    for ((role, word), count) in counted {
        let RoleTotals { all, novel } = totals[role];
        let spelled = spelling.word(word);
        let cost = byte_cost((count + novel * f64::from(weight(-spelled))) / (all + novel));
        let without_entry = match costs_as_any.get(word) {
            Some(&any) => any + role.fallback(),
            None => spelled + i32::from(escape),
        };
        if i32::from(cost) + BIT <= without_entry && cost < u8::MAX {
            entries.push((Hash::of(word, spelling.letters), *role, cost));
            if *role == Role::Any {
                costs_as_any.insert(word, i32::from(cost));
            }
        }
    }
    entries.sort_by_key(|&(_, _, cost)| cost);
    entries.truncate(MAX_WORDS);
    (dictionary::build(&entries), escape)
}
