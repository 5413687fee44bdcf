//! A text as a strip of words, each with its place and its scores under every key.
//!
//! This serves every language and alphabet. Over A to Z its rows are those that `rows` adds up.

use std::ops::Range;

use fearless_simd::prelude::*;
use foldhash::HashMap;

use super::cache::{HIGHEST, LONGEST_WORD};
use super::family::{Family, Languages};
use super::lanes;
use super::lexicon::Tables;
use super::price::Pricer;
use super::rows::{GROUP, LONGEST_TEXT, WordRows};
use crate::base::bits::{BIT, Eighths};
use crate::base::{Message, text};
use crate::cipher::Key;
use crate::kernel::{Kernel, LANES, dispatch};
use crate::model::dictionary::Role;
use crate::model::reading::{Reading, Style, Word};

/// The most rows that are kept: about 2 MiB.
const MOST_ROWS: usize = 14_000;
/// Under an alphabet of symbols a word is all between two spaces, of which this much is read, and
/// this is what calling it junk costs.
const LONGEST_TOKEN: usize = 32;
const JUNK_TOKEN: Eighths = 16 * BIT;
/// What a word pays for lying in a span of another script.
const OTHER_SCRIPT: u8 = 6 * BIT as u8;

/// The family and its models, how the word is written, and its letters, turned so that the first
/// that moves is the alphabet's first. One more than their codes, so that zero ends them.
type Name = (u8, u8, (Role, u8, bool), [u16; LONGEST_WORD]);

/// One word of a strip.
#[derive(Clone, Debug)]
pub struct Entry {
    pub bytes: Range<usize>,
    /// What its row's scores stand too high by.
    pub junk: Eighths,
    pub is_repeat: bool,
    /// Where its row starts.
    row: usize,
}

pub struct Strip<'a> {
    languages: &'a Languages,
    kernel: Kernel,
    pub words: Vec<Entry>,
    /// A score for each of the keys' slots. Those that stand for no key mean nothing.
    table: Vec<u8>,
    /// The quick way to the same scores, over A to Z.
    pub rows: Option<WordRows<'a>>,
    reading: Reading,
    /// Where each of its letters starts and ends.
    letters: Vec<(usize, usize)>,
    /// For each word of the text that was met before: where its scores start in `kept`.
    known: HashMap<Name, usize>,
    kept: Vec<u8>,
    pricer: Pricer<'a>,
}

impl<'a> Strip<'a> {
    pub fn new(languages: &'a Languages, kernel: Kernel) -> Self {
        let rows = WordRows::new(kernel, &languages.families[0]);
        let (words, table, reading, letters, known, kept) = Default::default();
        Self {
            languages,
            kernel,
            words,
            table,
            rows,
            reading,
            letters,
            known,
            kept,
            pricer: Pricer::new(languages),
        }
    }

    #[inline]
    pub fn row(&self, word: &Entry) -> &[u8] {
        &self.table[word.row..word.row + self.languages.slots()]
    }

    /// Starts on a group: `texts` of `bytes`, which the calls below know by their numbers.
    pub fn load(&mut self, bytes: &[u8], texts: &[Message]) {
        if let Some(rows) = &mut self.rows {
            let mut short = [Message::default(); GROUP];
            let all = short.iter_mut().zip(texts);
            all.for_each(|(short, text)| {
                *short = if text.len() <= LONGEST_TEXT { *text } else { *short }
            });
            rows.load(bytes, &short[..texts.len()]);
        }
    }

    /// Reads `text` in every family, which may be `loaded` under that number. A word has the score of
    /// the language that suits it best.
    pub fn read(&mut self, text: &[u8], loaded: Option<usize>) {
        self.words.clear();
        self.table.clear();
        let is_simple = self.languages.models.len() == 1 && text.is_ascii();
        if let Some((rows, number)) = self.rows.as_mut().zip(loaded).filter(|_| is_simple) {
            rows.each_row(number, |bytes, row, Word { junk, is_repeat, .. }| {
                self.words.push(Entry { bytes, junk, is_repeat, row: self.table.len() });
                self.table.extend(row);
            });
        }
        for (number, family) in
            self.languages.numbered().take(if self.words.is_empty() { usize::MAX } else { 0 })
        {
            if !family.alphabet.keeps_case() {
                self.add_tokens(family, text);
            } else if family.occurs_in(text) {
                self.add_words(number, 0..family.models.len(), text);
            }
        }
    }

    /// Whether it is quickly seen that no stretch of loaded `text` gains `least` under any shift.
    #[inline]
    pub fn may_be_plain(&mut self, text: &[u8], number: usize, least: Eighths) -> bool {
        let is_simple =
            self.rows.is_some() && self.languages.models.len() == 1 && text.len() <= LONGEST_TEXT;
        is_simple && Eighths::from(self.rival(text, Some(number), Key::default(), 0)) < least
    }

    /// What `text` gains if it is plain over having `key`, by that family's model number `model`.
    pub fn gain_as_plain(&mut self, text: &[u8], key: Key, model: usize) -> Eighths {
        self.read_in(key.family, model, text);
        let gain =
            |row: &[u8]| Eighths::from(row[0]) - Eighths::from(row[self.languages.slot(key)]);
        self.words.iter().map(|word| gain(self.row(word))).sum()
    }

    fn read_in(&mut self, family: u8, model: usize, text: &[u8]) {
        self.words.clear();
        self.table.clear();
        self.add_words(family, model..model + 1, text);
    }

    /// The most that any stretch of `text` gains, up to 255, under another shift than that of `key`.
    #[inline]
    pub fn rival(&mut self, text: &[u8], loaded: Option<usize>, key: Key, model: usize) -> u8 {
        let rows = self.rows.as_mut().zip(loaded).filter(|_| key.family == 0);
        let quick = rows.and_then(|(rows, number)| rows.rival(model, number, key.shift));
        quick.unwrap_or_else(|| self.plain_rival(text, key, model))
    }

    fn plain_rival(&mut self, text: &[u8], key: Key, model: usize) -> u8 {
        self.read_in(key.family, model, text);
        let (first, len) = (
            self.languages.slot(Key { shift: 0, ..key }),
            self.languages.family(key).alphabet.len(),
        );
        let (mut runs, mut peaks) = ([0u8; 128], [0u8; 128]);
        for word in &self.words {
            let row = &self.row(word)[first..first + len];
            let own = row[usize::from(key.shift)];
            for ((run, peak), score) in runs.iter_mut().zip(&mut peaks).zip(row) {
                *run = run
                    .saturating_add(score.saturating_sub(own))
                    .saturating_sub(own.saturating_sub(*score));
                *peak = (*run).max(*peak);
            }
        }
        peaks.into_iter().max().unwrap_or(0)
    }

    /// Adds the words of one family, or its scores to words that a kindred one has added.
    fn add_words(&mut self, number: u8, models: Range<usize>, text: &[u8]) {
        let family = &self.languages.families[usize::from(number)];
        let (mut reading, lexicon) = (std::mem::take(&mut self.reading), family.lexicon());
        lexicon.read(text, Style::Plain, &mut reading);
        reading.mark_repeats();
        self.letters.clear();
        let letters = text::char_ranges(text).filter(|&(c, _)| lexicon.is_letter(c));
        self.letters.extend(letters.map(|(_, range)| (range.start, range.end)));
        let (slots, len) = (self.languages.slots(), family.alphabet.len());
        let (first, earlier) = (self.languages.slot(Key::caesar(number, 0)), self.words.len());
        let mut start = 0;
        for &word in &reading.words {
            let bytes = self.letters[start].0..self.letters[word.end - 1].1;
            let letters = &reading.letters[start..word.end.min(start + LONGEST_WORD)];
            let at = self.scores(number, models.clone(), letters, word);
            let scores = &self.kept[at..at + len];
            let row = match self.words[..earlier]
                .binary_search_by_key(&bytes.start, |word| word.bytes.start)
            {
                Ok(twin) => self.words[twin].row,
                Err(_) => {
                    // The keys of other scripts leave it as it is, but a span is better without it.
                    let row = self.table.len();
                    self.table.resize(row + slots, scores[0].saturating_sub(OTHER_SCRIPT));
                    self.table[row] = scores[0];
                    self.words.push(Entry {
                        bytes,
                        junk: word.junk,
                        is_repeat: word.is_repeat,
                        row,
                    });
                    row
                }
            };
            self.table[row + first..][..len].copy_from_slice(scores);
            start = word.end;
        }
        if earlier > 0 {
            self.words.sort_by_key(|word| word.bytes.start);
        }
        self.reading = reading;
    }

    /// Where in `kept` the scores by shift of a word start.
    fn scores(&mut self, number: u8, models: Range<usize>, letters: &[u32], word: Word) -> usize {
        let family = &self.languages.families[usize::from(number)];
        let ring = family.alphabet.len() as u32;
        let first = letters.iter().copied().find(|&code| code < ring).unwrap_or(0);
        let (mut turned, mut codes) = ([0; LONGEST_WORD], [0; LONGEST_WORD]);
        for ((&code, turned), name) in letters.iter().zip(&mut turned).zip(&mut codes) {
            *turned =
                if code < ring { code.wrapping_sub(first).min(code + ring - first) } else { code };
            *name = *turned as u16 + 1;
        }
        if self.known.len() >= MOST_ROWS {
            self.known.clear();
            self.kept.clear();
        }
        let chosen = if models.len() == 1 { models.start as u8 } else { u8::MAX };
        let name = (number, chosen, (word.role, word.junk as u8, word.is_alone), codes);
        let at = *self.known.entry(name).or_insert_with(|| {
            let (at, mut row) = (self.kept.len(), [0; 128]);
            for model in models {
                let tables = Tables::new(&family.models[model].1, family.lexicon(), model);
                raise(self.kernel, &tables, &turned[..letters.len()], word, &mut row);
            }
            // Twice over, so that a slice of it is the row of any first letter.
            (0..2).for_each(|_| self.kept.extend(&row[..ring as usize]));
            at
        });
        at + (ring - first) as usize
    }

    /// Adds what stands between spaces, for the one family of an alphabet of symbols.
    fn add_tokens(&mut self, family: &Family, text: &[u8]) {
        let mut start = 0;
        for token in text.split(u8::is_ascii_whitespace) {
            let (bytes, row) = (start..start + token.len(), self.table.len());
            start = bytes.end + 1;
            if family.occurs_in(token) {
                self.table.resize(row + self.languages.slots(), 0);
                let opening = &token[..text::safe_cut(token, token.len().min(LONGEST_TOKEN))];
                for shift in family.all_shifts().iter() {
                    let score = self.pricer.under(&family.alphabet, opening, shift).score;
                    self.table[row + usize::from(shift)] =
                        (score + JUNK_TOKEN).clamp(0, HIGHEST) as u8;
                }
                self.words.push(Entry { bytes, junk: JUNK_TOKEN, is_repeat: false, row });
            }
        }
    }
}

/// Raises each shift's place in `row` to the score above junk that `tables` give the word.
fn raise(kernel: Kernel, tables: &Tables, letters: &[u32], word: Word, row: &mut [u8; 128]) {
    let mut symbols = [0; LONGEST_WORD];
    let mut offer = |shift: u8, score: Eighths| {
        let place = &mut row[usize::from(shift)];
        *place = (*place).max((score + word.junk).min(HIGHEST) as u8);
    };
    let has_lanes = tables.aligned && lanes::spell(tables, letters, &mut symbols);
    let shifts = 0..tables.ring_len as u8;
    dispatch!(if has_lanes { kernel } else { Kernel::Table }, simd => {
        let [low, high] = lanes::score_word(simd, tables, word, &symbols[..letters.len()]);
        let all = low.combine(high).to_array();
        shifts.for_each(|shift| offer(shift, all[tables.rotation(shift) % LANES].into()));
    }, else shifts.for_each(|shift| offer(shift, tables.score_letters(letters, word, shift.into(), &mut symbols))));
}
