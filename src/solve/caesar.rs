//! The solver for Caesar's cipher: a cascade, in which each step sees only what the one before
//! left open, so that a message costs no more than it needs.

use super::cascade::{
    Finding, Need, Noisy, Readings, Rescorer, Sampler, Screen, Support, differing_words, is_clear,
    is_final, is_noise, looks_coded, looks_noisy, narrow,
};
use super::evidence::Evidence;
use super::odds;
use super::setup::Setup;
use super::trend::Outlier;
use super::verdict::{Detail, Doubt, SUREST, Standing, Texts, Verdict, Verdicts};
use crate::base::{Eighths, Message, fine};
use crate::cipher::Key;
use crate::kernel::{LANES, PairSample, WHOLE_SAMPLE};
use crate::score::crib::Finds;
use crate::score::noise::is_data;
use crate::score::{GROUP, LONGEST_TEXT, Scores, WordRows, WordScores, variety};
use crate::tuning::doubt::{DRAWN_OUT, HOPELESS};
use crate::tuning::noise::NOISE_SCORE;
use crate::tuning::pairs::ENOUGH;

/// No cribs.
static NONE: Finds = Finds::new();

/// The steps that take a whole batch over A to Z at a time.
struct Front<'a> {
    sampler: Sampler<'a>,
    readings: Readings<'a>,
}

pub struct Cascade<'a> {
    setup: &'a Setup,
    /// Made for the first batch, since a cascade that only screens has no use for their tables.
    front: Option<Box<Front<'a>>>,
    pub screen: Screen<'a>,
    pub rescorer: Rescorer<'a>,
}

/// Where a message goes after its sample.
#[derive(Clone, Copy)]
enum Way {
    /// To the rescorer, for no more than the confidence and the language of this shift.
    Settled(Key, Support),
    /// To its word rows.
    Read,
    /// To the test for noise, unless that is sure.
    Noise(Noisy),
    /// To the screen, since it is long, or has a crib or another alphabet, which a sample cannot see.
    Screen,
}

impl<'a> Cascade<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self { setup, front: None, screen: Screen::new(setup), rescorer: Rescorer::new(setup) }
    }

    fn take_front(&mut self) -> Option<Box<Front<'a>>> {
        let setup = self.setup;
        let new = || Some(Front { sampler: Sampler::new(setup)?, readings: Readings::new(setup) });
        self.front.take().or_else(|| new().map(Box::new))
    }

    /// The verdict on a message that gets no sample.
    pub fn screened(&mut self, text: &[u8], detail: Detail) -> Verdict {
        let languages = &self.setup.languages;
        let finding = self.screen.middle(text).or_else(|| self.screen.excerpt(text));
        let finding = finding.or_else(|| self.screen.whole(text));
        if let Finding::Contenders(keys) = &finding {
            let evidence = &self.screen.evidence;
            if let Some((words, lead)) = differing_words(languages, evidence, keys, text) {
                return self.rescorer.among(keys, &words, lead);
            }
        }
        self.rescorer.conclude(finding, text, &self.screen.evidence.cribs, detail)
    }

    /// The verdict on pair `evidence` that `text` is a sample of.
    pub fn conclude(&mut self, evidence: &Evidence, text: &[u8]) -> Verdict {
        self.rescorer.conclude(narrow(self.setup, evidence), text, &evidence.cribs, Detail::Full)
    }

    /// Stores the rescorer's last verdict, with its keys if neighbours could still change it.
    fn record(&self, index: usize, verdict: Verdict, verdicts: &mut Verdicts) {
        verdicts.list[index] = verdict;
        if verdict.standing == Standing::Unsure && !odds::is_clear(self.rescorer.odds()) {
            verdicts.doubt(&self.setup.languages, index, self.rescorer.odds());
        }
    }

    /// The verdict of word rows, whose shift may be `settled` already, and their score's excess.
    #[inline(always)]
    fn read(
        &mut self,
        scores: &Scores,
        langs: &[u8; LANES],
        settled: Option<u8>,
        text: &[u8],
        detail: Detail,
    ) -> (Verdict, Eighths) {
        let (shift, mut excess) = (settled.unwrap_or(scores.best), 0);
        let score = Eighths::from(scores.score);
        let is_sure = settled.is_some() | (is_clear(scores) & odds::is_language(score));
        let standing = if is_sure { Standing::Sure } else { Standing::Unsure };
        let (key, lang) = (Key::caesar(0, shift), langs[usize::from(shift) % LANES]);
        let mut verdict = Verdict { key, lang, standing, confidence: 0 };
        if detail == Detail::Full {
            excess = variety::gain(&self.setup.languages.families[0].alphabet, text);
            let score = score - excess;
            let is_low = is_clear(scores) && !odds::is_language(score);
            let best =
                if is_low { self.rescorer.score(text, verdict.key).max(score) } else { score };
            verdict.confidence = odds::of_lane(best, &scores.gaps, shift);
        }
        (verdict, excess)
    }

    /// Takes a message that word rows have not answered through the other steps.
    #[inline(never)]
    fn follow(&mut self, index: usize, text: &[u8], way: Way, detail: Detail, all: &mut Verdicts) {
        let mut noise = match way {
            Way::Noise(Noisy::Surely) => Some(2 * NOISE_SCORE),
            Way::Noise(Noisy::Maybe) => is_noise(&mut self.screen, text),
            Way::Read if text.iter().any(u8::is_ascii_alphabetic) && is_data(text) => {
                Some(2 * NOISE_SCORE)
            }
            _ => None,
        };
        if noise.is_none() {
            let verdict = match way {
                Way::Settled(key, support) => {
                    self.rescorer.settled((key, support), text, &NONE, detail)
                }
                Way::Read if text.is_ascii() && !text.iter().any(u8::is_ascii_alphabetic) => {
                    self.rescorer.letterless(self.setup.has_digits(text))
                }
                // Pairs would take a long row of one letter for the best of evidence.
                _ if text.chunk_by(u8::eq).any(is_long_row) => {
                    let rows = text
                        .chunk_by(u8::eq)
                        .map(|row| if is_long_row(row) { &row[..1] } else { row });
                    self.screened(&rows.collect::<Vec<_>>().concat(), detail)
                }
                _ => self.screened(text, detail),
            };
            let best = self.rescorer.odds().first().map(|best| best.score);
            noise = best.filter(|&best| best < 0 && looks_coded(text)).map(|s| s + NOISE_SCORE);
            if noise.is_none() {
                return self.record(index, verdict, all);
            }
        }
        // It says nothing of its key, so it stays as it is unless its neighbours agree on one.
        let (blank, gaps) =
            (self.setup.blank(), std::array::from_fn(|lane| if lane < 26 { 0 } else { u8::MAX }));
        all.list[index] = Verdict { standing: Standing::Unsure, confidence: 0, ..blank };
        let doubt = noise.map(|score| Doubt { message: index, score, excess: 0 });
        all.doubt_lanes(doubt, &gaps, &[blank.lang; LANES]);
    }

    /// Gives each message the verdict of its sample, and lists those that need more.
    fn sample(&mut self, sampler: &mut Sampler, texts: Texts, detail: Detail, all: &mut Verdicts) {
        let need = match detail {
            Detail::Key => Need::Key,
            Detail::Full if self.setup.languages.families[0].models.len() > 1 => Need::More,
            Detail::Full => Need::Confidence,
        };
        sampler.look(texts, need);
        sampler.find_unseen(self.setup, texts);
        let sure = Verdict { standing: Standing::Sure, confidence: SUREST, ..self.setup.blank() };
        all.fill(0, sure);
        all.expect_doubts(&self.setup.languages, sampler.open.len());
        all.list.extend(sampler.shifts.iter().map(|&s| Verdict { key: Key::caesar(0, s), ..sure }));
        // Pairs overrate a text that is made of a few letters.
        let wanted = if detail == Detail::Full { usize::MAX } else { 0 };
        for ((text, verdict), number) in texts.iter().zip(&mut all.list).zip(0..).take(wanted) {
            if Sampler::is_long_enough(text.len())
                && !variety::opens_with_variety(text)
                && sampler.open.binary_search_by_key(&number, |entry| entry.0).is_err()
            {
                *verdict =
                    self.rescorer.settled((verdict.key, Support::Ample), text, &NONE, detail);
            }
        }
    }

    #[inline(always)]
    fn solve_with(
        &mut self,
        (front, mut rows): (&mut Front, Option<&mut WordRows>),
        texts: Texts,
        detail: Detail,
        verdicts: &mut Verdicts,
    ) {
        let Front { sampler, readings } = front;
        self.sample(sampler, texts, detail, verdicts);
        let mut suspects = &sampler.unseen[..];
        let (mut ways, mut to_read) = ([Way::Read; GROUP], [Message::default(); GROUP]);
        for group in sampler.open.chunks(GROUP) {
            for ((&(index, sample), way), to_read) in group.iter().zip(&mut ways).zip(&mut to_read)
            {
                (*way, *to_read) = (Way::Read, texts.messages[index as usize]);
                if (to_read.len() > WHOLE_SAMPLE) | (suspects.first() == Some(&index)) {
                    *way = match suspects {
                        [first, rest @ ..] if *first == index => {
                            suspects = rest;
                            Way::Screen
                        }
                        _ => way_of_long(sampler, sample, texts.bytes, *to_read),
                    };
                    to_read.end =
                        if matches!(way, Way::Read) { to_read.end } else { to_read.start };
                }
            }
            if let Some(rows) = &mut rows {
                readings.read(rows, texts.bytes, &to_read[..group.len()], detail);
            }
            for (number, (&(index, sample), &way)) in group.iter().zip(&ways).enumerate() {
                let (index, text) = (index as usize, texts.get(index as usize));
                let sampled =
                    Sampler::settled(sample, text.len()).filter(|_| detail == Detail::Full);
                let settled = sampled.or(readings.settled[number]);
                let (scores, langs) = (&readings.scores[number], &readings.langs[number]);
                if is_final(scores, text, Sampler::taken(sample, text.len())) {
                    let (verdict, excess) = self.read(scores, langs, settled, text, detail);
                    verdicts.list[index] = verdict;
                    let doubt = Doubt { message: index, score: scores.score.into(), excess };
                    let is_doubt = settled.is_none() & !is_clear(scores);
                    verdicts.doubt_lanes(is_doubt.then_some(doubt), &scores.gaps, langs);
                } else if text.is_empty() {
                    verdicts.list[index] = self.setup.blank();
                } else {
                    let support =
                        sampled.map_or(Support::Ample, |_| Support::Pairs(fine(sample.margin)));
                    let key =
                        settled.filter(|_| !matches!(way, Way::Screen)).map(|s| Key::caesar(0, s));
                    let way = key.map_or(way, |key| Way::Settled(key, support));
                    self.follow(index, text, way, detail, verdicts);
                }
            }
        }
    }

    pub fn solve(
        &mut self,
        words: &mut WordScores,
        texts: Texts,
        detail: Detail,
        all: &mut Verdicts,
    ) {
        if let Some(mut front) = self.take_front() {
            // Each has its own copy of the loop, which is much shorter for keys alone.
            match ((&mut *front, words.rows.as_mut()), detail) {
                (steps, Detail::Key) => self.solve_with(steps, texts, Detail::Key, all),
                (steps, Detail::Full) => self.solve_with(steps, texts, Detail::Full, all),
            }
            return self.front = Some(front);
        }
        all.fill(texts.messages.len(), self.setup.blank());
        for (index, text) in texts.iter().enumerate() {
            let verdict = self.screened(text, detail);
            self.record(index, verdict, all);
        }
    }

    /// Drops the `outliers` whose word rows leave their trend no chance, which are most true ones.
    pub fn drop_clear(
        &mut self,
        words: &mut WordScores,
        texts: Texts,
        outliers: &mut Vec<Outlier>,
    ) {
        let (setup, mut kept) = (self.setup, 0);
        let is_worth_it = !outliers.is_empty() && !setup.has_cribs();
        let Some(rows) = words.rows.as_mut().filter(|_| is_worth_it) else { return };
        let Some(mut front) = self.take_front() else { return };
        for first in (0..outliers.len()).step_by(GROUP) {
            let (group, mut to_read) =
                (first..outliers.len().min(first + GROUP), [Message::default(); GROUP]);
            for (outlier, to_read) in outliers[group.clone()].iter().zip(&mut to_read) {
                let message = texts.messages[outlier.message];
                if outlier.trend.family == 0 && message.len() <= LONGEST_TEXT {
                    *to_read = message;
                }
            }
            front.readings.read(rows, texts.bytes, &to_read[..group.len()], Detail::Key);
            for (number, scores) in group.zip(&front.readings.scores) {
                let (text, trend) = (texts.get(outliers[number].message), outliers[number].trend);
                let excess = variety::gain(&setup.languages.families[0].alphabet, text);
                let is_clear = is_final(scores, text, None)
                    && Eighths::from(scores.score) - excess >= ENOUGH
                    && Eighths::from(scores.gaps[usize::from(trend.shift)]) >= HOPELESS;
                outliers[kept] = outliers[number];
                kept += usize::from(!is_clear);
            }
        }
        outliers.truncate(kept);
        self.front = Some(front);
    }
}

/// Where an open message goes that is too long to have been sampled whole.
#[inline]
fn way_of_long(sampler: &Sampler, sample: PairSample, bytes: &[u8], message: Message) -> Way {
    if let Some((shift, margin)) = sampler.quarters(bytes, message) {
        return Way::Settled(Key::caesar(0, shift), Support::Pairs(margin));
    }
    match looks_noisy(&bytes[message.range()], sample) {
        Some(noisy) => Way::Noise(noisy),
        None if message.len() > LONGEST_TEXT => Way::Screen,
        None => Way::Read,
    }
}

fn is_long_row(row: &[u8]) -> bool {
    row.len() >= 2 * DRAWN_OUT && row[0].is_ascii_alphabetic()
}
