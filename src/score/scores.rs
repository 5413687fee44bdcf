//! A text as a list of words, each with its place and its scores under every key.
//!
//! This serves every language and alphabet. Over A to Z its rows are those that `rows` adds up.

use std::ops::Range;

use super::cache::{HIGHEST, LONGEST_WORD};
use super::family::{Family, Languages};
use super::lexicon::Tables;
use super::memo::Memo;
use super::price::Pricer;
use super::rows::{GROUP, LONGEST_TEXT, WordRows};
use crate::base::{Eighths, Message, text};
use crate::cipher::Key;
use crate::kernel::Kernel;
use crate::tuning::words::*;

use crate::model::reading::{Reading, Style, Word};

#[derive(Clone, Debug)]
pub struct ScoredWord {
    pub bytes: Range<usize>,
    /// What its row's scores stand too high by.
    pub junk: Eighths,
    pub is_repeat: bool,
    /// Where its row starts.
    row: usize,
}

pub struct WordScores<'a> {
    languages: &'a Languages,
    kernel: Kernel,
    pub words: Vec<ScoredWord>,
    /// A score for each of the keys' slots. Those that stand for no key mean nothing.
    table: Vec<u8>,
    /// The quick way to the same scores, over A to Z.
    pub rows: Option<WordRows<'a>>,
    reading: Reading,
    /// Where each of its letters starts and ends.
    letters: Vec<(usize, usize)>,
    memo: Memo,
    pricer: Pricer<'a>,
}

impl<'a> WordScores<'a> {
    pub fn new(languages: &'a Languages, kernel: Kernel) -> Self {
        let (rows, pricer) =
            (WordRows::new(kernel, &languages.families[0]), Pricer::new(languages));
        let (words, table, reading, letters, memo) = Default::default();
        Self { languages, kernel, words, table, rows, reading, letters, memo, pricer }
    }

    #[inline]
    pub fn row(&self, word: &ScoredWord) -> &[u8] {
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
                self.words.push(ScoredWord { bytes, junk, is_repeat, row: self.table.len() });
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
        let first = self.languages.slot(Key { shift: 0, ..key });
        let len = self.languages.family(key).alphabet.len();
        let (mut runs, mut peaks) = ([0u8; 128], [0u8; 128]);
        for word in &self.words {
            let row = &self.row(word)[first..first + len];
            let own = row[usize::from(key.shift)];
            for ((run, peak), score) in runs.iter_mut().zip(&mut peaks).zip(row) {
                *run = (i16::from(*run) + i16::from(*score) - i16::from(own)).clamp(0, 255) as u8;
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
            let mut scores = [0; 128];
            for model in models.clone() {
                let tables = Tables::new(&family.models[model].1, lexicon, model);
                let row = self.memo.row(self.kernel, &tables, letters, word);
                for (best, &score) in scores.iter_mut().zip(row) {
                    *best = (score + word.junk as i16).min(HIGHEST as i16).max(*best);
                }
            }
            let scores = &scores.map(|score| score as u8)[..len];
            let twin = self.words[..earlier].binary_search_by_key(&bytes.start, |w| w.bytes.start);
            let row = twin.map_or(self.table.len(), |twin| self.words[twin].row);
            if twin.is_err() {
                // The keys of other scripts leave it as it is, but a span is better without it.
                self.table.resize(row + slots, scores[0].saturating_sub(OTHER_SCRIPT));
                self.table[row] = scores[0];
                let Word { junk, is_repeat, .. } = word;
                self.words.push(ScoredWord { bytes, junk, is_repeat, row });
            }
            self.table[row + first..][..len].copy_from_slice(scores);
            start = word.end;
        }
        if earlier > 0 {
            self.words.sort_by_key(|word| word.bytes.start);
        }
        self.reading = reading;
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
                self.words.push(ScoredWord { bytes, junk: JUNK_TOKEN, is_repeat: false, row });
            }
        }
    }
}
