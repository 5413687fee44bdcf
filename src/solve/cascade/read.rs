//! The second step of the cascade: the short messages that a sample left open are read as words,
//! under all shifts at once, by word rows.
//!
//! Word rows read a text in only one way. An *odd* word (one that touches a digit or a hump of
//! camelCase, or is too long) may read far better in another way, which only the rescorer tries.
//! The tests here say when a message can do without the rescorer.

use super::code::{is_statement, looks_like_code};
use super::rescore::JUDGED_BYTES;
use super::sample::NO_SAMPLE;
use super::standing::is_prose;
use crate::base::{Eighths, Message};
use crate::config::Config;
use crate::kernel::{LANES, PairSample};
use crate::model::reading::is_in_groups;
use crate::score::{Family, GROUP, LanguageCosts, Scores, WordRows};
use crate::solve::findings::Lanes;
use crate::solve::verdict::Verdict;
use crate::tuning::context::{EXPECTED_BYTE, UNEXPECTED_LANGUAGE};
use crate::tuning::doubt::CLEAR;
use crate::tuning::pairs::*;
use crate::tuning::spans::FLUENT_BYTE;

/// Whether the best shift has a clear lead.
#[inline(always)]
pub fn is_clear(scores: &Scores) -> bool {
    Eighths::from(scores.lead) >= CLEAR
}

/// Whether there are more odd words than one name has, and few others.
#[inline(always)]
fn is_cut_up(scores: &Scores) -> bool {
    (scores.odd_words > 4) & (4 * scores.odd_words > 3 * scores.words)
}

/// Whether the best shift of a message of `len` bytes is too far ahead for another reading to
/// overturn it. Spaced letters, and words that are cut up by digits, pile up a false lead from `I`,
/// `a` and `to`, so the words must not be too short on the whole.
#[inline(always)]
fn is_strong(scores: &Scores, len: usize) -> bool {
    let is_decisive = (Eighths::from(scores.lead) >= DECISIVE) & !is_cut_up(scores);
    let are_words = 3 * u32::from(scores.words) <= len as u32 + 2;
    is_clear(scores) & are_words & ((Eighths::from(scores.score) >= ENOUGH) | is_decisive)
}

/// Whether the `scores` of a message of `len` bytes are its answer, unless its letters are [in
/// groups](must_be_joined). The rescorer also tries odd capitals, digits for letters and no gaps;
/// but the sampled `pairs` have no regard for those, so it is enough if the pairs agree with the
/// words.
#[inline(always)]
pub fn is_final(scores: &Scores, len: usize, pairs: PairSample) -> bool {
    let is_backed = (pairs.best == scores.best) & !is_cut_up(scores);
    let is_agreed = is_clear(scores) & (is_backed | (2 * scores.odd_words < scores.words));
    // A chance word or two among junk does not outweigh pairs that rule their shift out.
    let is_allowed = pairs.close >> (scores.best % 32) & 1 != 0;
    let is_ordinary = (scores.words > 0)
        & (is_allowed | is_clear(scores))
        & ((scores.odd_words == 0) | is_agreed);
    is_strong(scores, len) | is_ordinary
}

/// Whether the `scores` of a message of `len` bytes leave open that it [must be
/// joined](must_be_joined). Groups have neither digits nor humps.
#[inline(always)]
pub fn may_need_joining(scores: &Scores, len: usize) -> bool {
    let has_words = is_strong(scores, len) & (Eighths::from(scores.score) >= ENOUGH);
    !has_words & scores.may_be_groups & (scores.odd_words == 0)
}

/// Whether `text`, which has these `scores`, must be read without its gaps, as `MEETM EATNO` must.
#[inline]
pub fn must_be_joined(scores: &Scores, text: &[u8]) -> bool {
    may_need_joining(scores, text.len()) && is_in_groups(text)
}

/// Whether `scores`, which give the right key, are also fit to be weighed against noise. The
/// rescorer may find far better scores for odd words.
#[inline(always)]
pub fn is_exact(scores: &Scores) -> bool {
    (scores.odd_words == 0) | (Eighths::from(scores.score) >= ENOUGH)
}

/// Whether a decision on `text` can go by its `scores` alone.
#[inline]
pub fn needs_no_rescorer(scores: &Scores, text: &[u8]) -> bool {
    let is_enough = (is_final(scores, text.len(), NO_SAMPLE) && is_exact(scores))
        || (scores.words > 0 && looks_like_code(text));
    is_enough && !must_be_joined(scores, text)
}

/// Whether a `score` of `text` is so good that the text is in the language that gave the score.
pub fn is_fluent(score: Eighths, text: &[u8]) -> bool {
    score >= ENOUGH + EXPECTED_BYTE * text.len().min(JUDGED_BYTES) as Eighths
}

/// Whether a `score` of `text` is too good for a kindred language to do better.
#[inline]
pub fn names_language(score: Eighths, text: &[u8]) -> bool {
    score >= ENOUGH + FLUENT_BYTE * text.len().min(JUDGED_BYTES) as Eighths
}

/// Whether a `score` of `text` in the first language leaves the other `languages` nothing to win.
/// They must all be unexpected for that.
#[inline]
pub fn is_unrivalled(score: Eighths, text: &[u8], languages: &LanguageCosts) -> bool {
    let is_dear = |all: bool, &cost: &u8| all & (Eighths::from(cost) >= UNEXPECTED_LANGUAGE);
    is_fluent(score, text) && languages.0[1..].iter().fold(true, is_dear) && text.is_ascii()
}

/// The scores of a group of messages.
pub struct Readings<'a> {
    family: &'a Family,
    is_english_first: bool,
    /// For each message: each shift's score in the language that suits the shift best, less the
    /// cost of that language.
    pub scores: [Scores; GROUP],
    /// For each message: the language that suits each shift best.
    pub langs: [[u8; LANES]; GROUP],
    /// Working memory: the places in the group of the messages that are still to be read.
    numbers: Vec<usize>,
    /// Working memory: the scores in one of the later languages.
    others: [Scores; GROUP],
}

impl<'a> Readings<'a> {
    pub fn new(config: &'a Config) -> Self {
        let family = &config.languages.families[0];
        let langs = [[Verdict::blank(config).lang; LANES]; GROUP];
        let is_english_first =
            family.models.first().is_some_and(|own| own.model.is_built_in_english());
        let scores = [Scores::default(); GROUP];
        Self { family, is_english_first, scores, langs, numbers: Vec::new(), others: scores }
    }

    /// Reads `texts` of `bytes` in the first language, and then in the other `languages`. A text
    /// that the first language explains is not read in the others.
    ///
    /// With `is_language_wanted`, the first language must explain a text better for that, since a
    /// score that is enough for the key may not be enough to name the language.
    pub fn read(
        &mut self,
        rows: &mut WordRows,
        bytes: &[u8],
        texts: &[Message],
        languages: &LanguageCosts,
        is_language_wanted: bool,
    ) {
        let Self { family, is_english_first, scores, langs, numbers, others } = self;
        numbers.clear();
        numbers.extend(0..texts.len());
        rows.load(bytes, texts);
        rows.score(0, numbers, scores);
        let first = family.models[0].lang;
        langs[..texts.len()].fill([first; LANES]);
        if family.models[1..].iter().all(|model| languages.get(model.lang).is_none()) {
            return;
        }
        let cost = languages.get(first).unwrap_or(0) as i16;
        numbers.retain(|&number| {
            let in_first = &mut scores[number];
            in_first.score -= cost;
            let text = &bytes[texts[number].range()];
            let score = Eighths::from(in_first.score);
            let is_enough =
                if is_language_wanted { names_language(score, text) } else { score >= ENOUGH };
            let is_explained = is_clear(in_first) && is_enough;
            // Programs are written in English, and their names spell foreign words only by chance.
            let is_program = || *is_english_first && is_statement(text) && !is_prose(text);
            in_first.words > 0
                && !is_explained
                && !is_unrivalled(score, text, languages)
                && !is_program()
        });
        if numbers.is_empty() {
            return;
        }
        let later_models = family.models.iter().enumerate().skip(1);
        let later_models = later_models
            .filter_map(|(model, own)| Some((model, own.lang, languages.get(own.lang)?)));
        // Each language has its own cache, and the waits for all of them overlap.
        later_models.clone().for_each(|(model, ..)| rows.prefetch(model, numbers));
        for (model, lang, cost) in later_models {
            rows.score(model, numbers, others);
            for &number in &*numbers {
                others[number].score -= cost as i16;
                merge(&mut scores[number], &mut langs[number], &others[number], lang);
            }
        }
    }

    /// The scores of the message at this `place` of the group, which is `message` of its batch.
    #[inline(always)]
    pub fn lanes(&self, place: usize, message: usize) -> Lanes {
        let Scores { score, gaps, .. } = self.scores[place];
        Lanes { message: message as u32, score, gaps, langs: self.langs[place] }
    }
}

/// Gives each shift of `merged` the better of its scores there and in `other`. A shift that does
/// better in `other` gets `other_lang` in `langs`.
fn merge(merged: &mut Scores, langs: &mut [u8; LANES], other: &Scores, other_lang: u8) {
    // Each set of gaps is measured from its own best score, and must be measured from the top one.
    let top = merged.score.max(other.score);
    let behind_top = |score: i16| top.saturating_sub(score).min(255) as u8;
    let merged_lag = behind_top(merged.score);
    let other_lag = behind_top(other.score);
    for ((gap, lang), other_gap) in merged.gaps.iter_mut().zip(langs).zip(other.gaps) {
        let old_gap = gap.saturating_add(merged_lag);
        let new_gap = other_gap.saturating_add(other_lag);
        *gap = old_gap.min(new_gap);
        *lang = if new_gap < old_gap { other_lang } else { *lang };
    }
    merged.best = if other.score > merged.score { other.best } else { merged.best };
    merged.score = top;
    let of_rival = |(&gap, lane): (&u8, u8)| if lane == merged.best { u8::MAX } else { gap };
    merged.lead = merged.gaps.iter().zip(0..LANES as u8).map(of_rival).fold(u8::MAX, u8::min);
}

#[test]
fn each_shift_is_read_in_the_language_that_suits_it() {
    let config = Config::of("en,de", crate::kernel::Kernel::default());
    let mut readings = Readings::new(&config);
    let text = b"wkh ihuub|vfkqhoo|uv|k3oo0|12|PHHWP HDW";
    let texts = [0..9, 10..17, 18..20, 21..26, 27..29, 30..39].map(|range| Message::new(range, 0));
    let mut rows = WordRows::new(config.kernel, &config.languages.families[0]).unwrap();
    readings.read(&mut rows, text, &texts, &config.languages.costs, true);
    let found =
        |i: usize| (readings.scores[i].best, readings.langs[i][3], is_clear(&readings.scores[i]));
    assert_eq!([found(0), found(1)], [(3, 0, true), (3, 1, true)]);
    let are_final =
        [2, 3, 4, 5].map(|i| needs_no_rescorer(&readings.scores[i], &text[texts[i].range()]));
    assert_eq!((are_final, found(2).2), ([true, false, false, false], false));
}
