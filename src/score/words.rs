//! The slow and thorough scores, for close calls: by whole words and letter sequences, in every way
//! that a message can be read.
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
use crate::model::NumberedModel;
use crate::model::reading::{COMPARED, Reading, Style, Word};
use crate::tuning::noise::GAP_COST;
use crate::tuning::pairs::ENOUGH;
use crate::tuning::search::SHIFTED_LETTER;
use crate::tuning::shape::REPEAT;
use crate::tuning::words::*;

/// A request for scores: which of a family's shifts to score, and which of them to report.
#[derive(Clone, Copy)]
pub struct ShiftRequest {
    /// The shifts to score.
    pub shifts: ShiftSet,
    /// Whether to score all shifts instead, if the text is dealt into groups like `MEETM EATTE N`.
    /// Letter pairs misjudge such a text, and may have ruled out the right shift.
    pub may_try_all_shifts: bool,
    /// Whether the text is a line of a program, which is read neither as leetspeak nor as having
    /// odd capitals.
    pub is_code: bool,
    /// Shifts at least this far behind the best shift are not reported.
    pub within: Option<Eighths>,
    /// Which languages to read the text in. Their costs help to choose the best language for each
    /// shift, but are not part of the reported scores.
    pub languages: LanguageCosts,
}

/// A language, and a shift's score in that language less the cost of the language.
#[derive(Clone, Copy)]
struct Offer {
    lang: u8,
    score: Eighths,
}

/// The best offer so far for each shift that is still in the running.
struct Best {
    of_shift: [Offer; 128],
    /// The shifts for which an offer has been taken.
    offered: ShiftSet,
    /// How far behind the best shift another drops out of the running, if any does.
    within: Option<Eighths>,
    /// A score that is no higher than this is out of the running. `None` is lower than every score.
    floor: Option<Eighths>,
}

impl Best {
    #[inline(always)]
    fn offer(&mut self, shift: u8, lang: u8, score: Eighths) {
        let best = &mut self.of_shift[usize::from(shift) % 128];
        if Some(score) > self.floor && score > best.score {
            *best = Offer { lang, score };
            self.offered.insert(shift);
            self.floor = self.floor.max(self.within.map(|within| score - within));
        }
    }
}

/// What the words of a plaintext cost, in the language that suits them best.
pub struct WordCosts {
    pub cost: Eighths,
    /// The log odds of the words against random letters.
    pub score: Eighths,
    /// The number of that language among the run's models.
    pub lang: u8,
    /// The number of letters in the words. This is a count, and no cost.
    pub letters: Eighths,
}

/// A message made ready for scoring, in each way that it can be read.
#[derive(Default)]
pub struct Reader {
    /// The plain reading, and then the readings in any other styles that suit the message.
    readings: [Reading; 3],
    /// The number of `readings` that belong to the current message.
    in_use: usize,
    /// What it costs to read the message without its gaps. This is `None` unless the letters look
    /// as if they were dealt into equal groups.
    gapless_penalty: Option<Eighths>,
    /// Room to spell words in, as long as the message.
    symbols: Vec<u8>,
    pub memo: Memo,
}

impl Reader {
    /// Makes `bytes` the current message. If it [`is_code`](ShiftRequest::is_code), it gets only the
    /// plain reading.
    fn read(&mut self, lexicon: &Lexicon, bytes: &[u8], is_code: bool) {
        let [plain, others @ ..] = &mut self.readings;
        lexicon.read(bytes, Style::Plain, plain);
        self.gapless_penalty =
            plain.is_grouped().then(|| (GROUPED - EACH_GROUP * plain.words.len() as i32).max(0));
        self.in_use = 1;
        for (style, applies, penalty) in [
            (Style::OddCapitals, plain.has_humps, ODD_CAPITALS),
            (Style::Leet, plain.has_digit_by_letter, LEET),
        ] {
            if applies && !is_code {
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

    /// The score of the message's best reading under one `shift`.
    fn score(&mut self, tables: &Tables, shift: u8) -> Eighths {
        let shift = u32::from(shift);
        let room = &mut self.symbols[..];
        let of_reading = |reading: &Reading| {
            let words = reading.new_words();
            let scores = words.map(|(word, letters)| tables.score(letters, word, shift, room));
            scores.sum::<Eighths>() - reading.penalty
        };
        let best = self.readings[..self.in_use].iter().map(of_reading).max();
        let joined =
            |penalty| tables.score_joined(&self.readings[0].letters, shift, room) - penalty;
        best.max(self.gapless_penalty.map(joined)).unwrap_or_default()
    }

    /// The score of the message's best reading under each of `shifts`. A shift's lane is its
    /// [`Tables::rotation`], and the other lanes mean nothing. The tables must be aligned.
    #[inline(always)]
    fn score_lanes(&mut self, simd: impl Simd, tables: &Tables, shifts: ShiftSet) -> [i32; LANES] {
        let Self { readings, symbols: room, memo, .. } = self;
        let mut best = [Eighths::MIN; LANES];
        for reading in &readings[..self.in_use] {
            // A word with a letter that no key moves cannot be scored in vectors. Such words are
            // added to `rest`, one shift at a time.
            let mut sums = [i16x16::splat(simd, 0); 2];
            let mut rest = [-reading.penalty; LANES];
            for (word, letters) in reading.new_words() {
                if lanes::spell(tables, letters, room) {
                    let scores = lanes::score_word(simd, tables, word, &room[..letters.len()]);
                    sums = [sums[0] + scores[0], sums[1] + scores[1]];
                    continue;
                }
                // For a few shifts, scoring just those is about as quick as a look-up in the memo.
                let uses_memo = shifts.len() >= 4 && letters.len() <= LONGEST_WORD;
                let row = if uses_memo {
                    Some(memo.row(Kernel::Table, tables, letters, word))
                } else {
                    None
                };
                for shift in shifts.iter() {
                    rest[tables.rotation(shift)] += match row {
                        Some(row) => row[usize::from(shift)].into(),
                        None => tables.score(letters, word, shift.into(), room),
                    };
                }
            }
            let sums = sums[0].combine(sums[1]).to_array();
            best = std::array::from_fn(|lane| best[lane].max(i32::from(sums[lane]) + rest[lane]));
        }
        if let Some(penalty) = self.gapless_penalty {
            let letters = &readings[0].letters;
            let joined = lanes::score_joined(simd, tables, letters, room);
            for shift in shifts.iter() {
                let lane = tables.rotation(shift);
                let score = match joined {
                    Some(by_rotation) => by_rotation[lane].into(),
                    None => tables.score_joined(letters, shift.into(), room),
                };
                best[lane] = best[lane].max(score - penalty);
            }
        }
        best
    }

    /// Scores `bytes` under the shifts that `request` asks for. The family's alphabet must be
    /// letters that keep their case. `each` is called with each reported shift, its best language,
    /// and its score in that language.
    pub fn score_shifts(
        &mut self,
        kernel: Kernel,
        family: &Family,
        bytes: &[u8],
        request: ShiftRequest,
        mut each: impl FnMut(u8, u8, Eighths),
    ) {
        let lexicon = family.lexicon();
        let ShiftRequest { mut shifts, within, .. } = request;
        let mut best = Best {
            of_shift: [Offer { lang: 0, score: Eighths::MIN }; 128],
            offered: ShiftSet::default(),
            within,
            floor: None,
        };
        self.read(lexicon, bytes, request.is_code);
        if request.may_try_all_shifts && self.gapless_penalty.is_some() {
            shifts = family.all_shifts();
        }
        for (index, cost) in family.read_languages(&request.languages) {
            let NumberedModel { lang, model } = &family.models[index];
            let tables = Tables::new(model, lexicon, index);
            let kernel = if tables.aligned { kernel } else { Kernel::Table };
            dispatch!(kernel, simd => {
                let by_rotation = self.score_lanes(simd, &tables, shifts);
                let of_shift = |shift| by_rotation[tables.rotation(shift) % LANES];
                shifts.iter().for_each(|shift| best.offer(shift, *lang, of_shift(shift) - cost));
            }, else shifts.iter().for_each(|shift| {
                best.offer(shift, *lang, self.score(&tables, shift) - cost);
            }));
        }
        for shift in best.offered.iter() {
            let Offer { lang, score } = best.of_shift[usize::from(shift)];
            // The floor may have risen since this offer was taken.
            if Some(score) > best.floor {
                each(shift, lang, score + request.languages.get(lang).unwrap_or(0));
            }
        }
    }

    /// What the words of `text` cost with no shift taken off, in whichever of the family's expected
    /// languages suits them best. Among equally good languages, the first is chosen.
    pub fn words(&mut self, family: &Family, text: &[u8]) -> WordCosts {
        let lexicon = family.lexicon();
        self.read(lexicon, text, false);
        let fluent = ENOUGH + SHIFTED_LETTER * self.readings[0].letters.len() as Eighths;
        let mut best = None;
        for (index, NumberedModel { lang, model }) in family.priced_models(text.is_ascii()) {
            let score = self.score(&Tables::new(model, lexicon, index), 0);
            best = best.max(Some((score, Reverse(*lang))));
            // No text reads this well in two languages.
            if score >= fluent {
                break;
            }
        }
        let (score, Reverse(lang)) = best.unwrap_or_default();
        let plain = &self.readings[0];
        // A score is measured against random letters, so the cost is that of random letters less
        // the score. A repeat has no score, and costs at most what it takes to point to the earlier
        // word.
        let as_noise = |(word, len): (&Word, usize)| {
            let spelled_out = len as Eighths * lexicon.letter_noise + GAP_COST;
            let is_cheap = word.is_repeat && len <= COMPARED && self.gapless_penalty.is_none();
            if is_cheap { spelled_out.min(REPEAT) } else { spelled_out }
        };
        let noise: Eighths = plain.words.iter().zip(plain.lens()).map(as_noise).sum();
        WordCosts { cost: noise - score, score, lang, letters: plain.letters.len() as Eighths }
    }
}
