//! A text as a list of words, each with its place and its scores under every key.
//!
//! A word's *row* has one byte for each *slot*, which is a key's index when the shifts of all
//! alphabets are laid end to end. Slot 0 is plain text. The table serves every language and
//! alphabet, and over A to Z a word's row is the same one that `rows.rs` adds up.

use std::ops::Range;

use super::cache::{HIGHEST, LONGEST_WORD};
use super::family::Family;
use super::rivals::RivalGains;
use super::rows::LONGEST_TEXT;
use super::scorer::Scorer;
use crate::base::{Eighths, Message, text};
use crate::kernel::LANES;
use crate::model::reading::{Reading, Style, Word};
use crate::recipe::Key;
use crate::tuning::words::*;

#[derive(Clone, Debug)]
pub struct ScoredWord {
    /// Where the word lies in its text.
    pub bytes: Range<usize>,
    /// What it costs to call the word random letters. The word's row holds each score plus this, so
    /// that no value is negative.
    pub junk: Eighths,
    /// Whether the same word stands earlier in the text.
    pub is_repeat: bool,
    /// Where the word's row starts in [`WordTable::scores`].
    row: usize,
}

/// The words of one text and their rows. [`Scorer::read_words`] fills the table.
#[derive(Default)]
pub struct WordTable {
    pub words: Vec<ScoredWord>,
    /// The number of slots in a row. This may cover only the first alphabet, if the text has no
    /// other.
    pub width: usize,
    /// The rows of all the words. Slots that stand for no key mean nothing.
    scores: Vec<u8>,
    /// Working memory: the text as one family reads it.
    reading: Reading,
    /// Working memory: where each letter of `reading` lies in the text.
    letter_ranges: Vec<Range<usize>>,
}

impl WordTable {
    /// The score of `word` in each slot, plus the word's [`ScoredWord::junk`].
    #[inline]
    pub fn row(&self, word: &ScoredWord) -> &[u8] {
        &self.scores[word.row..word.row + self.width]
    }

    /// Scores the words within `bytes` anew, as a name. `plain_odds` are the log odds that the name
    /// was left plain, and are taken off its first word's score under every key but plain text.
    ///
    /// A name is often random letters, and some shift often turns a name into a word by chance. So
    /// the scores of a name count for less than those of other words.
    pub fn read_as_name(&mut self, bytes: Range<usize>, mut plain_odds: Eighths) {
        let first = self.words.partition_point(|word| word.bytes.start < bytes.start);
        for word in self.words[first..].iter_mut().take_while(|word| word.bytes.end <= bytes.end) {
            for (slot, value) in self.scores[word.row..word.row + self.width].iter_mut().enumerate()
            {
                let score =
                    ((Eighths::from(*value) - word.junk) * NAME_SIXTEENTHS / 16).max(WORST_NAME);
                let penalty = if slot == 0 { 0 } else { plain_odds };
                *value = (score - penalty + JUNK).clamp(0, HIGHEST) as u8;
            }
            word.junk = JUNK;
            plain_odds = 0;
        }
    }

    /// For each slot: the sum of the scores of all words but the repeats.
    pub fn sums(&self) -> Vec<Eighths> {
        let mut sums = vec![0; self.width];
        for word in self.words.iter().filter(|word| !word.is_repeat) {
            for (sum, &score) in sums.iter_mut().zip(self.row(word)) {
                *sum += Eighths::from(score) - word.junk;
            }
        }
        sums
    }

    /// What stretches of the words gain if they take a key from the slots in `shifts`, which are
    /// those of one alphabet, instead of the key in `slot`.
    fn rival_gains(&self, slot: usize, shifts: Range<usize>) -> RivalGains {
        // For each rival key: what the best stretch that ends at the current word gains.
        let mut runs = [0_u8; 128];
        let mut gains = RivalGains::default();
        for row in self.words.iter().map(|word| self.row(word)) {
            for (run, &score) in runs.iter_mut().zip(&row[shifts.clone()]) {
                *run =
                    (i16::from(*run) + i16::from(score) - i16::from(row[slot])).clamp(0, 255) as u8;
                gains.any = gains.any.max(*run);
            }
            gains.plain = gains.plain.max(runs[0]);
        }
        gains
    }
}

impl Scorer<'_> {
    /// The width of row that `text` needs: up to the last slot of the family of `key`, and of each
    /// common family whose symbols the text has.
    pub fn slots_for(&self, text: &[u8], key: Key) -> usize {
        let later = self.languages.common().iter().skip(usize::from(key.family) + 1);
        let last = later.rev().find(|family| family.occurs_in(text));
        last.unwrap_or(self.languages.family(key)).end_slot()
    }

    /// Reads `text` into `table`, with rows of `width` slots. Each family reads the text in
    /// language number `lang` if the family has that language, and otherwise in its first language.
    /// A national family reads the text only if it has that language, and then does so in place of
    /// the other families of its script.
    ///
    /// This may replace the group of messages that [`Scorer::rows`] has loaded.
    pub fn read_words(&mut self, text: &[u8], lang: u8, width: usize, table: &mut WordTable) {
        table.words.clear();
        table.scores.clear();
        table.width = width;
        let is_simple = width == LANES && text.len() <= LONGEST_TEXT && text.is_ascii();
        if let Some(rows) = self.rows.as_mut().filter(|_| is_simple) {
            rows.load(text, &[Message::new(0..text.len(), 0)]);
            let model = self.languages.families[0].model_of(lang);
            rows.each_row(model, 0, |bytes, row, Word { junk, is_repeat, .. }| {
                table.words.push(ScoredWord { bytes, junk, is_repeat, row: table.scores.len() });
                table.scores.extend(row);
            });
            // The plain kernel lists no words here, and takes the general way below.
            if !table.words.is_empty() {
                return;
            }
        }
        let has_words = |family: &Family| family.alphabet.keeps_case() && !family.models.is_empty();
        // Tokens and words overlap, so one table cannot hold both. Beside a language of letters,
        // an alphabet of symbols competes for whole messages only.
        let first_family = &self.languages.families[0];
        if !first_family.alphabet.keeps_case() && !self.languages.families.iter().any(has_words) {
            return self.add_tokens(first_family, text, table);
        }
        let national =
            self.languages.national_of(lang).filter(|(_, family)| family.end_slot() <= width);
        let is_replaced = |family: &Family| {
            national.is_some_and(|(_, national)| national.script == family.script)
        };
        let common = (0..).zip(self.languages.common()).filter(|(_, family)| !is_replaced(family));
        for (number, family) in common.chain(national) {
            if has_words(family) && family.occurs_in(text) {
                self.add_words(number, family.model_of(lang), text, table);
            }
        }
    }

    /// Lets each plain word of `table` be in the run's first language, as a date or a term in a foreign
    /// text often is. The table must have been read from `text`. `other` is working memory.
    pub fn allow_loanwords(&mut self, text: &[u8], table: &mut WordTable, other: &mut WordTable) {
        self.read_words(text, 0, table.width, other);
        for loan in &other.words {
            let place =
                table.words.binary_search_by_key(&loan.bytes.start, |word| word.bytes.start);
            if let Ok(place) = place {
                let as_plain = &mut table.scores[table.words[place].row];
                *as_plain = (*as_plain).max(other.row(loan)[0].saturating_sub(LOANWORD));
            }
        }
    }

    /// What stretches of `text` gain under other shifts than that of `key`. `table` is working
    /// memory.
    pub fn rival_gains(
        &mut self,
        text: &[u8],
        key: Key,
        lang: u8,
        table: &mut WordTable,
    ) -> RivalGains {
        let width = self.slots_for(text, key);
        self.read_words(text, lang, width, table);
        let shifts_of = |(number, family): (u8, &Family)| {
            let first = self.languages.slot(Key::caesar(number, 0));
            first..first + family.alphabet.len()
        };
        let present = self.languages.numbered().map(shifts_of).filter(|shifts| shifts.end <= width);
        present
            .map(|shifts| table.rival_gains(self.languages.slot(key), shifts))
            .fold(RivalGains::default(), RivalGains::max)
    }

    /// Adds the words that family `number` finds in `text`, scored by the family's model number
    /// `model`. If a kindred family has already added a word, this family's scores go into that
    /// word's row.
    fn add_words(&mut self, number: u8, model: usize, text: &[u8], table: &mut WordTable) {
        let WordTable { words, width, scores, reading, letter_ranges } = table;
        let family = &self.languages.families[usize::from(number)];
        let lexicon = family.lexicon();
        lexicon.read(text, Style::Plain, reading);
        reading.mark_repeats();
        letter_ranges.clear();
        letter_ranges.extend(
            text::char_ranges(text).filter(|&(c, _)| lexicon.is_letter(c)).map(|(_, range)| range),
        );
        let tables = family.tables(model);
        let first_slot = self.languages.slot(Key::caesar(number, 0));
        let earlier = words.len();
        let own_bytes: usize = letter_ranges.iter().map(Range::len).sum();
        let letter_bytes =
            text.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count();
        let other_script_cost =
            if 2 * own_bytes < letter_bytes { IN_THE_MAIN_SCRIPT } else { OTHER_SCRIPT };
        let mut start = 0;
        for &word in &reading.words {
            let bytes = letter_ranges[start].start..letter_ranges[word.end - 1].end;
            let letters = &reading.letters[start..word.end.min(start + LONGEST_WORD)];
            let by_shift = self.reader.memo.row(self.kernel, &tables, letters, word);
            let above_junk =
                |score: i16| (Eighths::from(score) + word.junk).clamp(0, HIGHEST) as u8;
            let known =
                words[..earlier].binary_search_by_key(&bytes.start, |other| other.bytes.start);
            let row = known.map_or(scores.len(), |index| words[index].row);
            if known.is_err() {
                // The keys of other scripts leave the word as it is. They score a little less than
                // plain text, so that a span under such a key does not take the word in for
                // nothing.
                let as_plain = above_junk(by_shift[0]);
                scores.resize(row + *width, as_plain.saturating_sub(other_script_cost));
                scores[row] = as_plain;
                words.push(ScoredWord { bytes, junk: word.junk, is_repeat: word.is_repeat, row });
            }
            for (slot, &score) in scores[row + first_slot..].iter_mut().zip(by_shift) {
                *slot = above_junk(score);
            }
            start = word.end;
        }
        if earlier > 0 {
            words.sort_by_key(|word| word.bytes.start);
        }
    }

    /// Adds each run of `text` between white space as a word, for a `family` whose alphabet does
    /// not keep case, such as printable ASCII. The scores go into the first slots, so the family
    /// must be the run's first.
    fn add_tokens(&mut self, family: &Family, text: &[u8], table: &mut WordTable) {
        let mut start = 0;
        for token in text.split(u8::is_ascii_whitespace) {
            let bytes = start..start + token.len();
            let row = table.scores.len();
            start = bytes.end + 1;
            if family.occurs_in(token) {
                table.scores.resize(row + table.width, 0);
                let opening = &token[..text::safe_cut(token, token.len().min(LONGEST_TOKEN))];
                for shift in family.all_shifts().iter() {
                    let price = self.price_under_shift(&family.alphabet, opening, shift, None);
                    let score = price.unwrap_or_default().score;
                    table.scores[row + usize::from(shift)] =
                        (score + JUNK_TOKEN).clamp(0, HIGHEST) as u8;
                }
                table.words.push(ScoredWord { bytes, junk: JUNK_TOKEN, is_repeat: false, row });
            }
        }
    }
}

#[test]
fn word_rows_and_plain_words_find_the_same_rivals() {
    use crate::kernel::Kernel;

    let languages = super::Languages::new(&Default::default()).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let words: Vec<_> =
        include_str!("../../data/test/en-sentences.txt").split_whitespace().collect();
    let alphabet = &languages.families[0].alphabet;
    let hidden =
        |word: &str, shift| String::from_iter(word.chars().map(|c| alphabet.turn(c, shift, false)));
    let mut plain = Scorer::new(&languages, Kernel::Table);
    let table = &mut WordTable::default();
    for kernel in Kernel::available() {
        let mut quick = Scorer::new(&languages, kernel);
        for _ in 0..300 {
            let some = &words[random.usize(..words.len() - 9)..][..random.usize(1..9)];
            let hide = |word: &&str| {
                hidden(word, random.usize(0..9) / 8) + [" ", "", "3"][random.usize(..3)]
            };
            let text = String::from_iter(some.iter().map(hide));
            let key = Key::caesar(0, random.u8(0..2));
            let expected = plain.rival_gains(text.as_bytes(), key, 0, table);
            assert_eq!(
                quick.rival_gains(text.as_bytes(), key, 0, table),
                expected,
                "{kernel} {text}"
            );
            let rows = quick.rows.as_mut().unwrap();
            rows.load(text.as_bytes(), &[Message::new(0..text.len(), 0)]);
            assert_eq!(rows.rival_gains(0, 0, key.shift), expected, "{kernel} {text}");
        }
    }
}
