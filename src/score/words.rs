//! The scores for close calls: whole words and letter sequences.
//!
//! A score is the log of the odds of the plaintext against "not language", so that readings,
//! languages and alphabets can be compared.

use fearless_simd::Simd;

use super::family::Family;
use super::fixed::FixedRows;
use super::lanes;
use super::lexicon::{Lexicon, Tables};
use super::shape::GAP_COST;
use super::shifts::ShiftSet;
use crate::base::bits::{BIT, Eighths};
use crate::base::text;
use crate::kernel::{Kernel, LANES, dispatch};
use crate::model::dictionary::{Hash, Role};
use crate::model::reading::{Reading, Style};
use crate::model::{BOUNDARY, Model};

/// What it costs to read capitals as meaningless, or digits as letters, at all.
const ODD_CAPITALS: Eighths = 4 * BIT;
const LEET: Eighths = 2 * BIT;
/// What reading words as arbitrary groups costs, less this much for each group that fits.
const GROUPED: Eighths = 10 * BIT;
const EACH_GROUP: Eighths = 3 * BIT;

/// Which of a family's shifts to judge, and to report.
#[derive(Clone, Copy)]
pub struct Brief {
    pub shifts: ShiftSet,
    /// Whether to judge all shifts if the text is in groups, which pairs misjudge.
    pub may_add: bool,
    /// Shifts at least this far behind the best are not reported.
    pub within: Option<Eighths>,
}

/// The best model and score so far of each shift that is still in the running.
struct Best {
    of_shift: [Option<(u8, Eighths)>; 128],
    offered: ShiftSet,
    within: Option<Eighths>,
    /// A score that is no higher is out of the running.
    floor: Option<Eighths>,
}

impl Best {
    #[inline(always)]
    fn offer(&mut self, shift: u8, model: u8, score: Eighths) {
        let best = &mut self.of_shift[usize::from(shift) % 128];
        if Some(score) > self.floor && best.is_none_or(|best| score > best.1) {
            *best = Some((model, score));
            self.offered.insert(shift);
            self.floor = self.floor.max(self.within.map(|within| score - within));
        }
    }
}

/// A message made ready for scoring, in each way that it can be read.
#[derive(Default)]
pub struct Reader {
    readings: [Reading; 3],
    in_use: usize,
    /// What it costs to drop the gaps, if they look arbitrary.
    grouped: Option<Eighths>,
    symbols: Vec<u8>,
    plaintext: String,
    fixed_words: Vec<usize>,
    fixed_rows: FixedRows,
    /// Whether a repeated word counts each time.
    counts_repeats: bool,
}

impl Reader {
    /// A reader for plaintexts of ciphers under which a word is not the same each time.
    pub fn counting_repeats() -> Self {
        Self { counts_repeats: true, ..Self::default() }
    }

    /// What "not language" pays for the words of the last text.
    pub fn noise(&self, lexicon: &Lexicon) -> Eighths {
        let plain = &self.readings[0];
        plain.letters.len() as i32 * lexicon.letter_noise + plain.words.len() as i32 * GAP_COST
    }

    fn read(&mut self, lexicon: &Lexicon, bytes: &[u8]) {
        let [plain, others @ ..] = &mut self.readings;
        lexicon.read(bytes, Style::Plain, plain);
        self.grouped =
            plain.is_grouped().then(|| (GROUPED - EACH_GROUP * plain.words.len() as i32).max(0));
        self.in_use = 1;
        for (style, applies, penalty) in [
            (Style::OddCapitals, plain.has_humps, ODD_CAPITALS),
            (Style::Leet, plain.has_digit_by_letter, LEET),
        ] {
            if applies {
                let reading = &mut others[self.in_use - 1];
                lexicon.read(bytes, style, reading);
                reading.penalty += penalty;
                self.in_use += 1;
            }
        }
        if !self.counts_repeats {
            self.readings[..self.in_use].iter_mut().for_each(Reading::mark_repeats);
        }
        if self.symbols.len() < bytes.len() {
            self.symbols.resize(bytes.len(), 0);
        }
    }

    /// The score of the best reading under one shift.
    fn score(&mut self, tables: &Tables, shift: u8) -> Eighths {
        let (shift, room) = (u32::from(shift), &mut self.symbols[..]);
        let of_reading = |reading: &Reading| {
            let new = (0..reading.words.len()).filter(|&word| !reading.words[word].is_repeat);
            let words = new.map(|word| tables.score_word(reading, word, shift, room));
            words.sum::<Eighths>() - reading.penalty
        };
        let best = self.readings[..self.in_use].iter().map(of_reading).max();
        let joined =
            |penalty| tables.score_joined(&self.readings[0].letters, shift, room) - penalty;
        best.max(self.grouped.map(joined)).unwrap_or_default()
    }

    /// The same for all `shifts`, by the rotation that undoes each. Other lanes mean nothing.
    #[inline(always)]
    fn score_lanes<S: Simd>(
        &mut self,
        simd: S,
        tables: &Tables,
        shifts: ShiftSet,
    ) -> [Eighths; LANES] {
        let Self { readings, symbols: room, fixed_words, fixed_rows, .. } = self;
        let mut best = [0; LANES];
        for (number, reading) in readings[..self.in_use].iter().enumerate() {
            fixed_words.clear();
            let words =
                lanes::score_words(simd, tables, reading, room, |word| fixed_words.push(word));
            let mut scores: [Eighths; LANES] =
                std::array::from_fn(|lane| i32::from(words[lane]) - reading.penalty);
            for &word in &*fixed_words {
                let (word, start) = (
                    reading.words[word],
                    word.checked_sub(1).map_or(0, |before| reading.words[before].end),
                );
                fixed_rows.add(
                    tables,
                    &reading.letters[start..word.end],
                    word,
                    shifts,
                    room,
                    &mut scores,
                );
            }
            best = if number == 0 {
                scores
            } else {
                std::array::from_fn(|lane| best[lane].max(scores[lane]))
            };
        }
        if let Some(penalty) = self.grouped {
            let letters = &readings[0].letters;
            let joined = lanes::score_joined(simd, tables, letters, room);
            for shift in shifts.iter() {
                let lane = tables.rotation(shift);
                let score = joined.map_or_else(
                    || tables.score_joined(letters, shift.into(), room),
                    |all| all[lane].into(),
                );
                best[lane] = best[lane].max(score - penalty);
            }
        }
        best
    }

    /// Calls `each` with the shift, the best language and its score, for the shifts of `brief`.
    pub fn score_shifts<'a>(
        &mut self,
        kernel: Kernel,
        family: &'a Family,
        bytes: &[u8],
        brief: Brief,
        mut each: impl FnMut(u8, u8, Eighths),
    ) {
        let lexicon = family.lexicon();
        let models = || {
            let tables = |(index, (lang, model)): (usize, &'a (u8, Model))| {
                (*lang, Tables::new(model, lexicon, index))
            };
            family.models.iter().enumerate().map(tables)
        };
        let mut shifts = brief.shifts;
        let mut best = Best {
            of_shift: [None; 128],
            offered: ShiftSet::default(),
            within: brief.within,
            floor: None,
        };
        if lexicon.ring.is_some() {
            self.read(lexicon, bytes);
            if brief.may_add && self.grouped.is_some() {
                shifts = family.all_shifts();
            }
            for (model, tables) in models() {
                let kernel = if tables.aligned { kernel } else { Kernel::Table };
                dispatch!(kernel, simd => {
                    let all = self.score_lanes(simd, &tables, shifts);
                    let of_shift = |shift| all[tables.rotation(shift) % LANES];
                    shifts.iter().for_each(|shift| best.offer(shift, model, of_shift(shift)));
                }, else shifts.iter().for_each(|shift| {
                    best.offer(shift, model, self.score(&tables, shift));
                }));
            }
        } else {
            for shift in shifts.iter() {
                let outside_words = self.read_symbols(family, bytes, shift);
                for (model, tables) in models() {
                    best.offer(shift, model, self.score(&tables, 0) + outside_words);
                }
            }
        }
        for shift in best.offered.iter() {
            if let Some((lang, score)) =
                best.of_shift[usize::from(shift)].filter(|found| Some(found.1) > best.floor)
            {
                each(shift, lang, score);
            }
        }
    }

    /// The score of the first 64 bytes of `bytes` under `shift`, over an alphabet of ASCII symbols,
    /// by the first model's dictionary alone. A word that it lacks counts as junk.
    pub fn listed_score(family: &Family, bytes: &[u8], shift: u8) -> Option<Eighths> {
        const UNLISTED: Eighths = -13 * BIT;
        let (alphabet, lexicon) = (&family.alphabet, family.lexicon());
        let tables = Tables::new(&family.models.first()?.1, lexicon, 0);
        let (mut symbols, mut letters) = ([0; 64], 0u64);
        for (i, (&byte, symbol)) in bytes.iter().zip(&mut symbols).enumerate() {
            let plain = alphabet.turn(byte.into(), alphabet.len() - usize::from(shift), false);
            *symbol = lexicon.first_symbols.get(plain as usize).copied().unwrap_or(BOUNDARY);
            letters |= u64::from(*symbol != BOUNDARY) << i;
        }
        let (mut words, mut count) = ([(Hash::default(), 0); 32], 0);
        while letters != 0 {
            let start = letters.trailing_zeros();
            let len = (letters >> start).trailing_ones();
            words[count] =
                (Hash::of(&symbols[start as usize..][..len as usize], tables.spaced.letters), len);
            tables.dictionary.touch(words[count].0, Role::Any);
            (count, letters) = (count + 1, letters & u64::MAX.unbounded_shl(start + len));
        }
        let score = |&(word, len): &(Hash, u32)| {
            tables
                .dictionary
                .get(word, Role::Any)
                .map_or(UNLISTED, |cost| tables.noise(len as usize) - cost)
        };
        Some(words[..count].iter().map(score).sum())
    }

    /// Decrypts and reads a text over an alphabet of symbols. Returns the part of its score that
    /// lies outside the words: the noise cost of its symbols in place of its letters', less the
    /// cost of its shape.
    fn read_symbols(&mut self, family: &Family, bytes: &[u8], shift: u8) -> Eighths {
        let (alphabet, lexicon) = (&family.alphabet, family.lexicon());
        let mut plaintext = std::mem::take(&mut self.plaintext);
        plaintext.clear();
        let (mut score, mut before) = (0, ' ');
        let costs = lexicon.ascii_costs();
        for c in text::chars(bytes) {
            let plain = alphabet.turn(c, alphabet.len() - usize::from(shift), false);
            score += match c {
                _ if alphabet.contains(c) => lexicon.symbol_noise,
                _ if c.is_alphabetic() => lexicon.letter_noise,
                _ => GAP_COST,
            };
            let listed = costs.get(before as usize).and_then(|costs| costs.get(plain as usize));
            score -= listed.map_or_else(|| lexicon.shape_cost(before, plain), |&cost| cost.into());
            plaintext.push(plain);
            before = plain;
        }
        self.read(lexicon, plaintext.as_bytes());
        self.plaintext = plaintext;
        score - self.noise(lexicon)
    }
}
