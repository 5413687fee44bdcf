//! The scores for close calls: whole words and letter sequences.
//!
//! A score is the log of the odds of the plaintext against "not language", so that readings,
//! languages and alphabets can be compared.

use std::cmp::Reverse;

use fearless_simd::{i16x16, prelude::*};

use super::cache::LONGEST_WORD;
use super::family::{Family, LanguageCosts};
use super::lanes;
use super::lexicon::{Lexicon, Tables};
use super::memo::Memo;
use super::shifts::ShiftSet;
use crate::base::Eighths;
use crate::kernel::{Kernel, LANES, dispatch};
use crate::model::reading::{COMPARED, Reading, Style, Word};
use crate::tuning::noise::GAP_COST;
use crate::tuning::shape::REPEAT;
use crate::tuning::words::*;

/// Which of a family's shifts to judge, and to report.
#[derive(Clone, Copy)]
pub struct Brief {
    pub shifts: ShiftSet,
    /// Whether to judge all shifts if the text is in groups, which pairs misjudge.
    pub may_add: bool,
    /// Shifts at least this far behind the best are not reported.
    pub within: Option<Eighths>,
    /// Which languages to read the text in. Their costs choose among them, and are not in the scores.
    pub languages: LanguageCosts,
}

/// The best model and score so far of each shift that is still in the running.
struct Best {
    of_shift: [(u8, Eighths); 128],
    offered: ShiftSet,
    within: Option<Eighths>,
    /// A score that is no higher is out of the running.
    floor: Option<Eighths>,
}

impl Best {
    #[inline(always)]
    fn offer(&mut self, shift: u8, model: u8, score: Eighths) {
        let best = &mut self.of_shift[usize::from(shift) % 128];
        if Some(score) > self.floor && score > best.1 {
            *best = (model, score);
            self.offered.insert(shift);
            self.floor = self.floor.max(self.within.map(|within| score - within));
        }
    }
}

pub struct WordCosts {
    pub cost: Eighths,
    /// Their odds against random letters.
    pub score: Eighths,
    pub lang: u8,
    pub letters: Eighths,
}

/// A message made ready for scoring, in each way that it can be read.
#[derive(Default)]
pub struct Reader {
    readings: [Reading; 3],
    in_use: usize,
    /// What it costs to drop the gaps, if they look arbitrary.
    grouped: Option<Eighths>,
    symbols: Vec<u8>,
    pub memo: Memo,
}

impl Reader {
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
        self.readings[..self.in_use].iter_mut().for_each(Reading::mark_repeats);
        if self.symbols.len() < bytes.len() {
            self.symbols.resize(bytes.len(), 0);
        }
    }

    /// The score of the best reading under one shift.
    fn score(&mut self, tables: &Tables, shift: u8) -> Eighths {
        let (shift, room) = (u32::from(shift), &mut self.symbols[..]);
        let of_reading = |reading: &Reading| {
            let words = reading.new_words().map(|(word, own)| tables.score(own, word, shift, room));
            words.sum::<Eighths>() - reading.penalty
        };
        let best = self.readings[..self.in_use].iter().map(of_reading).max();
        let joined =
            |penalty| tables.score_joined(&self.readings[0].letters, shift, room) - penalty;
        best.max(self.grouped.map(joined)).unwrap_or_default()
    }

    /// The same for all `shifts`, by the rotation that undoes each. Other lanes mean nothing.
    #[inline(always)]
    fn score_lanes(&mut self, simd: impl Simd, tables: &Tables, shifts: ShiftSet) -> [i32; LANES] {
        let Self { readings, symbols: room, memo, .. } = self;
        let mut best = [Eighths::MIN; LANES];
        for reading in &readings[..self.in_use] {
            let (mut sums, mut rest) = ([i16x16::splat(simd, 0); 2], [-reading.penalty; LANES]);
            for (word, letters) in reading.new_words() {
                if lanes::spell(tables, letters, room) {
                    let own = lanes::score_word(simd, tables, word, &room[..letters.len()]);
                    sums = [sums[0] + own[0], sums[1] + own[1]];
                    continue;
                }
                // For a few shifts, scoring just those is about as quick as a look-up.
                let is_kept = shifts.len() >= 4 && letters.len() <= LONGEST_WORD;
                let row = is_kept.then(|| memo.row(Kernel::Table, tables, letters, word));
                for shift in shifts.iter() {
                    let own = || tables.score(letters, word, shift.into(), room);
                    rest[tables.rotation(shift)] +=
                        row.map(|row| row[usize::from(shift)].into()).unwrap_or_else(own);
                }
            }
            let sums = sums[0].combine(sums[1]).to_array();
            best = std::array::from_fn(|lane| best[lane].max(i32::from(sums[lane]) + rest[lane]));
        }
        if let Some(penalty) = self.grouped {
            let letters = &readings[0].letters;
            let joined = lanes::score_joined(simd, tables, letters, room);
            for (shift, lane) in shifts.iter().map(|shift| (shift, tables.rotation(shift))) {
                let own = || tables.score_joined(letters, shift.into(), room);
                best[lane] =
                    best[lane].max(joined.map_or_else(own, |all| all[lane].into()) - penalty);
            }
        }
        best
    }

    /// Calls `each` with the shift, the best language and its score, for the shifts of `brief`
    /// over an alphabet of letters.
    pub fn score_shifts(
        &mut self,
        kernel: Kernel,
        family: &Family,
        bytes: &[u8],
        brief: Brief,
        mut each: impl FnMut(u8, u8, Eighths),
    ) {
        let lexicon = family.lexicon();
        let Brief { mut shifts, within, .. } = brief;
        let mut best = Best {
            of_shift: [(0, Eighths::MIN); 128],
            offered: ShiftSet::default(),
            within,
            floor: None,
        };
        self.read(lexicon, bytes);
        if brief.may_add && self.grouped.is_some() {
            shifts = family.all_shifts();
        }
        // A family is read in its first language even if that is not asked for.
        let cost =
            |lang: u8| brief.languages.get(lang).or((lang == family.models[0].0).then_some(0));
        for (index, (lang, model)) in family.models.iter().enumerate() {
            let Some(cost) = cost(*lang) else { continue };
            let tables = Tables::new(model, lexicon, index);
            let kernel = if tables.aligned { kernel } else { Kernel::Table };
            dispatch!(kernel, simd => {
                let all = self.score_lanes(simd, &tables, shifts);
                let of_shift = |shift| all[tables.rotation(shift) % LANES];
                shifts.iter().for_each(|shift| best.offer(shift, *lang, of_shift(shift) - cost));
            }, else shifts.iter().for_each(|shift| {
                best.offer(shift, *lang, self.score(&tables, shift) - cost);
            }));
        }
        for shift in best.offered.iter() {
            let (lang, score) = best.of_shift[usize::from(shift)];
            if Some(score) > best.floor {
                each(shift, lang, score + cost(lang).unwrap_or(0));
            }
        }
    }

    /// What the words of `text` cost as they stand, in the family's language that suits them best.
    pub fn words(&mut self, family: &Family, text: &[u8]) -> WordCosts {
        let lexicon = family.lexicon();
        self.read(lexicon, text);
        let scores = family.expected_models().iter().enumerate().map(|(index, (lang, model))| {
            (self.score(&Tables::new(model, lexicon, index), 0), Reverse(*lang))
        });
        let ((score, Reverse(lang)), plain) = (scores.max().unwrap_or_default(), &self.readings[0]);
        // A repeat has no score, and is named by where it stood before.
        let as_noise = |(word, len): (&Word, usize)| {
            let all = len as Eighths * lexicon.letter_noise + GAP_COST;
            let is_cheap = word.is_repeat && len <= COMPARED && self.grouped.is_none();
            if is_cheap { all.min(REPEAT) } else { all }
        };
        let noise: Eighths = plain.words.iter().zip(plain.lens()).map(as_noise).sum();
        WordCosts { cost: noise - score, score, lang, letters: plain.letters.len() as Eighths }
    }
}
